import { groupBy, listSome } from '#core';
import type { KnownCause } from '../diagnosis/case/causes.ts';
import { insteadOf } from '../diagnosis/case/near-objects.ts';
import { dataKeysOf, dependenciesOf, type Dependency } from '../diagnosis/case/relations.ts';
import { BUILT_IN_KINDS, kindRef } from '../objects/built-in-kinds.ts';
import { groupOf, keyOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { withEncodedData } from '../objects/secret-data.ts';
import { isClaimOf } from '../objects/stateful-sets.ts';
import type { Concern, Scene } from './concern.ts';
import { allowedToWrite, anyCustomResource, anyJob, whatNames } from './menders.ts';
import { comesInTime, timingOf, type Entry } from './planned.ts';
import { accountNameOf, type Workload } from './workloads.ts';

const CAUSES = {
  Secret: 'missing-secret',
  ConfigMap: 'missing-config-map',
  PersistentVolumeClaim: 'missing-claim',
  ServiceAccount: 'missing-service-account',
  PriorityClass: 'missing-class',
  RuntimeClass: 'missing-class',
} as const satisfies Record<string, KnownCause>;

type Kind = keyof typeof CAUSES;

/** An object that a pod needs and will not find, or one of its keys. */
interface Gap extends Dependency {
  readonly workload: Workload;
  readonly key?: string;
  readonly present?: readonly string[];
  /** The plan has it, but too late. */
  readonly late?: Entry | undefined;
}

/** What the pods refer to must be in the cluster, or come from the plan in time. */
export async function checkReferences(workloads: readonly Workload[], scene: Scene): Promise<Concern[]> {
  const looks = workloads.flatMap((workload) =>
    needsOf(workload).map((need) => findGap(workload, need, scene)),
  );
  const gaps = (await Promise.all(looks)).filter((gap) => gap !== undefined);
  const concerns = [...groupBy(gaps, ({ ref, key }) => `${keyOf(ref)}/${key ?? ''}`).values()].flatMap(
    (same) => {
      // A pod that lacks it cannot be what makes it, unless only a later container of that pod needs it.
      const stuck = new Set(same.filter(cannotStart).map(({ workload }) => workload.entry));
      const once = new Map(same.toReversed().map((gap) => [gap.workload, gap]));
      return [...once.values()].toReversed().map((gap) => concernOf(gap, stuck, scene));
    },
  );
  return Promise.all(concerns);
}

function needsOf({ object, pod }: Workload): Dependency[] {
  const { spec, metadata } = pod;
  const named = (kind: Kind, name: string | undefined, field: string): Dependency[] => {
    const namespace = kind === 'ServiceAccount' ? metadata.namespace : undefined;
    return name
      ? [{ ref: { ...kindRef(kind), name, namespace }, keys: [], use: `its ${field}`, optional: false }]
      : [];
  };
  // A StatefulSet puts its own claim in place of a volume of the same name. An ephemeral one is made with the pod.
  const own = (object.spec?.volumeClaimTemplates as KubeObject[] | undefined)?.map(
    (one) => one.metadata?.name,
  );
  const volumes = spec.volumes?.filter(({ name, ephemeral }) => !ephemeral && !own?.includes(name));
  return [
    ...named('ServiceAccount', accountNameOf(pod), 'serviceAccountName'),
    ...named('PriorityClass', spec.priorityClassName, 'priorityClassName'),
    ...named('RuntimeClass', spec.runtimeClassName, 'runtimeClassName'),
    ...dependenciesOf({ ...kindRef('Pod'), metadata, spec: { ...spec, volumes } }),
  ].filter(({ ref, optional }) => !optional && !isInEveryNamespace(ref));
}

function isInEveryNamespace({ kind, name }: ObjectRef): boolean {
  return (
    (kind === 'ServiceAccount' && name === 'default') || (kind === 'ConfigMap' && name === 'kube-root-ca.crt')
  );
}

async function findGap(
  workload: Workload,
  need: Dependency,
  { planned, view }: Scene,
): Promise<Gap | undefined> {
  const { ref, keys } = need;
  const isInTime = (one: Entry) => !workload.isAwaited || comesInTime(one, workload.entry);
  const all = planned.find(ref);
  const entries = all.filter(isInTime);
  const lacking = (objects: readonly KubeObject[]) => {
    const present = objects.flatMap((one) => dataKeysOf(withEncodedData(one)));
    // The controller manager fills in such a Secret.
    const isToken = objects.some(({ type }) => type === 'kubernetes.io/service-account-token');
    const key = isToken ? undefined : keys.find((one) => !present.includes(one));
    return key === undefined ? undefined : { ...need, workload, key, present: [...new Set(present)] };
  };
  const objects = entries.map(({ object }) => object);
  if (entries.length > 0 && !lacking(objects)) return undefined;
  // Others may own further keys. A dry run has shown those, and which keys would go.
  const isTried = (one: Entry) =>
    one.change.before && !one.change.unverified && one.isToChange && (one.change.phase ?? 'main') === 'main';
  if (
    entries.length === 1 &&
    entries.every((one) => isTried(one) && timingOf(one, workload.entry) === 'before')
  )
    return lacking(objects);

  const live = await view.get(ref);
  if (live === undefined) return undefined;
  const late = all.find((one) => !isInTime(one));
  const gap =
    live || entries.length > 0 ? lacking(live ? [live, ...objects] : objects) : { ...need, workload };
  const claim = { ...ref, metadata: ref };
  const isMade =
    ref.kind === 'PersistentVolumeClaim' &&
    planned.ofKind('StatefulSet').some(({ object }) => isClaimOf(object, claim));
  if (!gap || isMade) return undefined;
  return { ...gap, late: late && !lacking([late.object]) ? late : undefined };
}

async function concernOf(gap: Gap, stuck: ReadonlySet<Entry>, scene: Scene): Promise<Concern> {
  const { workload, ref, use, key, present = [], late } = gap;
  const { entry } = workload;
  const [apiVersion, , resource] = BUILT_IN_KINDS[ref.kind as Kind];
  const target = { group: groupOf(apiVersion), resource, namespace: ref.namespace };
  const what = `${key === undefined ? '' : `the key "${key}" of `}the ${ref.kind} "${ref.name}"`;
  const base = {
    entry,
    key: what,
    doubts: [
      whatNames(key ?? ref.name, stuck),
      anyJob(stuck),
      anyCustomResource,
      allowedToWrite(target, 'anywhere', stuck),
    ],
  };
  if (late?.step === entry.step) {
    const says = `is a hook and needs ${what}, which the chart makes only after that hook has succeeded`;
    const hint = `Make the ${ref.kind} a hook with a lower helm.sh/hook-weight, or create it in an earlier step.`;
    return { ...base, cause: 'hook-order', says, hint };
  }
  if (late) {
    const { id } = late.step;
    const hint = `Turn the order round: add "${id}" to this step's "after", and take this step out of what "${id}" needs.`;
    const says = `needs ${what}, which the step "${id}" makes, and that step waits for this one`;
    return { ...base, cause: 'step-order', says, hint };
  }
  if (key !== undefined) {
    const says = `needs ${what} for ${use}, and there is none${present.length > 0 ? `. It has ${listSome(present, 4)}` : ''}`;
    return { ...base, cause: 'missing-key', says };
  }
  const idle = entry.step.changes
    .flatMap(({ idleHooks = [] }) => idleHooks)
    .find(({ kind, name }) => kind === ref.kind && name === ref.name);
  if (idle) {
    const says = `needs ${what} for ${use}, which the chart makes only as a ${idle.events.join(' and ')} hook, and so not in this run`;
    const hint = `Add this run's event to the helm.sh/hook of the ${ref.kind}, or create it in an earlier step.`;
    return { ...base, cause: 'hook-order', says, hint };
  }
  const says = `needs ${what} for ${use}, and neither the cluster nor the plan has it${insteadOf(ref.name, await namesBeside(ref, scene))}`;
  return { ...base, cause: CAUSES[ref.kind as Kind], says };
}

function cannotStart({ use, workload: { pod } }: Gap): boolean {
  const { initContainers = [], containers } = pod.spec;
  return !/^its (variable|environment)/.test(use) || initContainers.length + containers.length === 1;
}

async function namesBeside(ref: ObjectRef, { view, planned }: Scene): Promise<string[]> {
  const ofPlan = planned
    .ofKind(ref.kind as Kind)
    .filter(({ object }) => object.metadata.namespace === ref.namespace);
  return [...((await view.namesOf(ref)) ?? []), ...ofPlan.map(({ object }) => object.metadata.name)];
}
