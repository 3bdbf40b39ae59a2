import pLimit from 'p-limit';
import { withPrefix } from '#core';
import {
  allNotYet,
  awaitGone,
  describeObject,
  describeRef,
  isAggregating,
  isNotYet,
  PARALLEL_REQUESTS,
  refOf,
  REMOVAL_ORDER,
  stageOf,
  untilAccepted,
  type KubeObject,
} from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';
import type { RecordContext } from '../record/step-record.ts';
import { saveRecord } from '../record/store.ts';
import { commitRemoval, mayLinger } from './delete-own.ts';
import type { RemovalScope } from './lookout.ts';
import { proposeRemovals } from './observe.ts';
import type { Decided, Decision } from './plan-removal.ts';
import { describeReason } from './reasons.ts';
import { deleteRevivedRoles } from './revived-roles.ts';

/** A resource, and the step whose entry has it. */
export interface Due {
  readonly step: string;
  readonly resource: RecordedResource;
}

/**
 * Removes objects in stages, each really gone before the next, so that a custom resource goes while its
 * operator still runs. `findDue` is asked before each stage, since deleting a StatefulSet turns up its claims.
 */
export async function removeObjects(
  context: RecordContext,
  findDue: () => readonly Due[],
  scope: RemovalScope = {},
): Promise<void> {
  const locked = await context.record.open();
  const { entries } = locked;
  const isLastStep = ({ step, resource }: Due) => {
    if (entries.stepsWith(resource).length === 1) return true;
    entries.forget(step, resource);
    return false;
  };

  const deleted: KubeObject[] = [];
  for (const stage of REMOVAL_ORDER) {
    const due = findDue().filter((one) => stageOf(one.resource) === stage && isLastStep(one));
    if (due.length === 0) continue;
    const outcomes = await removeTogether(
      due.map(({ resource }) => resource),
      context,
      scope,
    );
    for (const { step, resource } of due) {
      const { decision, live } = outcomes.get(resource) as Decided;
      report(context, resource, decision);
      if (decision.verdict === 'delete' && live) deleted.push(live);
      // Only the record can tell a later run that a generated Secret is lost.
      const isLost = decision.verdict === 'gone' && !context.purge && hasHadGeneratedKeys(resource);
      if (decision.verdict !== 'keep' && !isLost) entries.forget(step, resource);
    }
  }
  await deleteRevivedRoles(deleted, context);
  await saveRecord(locked, context);
}

function hasHadGeneratedKeys({ givenKeys, data, uid }: RecordedResource): boolean {
  return givenKeys !== undefined && (data !== undefined || (uid !== undefined && givenKeys.length === 0));
}

async function removeTogether(
  resources: readonly RecordedResource[],
  context: RecordContext,
  scope: RemovalScope,
) {
  const outcomes = new Map<RecordedResource, Decided>();
  const removeOne = async (one: Decided) => {
    try {
      outcomes.set(one.resource, await commitRemoval(one, context));
    } catch (error) {
      context.signal.throwIfAborted();
      const label = describeRef(one.resource);
      throw isNotYet(error) ? allNotYet([[label, error]]) : withPrefix(label, error);
    }
  };
  await untilAccepted(context, async () => {
    const planned = await proposeRemovals(
      resources.filter((one) => !outcomes.has(one)),
      context,
      scope,
    );
    const goesFirst = ({ live }: Decided) => live !== undefined && isAggregating(live);
    const limit = pLimit(PARALLEL_REQUESTS);
    await limit.map(planned.filter(goesFirst), removeOne);
    await limit.map(
      planned.filter((one) => !goesFirst(one)),
      removeOne,
    );
  });

  const going = [...outcomes.values()].flatMap(({ decision, live }) =>
    decision.verdict === 'delete' && live && mayLinger(live, decision)
      ? [{ ...refOf(live), uid: live.metadata.uid }]
      : [],
  );
  await context.wait((waiting) => awaitGone(waiting, going));
  return outcomes;
}

/** Tells of a decision that has been carried out. */
export function report(
  { removed, kept }: RecordContext,
  resource: RecordedResource,
  decision: Decision,
): void {
  if (decision.verdict === 'gone') return;
  if (decision.verdict === 'delete') {
    removed(describeRef(resource));
    for (const data of decision.takes ?? []) removed(describeObject(data));
    return;
  }
  // Of a release that was there before, it is enough to say that it stays.
  if (resource.origin !== 'found' || !resource.parent)
    kept(describeRef(resource), describeReason(decision.reason));
  if (decision.reason.code !== 'owns-data') return;
  for (const data of decision.reason.objects) kept(describeRef(data), describeReason({ code: 'data' }));
}
