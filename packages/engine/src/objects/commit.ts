import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { count, listSome, SlipwayError, withPrefix } from '#core';
import {
  allNotYet,
  applyError,
  awaitObjects,
  describeObject,
  inStages,
  isCrd,
  isNotYet,
  PARALLEL_REQUESTS,
  refOf,
  untilAccepted,
  type ApiError,
} from '#kube';
import { runsToEnd } from '#helm';
import { saveRecord } from '#inventory';
import { editing } from '../restart/readers.ts';
import { replaceStuckPods } from '../restart/stuck-pods.ts';
import type { FullContext } from '../step/full-context.ts';
import { Committer, type Applied } from './commit-one.ts';
import { editBy, expectedEdit, restartOutdated } from './configuration.ts';
import { managerOf } from './ownership.ts';
import { proposeObjects, type ObjectChange, type ObjectChanges } from './propose.ts';

/**
 * Carries the changes out in stages, and records them first. What the cluster is not ready for is put aside, and is
 * proposed again after the rest, which may be what it waits for. The result is in the order of the changes.
 */
export async function commitObjects(
  { rules, changes: proposed }: ObjectChanges,
  context: FullContext,
): Promise<Applied[]> {
  const locked = await context.record.open();
  const changes = [...proposed];
  const beside = changes.map(({ object }) => object);
  const committer = new Committer(context, locked, rules, beside);
  const manager = managerOf(rules, locked.install);
  const done = new Map<number, Applied>();
  const at = (index: number) => changes[index] as ObjectChange;

  /** Proposes the stale ones again, and writes all to the record. */
  const prepare = async (indexes: readonly number[], isStale: (change: ObjectChange) => boolean) => {
    const stale = indexes.filter((index) => isStale(at(index)));
    const fresh =
      stale.length > 0 ? (await proposeObjects(stale.map(at), rules, context, beside)).changes : [];
    for (const [place, index] of stale.entries()) changes[index] = fresh[place] as ObjectChange;
    assertAllowed(indexes.map(at));
    for (const index of indexes) committer.record(at(index));
    await saveRecord(locked, context);
  };

  let hasMoved = ({ problem, object, known }: ObjectChange) =>
    problem !== undefined || !isDeepStrictEqual(locked.entries.find(refOf(object))?.uid, known?.uid);
  const commitRemaining = async () => {
    const remaining = [...changes.keys()].filter((index) => !done.has(index));
    const [isStale, waiting] = [hasMoved, [] as [string, ApiError][]];
    hasMoved = () => true;
    await prepare(remaining, isStale);
    for (const stage of inStages(remaining, (index) => at(index).object)) {
      // An earlier stage may have brought their kinds.
      const late = stage.filter((index) => at(index).problem);
      if (late.length > 0) await prepare(late, () => true);
      await context.supply(stage.map((index) => at(index).object));
      const errors: SlipwayError[] = [];
      const commitOne = async (index: number) => {
        if (errors.length > 0) return;
        try {
          done.set(index, await committer.commit(at(index)));
        } catch (error) {
          context.signal.throwIfAborted();
          if (isNotYet(error)) waiting.push([describeObject(at(index).object), error]);
          else errors.push(withSource(at(index), error));
        }
      };
      const commitStage = async () => {
        await pLimit(PARALLEL_REQUESTS).map(stage, commitOne);
        throwAll(errors);
        return stage.flatMap(
          (index) => (done.has(index) && editBy(at(index), done.get(index)?.live, manager)) || [],
        );
      };
      await editing(
        stage.flatMap((index) => expectedEdit(at(index), manager) ?? []),
        commitStage,
        context,
      );
      const unestablished = stage
        .flatMap((index) => done.get(index)?.live ?? [])
        .filter((live) => isCrd(live) && context.readiness(live).state !== 'ready');
      if (unestablished.length > 0) await context.wait((waiter) => awaitObjects(waiter, unestablished));
    }
    if (waiting.length > 0) throw allNotYet(waiting);
  };

  context.progress(`applying ${count(changes.length, 'object')}`);
  await untilAccepted(context, commitRemaining);
  await replaceStuckPods(
    [...done.values()].flatMap(({ live }) => live ?? []),
    context,
  );
  const state = context.record.runState();
  state.hasApplied = true;
  state.hasRunJobs ||= [...done.values()].some(
    ({ action, desired }) => action === 'created' && runsToEnd(desired),
  );
  return restartOutdated(
    changes.map((change, index) => [change, done.get(index) as Applied]),
    context,
  );
}

/** Throws for the changes that are refused, so that none of the others is made. */
export function assertAllowed(changes: readonly ObjectChange[]): void {
  throwAll(
    changes.flatMap((change) => {
      const { decision, problem } = change;
      const error = decision?.action === 'refuse' ? applyError(decision.refusal) : problem;
      return error && !isNotYet(error) ? withSource(change, error) : [];
    }),
  );
}

function withSource({ object, source }: ObjectChange, error: unknown): SlipwayError {
  return withPrefix(`${describeObject(object)} (${source})`, error);
}

function throwAll([first, ...more]: readonly SlipwayError[]): void {
  if (!first) return;
  const messages = [first, ...more].map(({ message }) => message);
  throw new SlipwayError(first.code, listSome(messages, 3, '\n'), { cause: first.cause });
}
