import pLimit from 'p-limit';
import {
  changesTo,
  describeObject,
  hasStatus,
  isExpiringJob,
  outcomeOfExpired,
  PARALLEL_REQUESTS,
  refOf,
  type KubeObject,
} from '#kube';
import { dryRun } from '../objects/dry-run.ts';
import type { ObjectChange, ObjectChanges } from '../objects/propose.ts';
import type { FullContext } from '../step/full-context.ts';
import { keyOfObject } from './release.ts';

/** The deployed revision's objects, against the cluster. */
export interface Drift {
  /** Only what has drifted is left to be written. */
  readonly objects: ObjectChanges;
  /** The objects that are no longer as the release has them. A controller's change is no drift. */
  readonly drifted: readonly KubeObject[];
  /** Of the fields that are left to controllers, and of the objects that cannot be checked. */
  readonly warnings: readonly string[];
}

/** `jobsHaveRun`: what to take a Job's absence for, where neither the record nor an event tells how it ended. */
export async function findDrift(
  { changes, rules }: ObjectChanges,
  { jobsHaveRun }: { jobsHaveRun: boolean },
  context: FullContext,
): Promise<Drift> {
  const [drifted, warnings, expired] = [new Set<ObjectChange>(), [] as string[], new Set<string>()];
  const listening = {
    ...context,
    kube: context.kube.quietly(),
    warn: (message: string) => void warnings.push(message),
  };

  const hasExpired = async ({ object, live, known }: ObjectChange) => {
    if (live || !isExpiringJob(object)) return false;
    const outcome = await outcomeOfExpired(listening.kube, object);
    return outcome ? outcome.state === 'ready' : jobsHaveRun || known?.data !== undefined;
  };
  const holds = async (change: ObjectChange) => {
    const { decision, isSettled } = change;
    if (isSettled || decision?.action !== 'update') return isSettled;
    // The server may only have written a value in its own way, or a webhook may change it on each write.
    try {
      const { before, after } = await dryRun(change, rules, listening);
      return before && changesTo(before, decision.body, after).length === 0;
    } catch (error) {
      context.signal.throwIfAborted();
      // Helm 3 has sent fields that the server drops, and those can never be repaired.
      if (!hasStatus(error, 500) || error.code !== 'INVALID_OBJECT') return false;
      warnings.push(
        `${describeObject(change.object)} is neither checked for drift nor repaired, since the server refuses it as the release has it: ${error.message}`,
      );
      return true;
    }
  };
  const judged = await pLimit(PARALLEL_REQUESTS).map(changes, async (change): Promise<ObjectChange> => {
    if (await holds(change)) return { ...change, isSettled: true };
    if (!(await hasExpired(change))) return (drifted.add(change), change);
    expired.add(keyOfObject(change.object));
    const resource = {
      ...refOf(change.object),
      origin: 'release',
      parent: rules.partOf?.ref,
      data: true,
    } as const;
    return { ...change, problem: undefined, decision: { action: 'leave', resource } };
  });
  return {
    objects: { changes: judged, rules: { ...rules, partOf: rules.partOf && { ...rules.partOf, expired } } },
    drifted: changes.flatMap((change) => (drifted.has(change) ? change.object : [])),
    warnings,
  };
}
