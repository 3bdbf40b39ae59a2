import { setTimeout as sleep } from 'node:timers/promises';
import {
  describeObject,
  groupKind,
  ignoreStatus,
  podsBlockingRollout,
  readLive,
  refOf,
  type KubeObject,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { isOwnWorkload } from './pods.ts';

/** A controller that is slower than this is left to the wait, and to its diagnosis. */
const LOOKS = 50;
const PAUSE_MS = 100;

/**
 * A StatefulSet replaces no pod until that is ready, so a corrected template never reaches a pod that the old one
 * keeps from starting. This deletes such pods. Their claims stay.
 */
export async function replaceStuckPods(applied: readonly KubeObject[], context: FullContext): Promise<void> {
  for (const given of applied.filter(lacksReadyPods)) {
    if (!isOwnWorkload(refOf(given), await context.record.peek())) continue;
    const set = await onceObserved(given, context);
    const { namespace } = given.metadata;
    const pods = set && (await context.kube.quietly().list('pods', { namespace }).catch(ignoreStatus(403)));
    for (const pod of pods ? podsBlockingRollout(set, pods) : []) {
      const deleting = context.kube.delete(refOf(pod), { uid: pod.metadata.uid }).then(() => true);
      if (!(await deleting.catch(ignoreStatus(403, 404, 409)))) continue;
      context.log(`replacing ${describeObject(pod)}: it is not ready, and has an older template`);
      context.record.changed('restart', describeObject(pod));
    }
  }
}

function lacksReadyPods(object: KubeObject): boolean {
  const { replicas = 0, readyReplicas = 0 } = (object.status ?? {}) as Record<string, number>;
  return groupKind(object) === 'StatefulSet.apps' && readyReplicas < replicas;
}

/** A pod that went sooner would come back with the old template. */
async function onceObserved(
  given: KubeObject,
  { kube, signal }: FullContext,
): Promise<KubeObject | undefined> {
  let set: KubeObject | undefined = given;
  for (let looks = 0; set && looks < LOOKS; looks++) {
    if (set.status?.observedGeneration === set.metadata.generation) return set;
    await sleep(PAUSE_MS, undefined, { signal });
    set = await readLive(kube, refOf(given));
  }
  return undefined;
}
