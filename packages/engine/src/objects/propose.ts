import pLimit from 'p-limit';
import { isPlainObject, isSlipwayError, matchesDigest, type SlipwayError } from '#core';
import {
  appliedClientSide,
  asSent,
  isSecret,
  notYet,
  PARALLEL_REQUESTS,
  placeOffline,
  readerOf,
  refOf,
  satisfies,
  withEncodedData,
  type KubeObject,
  type SourcedObject,
} from '#kube';
import type { RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { stampOf } from './applied-stamp.ts';
import { decideApply, type RecordedDecision } from './decide.ts';
import { managerOf } from './ownership.ts';
import type { ObjectRules } from './rules.ts';
import { findTakenNames } from './taken-names.ts';

/** What is to become of one object. `object` has the namespace that it lands in. */
export interface ObjectChange extends SourcedObject {
  readonly live?: KubeObject | undefined;
  /** What the record said of it. */
  readonly known?: RecordedResource | undefined;
  /** There is none while its kind is not served, or the object cannot be read. */
  readonly decision?: RecordedDecision;
  /** Why it cannot be carried out now. */
  readonly problem?: SlipwayError | undefined;
  /** It was last applied just so, and nobody has taken a field of it since. */
  readonly isStamped?: boolean;
  /** Applying it is sure to change nothing. */
  readonly isSettled?: boolean;
}

/** The part of a change set that is about objects. */
export interface ObjectChanges {
  readonly rules: ObjectRules;
  readonly changes: readonly ObjectChange[];
}

/** Reads the objects, and decides what to do with each. It changes nothing. `beside` is all that the step applies. */
export async function proposeObjects(
  items: readonly SourcedObject[],
  given: ObjectRules,
  context: FullContext,
  beside?: readonly KubeObject[],
): Promise<ObjectChanges> {
  const rules = { ...given, adopt: given.adopt ?? context.adopt };
  const placed = await place(items, context);
  if (!context.hasCluster) return { rules, changes: placed };

  const served = placed.flatMap(({ object, problem }) => (problem ? [] : object));
  const [entries, isTaken] = [await context.record.peek(), await findTakenNames(served, context)];
  const read = readerOf(context.kube, served.map(refOf));
  const all = beside ?? placed.map(({ object }) => object);
  const manager = managerOf(rules, context.record.install);

  const propose = async (item: ObjectChange): Promise<ObjectChange> => {
    const [desired, ref] = [item.object, refOf(item.object)];
    const known = entries.find(ref);
    const found = known || isTaken(ref) ? await read(ref) : undefined;
    // Applying to one that is terminating would succeed, and then it would vanish.
    const problem = found?.metadata.deletionTimestamp
      ? notYet('an older one is still terminating', 'NOT_READY')
      : undefined;
    const live = problem ? undefined : found;
    const decision = await decideApply({ desired, live, known, beside: all }, rules, context);
    if (!live || decision.action !== 'update') return { ...item, live, known, decision, problem };
    const isStamped =
      matchesDigest(known?.applied, stampOf(decision.body, live, manager)) &&
      decision.reverts.length === 0 &&
      !(decision.takesOver && appliedClientSide(live));
    // A webhook can change a value without taking the field.
    return {
      ...item,
      live,
      known,
      decision,
      isStamped,
      isSettled: isStamped && satisfies(live, decision.body),
    };
  };
  const changes = await pLimit(PARALLEL_REQUESTS).map(placed, async (item) =>
    item.problem
      ? item
      : propose(item).catch((error: unknown) => ({ ...item, problem: asProblem(error, context) })),
  );
  return { rules, changes };
}

/** Gives each object the namespace that it lands in. Where its kind is not served, that is a guess. */
export async function place(items: readonly SourcedObject[], context: FullContext): Promise<ObjectChange[]> {
  const { kube, namespace, hasCluster } = context;
  const guesses = placeOffline(
    items.map(({ object }) => object),
    namespace,
  );
  const kinds = new Map<string, Promise<{ readonly namespaced: boolean }>>();
  return Promise.all(
    items.map(async ({ object, source, file }, index) => {
      const guess = { object: guesses[index] ?? object, source, file };
      if (!hasCluster) return guess;
      const kind = `${object.apiVersion} ${object.kind}`;
      const discovering = kinds.get(kind) ?? kube.discover(object);
      kinds.set(kind, discovering);
      return discovering.then(
        ({ namespaced }) => ({ object: asStored(asSent(object, namespaced, namespace)), source, file }),
        (error: unknown) => ({ ...guess, problem: asProblem(error, context) }),
      );
    }),
  );
}

/** Nobody owns a key that went in as `stringData`, so no later apply would remove it. */
function asStored(object: KubeObject): KubeObject {
  if (!isSecret(object) || !isPlainObject(object.stringData)) return object;
  const entries = Object.entries(object.stringData).map(([key, value]) => [key, value ?? ''] as const);
  // The server's error for any other value should name the field as it was written.
  if (entries.some(([, value]) => typeof value !== 'string')) return object;
  return withEncodedData({ ...object, stringData: Object.fromEntries(entries) });
}

function asProblem(error: unknown, { signal }: FullContext): SlipwayError {
  signal.throwIfAborted();
  if (!isSlipwayError(error) || /^(UNREACHABLE|UNAUTHORIZED|LOCK_LOST)$/.test(error.code)) throw error;
  return error;
}
