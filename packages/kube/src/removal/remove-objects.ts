import pLimit from 'p-limit';
import { messageOf, withPrefix } from '#core';
import { untilAccepted } from '../apply/persist.ts';
import { isAggregating, REMOVAL_ORDER, stageOf } from '../apply/stages.ts';
import { isNotYet, notYet } from '../client/api-error.ts';
import { PARALLEL_REQUESTS, readLive } from '../client/read-live.ts';
import { describeRef, refOf } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import { saveRecord } from '../record/save.ts';
import { recorderOf } from '../record/step-record.ts';
import type { StepContext } from '../sdk/context.ts';
import { awaitGone } from './await-gone.ts';
import { deleteOwn, type Judged } from './delete-own.ts';
import type { Fate } from './fate.ts';

/** A holding, and the step whose entry has it. */
export interface Due {
  readonly step: string;
  readonly holding: Holding;
}

/**
 * Removes objects in stages, each really gone before the next, so that a custom resource goes while its
 * operator still runs. `findDue` is asked before each stage, since deleting a StatefulSet turns up its claims.
 */
export async function removeObjects(context: StepContext, findDue: () => readonly Due[]): Promise<void> {
  const book = await recorderOf(context).open();
  const { ledger } = book;
  const isLastHolder = ({ step, holding }: Due) => {
    if (ledger.holdersOf(holding).length === 1) return true;
    ledger.letGo(step, holding);
    return false;
  };

  for (const stage of REMOVAL_ORDER) {
    const due = findDue().filter((one) => stageOf(one.holding) === stage && isLastHolder(one));
    if (due.length === 0) continue;
    const judged = new Map<Due, Judged>();
    const deleteOne = async (one: Due) => {
      try {
        if (!judged.has(one)) judged.set(one, await deleteOwn(one.holding, context));
      } catch (error) {
        context.signal.throwIfAborted();
        const label = describeRef(one.holding);
        throw isNotYet(error)
          ? notYet(`${label}: ${messageOf(error)}`, 'NOT_READY')
          : withPrefix(label, error);
      }
    };
    await untilAccepted(context, async () => {
      const limit = pLimit(PARALLEL_REQUESTS);
      const roles = due.filter((one) => one.holding.kind === 'ClusterRole' && !judged.has(one));
      await limit.map(roles, async (one) => {
        const live = await readLive(context.kube, one.holding);
        if (live && isAggregating(live)) await deleteOne(one);
      });
      await limit.map(due, deleteOne);
    });

    const going = [...judged.values()].flatMap(({ fate, live }) =>
      fate.verdict === 'delete' && live ? [{ ...refOf(live), uid: live.metadata.uid }] : [],
    );
    await context.wait((waiting) => awaitGone(waiting, going));
    for (const one of due) {
      const { fate } = judged.get(one) as Judged;
      reportFate(context, one.holding, fate);
      if (fate.verdict !== 'keep') ledger.letGo(one.step, one.holding);
    }
  }
  await saveRecord(book, context);
}

export function reportFate({ removed, kept }: StepContext, holding: Holding, fate: Fate): void {
  if (fate.verdict === 'delete') removed(describeRef(holding));
  // Of a release that was there before, it is enough to say that it stays.
  else if (fate.verdict !== 'gone' && !(holding.origin === 'found' && holding.parent))
    kept(describeRef(holding), fate.reason);
}
