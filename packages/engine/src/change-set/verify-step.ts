import { isDeepStrictEqual } from 'node:util';
import { hasPlaceholder, isSlipwayError, type AnyDefinition, type BaseContext } from '#core';
import type { Masking } from '#kube';
import { areRemote } from '../objects/load.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { isRemote } from '../release/source.ts';
import type { StepDefinition } from '../step/define.ts';
import type { Desired } from '../step/desired.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';
import { propose, verify, type ChangeSet, type Sources } from './change-set.ts';
import { checkSpellingAhead, checkSpellingAlone, misspellingBehind } from './spelling.ts';

/** What the check before the run leaves for the step itself. */
export interface Verified {
  readonly desired: Desired;
  readonly sources: Sources;
  readonly changeSet?: ChangeSet | undefined;
}

interface Kept extends Verified {
  readonly options: unknown;
  readonly masking: Masking;
  readonly warnings: readonly string[];
  /** The record's key for digests. */
  readonly salt: string;
  readonly at: number;
}

/** The cluster is not read again for a step that starts within this time, and after no other step's change. */
const FRESH_MS = 30_000;

/** By the step's run state, which lasts as long as the run. */
const kept = new WeakMap<object, Kept>();

/**
 * What a step would change, tried before the run's first write. Nothing, where that cannot be known yet.
 * `mayFetch`: no earlier step could write its files, or publish its sources.
 */
export async function verifyStep(
  definition: AnyDefinition,
  options: Record<string, unknown>,
  base: BaseContext,
  { mayFetch, hasPlaceholders }: { readonly mayFetch: boolean; readonly hasPlaceholders: boolean },
): Promise<readonly VerifiedChange[] | undefined> {
  const context = fullContext(base);
  const { desire, sources: listSources } = definition as StepDefinition<typeof options, unknown>;
  const isPlaced = !hasPlaceholder(context.namespace);
  if (!desire) {
    // An earlier step may be what writes or publishes them.
    const mustWait = !mayFetch && listSources && (await listSources(options, context)).length > 0;
    return isPlaced && !mustWait ? definition.diff?.(options, context) : undefined;
  }
  // Nothing is reported before the run, so the step says later what it has warned of.
  const warnings: string[] = [];
  context.warn = (message) => void warnings.push(message);
  const desired = await desire(options, context);
  const { objects, release } = desired;
  if (!isPlaced || hasPlaceholder(release?.name ?? '')) return checkSpellingAlone(desired, context);
  if (!mayFetch && release && isRemote(release)) return checkSpellingAhead(release, context);
  if (!mayFetch && objects && areRemote(objects)) return undefined;

  const [sources, at]: [Sources, number] = [{}, performance.now()];
  const keep = async (changeSet?: ChangeSet) => {
    const { record, masking } = context;
    if (mayFetch && !hasPlaceholders)
      kept.set(record.runState(), {
        options,
        desired,
        sources,
        changeSet,
        masking,
        warnings,
        at,
        salt: (await record.peek()).salt,
      });
  };
  let changeSet: ChangeSet;
  try {
    changeSet = await propose(desired, sources, context, { hasPlaceholders });
  } catch (error) {
    // A download has had its retries by now.
    if (isSlipwayError(error) && error.code === 'DOWNLOAD_FAILED') await keep();
    return misspellingBehind(error, desired, context, { hasPlaceholders });
  }
  context.warn = () => {};
  const changes = await verify(changeSet, hasPlaceholders ? 'none' : 'enough', context);
  await keep(changeSet);
  return changes;
}

/** What was verified for these options. It has its change set only while nothing that this rests on has moved. */
export async function takeVerified(options: unknown, context: FullContext): Promise<Verified | undefined> {
  const { record, masking } = context;
  const found = kept.get(record.runState());
  // A later try starts from nothing.
  kept.delete(record.runState());
  if (!found || !isDeepStrictEqual(found.options, options)) return undefined;
  masking.inherit(found.masking);
  for (const warning of found.warnings) context.warn(warning);
  const isFresh =
    !record.followsChanges() &&
    performance.now() - found.at < FRESH_MS &&
    found.salt === (await record.peek()).salt;
  return { ...found, changeSet: isFresh ? found.changeSet : undefined };
}
