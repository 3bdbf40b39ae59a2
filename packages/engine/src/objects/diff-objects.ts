import pLimit from 'p-limit';
import type { SlipwayError } from '#core';
import { hasPlaceholder, messageOf, type Change } from '#core';
import {
  appliedClientSide,
  applyError,
  applyResolving,
  asSent,
  blockedStrategy,
  compareObjects,
  conflictsIn,
  describeObject,
  hasStatus,
  isNotYet,
  keepLiveValues,
  kindRef,
  overlay,
  PARALLEL_REQUESTS,
  readerOf,
  refOf,
  secretValuesOf,
  warnOfEdits,
  withMetadata,
  withoutDropped,
  type ApplyRefusal,
  type ApplyRules,
  type FullApplyRules,
  type KubeObject,
  type Update,
} from '#kube';
import { decide, lookAround, policyOf, withOwner, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { isAsApplied } from './applied-stamp.ts';
import { RECREATE_HINT } from './apply-object.ts';
import { decideApply } from './decide-apply.ts';
import { conflictResolverFor } from './field-memory.ts';
import { objectionTo, type TriedChange } from './objection.ts';
import { isImmutable, whyNotRecreated } from './recreate.ts';

/** What applying these would change, by server-side dry run. `objects` have the namespace that they probably land in. */
export function diffObjects(
  context: FullContext,
  objects: readonly KubeObject[],
  rules: FullApplyRules,
  beside = objects,
): Promise<TriedChange[]> {
  const resolveConflicts = conflictResolverFor(context);
  const dryRun = async ({ body, force, takesOver }: Update, before: KubeObject) => {
    // A dry run takes no field over, so a strategy that needs it is put in afterwards.
    const strategy = blockedStrategy(before, body);
    const locations = strategy ? [['spec', strategy]] : [];
    const sent = keepLiveValues(body, before, locations);
    const tried = await applyResolving(
      context.kube,
      sent,
      { force, dryRun: true, manager: context.record.install.manager },
      resolveConflicts,
    );
    return withoutDropped(
      keepLiveValues(tried, body, locations),
      takesOver ? appliedClientSide(before) : undefined,
      body,
    );
  };

  const read = readerOf(context.kube, objects.map(refOf));
  return pLimit(PARALLEL_REQUESTS).map(objects, async (object): Promise<TriedChange> => {
    const { kube, record, hasCluster } = context;
    if (!hasCluster) return { ...compareObjects(undefined, object), unverified: true };
    const served = await kube.discover(object).catch(() => undefined);
    const desired = served ? asSent(object, served.namespaced, context.namespace) : object;
    const [found, known] = [await read(refOf(desired)), await record.find(refOf(desired))];
    // The run waits until one that is terminating has gone.
    const live = found?.metadata.deletionTimestamp ? undefined : found;
    const decision = await decideApply({ desired, live, known, beside }, rules, context);

    if (decision.action === 'leave' || decision.action === 'wait')
      return compareObjects(live ?? desired, live ?? desired);
    if (decision.action === 'refuse') return refused(decision.refusal, live, desired);
    const { resource, body } = decision;
    if (!live)
      return tryChange(
        { live, body, resource },
        () => kube.apply(body, { dryRun: true, force: true }),
        rules,
        context,
      );
    if (decision.action !== 'update')
      return diffRecreate(compareObjects(live, live), 'it has failed', { resource, live }, context);
    const spared = context.purge ? [] : decision.unnamedKeys;
    const isSame = isAsApplied(decision, live, known, record.install.manager);
    const tried = async () => (isSame ? live : dryRun(decision, live));
    const change = await tryChange({ live, body, resource }, tried, rules, context);
    if (spared.length === 0 || change.note) return change;
    return {
      ...change,
      note: `it keeps the generated ${spared.map((key) => `key "${key}"`).join(' and ')}, which only --purge deletes`,
    };
  });
}

/** The change that a dry run shows, or else a guess at it with the server's objection. */
export async function tryChange(
  { live, body, resource }: { live: KubeObject | undefined; body: KubeObject; resource: RecordedResource },
  dryRun: () => Promise<KubeObject>,
  { recreate, ignoreFields }: ApplyRules,
  context: FullContext,
): Promise<TriedChange> {
  try {
    const tried = await dryRun();
    const note = resource.origin !== 'found' && warnOfEdits(tried, { ignoreFields });
    return { ...compareObjects(live, tried), ...(note && { note }) };
  } catch (error) {
    context.signal.throwIfAborted();
    const local = guess(live, body);
    if (live && isImmutable(error) && recreate)
      return diffRecreate(local, 'an immutable field changes', { resource, live }, context);
    if (isNotYet(error)) return { ...local, note: messageOf(error) };
    const hint = isImmutable(error) ? `. ${RECREATE_HINT}` : '';
    const objection = (await isOnlyByMerging(error, { live, body }, context))
      ? undefined
      : objectionTo(refOf(body), error);
    const note = `the server would refuse it: ${messageOf(error)}${hint}`;
    // The server refuses it although it seems the same, so it would not stay unchanged.
    return {
      ...local,
      action: live ? 'update' : 'create',
      note,
      objection: objection && { ...objection, message: objection.message + hint },
    };
  }
}

export async function diffRecreate(
  change: Change,
  cause: string,
  { resource, live }: { resource: RecordedResource; live: KubeObject },
  context: FullContext,
): Promise<TriedChange> {
  // What is being adopted gets our annotation first.
  const owned = resource.origin === 'made' ? withOwner(context.record.install, live) : live;
  const [candidate] = await lookAround([{ resource, live: owned }], context, { isReplaced: true });
  const refusal = candidate && whyNotRecreated(decide(candidate, policyOf(context)));
  const recreated = { ...change, action: 'recreate', note: cause };
  return refusal
    ? { ...stoppedBy(refusal, recreated), note: `${cause}, and ${wouldStop(refusal)}` }
    : recreated;
}

function refused(refusal: ApplyRefusal, live: KubeObject | undefined, desired: KubeObject): TriedChange {
  const { objection, ...stopped } = stoppedBy(applyError(refusal), guess(live, desired));
  const objects = [refOf(desired), ...(refusal.code === 'erases' ? refusal.users : [])];
  const ignoresPlaceholders = !hasPlaceholder(JSON.stringify([desired, secretValuesOf(desired)]));
  return {
    ...stopped,
    action: 'update',
    objection: objection && { ...objection, objects, ignoresPlaceholders },
  };
}

function stoppedBy(error: SlipwayError, change: Change): TriedChange {
  return {
    ...change,
    note: wouldStop(error),
    objection: objectionTo(refOf(change.after as KubeObject), error),
  };
}

/** A real run has ways round a field that clashes with the live object, and none round one that is wrong in itself. */
async function isOnlyByMerging(
  error: unknown,
  { live, body }: { live: KubeObject | undefined; body: KubeObject },
  { kube }: FullContext,
) {
  if (hasStatus(error, 409) && conflictsIn(error).length === 0) return true;
  if (!live || !hasStatus(error, 422) || error.code !== 'INVALID_OBJECT') return false;
  // The server validates a new object before it finds its name taken.
  const refusal = await kube
    .create(withMetadata(body, { uid: undefined, resourceVersion: undefined }), { dryRun: true })
    .catch((second: unknown) => second);
  return !hasStatus(refusal, 422) || refusal.message !== error.message;
}

export function wouldStop({ message }: Error): string {
  return `the run would stop: ${message.replace(/\.$/, '')}`;
}

function guess(live: KubeObject | undefined, desired: KubeObject): Change {
  return { ...compareObjects(live, overlay(live, desired) as KubeObject), unverified: true };
}

export async function diffNamespace(context: FullContext): Promise<TriedChange[]> {
  const after = { ...kindRef('Namespace'), metadata: { name: context.namespace } };
  const change = { object: describeObject(after), after };
  if (!context.hasCluster)
    return context.namespace === 'default' ? [] : [{ ...change, action: 'create', unverified: true }];
  const isMissing = (await context.kube.get(refOf(after)).catch(() => null)) === undefined;
  return [{ ...change, action: isMissing ? 'create' : 'unchanged' }];
}
