import { digestOf, leavesOf, matchesDigest, productOf, specNamed, type SlipwayError } from '#core';
import { isInstalled, isStep, readVersion, type Entries } from '#inventory';
import type { SharedInstalls } from '../session/shared-installs.ts';
import { compareVersions, isAccepted, type Usage } from '../session/usage.ts';
import { notAccepted, quoteInstalls, usedByOthers, userOf } from './changes.ts';
import { inputsOfPlan, type Need } from './need.ts';
import { planChange, type ChangeRefusal, type Recipe } from './plan-change.ts';

/**
 * `keep` and `accept` use the install as it is, and `accept` notes that. `install` and `follow` run its plan, with the
 * step's preset and inputs if it `chooses`, and else with those of the record.
 */
export type NeedChange =
  | { readonly action: 'keep' | 'accept'; readonly heldBy?: readonly string[] | undefined }
  | { readonly action: 'install' | 'follow'; readonly chooses: boolean }
  | ({ readonly action: 'refuse' } & (ChangeRefusal | { readonly code: 'not-accepted' }));

/** `some`: only what `down` has kept. */
type Presence = 'none' | 'some' | 'installed';

/** What one user's plan means for the install of a plan that it needs. `usage` has the installed version. */
export async function planNeed(
  usage: Usage,
  user: string,
  recipe: Recipe,
  { presence, upgrade }: { readonly presence: Presence; readonly upgrade?: boolean | undefined },
): Promise<NeedChange> {
  const { state, users, accepts, recipes, settings, changing } = usage;
  const noted = recipes?.[user]?.settings;
  const hasChosen = noted !== undefined && noted === settings;
  // Kept data may not fit another user's preset.
  if (presence !== 'installed' || (state !== undefined && state !== 'installed'))
    return { action: 'install', chooses: presence === 'none' || hasChosen };

  const isNoted = user in users && accepts?.[user] === recipe.accept;
  const change =
    state === undefined
      ? ({ action: 'keep' } as const)
      : await planChange(usage, user, recipe, { hasMadeIt: false, upgrade });
  const isChanged = user in users && !matchesDigest(noted, recipe.settings);
  const chooses = isChanged || matchesDigest(settings, recipe.settings);
  // The record has the other users' choices, so an upgrade need not drop them.
  if (change.action === 'refuse')
    return change.code === 'settings' && !isChanged ? { action: 'follow', chooses: false } : change;
  // A change that has failed is finished or taken back by its own user, or by anyone once that has gone.
  const isHalfChanged = changing !== undefined && (changing === user || !(changing in users));
  const mayMend =
    isHalfChanged && user in users && ((await compareVersions(recipe.version, usage.version)) ?? 0) >= 0;
  if (change.action === 'follow' || mayMend) return { action: 'follow', chooses };
  if (!(await isAccepted(usage.version, recipe.accept ?? '*')))
    return { action: 'refuse', code: 'not-accepted' };
  return { ...change, action: isNoted ? change.action : 'accept' };
}

/** Applies `planNeed` to the needed install's record. `isOwn`: it was not made as a prerequisite. */
export async function decideNeed(
  need: Need,
  entries: Entries,
  {
    shared,
    upgrade,
    isSecret,
  }: { shared: SharedInstalls; upgrade: boolean; isSecret: (value: unknown) => boolean },
): Promise<{
  change: NeedChange;
  recipe: Recipe;
  refusal?: SlipwayError;
  remarks: string[];
  isOwn: boolean;
}> {
  const recipe = recipeOfNeed(need, isSecret);
  const { version, begun } = readVersion(entries, shared.session);
  const usage = { ...shared.usage(entries), version };
  const presence = isInstalled(entries.all) ? 'installed' : entries.all.some(isStep) ? 'some' : 'none';
  const change = await planNeed(usage, userOf(shared), recipe, { presence, upgrade });
  const isOwn = usage.state === undefined;
  if ('chooses' in change) return { change, recipe, isOwn, remarks: [] };
  if (change.action !== 'refuse')
    return { change, recipe, isOwn, remarks: remarksOn(need.instance, usage, begun?.version, change.heldBy) };
  const remedy = isOwn ? 'Upgrade it with its own plan' : 'Pass --upgrade';
  const refusal =
    change.code === 'not-accepted'
      ? notAccepted(need.instance, usage.version, need.accept ?? '*', remedy)
      : usedByOthers(need.instance, change);
  return { change, recipe, isOwn, refusal, remarks: [] };
}

/** What may surprise about an install that is used as it is. */
function remarksOn(
  instance: string,
  { users, changing }: Usage,
  begun: string | undefined,
  heldBy: readonly string[] | undefined,
) {
  const what = begun === undefined ? 'a change' : `version ${begun}`;
  const who = changing === undefined ? 'its own plan' : `"${users[changing] ?? changing}"`;
  return [
    ...((begun ?? changing)
      ? [`${who} has begun ${what} of "${instance}", which has not succeeded. Run that plan again`]
      : []),
    ...(heldBy
      ? [
          `"${instance}" is not upgraded: ${quoteInstalls(heldBy)} would install it in another way, and its plan has no "version" to compare`,
        ]
      : []),
  ];
}

/** A secret need not be given on each run, so it is no part of what is compared. */
function recipeOfNeed(
  { plan, preset, inputs = {}, accept = '*' }: Need,
  isSecret: (value: unknown) => boolean,
): Recipe {
  const [{ version }, specs] = [productOf(plan()), inputsOfPlan(plan())];
  const plain = Object.entries(inputs).filter(
    ([name, value]) =>
      value !== undefined && !specNamed(name, specs)?.secret && !leavesOf(value).some(isSecret),
  );
  const settings = digestOf({ preset, inputs: Object.fromEntries(plain) }, '');
  const content = digestOf({ version, settings }, '');
  // Only running the plan shows whether its steps have changed, or its charts have moved.
  return { content, settings, details: content, version, accept, isOpen: true, isFloating: true };
}
