import { keyDigest, listSome, matchesDigest, Preview, SlipwayError, type Node } from '#core';
import type { Connection } from '#kube';
import type { Entries, LockedRecord } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { sharedInstance, type SharedInstalls, type Usage } from '../session/shared-installs.ts';
import { planChange, type PlanChange, type Recipe } from './plan-change.ts';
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
export function changeOf({ steps, recipe }: Installer, entries: Entries, shared: SharedInstalls): PlanChange {
  const hasMadeIt = steps.some(({ step }) => entries.get(step.id));
  return planChange(shared.usage(entries), userOf(shared), recipe, { hasMadeIt });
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
  return installer && { installer, entries, change: changeOf(installer, entries, shared) };
}

/** The usage once the plan has taken what is installed, or has installed its own. */
export function withRecipe(
  { entries }: LockedRecord,
  { recipe }: Installer,
  shared: SharedInstalls,
  { isInstalled }: { readonly isInstalled: boolean },
): Usage {
  const { access: before, ...usage } = shared.usage(entries);
  const own = {
    content: keyDigest(recipe.content, entries.salt),
    details: keyDigest(recipe.details, entries.salt),
    ...(recipe.access !== undefined && { access: keyDigest(recipe.access, entries.salt) }),
  };
  const access = isInstalled ? own.access : before;
  return {
    ...usage,
    recipes: { ...usage.recipes, [userOf(shared)]: own },
    ...(access !== undefined && { access }),
    ...(isInstalled && { installed: own.content }),
  };
}

/** Notes what the plan has asked for in vain, so that the last user to ask for the same gets it. */
export async function noteAsked(
  locked: LockedRecord,
  { recipe }: Installer,
  shared: SharedInstalls,
): Promise<void> {
  const [usage, user] = [shared.usage(locked.entries), userOf(shared)];
  if (matchesDigest(usage.recipes?.[user]?.asked, recipe.content)) return;
  const own = { ...usage.recipes?.[user], asked: keyDigest(recipe.content, locked.entries.salt) };
  await shared.note(locked, { ...usage, recipes: { ...usage.recipes, [user]: own } });
}

export function usedByOthers(name: string, installs: readonly string[]): SlipwayError {
  const names = listSome(
    installs.map((one) => `"${one}"`),
    10,
  );
  return new SlipwayError(
    'CONFLICT',
    `the plan has changed the prerequisite "${name}", which is also used by ${names}. ` +
      'Take the change back, or run the same change in each of those: the last run makes it.',
  );
}

function userOf({ session }: SharedInstalls): string {
  return kubernetesOf(session).record.store.install.annotation;
}
