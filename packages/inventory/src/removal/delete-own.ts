import { ignoreStatus, isBuiltInGroup, isContainer, readLive, refOf, type KubeObject } from '#kube';
import { isOwner } from '../ownership/install.ts';
import { removeOwner } from '../ownership/ownership.ts';
import type { RecordedResource } from '../ownership/resource.ts';
import type { RecordContext } from '../record/step-record.ts';
import { detach } from './detach.ts';
import { policyOf, type RemovalScope } from './lookout.ts';
import { proposeRemovals } from './observe.ts';
import { decide, type Decided } from './plan-removal.ts';

/** These go in the foreground, so that their pods are gone when they are. */
const HAS_PODS = /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|CronJob)$/;

export async function proposeRemoval(
  resource: RecordedResource,
  context: RecordContext,
  scope?: RemovalScope,
): Promise<Decided> {
  return (await proposeRemovals([resource], context, scope))[0] as Decided;
}

/** Carries out a decision, without waiting for the object to go. Every deletion of an object comes through here. */
export async function commitRemoval(first: Decided, context: RecordContext): Promise<Decided> {
  const { kube, record } = context;
  let doomed: Decided | undefined;
  let disowned: Decided | undefined;
  // Each write holds only for the object as it was judged. Another install may be joining or leaving its owners just now.
  for (let decided = first; ; decided = await decideAgain(decided, context)) {
    const { decision, live } = decided;
    if (!live) return doomed ?? decided;
    // Our annotation is gone because we took it off, in a write whose reply was lost.
    if (disowned && decision.verdict === 'leave') return disowned;
    if (decision.verdict === 'disown' && isOwner(record.install, live)) {
      disowned = decided;
      if (await removeOwner(kube, live, record.install).catch(ignoreStatus(404, 409))) return decided;
      continue;
    }
    const { uid, resourceVersion, deletionTimestamp } = live.metadata;
    if (decision.verdict !== 'delete' || deletionTimestamp) return doomed ?? decided;

    doomed = decided;
    await detach(live, decision.detaches ?? [], context);
    const how = { uid, resourceVersion, foreground: hasPods(live), orphan: decision.orphans };
    if (await context.deleting(live, () => kube.delete(refOf(live), how))) return decided;
  }
}

/** Whether a deleted object may outlast the request. The server removes any other before it answers. */
export function mayLinger(
  live: KubeObject,
  { orphans }: { readonly orphans?: boolean | undefined },
): boolean {
  const { finalizers = [], deletionTimestamp } = live.metadata;
  const isGraceful = !isBuiltInGroup(live.apiVersion) || live.kind === 'Pod' || isContainer(live);
  return (
    isGraceful || hasPods(live) || finalizers.length > 0 || Boolean(orphans) || Boolean(deletionTimestamp)
  );
}

function hasPods({ apiVersion, kind }: KubeObject): boolean {
  return isBuiltInGroup(apiVersion) && HAS_PODS.test(kind);
}

async function decideAgain(earlier: Decided, context: RecordContext): Promise<Decided> {
  // Nobody has looked around an object that was not going to be deleted.
  if (earlier.decision.verdict !== 'delete') return proposeRemoval(earlier.resource, context);
  const candidate = { ...earlier, live: await readLive(context.kube, earlier.resource) };
  return { ...candidate, decision: decide(candidate, policyOf(context)) };
}
