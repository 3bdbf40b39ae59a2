import { isContainer, isPrecious, keyOf, refOf } from '#kube';
import {
  findHolds,
  noteKeys,
  planPruning,
  removeObjects,
  type Decided,
  type RecordedResource,
} from '#inventory';
import type { ObjectChanges } from '../objects/propose.ts';
import { keyOfObject, type Release } from './release.ts';

/** What a revision lacks, and its release has had. */
export interface Dropped {
  readonly all: readonly Decided[];
  /** These go before the post hooks, as with Helm. The end of the run decides on the others, by the record. */
  readonly doomed: readonly Decided[];
}

/** It changes nothing. `wanted` is all that the step applies. */
export async function proposeDropped(wanted: readonly ObjectChanges[], release: Release): Promise<Dropped> {
  const { context } = release;
  const changes = wanted.flatMap((one) => one.changes);
  // Where a kind was not served at the time of the proposal, the object's namespace was a guess.
  const late = await release.place(changes.filter(({ problem }) => problem));
  const objects = [...changes.filter(({ problem }) => !problem), ...late].map(({ object }) => object);
  const staying = new Set(objects.map(keyOfObject));
  const lacking = (await release.parts()).filter(
    (one) => one.origin === 'release' && !staying.has(keyOf(one)),
  );
  if (lacking.length === 0) return { all: [], doomed: [] };

  const moved = new Set((await context.record.runState().takenEarlier?.())?.map(keyOf));
  const leftBehind = context.prune
    ? new Map()
    : planPruning({ dropped: lacking, wanted: objects.map(refOf) });
  const due = new Set(lacking.filter((one) => !leftBehind.has(one) && !moved.has(keyOf(one))).map(keyOf));
  const isDue = (resource: RecordedResource) => due.has(keyOf(resource));
  const { holds, decided } = await findHolds({ leaving: new Set(), isDue }, context);
  // With a purge, data goes at the end, once it is seen to take nothing of anyone else's with it.
  const goesNow = ({ live, decision }: Decided) =>
    decision.verdict === 'delete' && !!live && !isContainer(live) && !isPrecious(live);
  return { all: decided, doomed: holds.has(context.id) ? [] : decided.filter(goesNow) };
}

export async function commitDropped({ all, doomed }: Dropped, { context }: Release): Promise<void> {
  if (doomed.length === 0) return;
  const due = new Set(all.map(({ resource }) => keyOf(resource)));
  const scope = { isDue: (resource: RecordedResource) => due.has(keyOf(resource)) };
  await noteKeys(all, context, scope);
  const { entries } = await context.record.open();
  const findDue = () =>
    doomed
      .flatMap((one) => entries.find(one.resource) ?? [])
      .map((resource) => ({ step: context.id, resource }));
  await removeObjects(context, findDue, scope);
}
