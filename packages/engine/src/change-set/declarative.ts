import { hasPlaceholder, type Definition } from '#core';
import { sourcesOfManifests, untilAccepted } from '#kube';
import { sourcesOfChart, storageRights } from '#helm';
import { RELEASE_KIND } from '#inventory';
import { sourcesIn } from '../objects/load.ts';
import { isUntouched } from '../release/commit.ts';
import { MayLackObject } from '../release/next-revision.ts';
import { awaitParts } from '../release/parts.ts';
import { assertIdle } from '../release/recover.ts';
import { Release } from '../release/release.ts';
import { rollBack, type Fallback } from '../release/roll-back.ts';
import { testRelease } from '../release/test.ts';
import { explainWaitForPerson } from '../release/waits-for-person.ts';
import type { StepContext } from '../step/context.ts';
import type { StepDefinition } from '../step/define.ts';
import type { Desired, Outcome } from '../step/desired.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';
import { commit, propose, read, render, verify, type ChangeSet, type Sources } from './change-set.ts';
import { misspellingBehind } from './spelling.ts';
import { takeVerified } from './verify-step.ts';

type Desire<Options> = NonNullable<StepDefinition<Options, unknown>['desire']>;

/** Two charts that both fail would otherwise wait for each other. */
const PATIENCE_MS = 30_000;

/** How far a step has got in this run, by its run state. */
const progress = new WeakMap<
  object,
  { fallback?: Fallback | undefined; desired?: Desired; outcome?: Outcome }
>();

/** Derives all that the commands ask of a step from its `desire`. What the step defines itself comes first. */
export function declarative<Options, Result>(
  desire: Desire<Options>,
  own: StepDefinition<Options, Result>,
): Omit<StepDefinition<Options, Result>, 'apply'> & Definition<Options, Result, StepContext> {
  const resultOf = (outcome: Outcome, options: Options) => own.result?.(outcome, options) as Result;
  return {
    cluster: 'required',
    dryRun: true,
    windDown: '40s',
    render: async (options, context) => render(await desire(options, context), fullContext(context)),

    async diff(options, base) {
      const context = fullContext(base);
      const desired = await desire(options, context);
      try {
        const changeSet = await propose(desired, {}, context);
        for (const warning of changeSet.release?.content?.warnings ?? []) context.warn(warning);
        return await verify(changeSet, 'all', context);
      } catch (error) {
        const hasPlaceholders = hasPlaceholder(JSON.stringify([context.namespace, options]));
        return misspellingBehind(error, desired, context, { hasPlaceholders });
      }
    },

    async read(options, context) {
      const outcome = await read(await desire(options, context), fullContext(context));
      return outcome ? { output: resultOf(outcome, options) } : 'absent';
    },

    async sources(options, context) {
      const { objects, release } = await desire(options, context);
      return [
        ...(objects ? await sourcesOfManifests(sourcesIn(objects), context.cwd) : []),
        ...(release ? await sourcesOfChart(release, context.cwd) : []),
      ];
    },

    async rights(options, context) {
      const { release, resources = [] } = await desire(options, context);
      const lists = [release ? storageRights({}) : [], ...resources.map(({ rights }) => rights)];
      return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
    },

    async installs(options, context) {
      const { release } = await desire(options, context);
      return release && { ...RELEASE_KIND, name: release.name, namespace: context.namespace };
    },

    async rollback(_options, base) {
      const context = fullContext(base);
      const { fallback } = progressOf(context);
      if (!fallback?.change.options.rollbackOnFailure)
        // It is only advice then, and not worth a second error.
        return explainWaitForPerson(context).catch(() => undefined);
      return (await explainWaitForPerson(context)) ?? rollBack(fallback, context);
    },
    ...own,

    async apply(options, base) {
      const context = fullContext(base);
      const state = progressOf(context);
      // In a second turn, what the first has done stands.
      if (state.outcome) {
        state.fallback = undefined;
        Object.assign(context, { rotate: [] });
      }
      const changeSet = await currentChangeSet(desire, options, context);
      const { desired, release: change } = changeSet;
      if (context.validates && !state.outcome)
        await context.checkFit(() => verify(changeSet, 'none', context));
      if (change && change.action !== 'leave')
        state.fallback ??= { change, notes: await new Release(change.options.name, context).notes() };
      const outcome = await commit(changeSet, context);
      Object.assign(state, { desired, outcome });
      context.progress(summaryOf(changeSet, outcome));
      return resultOf(outcome, options);
    },

    async ready(result, context, options) {
      const { desired = {}, outcome } = progressOf(context);
      if (desired.objects && desired.wait !== false) await context.objects.waitReady();
      if (desired.release) {
        const release = new Release(desired.release.name, fullContext(context));
        if (desired.release.wait !== false) await awaitParts(outcome?.release?.objects ?? [], release);
        if (desired.release.test) await testRelease(release);
      }
      return own.ready?.(result, context, options) ?? true;
    },
  };
}

/** The change set that was verified before the run, or a new one where something has moved since. */
async function currentChangeSet<Options>(
  desire: Desire<Options>,
  options: Options,
  context: FullContext,
): Promise<ChangeSet> {
  await context.record.open();
  const verified = await takeVerified(options, context);
  const known = verified?.changeSet;
  if (known && (!known.release || (await isUntouched(known.release, context)))) return known;

  const [desired, sources, startedAt] = [await desire(options, context), verified?.sources ?? {}, Date.now()];
  return untilAccepted(context, async () => {
    const changeSet = await proposeBesideOthers(desired, sources, context);
    const { release } = changeSet;
    if (release)
      assertIdle(release.recovery, new Release(release.options.name, context), Date.now() - startedAt);
    return changeSet;
  });
}

/** A template may fail for lack of what a step beside it is about to make, so it is tried again while one is under way. */
function proposeBesideOthers(desired: Desired, sources: Sources, context: FullContext): Promise<ChangeSet> {
  const endsAt = performance.now() + PATIENCE_MS;
  let [attempts, hasCompany] = [0, true];
  const attempt = async () => {
    // Asked before the rendering, since a step may end meanwhile. Hardly any first try fails.
    if (attempts++ > 0) hasCompany = (await context.stepsToCome()).some(({ isAfter }) => !isAfter);
    return propose(desired, sources, context);
  };
  const mayPass = (error: unknown) =>
    error instanceof MayLackObject && hasCompany && performance.now() < endsAt;
  return context.retry(attempt, { if: mayPass });
}

function progressOf(context: StepContext) {
  const key = fullContext(context).record.runState();
  const state = progress.get(key) ?? {};
  progress.set(key, state);
  return state;
}

/** Such as `2 created, 1 unchanged`. */
function summaryOf({ release, resources }: ChangeSet, outcome: Outcome): string {
  if (release)
    return `revision ${outcome.release?.revision} is ${release.action === 'leave' ? 'up to date' : 'applied'}`;
  const words: Record<string, string> = { create: 'created', update: 'configured' };
  const actions = [...outcome.objects, ...resources.map(({ change }) => change)].map(
    ({ action }) => words[action] ?? action,
  );
  const counted = [...new Set(actions)].map(
    (action) => `${actions.filter((one) => one === action).length} ${action}`,
  );
  return counted.toSorted().join(', ') || 'nothing to apply';
}
