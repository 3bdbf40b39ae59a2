import pLimit from 'p-limit';
import { count, listSome, messageOf, SlipwayError, withPrefix } from '#core';
import { isNotYet, notYet } from '../client/api-error.ts';
import type { SourcedObject } from '../manifests/parse.ts';
import { describeObject, isCrd, refOf, type KubeObject } from '../objects/object.ts';
import { awaitObjects } from '../readiness/await-objects.ts';
import { fieldManager, type StepContext } from '../sdk/context.ts';
import { actionOf, type Action } from './change.ts';
import { conflictsIn, makeConflictResolver, type ConflictResolver } from './conflicts.ts';
import { ignoredLocations, keepLiveValues, type IgnoredField } from './ignore-fields.ts';
import { untilAccepted } from './persist.ts';
import { inStages } from './stages.ts';

/** More would only queue in the transport, and would be harder to stop after an error. */
const PARALLEL_APPLIES = 32;

export interface ApplyPolicy {
  /** Take over fields that another manager owns. */
  readonly force?: boolean;
  readonly ignoreFields?: readonly IgnoredField[];
}

export interface Applied {
  /** As it was sent, with the namespace that it landed in. */
  readonly desired: KubeObject;
  /** As the server returned it. */
  readonly live: KubeObject;
  readonly action: Action;
}

/**
 * Applies objects server-side, in stages. What the cluster is not ready for is put aside and tried again
 * after the rest, since the rest may be what it waits for. Results are in the order of `objects`.
 */
export async function applyObjects(
  context: StepContext,
  objects: readonly SourcedObject[],
  policy: ApplyPolicy,
): Promise<Applied[]> {
  const done = new Map<SourcedObject, Applied>();
  const resolveConflicts = makeConflictResolver(context);
  const limit = pLimit(PARALLEL_APPLIES);

  const applyRemaining = async () => {
    const obstacles: string[] = [];
    const remaining = objects.filter((item) => !done.has(item));
    for (const stage of inStages(remaining, (item) => item.object)) {
      const refusals: SlipwayError[] = [];
      await limit.map(stage, async (item) => {
        if (refusals.length > 0) return;
        try {
          done.set(item, await applyOne(context, item.object, policy, resolveConflicts));
        } catch (error) {
          context.signal.throwIfAborted();
          if (isNotYet(error)) obstacles.push(`${describeObject(item.object)}: ${messageOf(error)}`);
          else refusals.push(withPrefix(`${describeObject(item.object)} (${item.source})`, error));
        }
      });
      throwRefusals(refusals);

      const crds = stage.flatMap((item) => done.get(item)?.live ?? []).filter(isCrd);
      const unestablished = crds.filter((crd) => context.readiness(crd).state !== 'ready');
      if (unestablished.length > 0) await context.wait((waiting) => awaitObjects(waiting, unestablished));
    }
    if (obstacles.length > 0) throw notYet(listSome(obstacles.toSorted(), 2, '; '), 'NOT_READY');
  };

  context.progress(`applying ${count(objects.length, 'object')}`);
  await untilAccepted(context, applyRemaining);
  return objects.flatMap((item) => done.get(item) ?? []);
}

async function applyOne(
  context: StepContext,
  object: KubeObject,
  { force, ignoreFields = [] }: ApplyPolicy,
  resolveConflicts: ConflictResolver,
): Promise<Applied> {
  const { kube } = context;
  const desired = inNamespace(object, (await kube.discover(object)).namespaced, context.namespace);
  const before = await kube.get(refOf(desired));
  // Applying to it would succeed, and then it would vanish.
  if (before?.metadata.deletionTimestamp) throw notYet('an older one is still terminating', 'NOT_READY');

  const kept = keepLiveValues(desired, before, ignoredLocations(desired, ignoreFields));
  const live = await kube.apply(kept, { force }).catch(async (error: unknown) => {
    const conflicts = conflictsIn(error);
    if (conflicts.length === 0) throw error;
    return kube.apply(await resolveConflicts(kept, conflicts));
  });
  return { desired, live, action: actionOf(before, live, fieldManager(context.instance)) };
}

/** Gives a namespaced object the default namespace if it has none, and takes any other's away. */
export function inNamespace(object: KubeObject, namespaced: boolean, fallback: string): KubeObject {
  const { namespace, ...metadata } = object.metadata;
  return { ...object, metadata: namespaced ? { ...metadata, namespace: namespace || fallback } : metadata };
}

function throwRefusals(refusals: readonly SlipwayError[]): void {
  const messages = refusals.map((refusal) => refusal.message);
  if (refusals[0])
    throw new SlipwayError(refusals[0].code, listSome(messages, 3, '\n'), { cause: refusals[0].cause });
}
