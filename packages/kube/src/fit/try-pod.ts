import { kindRef } from '../objects/built-in-kinds.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import type { KubeObject } from '../objects/object.ts';
import type { PodLike } from '../scheduling/neighbours.ts';
import { claimsOfSet } from './claims.ts';
import type { Scene } from './concern.ts';
import { withDefaults } from './limit-ranges.ts';
import { Planned, timingOf, type Entry } from './planned.ts';
import { accountNameOf, type Workload } from './workloads.ts';

/** A workload whose pod the server has tried, as far as it can before the install. */
export interface Tried extends Workload {
  /** The pod as it is expected to be stored. */
  readonly expected: PodLike;
  /** What was sent, and what came back. */
  readonly sent: PodLike;
  readonly answer: PodLike | string | undefined;
  /**
   * `exact`: the dry run met what the pod will. `altered`: the pod lacked its account or its classes, or the
   * namespace's rules are about to change. `elsewhere`: the namespace does not exist yet, so it ran in another.
   */
  readonly fidelity: 'exact' | 'altered' | 'elsewhere';
  /** The namespace's labels and LimitRanges, as the plan will have left them. */
  readonly labels: Readonly<Record<string, string>>;
  readonly ranges: readonly BuiltIn<'LimitRange'>[];
  /** The plan's changes to those that come first, and those that may come first or later. */
  readonly earlier: readonly Entry[];
  readonly racing: readonly Entry[];
}

export const STAND_IN_NAMESPACE = 'default';
/** A controller's pod has an owner, and a policy may ask for one. Nothing looks this one up. */
const NO_UID = '00000000-0000-0000-0000-000000000000';

/** `mayAsk`: false leaves out the dry run. */
export async function tryPod(workload: Workload, mayAsk: boolean, { planned, view }: Scene): Promise<Tried> {
  const { entry, pod } = workload;
  const { namespace = '' } = pod.metadata;
  const home = { ...kindRef('Namespace'), name: namespace };
  const exists = async (
    kind: 'ServiceAccount' | 'PriorityClass' | 'RuntimeClass',
    name: string | undefined,
  ) => {
    const ref = {
      ...kindRef(kind),
      name: name ?? '',
      namespace: kind === 'ServiceAccount' ? namespace : undefined,
    };
    if (!name || (kind === 'ServiceAccount' && name === 'default')) return true;
    return (
      !planned.find(ref).some((one) => one.isToChange && one.change.action === 'create') &&
      (await view.get(ref)) !== null
    );
  };
  const [live, liveRanges = [], hasAccount, hasPriority, hasRuntime] = await Promise.all([
    view.get(home),
    view.list('LimitRange', namespace),
    exists('ServiceAccount', accountNameOf(pod)),
    exists('PriorityClass', pod.spec.priorityClassName),
    exists('RuntimeClass', pod.spec.runtimeClassName),
  ]);

  const isHere = ({ object }: Entry) => object.metadata.namespace === namespace;
  const dropped = planned.deleted.filter((one) => one.object.kind === 'LimitRange' && isHere(one));
  const rules = [...planned.find(home), ...planned.ofKind('LimitRange').filter(isHere)].filter(
    (one) => one.isToChange,
  );
  const earlier = rules.filter((one) => timingOf(one, entry) === 'before');
  const racing = [...rules.filter((one) => timingOf(one, entry) === 'beside'), ...dropped];
  const [ownNamespace] = earlier.filter(({ object }) => object.kind === 'Namespace').toReversed();
  const labels = {
    'kubernetes.io/metadata.name': namespace,
    ...(ownNamespace?.object ?? live)?.metadata.labels,
  };
  const ranges = Planned.over<'LimitRange'>(
    liveRanges,
    earlier.filter(({ object }) => object.kind === 'LimitRange'),
  );

  const isElsewhere = live === null;
  const isWhole = hasAccount && hasPriority && hasRuntime && earlier.length === 0;
  const sent = asSent(workload, isElsewhere ? STAND_IN_NAMESPACE : namespace, {
    ...((isElsewhere || !hasAccount) && { serviceAccountName: undefined, serviceAccount: undefined }),
    ...(!hasPriority && { priorityClassName: undefined, priority: undefined }),
    ...(!hasRuntime && { runtimeClassName: undefined }),
  });
  const answer = mayAsk ? await view.tryPod(sent) : undefined;
  const fidelity = isElsewhere ? 'elsewhere' : isWhole ? 'exact' : 'altered';
  const stored = fidelity === 'exact' && typeof answer === 'object' ? answer : undefined;
  const expected = {
    metadata: { ...pod.metadata, labels: stored?.metadata.labels ?? pod.metadata.labels },
    spec: stored?.spec ?? withDefaults(pod.spec, ranges),
  };
  return { ...workload, expected, sent, answer, fidelity, labels, ranges, earlier, racing };
}

/** As its controller would send it. */
function asSent({ object, pod }: Workload, namespace: string, fields: Partial<PodLike['spec']>): PodLike {
  const templates = (object.spec?.volumeClaimTemplates ?? []) as KubeObject[];
  const claims = claimsOfSet(object, 1).map(({ metadata }, index) => ({
    name: templates[index]?.metadata.name ?? '',
    persistentVolumeClaim: { claimName: metadata.name },
  }));
  const others = pod.spec.volumes?.filter(({ name }) => !claims.some((claim) => claim.name === name));
  const { apiVersion, kind, metadata } = object;
  const maker = { Deployment: 'ReplicaSet', CronJob: 'Job' }[kind] ?? kind;
  const owners =
    kind === 'Pod' ? [] : [{ apiVersion, kind: maker, name: metadata.name, uid: NO_UID, controller: true }];
  const name =
    kind === 'Pod' && metadata.name
      ? metadata.name
      : `${(metadata.name || 'pod').slice(0, 50).replace(/\W+$/, '')}-dry-run`;
  return {
    metadata: { ...pod.metadata, name, namespace, ownerReferences: owners },
    spec: { ...pod.spec, volumes: [...claims, ...(others ?? [])], ...fields },
  };
}
