import pLimit from 'p-limit';
import {
  groupBy,
  hasPlaceholder,
  leavesOf,
  mapLeaves,
  messageOf,
  type Change,
  isSlipwayError,
  type SlipwayError,
} from '#core';
import {
  applyError,
  compareObjects,
  conflictsIn,
  describeObject,
  hasStatus,
  isCrd,
  isNotYet,
  kindRef,
  overlay,
  PARALLEL_REQUESTS,
  refOf,
  secretValuesOf,
  withAnnotations,
  withMetadata,
  type ApplyRefusal,
  type KubeObject,
} from '#kube';
import { decide, lookAround, policyOf, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { rewrittenBy } from './configuration.ts';
import { dryRun } from './dry-run.ts';
import { tentativeRefusalOf, type VerifiedChange } from './tentative-refusal.ts';
import { managerOf, ownerAnnotations } from './ownership.ts';
import type { ObjectChange, ObjectChanges } from './propose.ts';
import { needsRecreating, whyNotRecreated } from './recreate.ts';
import type { ObjectRules } from './rules.ts';

/**
 * Which changes the server is to try. `all`: for `diff`, which shows each outcome. `enough`: to find what it would
 * refuse. `none`: the objects have placeholders in them.
 */
export type Depth = 'all' | 'enough' | 'none';

/** Past this many, new objects that differ only in their values are tried once. */
const MOST_TRIED = 100;

/** Has the server try the changes, by dry runs. The result is in their order. */
export function verifyObjects(
  { changes, rules }: ObjectChanges,
  depth: Depth,
  context: FullContext,
): Promise<VerifiedChange[]> {
  const tried = new Set(depth === 'all' ? changes : worthTrying(changes, depth));
  return pLimit(PARALLEL_REQUESTS).map(changes, async (change) => {
    const { object, source, live, decision, isStamped, problem } = change;
    const unserved = isNotYet(problem) ? problem.obstacle?.unserved : undefined;
    // No value brings a removed API back, but a chart may leave the object out for another value.
    const isRemoved = !rules.partOf && isSlipwayError(problem) && problem.code === 'REMOVED_API';
    if (!tried.has(change) && decision?.action !== 'refuse' && !isRemoved) {
      const action = isStamped || decision?.action === 'leave' ? 'unchanged' : live ? 'update' : 'create';
      return { action, object: describeObject(object), after: object, ...(unserved && { unserved }) };
    }
    const { tentative, ...verified } = await verifyOne(change, rules, context);
    return tentative
      ? { ...verified, tentative: { ...tentative, source, ...(isRemoved && { ignoresPlaceholders: true }) } }
      : { ...verified, ...(unserved && { unserved }) };
  });
}

function worthTrying(changes: readonly ObjectChange[], depth: Depth): ObjectChange[] {
  const open = changes.filter(({ decision, isStamped }) => decision?.action !== 'leave' && !isStamped);
  if (depth === 'none' || open.length <= MOST_TRIED) return depth === 'none' ? [] : open;
  // What stands against one of these lies in the cluster, and not in its shape.
  const isTriedAlone = ({ object, live, known }: ObjectChange) =>
    live && (known?.origin === undefined || known.origin === 'found' || isCrd(object));
  return [...groupBy(open, (one) => (isTriedAlone(one) ? one : shapeOf(one.object))).values()].map(
    ([one]) => one,
  );
}

async function verifyOne(
  change: ObjectChange,
  rules: ObjectRules,
  context: FullContext,
): Promise<VerifiedChange> {
  const { object: desired, live, decision, problem } = change;
  if (!decision) {
    const guessed = guess(undefined, desired);
    return problem ? withError(guessed, problem) : guessed;
  }
  if (decision.action === 'leave') return compareObjects(live ?? desired, live ?? desired);
  if (decision.action === 'refuse') return refused(decision.refusal, live, desired);
  const { resource, body } = decision;
  if (live && decision.action === 'recreate')
    return recreated(compareObjects(live, live), 'it has failed', { resource, live }, rules, context);

  try {
    const tried =
      live && change.isSettled ? { before: live, after: live } : await dryRun(change, rules, context);
    const spared = decision.action === 'update' && !context.purge ? decision.unnamedKeys : [];
    const keys = spared.map((key) => `key "${key}"`).join(' and ');
    const note = keys && `it keeps the generated ${keys}, which only --purge deletes`;
    const rewritten = rewrittenBy(change, managerOf(rules, context.record.install));
    return {
      ...compareObjects(tried.before, tried.after),
      ...(note && { note }),
      ...(rewritten.length > 0 && { rewritten }),
    };
  } catch (caught) {
    context.signal.throwIfAborted();
    const guessed = guess(live, body);
    const error = needsRecreating(caught, rules);
    if (error === true && live)
      return recreated(guessed, 'an immutable field changes', { resource, live }, rules, context);
    const { tentative, ...stopped } = withError(guessed, error);
    const isMendable = await isOnlyByMerging(
      error,
      { live, body },
      managerOf(rules, context.record.install),
      context,
    );
    return isMendable ? stopped : { ...stopped, tentative };
  }
}

function withError(guessed: Change, error: unknown): VerifiedChange {
  if (isNotYet(error)) return { ...guessed, note: messageOf(error) };
  return {
    ...guessed,
    // The server refuses it although it may seem the same, so it would not stay unchanged.
    action: guessed.before ? 'update' : 'create',
    note: `the server would refuse it: ${messageOf(error)}`,
    tentative: tentativeRefusalOf(refOf(guessed.after as KubeObject), error),
  };
}

async function recreated(
  change: Change,
  cause: string,
  { resource, live }: { resource: RecordedResource; live: KubeObject },
  rules: ObjectRules,
  context: FullContext,
): Promise<VerifiedChange> {
  // What is being adopted gets our annotations first.
  const owned =
    resource.origin === 'found'
      ? live
      : withAnnotations(live, ownerAnnotations(rules, context.record.install));
  const [candidate] = await lookAround([{ resource, live: owned }], context, { isReplaced: true });
  const refusal = candidate && whyNotRecreated(decide(candidate, policyOf(context)));
  const replaced = { ...change, action: 'recreate', note: cause };
  return refusal
    ? { ...stoppedBy(refusal, replaced), note: `${cause}, and ${wouldStop(refusal)}` }
    : replaced;
}

function refused(refusal: ApplyRefusal, live: KubeObject | undefined, desired: KubeObject): VerifiedChange {
  const { tentative, ...stopped } = stoppedBy(applyError(refusal), guess(live, desired));
  const objects = [refOf(desired), ...(refusal.code === 'erases' ? refusal.users : [])];
  const ignoresPlaceholders = !hasPlaceholder(JSON.stringify([desired, secretValuesOf(desired)]));
  return {
    ...stopped,
    action: 'update',
    tentative: tentative && { ...tentative, objects, ignoresPlaceholders },
  };
}

function stoppedBy(error: SlipwayError, change: Change): VerifiedChange {
  return {
    ...change,
    note: wouldStop(error),
    tentative: tentativeRefusalOf(refOf(change.after as KubeObject), error),
  };
}

/** A real run has ways round a field that clashes with the live object, and none round one that is wrong in itself. */
async function isOnlyByMerging(
  error: unknown,
  { live, body }: { live: KubeObject | undefined; body: KubeObject },
  manager: string,
  { kube }: FullContext,
) {
  if (hasStatus(error, 409) && conflictsIn(error).length === 0) return true;
  if (!live || !hasStatus(error, 422) || error.code !== 'INVALID_OBJECT') return false;
  // The server validates a new object before it finds its name taken.
  const refusal = await kube
    .create(withMetadata(body, { uid: undefined, resourceVersion: undefined }), { dryRun: true, manager })
    .catch((second: unknown) => second);
  return !hasStatus(refusal, 422) || refusal.message !== error.message;
}

export function wouldStop({ message }: Error): string {
  return `the run would stop: ${message.replace(/\.$/, '')}`;
}

function guess(live: KubeObject | undefined, desired: KubeObject): Change {
  return { ...compareObjects(live, overlay(live, desired) as KubeObject), unverified: true };
}

function shapeOf(object: KubeObject): string {
  const blanked = mapLeaves({ ...object, data: undefined }, (leaf) => typeof leaf);
  const dataTypes = [...new Set(leavesOf(object.data).map((leaf) => typeof leaf))];
  return JSON.stringify([object.apiVersion, object.kind, blanked, dataTypes]);
}

export async function verifyNamespace(context: FullContext): Promise<VerifiedChange[]> {
  const after = { ...kindRef('Namespace'), metadata: { name: context.namespace } };
  const change = { object: describeObject(after), after };
  if (!context.hasCluster)
    return context.namespace === 'default' ? [] : [{ ...change, action: 'create', unverified: true }];
  const isMissing = (await context.kube.get(refOf(after)).catch(() => null)) === undefined;
  return [{ ...change, action: isMissing ? 'create' : 'unchanged' }];
}
