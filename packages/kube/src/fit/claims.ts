import { count, groupBy, listSome } from '#core';
import { selects } from '../client/selectors.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import type { KubeObject } from '../objects/object.ts';
import { amountOf } from '../objects/quantity.ts';
import { specIfStatefulSet } from '../objects/stateful-sets.ts';
import { formatAmount } from '../scheduling/amounts.ts';
import type { Concern, Scene } from './concern.ts';
import { allowedToWrite, anyCustomResource } from './menders.ts';
import { comesInTime, Planned, withoutNulls, type Entry } from './planned.ts';
import type { Workload } from './workloads.ts';

export type Claim = Pick<BuiltIn<'PersistentVolumeClaim'>, 'metadata' | 'spec'>;
type Volume = BuiltIn<'PersistentVolume'>;

/** A claim that the run would make, and the object of the plan that it comes from. */
export interface NewClaim {
  readonly entry: Entry;
  readonly claim: Claim;
  /** A pod is going to mount it. */
  readonly isUsed: boolean;
  readonly isAwaited: boolean;
}

const NO_PROVISIONER = 'kubernetes.io/no-provisioner';
const CLASSES = { group: 'storage.k8s.io', resource: 'storageclasses' };
const VOLUMES = { group: '', resource: 'persistentvolumes' };
/** A StatefulSet's later claims are like these. */
const MOST_ORDINALS = 1000;

/** The claims that a StatefulSet of so many replicas has. */
export function claimsOfSet(object: KubeObject, replicas: number): Claim[] {
  const { volumeClaimTemplates = [], ordinals } = specIfStatefulSet(object) ?? {};
  const { name, namespace } = object.metadata;
  return volumeClaimTemplates.flatMap(({ metadata, spec }) =>
    Array.from({ length: Math.min(replicas, MOST_ORDINALS) }, (_, index) => ({
      metadata: {
        name: `${metadata?.name}-${name}-${(ordinals?.start ?? 0) + index}`,
        namespace,
        annotations: metadata?.annotations,
      },
      spec,
    })),
  );
}

export function sizeOf({ spec }: Claim): number {
  return amountOf(spec?.resources?.requests?.storage) || 0;
}

export function classOf({ metadata, spec }: Claim): string | undefined {
  return metadata.annotations?.['volume.beta.kubernetes.io/storage-class'] ?? spec?.storageClassName;
}

export async function newClaims(
  workloads: readonly Workload[],
  { planned, view }: Scene,
): Promise<NewClaim[]> {
  const mounts = ({ pod, isAwaited }: Workload, { metadata }: Claim) =>
    isAwaited &&
    pod.metadata.namespace === metadata.namespace &&
    pod.spec.volumes?.some((volume) => volume.persistentVolumeClaim?.claimName === metadata.name);
  const own = planned.ofKind('PersistentVolumeClaim').flatMap((entry) => {
    const { step, change, object } = entry;
    if (step.state !== 'checked' || change.action !== 'create' || change.isUnchecked) return [];
    const [claim, isHook] = [withoutNulls(object) as Claim, (change.phase ?? 'main') !== 'main'];
    const isUsed = workloads.some((workload) => workload.entry.step === step && mounts(workload, claim));
    return { entry, claim, isUsed, isAwaited: isUsed || (!isHook && step.waitsFor(object)) };
  });
  const ofPods = workloads.map(async ({ entry, object, pod, replicas, isAwaited }) => {
    const ofSet = claimsOfSet(object, replicas);
    const present =
      ofSet.length > 0 ? await view.list('PersistentVolumeClaim', object.metadata.namespace) : [];
    const names = new Set(present?.map(({ metadata }) => metadata.name));
    const isNew = ({ metadata: { name, namespace } }: Claim) =>
      present &&
      !names.has(name) &&
      planned.find({ ...kindRef('PersistentVolumeClaim'), name, namespace }).length === 0;
    const ephemeral = (pod.spec.volumes ?? []).flatMap(({ name, ephemeral: volume }) => {
      const metadata = { name: `${pod.metadata.name}-${name}`, namespace: pod.metadata.namespace };
      return volume?.volumeClaimTemplate ? { metadata, spec: volume.volumeClaimTemplate.spec } : [];
    });
    return [...ofSet.filter(isNew), ...ephemeral].map((claim) => ({ entry, claim, isUsed: true, isAwaited }));
  });
  return [...own, ...(await Promise.all(ofPods)).flat()];
}

/** Each claim needs a class with a provisioner, or a volume that waits for it. */
export async function checkClaims(claims: readonly NewClaim[], scene: Scene): Promise<Concern[]> {
  const alike = groupBy(claims, ({ entry, claim }) =>
    JSON.stringify([entry.step.id, entry.index, classOf(claim), claim.spec]),
  );
  return (await Promise.all([...alike.values()].map((some) => checkAlike(some, scene)))).flatMap(
    (one) => one ?? [],
  );
}

async function checkAlike(
  alike: readonly [NewClaim, ...NewClaim[]],
  scene: Scene,
): Promise<Concern | undefined> {
  const [{ entry, claim, isUsed, isAwaited }] = alike;
  const { planned, view } = scene;
  const inTime = (kind: 'StorageClass' | 'PersistentVolume') =>
    planned.ofKind(kind).filter((one) => one.isToChange && (!isUsed || comesInTime(one, entry)));
  const liveClasses = await view.list('StorageClass');
  if (!liveClasses) return undefined;
  const classes = Planned.over<'StorageClass'>(liveClasses, inTime('StorageClass'));
  const wanted = classOf(claim);
  const chosen = classes.filter((one) =>
    wanted === undefined ? isDefault(one) : one.metadata.name === wanted,
  );
  const { volumeName } = claim.spec ?? {};
  if (!volumeName && chosen.some(({ provisioner }) => provisioner !== NO_PROVISIONER)) return undefined;
  if (!isUsed && chosen.some((one) => one.volumeBindingMode === 'WaitForFirstConsumer')) return undefined;

  const liveVolumes = await view.list('PersistentVolume');
  if (!liveVolumes) return undefined;
  // A claim that names no class also takes a volume that has none, until a default class comes.
  const names = [wanted ?? '', ...chosen.map(({ metadata }) => metadata.name)];
  const volumes = Planned.over<'PersistentVolume'>(liveVolumes, inTime('PersistentVolume')).filter((volume) =>
    volumeName
      ? volume.metadata.name === volumeName
      : names.includes(classOf(volume as Claim) ?? '') && serves(volume, alike),
  );
  if (volumes.length >= alike.length) return undefined;

  const its =
    entry.object.kind === 'PersistentVolumeClaim' ? '' : `has the claim "${claim.metadata.name}", which `;
  const excuse = !isAwaited && 'The step does not wait for it.';
  const ofVolumes = allowedToWrite(VOLUMES, chosen.length > 0 || volumeName ? 'anywhere' : 'plan');
  const doubts = [excuse, allowedToWrite(CLASSES, 'plan'), ofVolumes, anyCustomResource];
  const others =
    listSome(
      classes.map(({ metadata }) => `"${metadata.name}"`),
      4,
    ) || 'none';
  if (volumeName) {
    const says = `${its}asks for the PersistentVolume "${volumeName}", and neither the cluster nor the plan has it`;
    return { entry, cause: 'unbound-claim', says, doubts, hint: 'Create the volume, or remove volumeName.' };
  }
  if (wanted !== '' && chosen.length === 0) {
    const fault =
      wanted === undefined
        ? 'names no storage class, and the cluster has no default one'
        : `asks for the storage class "${wanted}", which does not exist`;
    return {
      entry,
      cause: 'missing-storage-class',
      says: `${its}${fault}. The cluster has ${others}`,
      doubts,
      key: fault,
    };
  }
  const modes = claim.spec?.accessModes?.join(' and ');
  const need = `${count(alike.length, 'free volume')} of ${formatAmount('storage', sizeOf(claim))} with ${modes}`;
  const why = chosen[0]
    ? `the storage class "${chosen[0].metadata.name}" has no provisioner`
    : 'with storageClassName: "" it has no storage class, so none is provisioned';
  const says = `${its}cannot bind: ${why}. It takes ${need}, and the cluster has ${volumes.length || 'none'}`;
  const hint = 'Create a PersistentVolume that fits it, or use a storage class that has a provisioner.';
  return { entry, cause: 'unbound-claim', says, doubts, hint };
}

function isDefault({ metadata: { annotations = {} } }: BuiltIn<'StorageClass'>): boolean {
  return ['', 'beta.'].some(
    (beta) => annotations[`storageclass.${beta}kubernetes.io/is-default-class`] === 'true',
  );
}

function serves({ metadata, spec, status }: Volume, alike: readonly [NewClaim, ...NewClaim[]]): boolean {
  const [{ claim }] = alike;
  const { accessModes = [], volumeMode = 'Filesystem', selector = {} } = claim.spec ?? {};
  const { name, namespace } = spec?.claimRef ?? {};
  const isReserved = alike.some(
    (one) => one.claim.metadata.name === name && claim.metadata.namespace === namespace,
  );
  const isRecycled = status?.phase === 'Released' && spec?.persistentVolumeReclaimPolicy === 'Recycle';
  return (
    isReserved ||
    ((name === undefined || isRecycled) &&
      amountOf(spec?.capacity?.storage) >= sizeOf(claim) &&
      accessModes.every((mode) => spec?.accessModes?.includes(mode)) &&
      (spec?.volumeMode ?? 'Filesystem') === volumeMode &&
      selects(selector, metadata.labels))
  );
}
