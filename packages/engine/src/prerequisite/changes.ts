import { keyDigest, listSome, matchesDigest, Preview, SlipwayError, type Node } from '#core';
import type { Connection } from '#kube';
import type { Entries, LockedRecord } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { sharedInstance, type SharedInstalls } from '../session/shared-installs.ts';
import { describeObjectors, type Usage } from '../session/usage.ts';
import { planChange, type ChangeRefusal, type PlanChange, type Recipe } from './plan-change.ts';
import { recipeOf, stepsInstalling } from './recipe.ts';

/** How a plan would install a prerequisite. */
export interface Installer {
  readonly name: string;
  readonly steps: readonly Node[];
  readonly recipe: Recipe;
}

/** Each run has nodes of its own. */
const installers = new WeakMap<Node, Promise<Installer | undefined>>();

/** Of the step with this id, which claims a prerequisite. Where a plan asks for one twice, the first counts. */
export function installerOf(
  id: string,
  name: string,
  shared: SharedInstalls,
): Promise<Installer | undefined> {
  const { nodes, session } = shared;
  const claim = nodes.find(({ step }) => step.id === id);
  if (!claim) return Promise.resolve(undefined);
  const find = async () => {
    const preview = new Preview([], session, { isSilent: true });
    const isTwin = ({ step, cluster }: Node) =>
      step.definition.kind === claim.step.definition.kind &&
      step.own.name === name &&
      cluster === claim.cluster;
    for (const twin of nodes.filter(isTwin)) {
      const steps = stepsInstalling(twin, name, nodes);
      if (steps.length === 0 || !(await preview.holds(twin))) continue;
      return twin === claim ? { name, steps, recipe: await recipeOf(claim, steps, session) } : undefined;
    }
    return undefined;
  };
  const found = installers.get(claim) ?? find();
  installers.set(claim, found);
  return found;
}

/** What the plan means for the prerequisite, by that one's record. */
export function changeOf(
  { steps, recipe }: Installer,
  entries: Entries,
  shared: SharedInstalls,
): Promise<PlanChange> {
  const hasMadeIt = steps.some(({ step }) => entries.get(step.id));
  return planChange(shared.usage(entries), userOf(shared), recipe, {
    hasMadeIt,
    upgrade: kubernetesOf(shared.session).options.upgrade,
  });
}

/** The change that a run would make to a prerequisite that works, found without its lock. */
export async function predictChange(
  id: string,
  name: string,
  connection: Connection,
  shared: SharedInstalls,
) {
  const entries = await shared.recordOf(sharedInstance(name)).store.peek(connection);
  const installer =
    shared.usage(entries).state === 'installed' ? await installerOf(id, name, shared) : undefined;
  return installer && { installer, entries, change: await changeOf(installer, entries, shared) };
}

/** The usage once the plan has taken what is installed, or has installed its own. */
export function withRecipe(
  { entries }: LockedRecord,
  { recipe }: Pick<Installer, 'recipe'>,
  shared: SharedInstalls,
  { isInstalled }: { readonly isInstalled: boolean },
): Usage {
  const usage = shared.usage(entries);
  const keyed = (digest: string | undefined) => digest && keyDigest(digest, entries.salt);
  const own = {
    content: keyed(recipe.content),
    settings: keyed(recipe.settings),
    details: keyed(recipe.details),
    access: keyed(recipe.access),
    version: recipe.isNewest ? undefined : recipe.version,
  };
  return {
    ...usage,
    recipes: { ...usage.recipes, [userOf(shared)]: own },
    ...(isInstalled && { access: own.access }),
    // An older Slipway has noted only the content.
    ...((isInstalled || usage.installed === own.content) && {
      installed: own.content,
      settings: own.settings,
      version: own.version,
    }),
  };
}

/** Notes what the plan has asked for in vain, so that the last user to ask for the same gets it. */
export async function noteAsked(
  locked: LockedRecord,
  { recipe }: Pick<Installer, 'recipe'>,
  shared: SharedInstalls,
): Promise<void> {
  const [usage, user] = [shared.usage(locked.entries), userOf(shared)];
  if (!(user in usage.users) || matchesDigest(usage.recipes?.[user]?.asked, recipe.content)) return;
  const own = { ...usage.recipes?.[user], asked: keyDigest(recipe.content, locked.entries.salt) };
  await shared.note(locked, { ...usage, recipes: { ...usage.recipes, [user]: own } });
}

export function usedByOthers(name: string, refusal: ChangeRefusal): SlipwayError {
  const inEach = 'run the same change in each of those: the last run makes it.';
  if (refusal.code === 'version')
    return new SlipwayError(
      'CONFLICT',
      `the prerequisite "${name}" would move to ${refusal.version}, but ${describeObjectors(refusal.objectors)}. ` +
        `Widen "accept" there and run that plan, or ${inEach}`,
    );
  const names = quoteInstalls(refusal.installs);
  return new SlipwayError(
    'CONFLICT',
    refusal.code === 'settings'
      ? `the prerequisite "${name}" has the settings of ${names}, which this plan's upgrade of it would drop. Upgrade it from there, or give this plan the same settings.`
      : `the plan has changed the prerequisite "${name}", which is also used by ${names}. Take the change back, or ${inEach}`,
  );
}

export function notAccepted(name: string, version: string | undefined, accept: string, remedy: string) {
  const installed =
    version === undefined ? `"${name}" is installed with no version` : `${name} ${version} is installed`;
  return new SlipwayError(
    'WRONG_VERSION',
    `${installed}, but ${accept} is needed. ${remedy}, or widen the option "accept".`,
  );
}

export function quoteInstalls(installs: readonly string[]): string {
  return listSome(
    installs.map((one) => `"${one}"`),
    10,
  );
}

export function userOf({ session }: SharedInstalls): string {
  return kubernetesOf(session).record.store.install.annotation;
}
