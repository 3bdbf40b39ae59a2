import { ignoreStatus } from '../client/api-error.ts';
import { readLive } from '../client/read-live.ts';
import { isBuiltInGroup } from '../objects/built-in-kinds.ts';
import { refOf, type KubeObject } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import { isMarked } from '../record/install.ts';
import { removeMark } from '../record/ownership.ts';
import type { StepContext } from '../sdk/context.ts';
import { holdClaimsOf } from './claims.ts';
import { fateOf, isContainer, type Fate } from './fate.ts';
import { findOccupants } from './occupants.ts';

/** These go in the foreground, so that their pods are gone when they are. */
const HAS_PODS = /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|CronJob)$/;

export interface Judged {
  readonly fate: Fate;
  readonly live: KubeObject | undefined;
}

/** What would become of an object. `isGoing` names what will be gone from a namespace or a CRD by then. */
export async function judgeFate(
  holding: Holding,
  context: StepContext,
  isGoing?: (object: KubeObject) => boolean,
): Promise<Judged> {
  const live = await readLive(context.kube, holding);
  const fate = fateOf(holding, live, context.record.install, context.purge);
  const isAtRisk = live && fate.verdict === 'delete' && isContainer(live) && !live.metadata.deletionTimestamp;
  const reason = isAtRisk ? await findOccupants(live, context, isGoing) : undefined;
  return { live, fate: reason ? { verdict: 'keep', reason } : fate };
}

/** Carries out an object's fate, without waiting for it to go. Every deletion of an object comes through here. */
export async function deleteOwn(
  holding: Holding,
  context: StepContext,
  { disown = true } = {},
): Promise<Judged> {
  const { kube, record } = context;
  let doomed: Judged | undefined;
  let disowned: Judged | undefined;
  // Each write holds only for the object as it was judged. Another install may be marking or leaving it just now.
  for (;;) {
    const judged = await judgeFate(holding, context);
    const { fate, live } = judged;
    if (!live) return doomed ?? judged;
    // The mark is gone because we took it off, in a write whose reply was lost.
    if (disowned && fate.verdict === 'leave') return disowned;
    if (fate.verdict === 'disown' && disown && isMarked(record.install, live)) {
      disowned = judged;
      if (await removeMark(kube, live, record.install).catch(ignoreStatus(404, 409))) return judged;
      continue;
    }
    const { uid, resourceVersion, deletionTimestamp } = live.metadata;
    if (fate.verdict !== 'delete' || deletionTimestamp) return judged;

    doomed = judged;
    await holdClaimsOf(live, context);
    const foreground = isBuiltInGroup(live.apiVersion) && HAS_PODS.test(live.kind);
    if (await kube.delete(refOf(live), { uid, resourceVersion, foreground })) return judged;
  }
}
