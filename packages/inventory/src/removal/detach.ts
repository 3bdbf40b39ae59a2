import {
  describeObject,
  ignoreStatus,
  isPrecious,
  PATCH_MANAGERS,
  readLive,
  refOf,
  specIfStatefulSet,
  type Kube,
  type KubeObject,
} from '#kube';
import type { RecordContext } from '../record/step-record.ts';
import { saveRecord } from '../record/store.ts';
import { findDependents } from './dependents.ts';
import { Lookout } from './lookout.ts';
import { candidateFor, type Dependent } from './plan-removal.ts';
import { describeReason } from './reasons.ts';

/**
 * Cuts data loose from an object that is about to be deleted. Nothing leads to that data afterwards, so with
 * `isRecorded` it is recorded first.
 */
export async function detach(
  live: KubeObject,
  proposed: readonly Dependent[],
  context: RecordContext,
  { isRecorded = true } = {},
): Promise<void> {
  const dependents = (await retainClaims([live, ...proposed.flatMap(({ owners }) => owners)], context))
    ? await withLatecomers(live, proposed, context)
    : proposed;

  if (isRecorded) await recordDependents(live, dependents, context);
  for (const {
    data,
    owners: [owner],
    isOurs,
  } of dependents) {
    if (!owner) continue;
    await removeOwnerReference(data, owner, context.kube);
    if (!isOurs || (!context.purge && isPrecious(data)))
      context.kept(describeObject(data), describeReason({ code: isOurs ? 'data' : 'found' }));
  }
}

/** Makes the data that an object owns the install's, in the entry of `step`. */
export async function recordDependents(
  live: KubeObject,
  dependents: readonly Dependent[],
  context: RecordContext,
  step = context.id,
): Promise<void> {
  const { kube, record } = context;
  const ours = dependents.filter(({ isOurs }) => isOurs);
  if (ours.length === 0) return;
  const locked = await record.open();
  const unrecorded = ours.filter(
    ({ data }) => (locked.entries.find(refOf(data))?.origin ?? 'claim') === 'claim',
  );
  for (const one of unrecorded) locked.entries.add(step, candidateFor(one, live).resource, { renew: false });
  await saveRecord(locked, context);
  const annotations = { [record.install.annotation]: record.install.instance };
  for (const { data } of unrecorded) {
    const metadata = { uid: data.metadata.uid, annotations };
    await kube.patch(refOf(data), { metadata }).catch(ignoreStatus(403, 404, 409));
  }
}

/** A StatefulSet's controller would put its reference back, until it has seen that the claims are to be retained. */
async function retainClaims(owners: readonly KubeObject[], context: RecordContext): Promise<boolean> {
  const isDeleting = (one: KubeObject) =>
    specIfStatefulSet(one)?.persistentVolumeClaimRetentionPolicy?.whenDeleted === 'Delete';
  const sets = new Map(owners.filter(isDeleting).map((one) => [one.metadata.uid, refOf(one)]));
  for (const [uid, ref] of sets) {
    const patch = {
      metadata: { uid },
      spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain' } },
    };
    // Under this manager, the next apply takes the field back if the StatefulSet stays after all.
    const patched = await context.kube
      .patch(ref, patch, { manager: PATCH_MANAGERS.undoing })
      .catch(ignoreStatus(404, 409));
    context.progress(`waiting for the controller of ${ref.name} to let go of its claims`);
    await context.kube.watch(ref, {}, ({ objects: [set] }) =>
      !set || Number(set.status?.observedGeneration) >= (patched?.metadata.generation ?? 0)
        ? true
        : undefined,
    );
  }
  return sets.size > 0;
}

/** Until then it may have made more claims. */
async function withLatecomers(live: KubeObject, proposed: readonly Dependent[], context: RecordContext) {
  const lookout = await Lookout.open(context, {}, [live]);
  const found = (await findDependents([live], lookout)).get(live)?.dependents ?? [];
  const known = new Set(
    proposed.filter(({ owners }) => owners.length > 0).map(({ data }) => data.metadata.uid),
  );
  return [
    ...proposed.filter(({ data }) => known.has(data.metadata.uid)),
    ...found.filter(({ data }) => !known.has(data.metadata.uid)).map((one) => ({ ...one, users: [] })),
  ];
}

async function removeOwnerReference(data: KubeObject, owner: KubeObject, kube: Kube): Promise<void> {
  for (;;) {
    const { ownerReferences = [], resourceVersion } = (await readLive(kube, refOf(data)))?.metadata ?? {};
    const others = ownerReferences.filter(({ uid }) => uid !== owner.metadata.uid);
    if (others.length === ownerReferences.length) return;
    const metadata = { resourceVersion, ownerReferences: others };
    if (await kube.patch(refOf(data), { metadata }).catch(ignoreStatus(404, 409))) return;
  }
}
