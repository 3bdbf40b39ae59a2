import { dirname, join } from 'node:path';
import { installPlan, presetsOf, specNamed, type Question, type Run, type SlipwayError } from '#core';
import { describeRef } from '#kube';
import { isStep } from '#inventory';
import { noteAsked, withRecipe } from '../prerequisite/changes.ts';
import { choicesOf, inputsOfPlan, neededInstall, type Need } from '../prerequisite/need.ts';
import { decideNeed } from '../prerequisite/plan-need.ts';
import { kubernetesOf, type NestedRun } from '../session/kubernetes.ts';
import { installRef } from '../session/needed-install.ts';
import { sharedInstallsOf } from '../session/shared-installs.ts';
import type { FullContext } from '../step/full-context.ts';
import type { Yield } from './look.ts';
import { nestInStep, underLock } from './nested-run.ts';
import { findUnfinished } from './unfinished.ts';

/** Makes the step's install a user of the needed one, and runs that one's plan if it must. Then it resolves to the outputs. */
export async function claimInstall(need: Need, context: FullContext): Promise<Yield | undefined> {
  const shared = sharedInstallsOf(context);
  const { annotation, instance } = context.record.install;
  const page = shared.session.report?.page;
  const report = page && join(dirname(page), 'prerequisites', neededInstall(need).name);
  const nested = await nestForUp(need, { report }, context);
  let outputs: Yield | undefined;

  await underLock(nested, context, async (locked) => {
    const { change, recipe, refusal, isOwn } = await decideNeed(need, locked.entries, { ...context, shared });
    if (change.action === 'refuse') {
      if (change.code !== 'not-accepted') await noteAsked(locked, { recipe }, shared);
      throw refusal as SlipwayError;
    }
    const before = shared.usage(locked.entries);
    const unfinished = isOwn && change.action === 'accept' && (await findUnfinished(locked, context));
    if (unfinished) throw unfinished.error;
    const isFirst = change.action === 'install';
    // Until a change has been made, the recipe that is noted stays the old one, so that the next run tries again.
    const usage =
      change.action === 'follow'
        ? before
        : withRecipe(locked, { recipe }, shared, { isInstalled: isFirst && change.chooses });
    const keptFor = { ...usage.keptFor };
    delete keptFor[annotation];
    // Data that its owner has kept is not for a user's purge to delete.
    if (isFirst && isOwn && locked.entries.all.some(isStep))
      keptFor[locked.install.annotation] = locked.install.instance;
    await shared.note(locked, {
      ...usage,
      users: { ...usage.users, [annotation]: instance },
      accepts: { ...usage.accepts, [annotation]: recipe.accept },
      keptFor,
      state: isFirst ? 'installing' : usage.state,
      ...(change.action === 'follow' && { changing: annotation }),
    });
    if (!('chooses' in change)) return undefined;

    return async (run: Run) => {
      try {
        await installPlan(run, inputsFor(need, change.chooses, context), nested.platform);
      } finally {
        if (kubernetesOf(run.session).record.history.hasChanges)
          context.record.changed(isFirst ? 'create' : 'update', describeRef(installRef(locked.install)));
      }
      if (run.errors.length > 0) return;
      const after = withRecipe(locked, { recipe }, shared, { isInstalled: change.chooses });
      await shared.note(locked, {
        ...after,
        state: 'installed',
        changing: undefined,
        ...(!change.chooses && { installed: undefined }),
      });
      outputs = run.outputs;
    };
  });
  return outputs;
}

/** With the flags of the run that say how far an install may move. */
export function nestForUp(need: Need, more: NestedRun['options'], context: FullContext): Promise<NestedRun> {
  const { options } = kubernetesOf(sharedInstallsOf(context).session);
  const { upgrade, allowDowngrade, prune, confirmPrune, validate } = options;
  const flags = { upgrade, allowDowngrade, prune, confirmPrune, validate };
  const { patienceMs } = context.pulse('working');
  // Another user's run of it may take longer than any one step.
  const limits = {
    timeout: need.limit,
    giveUpAfter: patienceMs === Infinity ? (false as const) : patienceMs,
    lockTimeout: options.lockTimeout ?? Math.ceil(context.remainingMs()),
  };
  return nestInStep(need.plan(), { ...flags, ...limits, instance: need.instance, ...more }, context);
}

/** The step's choices in place of the record's. Where it does not choose, they only fill in what the record lacks. */
export function inputsFor(need: Need, chooses: boolean, context: FullContext): NestedRun['options'] {
  const specs = inputsOfPlan(need.plan());
  const given = Object.entries({ ...presetsOf(need.plan())[need.preset ?? ''], ...need.inputs });
  const values = new Map(
    given.flatMap(([name, value]) => (value === undefined ? [] : [[specNamed(name, specs)?.name, value]])),
  );
  if (chooses) {
    const others = specs.filter(({ name, secret }) => !secret && !values.has(name));
    return { ...choicesOf(need, context.isSecret), resetInputs: others.map(({ name }) => name) };
  }
  const ask = ({ name, problem }: Question) => {
    const value = problem === undefined ? values.get(name) : undefined;
    return typeof value === 'string' || value === undefined ? value : JSON.stringify(value);
  };
  return { ask };
}
