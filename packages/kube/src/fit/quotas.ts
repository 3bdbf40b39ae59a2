import { groupBy, listSome } from '#core';
import { selects } from '../client/selectors.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import { amountsOf, describeAmount, formatAmount, sum, times, type Amounts } from '../scheduling/amounts.ts';
import type { PodLike } from '../scheduling/neighbours.ts';
import { allContainers, resourcesOf, type PodSpec } from '../scheduling/requests.ts';
import { classOf, sizeOf, type Claim, type NewClaim } from './claims.ts';
import type { Concern, Scene } from './concern.ts';
import { allowedToWrite, describe } from './menders.ts';
import { unseenMutation } from './mutation.ts';
import { comesInTime, Planned, type Entry } from './planned.ts';
import { newPodsOf, staying, type Outlook } from './residents.ts';
import type { Tried } from './try-pod.ts';
import { isPodOf, needsSurge } from './workloads.ts';

type Quota = BuiltIn<'ResourceQuota'>;

/** What the plan would have in one namespace. */
interface Load {
  readonly workloads: readonly Tried[];
  readonly claims: readonly NewClaim[];
  readonly pods: readonly PodLike[];
  readonly present: readonly Claim[];
}

interface Excess extends Pick<Concern, 'entry' | 'cause' | 'says' | 'hint'> {
  readonly workload?: Tried | undefined;
}

/** The server counts a quota pod by pod, so no dry run shows that the last replica is one too many. */
export async function checkQuotas(
  workloads: readonly Tried[],
  claims: readonly NewClaim[],
  scene: Scene,
): Promise<Concern[]> {
  const { planned, view } = scene;
  const namespaceOf = ({ entry }: { entry: Entry }) => entry.object.metadata.namespace;
  const [byNamespace, claimsByNamespace] = [groupBy(workloads, namespaceOf), groupBy(claims, namespaceOf)];
  const check = async (namespace: string | undefined) => {
    const isHere = (entry: Entry) =>
      entry.isToChange && entry.object.kind === 'ResourceQuota' && namespaceOf({ entry }) === namespace;
    const changes = planned.ofKind('ResourceQuota').filter(isHere);
    const quotas = Planned.over<'ResourceQuota'>(
      (await view.list('ResourceQuota', namespace)) ?? [],
      changes,
    );
    if (quotas.length === 0) return [];
    // The quota's own status lags behind, so what it uses is counted here.
    const [pods = [], claimed = [], ranges] = await Promise.all([
      view.list('Pod', namespace),
      view.list('PersistentVolumeClaim', namespace),
      view.list('LimitRange', namespace),
    ]);
    const present = claimed.filter(({ metadata }) => !metadata.deletionTimestamp);
    const load = {
      workloads: byNamespace.get(namespace) ?? [],
      claims: claimsByNamespace.get(namespace) ?? [],
      pods: pods as readonly PodLike[],
      present,
    };

    const judge = async (quota: Quota): Promise<Concern[]> => {
      const now = await findExcess(quota, load, 'now', scene);
      if (!now) return [];
      const atBest = await findExcess(quota, load, 'at-best', scene);
      const { workload, ...excess } = atBest ?? now;
      const isThis = ({ object }: Entry) => object.metadata.name === quota.metadata.name;
      const change = changes.find(isThis);
      if (change && !comesInTime(change, excess.entry) && change.change.action === 'create') return [];
      const doubts = [
        !atBest && 'There may be room once other pods have ended, or an autoscaler has removed some.',
        // A quota holds only once the controller manager has counted it, which the first pods may not wait for.
        change && 'This run changes that quota, and pods may be made before it holds.',
        !ranges && 'A LimitRange that you may not look at may still mend that.',
        describe(planned.deleted.filter(isHere).find(isThis) ?? workload?.racing[0]),
        workload && unseenMutation(workload, (spec) => usesSame(spec, workload.expected.spec)),
        allowedToWrite({ group: '', resource: 'resourcequotas', namespace }, 'anywhere'),
      ];
      return [{ ...excess, doubts }];
    };
    return (await Promise.all(quotas.map(judge))).flat();
  };
  return (
    await Promise.all([...new Set([...byNamespace.keys(), ...claimsByNamespace.keys()])].map(check))
  ).flat();
}

async function findExcess(
  quota: Quota,
  load: Load,
  outlook: Outlook,
  scene: Scene,
): Promise<Excess | undefined> {
  const hard = new Map([...amountsOf(quota.spec?.hard)].map(([name, amount]) => [spelt(name), amount]));
  const counts = ({ spec }: PodLike) => isInScope(spec, quota);
  const mustFit = ({ isAwaited }: { isAwaited: boolean }) => isAwaited || outlook === 'now';
  const workloads = load.workloads.filter((one) => mustFit(one) && counts(one.expected));
  const name = `the ResourceQuota "${quota.metadata.name}"`;
  for (const workload of workloads) {
    const unmeasured = (resource: string) => withoutAmount(workload.expected.spec, resource);
    const missing = [...hard.keys()].filter((resource) => unmeasured(resource).length > 0);
    const lacking = listSome([...new Set(missing.flatMap(unmeasured))], 3);
    const says = `cannot create its pods: ${name} requires ${listSome(missing, 4)} of each container, and that is not set for ${lacking}`;
    if (missing.length > 0) return { entry: workload.entry, workload, cause: 'quota', says };
  }

  const pods = staying(load.pods, load.workloads, outlook, scene).filter(counts);
  const isUnscoped = !quota.spec?.scopes?.length && !quota.spec?.scopeSelector;
  const used = sum([...pods.map(usageOf), ...(isUnscoped ? load.present.map(usageOfClaim) : [])]);
  const exceeds = (needed: Amounts, beside: Amounts) => {
    for (const [resource, most] of hard) {
      const [amount = 0, left] = [needed.get(resource), Math.max(most - (beside.get(resource) ?? 0), 0)];
      const figures = `${formatAmount(resource, left, Math.floor)} of ${formatAmount(resource, most, Math.floor)} left`;
      if (amount > left) return `${describeAmount(resource, amount)}, and ${name} has ${figures}`;
    }
    return undefined;
  };

  const demands = [
    ...(await Promise.all(
      workloads.map(async (workload) => {
        const amounts = times(await newPodsOf(workload, pods, outlook, scene), usageOf(workload.expected));
        return {
          entry: workload.entry,
          workload,
          amounts,
          lasts: workload.runs === 'replicas' || workload.runs === 'each-node',
        };
      }),
    )),
    ...load.claims
      .filter((one) => isUnscoped && mustFit(one))
      .map(({ entry, claim }) => ({ entry, workload: undefined, amounts: usageOfClaim(claim), lasts: true })),
  ];
  const lasting = demands.filter(({ lasts }) => lasts);
  let total: Amounts = new Map();
  for (const { entry, workload, amounts, lasts } of demands) {
    if (lasts) total = sum([total, amounts]);
    const alone = exceeds(amounts, used);
    if (alone) return { entry, workload, cause: 'quota', says: `needs ${alone}` };
    const together = exceeds(total, used) && exceeds(sum(lasting.map((one) => one.amounts)), used);
    if (together)
      return { entry, workload, cause: 'quota', says: `and the rest of the install need ${together}` };
  }
  for (const workload of workloads.filter(needsSurge)) {
    const old = load.pods.filter(
      (pod) => isPodOf(workload.object, pod) && counts(pod) && !pod.metadata.deletionTimestamp,
    );
    const why = exceeds(usageOf(workload.expected), sum([used, ...old.map(usageOf)]));
    const says = `cannot roll out: the old pods go only once a new one is ready, and beside them that needs ${why}`;
    if (why) return { entry: workload.entry, workload, cause: 'rollout-deadlock', says };
  }
  return undefined;
}

/** A quota has two names for some resources. */
function spelt(resource: string): string {
  if (resource === 'count/pods' || resource === 'count/persistentvolumeclaims')
    return resource.slice('count/'.length);
  return /^(cpu|memory|ephemeral-storage|hugepages-.*)$/.test(resource) ? `requests.${resource}` : resource;
}

function usageOf({ spec }: Pick<PodLike, 'spec'>): Amounts {
  const prefixed = (field: 'requests' | 'limits') =>
    [...resourcesOf(spec, field)].map(([resource, amount]) => [`${field}.${resource}`, amount] as const);
  const limits = prefixed('limits').filter(([name]) => /^limits\.(cpu|memory|ephemeral-storage)$/.test(name));
  return new Map([['pods', 1], ...prefixed('requests'), ...limits]);
}

function usageOfClaim(claim: Claim): Amounts {
  const prefixes = ['', `${classOf(claim)}.storageclass.storage.k8s.io/`];
  return new Map(
    prefixes.flatMap(
      (prefix) =>
        [
          [`${prefix}persistentvolumeclaims`, 1],
          [`${prefix}requests.storage`, sizeOf(claim)],
        ] as const,
    ),
  );
}

function usesSame(a: PodSpec, b: PodSpec): boolean {
  const own = usageOf({ spec: a });
  return (
    own.size === usageOf({ spec: b }).size &&
    [...usageOf({ spec: b })].every(([name, amount]) => own.get(name) === amount)
  );
}

/** The containers that do not say how much of it they use. */
function withoutAmount(spec: PodSpec, name: string): string[] {
  const [, field, resource = ''] = /^(requests|limits)\.(cpu|memory)$/.exec(name) ?? [];
  if (!field || spec.resources) return [];
  return allContainers(spec)
    .filter(({ resources }) => resources?.[field as 'requests' | 'limits']?.[resource] === undefined)
    .map((container) => `"${container.name}"`);
}

/** A scope that is not known here counts no pod. */
function isInScope(spec: PodSpec, quota: Quota): boolean {
  const { scopes = [], scopeSelector } = quota.spec ?? {};
  const terms = [
    ...scopes.map((scopeName) => ({ scopeName, operator: 'Exists', values: [] })),
    ...(scopeSelector?.matchExpressions ?? []),
  ];
  const isBestEffort = ![...usageOf({ spec })].some(
    ([name, amount]) => /\.(cpu|memory)$/.test(name) && amount > 0,
  );
  const holds: Readonly<Record<string, boolean>> = {
    Terminating: spec.activeDeadlineSeconds !== undefined,
    NotTerminating: spec.activeDeadlineSeconds === undefined,
    BestEffort: isBestEffort,
    NotBestEffort: !isBestEffort,
  };
  return terms.every(({ scopeName, operator, values = [] }) => {
    if (scopeName !== 'PriorityClass') return holds[scopeName] === true;
    const { priorityClassName: name } = spec;
    return !!name && selects({ matchExpressions: [{ key: 'name', operator, values }] }, { name });
  });
}
