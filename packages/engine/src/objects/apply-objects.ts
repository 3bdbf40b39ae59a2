import pLimit from 'p-limit';
import { count, listSome, SlipwayError, withPrefix } from '#core';
import type { ApiError } from '#kube';
import {
  allNotYet,
  awaitObjects,
  describeObject,
  inStages,
  isCrd,
  isNotYet,
  PARALLEL_REQUESTS,
  placeOffline,
  readerOf,
  refOf,
  untilAccepted,
  type FullApplyRules,
  type SourcedObject,
} from '#kube';
import { saveRecord } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { Applier, type Applied, type Sighted } from './apply-object.ts';
import { findTakenNames } from './taken-names.ts';
import { hasPassedDryRun } from './try-changed.ts';

/**
 * Applies objects server-side, in stages, and records them. What the cluster is not ready for is
 * put aside and tried again after the rest, which may be what it waits for. Results are in the order of `objects`.
 */
export async function applyObjects(
  context: FullContext,
  objects: readonly SourcedObject[],
  rules: FullApplyRules,
): Promise<Applied[]> {
  const locked = await context.record.open();
  const all = placeOffline(
    objects.map(({ object }) => object),
    context.namespace,
  );
  const applier = new Applier(context, locked, rules, all);
  // One object alone meets its refusal before any write.
  const isTaken =
    objects.length > 1 && !hasPassedDryRun(context) ? await findTakenNames(all, context) : () => false;
  const done = new Map<SourcedObject, Applied>();

  const applyRemaining = async () => {
    const obstacles = new Map<SourcedObject, ApiError>();
    const sighted = new Map<SourcedObject, Sighted>();
    const sight = async (items: readonly SourcedObject[]) => {
      const unseen = items.filter((item) => !sighted.has(item));
      const placed = placeOffline(
        unseen.map(({ object }) => object),
        context.namespace,
      );
      const read = readerOf(context.kube, placed.map(refOf));
      await forEach(unseen, context, obstacles, async (item) =>
        sighted.set(item, await applier.sight(item, read, isTaken)),
      );
      await saveRecord(locked, context);
    };

    const remaining = objects.filter((item) => !done.has(item));
    // One write to the record serves every stage, but for the kinds that an earlier stage brings.
    await sight(remaining);
    const existing = objects.length > 1 ? remaining.filter((item) => sighted.get(item)?.before) : [];
    await forEach(existing, context, obstacles, (item) => applier.vet(sighted.get(item) as Sighted));
    for (const stage of inStages(remaining, (item) => item.object)) {
      await sight(stage);
      await forEach(
        stage.filter((item) => sighted.has(item)),
        context,
        obstacles,
        async (item) => {
          const applied = await applier.put(sighted.get(item) as Sighted);
          done.set(item, applied);
          if (applied.action !== 'unchanged')
            context.record.changed(
              applied.action === 'created' ? 'create' : 'update',
              describeObject(applied.desired),
            );
        },
      );
      const unestablished = stage
        .flatMap((item) => done.get(item)?.live ?? [])
        .filter((live) => isCrd(live) && context.readiness(live).state !== 'ready');
      if (unestablished.length > 0) await context.wait((waiting) => awaitObjects(waiting, unestablished));
    }
    if (obstacles.size > 0)
      throw allNotYet([...obstacles].map(([{ object }, error]) => [describeObject(object), error]));
  };

  context.progress(`applying ${count(objects.length, 'object')}`);
  await untilAccepted(context, applyRemaining);
  return objects.flatMap((item) => done.get(item) ?? []);
}

/** Works on items in parallel. What must wait becomes an obstacle, and a refusal stops the rest. */
async function forEach(
  items: readonly SourcedObject[],
  context: FullContext,
  obstacles: Map<SourcedObject, ApiError>,
  work: (item: SourcedObject) => Promise<unknown>,
): Promise<void> {
  const refusals: SlipwayError[] = [];
  await pLimit(PARALLEL_REQUESTS).map(items, async (item) => {
    if (refusals.length > 0) return;
    try {
      await work(item);
      obstacles.delete(item);
    } catch (error) {
      context.signal.throwIfAborted();
      if (isNotYet(error)) obstacles.set(item, error);
      else refusals.push(withPrefix(`${describeObject(item.object)} (${item.source})`, error));
    }
  });
  const messages = refusals.map((refusal) => refusal.message);
  if (refusals[0])
    throw new SlipwayError(refusals[0].code, listSome(messages, 3, '\n'), { cause: refusals[0].cause });
}
