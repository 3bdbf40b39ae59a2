import { matchesDigest } from '#core';
import type { Usage } from '../session/shared-installs.ts';

/** Digests of the steps with which one plan would install a prerequisite. */
export interface Recipe {
  /** Of their options and their files. Two plans that would install the same have the same. */
  readonly content: string;
  /** Of their functions, pins and images, which a bundle or a lock file changes too. */
  readonly details: string;
  /** Of the registry and the login that a bundle gives its pods. A plan has none. */
  readonly access?: string | undefined;
  /** They use results of the plan's other steps, so only running them shows whether they have changed. */
  readonly isOpen: boolean;
}

/**
 * `keep`: the plan is as it was. `accept`: it takes what is installed, and that is noted. `follow`: its steps run.
 * `refuse`: it has changed, and these other installs have not.
 */
export type PlanChange =
  | { readonly action: 'keep' | 'accept' | 'follow' }
  | { readonly action: 'refuse'; readonly installs: readonly string[] };

/** What one user's plan means for a prerequisite that Slipway has installed. `hasMadeIt`: its steps are in the record. */
export function planChange(
  { users, recipes = {}, installed, access }: Usage,
  user: string,
  recipe: Recipe,
  { hasMadeIt }: { readonly hasMadeIt: boolean },
): PlanChange {
  if (!(user in users)) return { action: 'accept' };
  const others = Object.keys(users).filter((one) => one !== user);
  const own = recipes[user];
  // An older Slipway has noted no recipe.
  if (!own?.content) return { action: others.length === 0 && hasMadeIt ? 'follow' : 'accept' };

  const isInstalled = matchesDigest(installed, recipe.content);
  const isSame = matchesDigest(own.content, recipe.content);
  if (others.length === 0 && isInstalled && (recipe.isOpen || !matchesDigest(own.details, recipe.details)))
    return { action: 'follow' };
  // Its pods pull as the user that has installed it does, and the old login may be gone.
  const hasMoved = recipe.access === undefined ? access !== undefined : !matchesDigest(access, recipe.access);
  if (isInstalled && hasMoved && (others.length === 0 || own.access === access)) return { action: 'follow' };
  if (isSame || isInstalled) return { action: isSame && !own.asked ? 'keep' : 'accept' };
  const behind = others.filter(
    (one) => !matchesDigest(recipes[one]?.asked ?? recipes[one]?.content, recipe.content),
  );
  return behind.length === 0
    ? { action: 'follow' }
    : { action: 'refuse', installs: behind.map((one) => users[one] ?? one) };
}
