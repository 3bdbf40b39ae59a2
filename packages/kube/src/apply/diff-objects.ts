import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { messageOf, type Change } from '#core';
import { isNotYet } from '../client/api-error.ts';
import { PARALLEL_REQUESTS, readLive } from '../client/read-live.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import { contentOf, overlay } from '../objects/content.ts';
import { describeObject, keyOf, refOf, type KubeObject } from '../objects/object.ts';
import { withMark } from '../record/install.ts';
import { holdingFor } from '../record/ownership.ts';
import type { StepContext } from '../sdk/context.ts';
import { asSent, hasRunAndExpired, RECREATE_HINT } from './apply-object.ts';
import { applyResolving, makeConflictResolver } from './conflicts.ts';
import { withoutDropped } from './dropped-fields.ts';
import { ignoredLocations, keepLiveValues } from './ignore-fields.ts';
import type { ApplyPolicy } from './policy.ts';
import { isFailedJob, isImmutable } from './recreate.ts';
import { appliedClientSide, blockedStrategy } from './take-over.ts';

/** Has the server try an object. It answers with the object as it would then be. */
export type DryRun = (desired: KubeObject, before: KubeObject | undefined) => Promise<KubeObject>;

/** What applying these would change, by server-side dry run. `objects` have the namespace that they probably land in. */
export function diffObjects(
  context: StepContext,
  objects: readonly KubeObject[],
  policy: ApplyPolicy,
  dryRun: DryRun = dryRunAsOurs(context, policy),
): Promise<Change[]> {
  return pLimit(PARALLEL_REQUESTS).map(objects, (object) => diffObject(context, object, policy, dryRun));
}

/** The step's namespace, unless it is among the step's own objects. */
export async function diffNamespace(context: StepContext, objects: readonly KubeObject[]): Promise<Change[]> {
  const after = { ...kindRef('Namespace'), metadata: { name: context.namespace } };
  if (objects.some((object) => keyOf(refOf(object)) === keyOf(refOf(after)))) return [];
  const change = { object: describeObject(after), after };
  if (!context.hasCluster)
    return context.namespace === 'default' ? [] : [{ ...change, action: 'create', unverified: true }];
  const isMissing = (await context.kube.get(refOf(after)).catch(() => null)) === undefined;
  return [{ ...change, action: isMissing ? 'create' : 'unchanged' }];
}

async function diffObject(
  context: StepContext,
  object: KubeObject,
  { recreate, ignoreFields = [] }: ApplyPolicy,
  dryRun: DryRun,
): Promise<Change> {
  const { kube, record, hasCluster } = context;
  if (!hasCluster) return { ...compare(undefined, object), unverified: true };
  const resource = await kube.discover(object).catch(() => undefined);
  const desired = resource ? asSent(object, resource.namespaced, context.namespace) : object;
  const before = await readLive(kube, refOf(desired));
  if (!before && hasRunAndExpired(desired, await record.find(refOf(desired))))
    return compare(desired, desired);
  if (before && recreate && isFailedJob(before, context))
    return { ...compare(before, before), action: 'recreate', note: 'it has failed' };

  const kept = keepLiveValues(desired, before, ignoredLocations(desired, ignoreFields));
  try {
    return compare(before, await dryRun(kept, before));
  } catch (error) {
    context.signal.throwIfAborted();
    const local = { ...compare(before, overlay(before, kept) as KubeObject), unverified: true };
    if (isImmutable(error) && recreate)
      return { ...local, action: 'recreate', note: 'an immutable field changes' };
    if (isNotYet(error)) return { ...local, note: messageOf(error) };
    const hint = isImmutable(error) ? `. ${RECREATE_HINT}` : '';
    return { ...local, note: `the server would refuse it: ${messageOf(error)}${hint}` };
  }
}

function dryRunAsOurs(context: StepContext, { force, adopt }: ApplyPolicy): DryRun {
  const { kube, record } = context;
  const resolveConflicts = makeConflictResolver(context);
  return async (desired, before) => {
    const isOurs =
      !before ||
      holdingFor(before, await record.find(refOf(desired)), record.install, adopt).origin === 'made';
    const sent = isOurs ? withMark(record.install, desired) : desired;
    // A dry run takes no field over, so a strategy that needs it is put in afterwards.
    const strategy = before && blockedStrategy(before, sent);
    const locations = strategy ? [['spec', strategy]] : [];
    const options = { force: force || adopt, dryRun: true };
    const tried = await applyResolving(
      kube,
      keepLiveValues(sent, before, locations),
      options,
      resolveConflicts,
    );
    return withoutDropped(keepLiveValues(tried, sent, locations), before && appliedClientSide(before), sent);
  };
}

export function compare(live: KubeObject | undefined, desired: KubeObject): Change {
  const [before, after] = [live && contentOf(live), contentOf(desired)];
  const action = !before ? 'create' : isDeepStrictEqual(before, after) ? 'unchanged' : 'update';
  return { action, object: describeObject(desired), ...(before && { before }), after };
}
