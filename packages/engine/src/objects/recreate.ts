import { forAuthor, isSlipwayError, SlipwayError } from '#core';
import {
  awaitGone,
  describeObject,
  groupKind,
  ignoreStatus,
  refOf,
  type ApplyRules,
  type KubeObject,
} from '#kube';
import {
  commitRemoval,
  proposeRemoval,
  refusalOf,
  report,
  type Decision,
  type RecordedResource,
} from '#inventory';
import type { FullContext } from '../step/full-context.ts';

/** True, where the server's refusal of an update is to be met by making the object again. Otherwise, the error to report. */
export function needsRecreating(error: unknown, { recreate }: ApplyRules): unknown {
  if (!isSlipwayError(error) || error.code !== 'IMMUTABLE_FIELD') return error;
  const hint = forAuthor('Set "recreate: true" to delete it and make it again.');
  return recreate === true || Object.assign(error, { message: `${error.message}. ${hint}` });
}

export function isFailedJob(live: KubeObject, context: FullContext): boolean {
  return groupKind(live) === 'Job.batch' && context.readiness(live).state === 'failed';
}

/** Deletes an object so that `desired` can take its place, if the policy for every deletion allows that. */
export async function makeWayFor(
  desired: KubeObject,
  resource: RecordedResource,
  context: FullContext,
): Promise<void> {
  // The server validates a new object before it finds its name taken, so a bad one costs nothing.
  await context.kube.create(desired, { dryRun: true }).catch((error: unknown) => {
    if (!/already allocated/.test(String(error))) ignoreStatus(409)(error);
  });
  const proposed = await proposeRemoval(resource, context, { isReplaced: true });
  const { decision, live } = whyNotRecreated(proposed.decision)
    ? proposed
    : await commitRemoval(proposed, context);
  const refusal = whyNotRecreated(decision);
  if (refusal) throw refusal;
  if (!live) return;
  context.progress(`making ${describeObject(live)} again`);
  await awaitGone(context, [{ ...refOf(live), uid: live.metadata.uid }]);
  report(context, resource, decision);
}

export function whyNotRecreated(decision: Decision): SlipwayError | undefined {
  if (decision.verdict === 'delete' || decision.verdict === 'gone') return undefined;
  const refusal = refusalOf(decision.reason, 'it must be made again, but is not deleted: ');
  return decision.verdict === 'keep' ? refusal : new SlipwayError('IMMUTABLE_FIELD', refusal.message);
}
