import { isSlipwayError, SlipwayError } from '#core';
import { ignoreStatus } from '../client/api-error.ts';
import { describeObject, groupKind, refOf, type KubeObject } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import { deleteOwn } from '../removal/delete-own.ts';
import { awaitGone } from '../removal/await-gone.ts';
import type { StepContext } from '../sdk/context.ts';

export function isImmutable(error: unknown): boolean {
  return isSlipwayError(error) && error.code === 'IMMUTABLE_FIELD';
}

export function isFailedJob(live: KubeObject, context: StepContext): boolean {
  return groupKind(live) === 'Job.batch' && context.readiness(live).state === 'failed';
}

/** Deletes an object so that `desired` can take its place, if the policy for every deletion allows that. */
export async function makeWayFor(desired: KubeObject, holding: Holding, context: StepContext): Promise<void> {
  // The server validates a new object before it finds its name taken, so a bad one costs nothing.
  await context.kube.create(desired, { dryRun: true }).catch((error: unknown) => {
    if (!/already allocated/.test(String(error))) ignoreStatus(409)(error);
  });
  const { fate, live } = await deleteOwn(holding, context, { disown: false });
  if (fate.verdict !== 'delete' && fate.verdict !== 'gone') {
    const code = fate.verdict === 'keep' ? 'NEEDS_PURGE' : 'IMMUTABLE_FIELD';
    throw new SlipwayError(code, `it must be made again, but is not deleted: ${fate.reason}.`);
  }
  if (!live) return;
  context.progress(`making ${describeObject(live)} again`);
  await awaitGone(context, [{ ...refOf(live), uid: live.metadata.uid }]);
}
