import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { isPlainObject, messageOf, type Change } from '#core';
import { isNotYet } from '../client/api-error.ts';
import { PARALLEL_REQUESTS, readLive } from '../client/read-live.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import { describeObject, keyOf, refOf, type KubeObject } from '../objects/object.ts';
import { withMark } from '../record/install.ts';
import { holdingFor } from '../record/ownership.ts';
import type { StepContext } from '../sdk/context.ts';
import { asSent, hasRunAndExpired, RECREATE_HINT } from './apply-object.ts';
import { applyResolving, makeConflictResolver } from './conflicts.ts';
import { ignoredLocations, keepLiveValues } from './ignore-fields.ts';
import type { ApplyPolicy } from './policy.ts';
import { isFailedJob, isImmutable } from './recreate.ts';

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
    return applyResolving(kube, sent, { force: force || adopt, dryRun: true }, resolveConflicts);
  };
}

export function compare(live: KubeObject | undefined, desired: KubeObject): Change {
  const [before, after] = [live && contentOf(live), contentOf(desired)];
  const action = !before ? 'create' : isDeepStrictEqual(before, after) ? 'unchanged' : 'update';
  return { action, object: describeObject(desired), ...(before && { before }), after };
}

/** An object without the server's bookkeeping, and without kubectl's copy of it, which may hold a Secret's data. */
export function contentOf({ status: _status, metadata, ...content }: KubeObject): KubeObject {
  const { name, namespace, labels, finalizers, ownerReferences } = metadata;
  const { 'kubectl.kubernetes.io/last-applied-configuration': _copy, ...annotations } =
    metadata.annotations ?? {};
  const kept = {
    name,
    namespace,
    labels,
    finalizers,
    ownerReferences,
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
  const { apiVersion, kind, ...rest } = content;
  return JSON.parse(JSON.stringify({ apiVersion, kind, metadata: kept, ...rest })) as KubeObject;
}

/** A guess at the server's merge: what `desired` does not mention stays. */
function overlay(live: unknown, desired: unknown): unknown {
  if (Array.isArray(live) && Array.isArray(desired))
    return desired.map((item, index) => overlay(live[index], item));
  if (!isPlainObject(live) || !isPlainObject(desired)) return desired ?? live;
  const merged = Object.entries(desired).map(([key, value]) => [key, overlay(live[key], value)]);
  return { ...live, ...Object.fromEntries(merged) };
}

/** Whether `live` has every field of `desired`, as it is written. */
export function satisfies(live: KubeObject, desired: KubeObject): boolean {
  return isDeepStrictEqual(contentOf(overlay(live, desired) as KubeObject), contentOf(live));
}
