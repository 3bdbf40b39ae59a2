import { matchesDigest } from '#core';
import { isOrphaned } from '#inventory';
import { compareVersions, isAccepted, objectorsTo, type Objector, type Usage } from '../session/usage.ts';

/** Digests of the steps with which one plan would install a prerequisite. */
export interface Recipe {
  /** Of their options and their files. Two plans that would install the same have the same. */
  readonly content: string;
  /** Of the same, but for the version. */
  readonly settings: string;
  /** Of their functions, pins and images, which a bundle or a lock file changes too. */
  readonly details: string;
  /** Of the registry and the login that a bundle gives its pods. A plan has none. */
  readonly access?: string | undefined;
  /** They use results of the plan's other steps, so only running them shows whether they have changed. */
  readonly isOpen: boolean;
  /** The version that they install, if that is known. */
  readonly version?: string | undefined;
  /** The versions that suit the plan, if that is known. */
  readonly accept?: string | undefined;
  /** They have a chart whose version `upgrade` may move. */
  readonly isFloating?: boolean;
  /** `version` is only the newest of today, and no part of the plan. */
  readonly isNewest?: boolean;
}

/** Why other installs stop a change: they have not made it, they do not accept its version, or it drops their settings. */
export type ChangeRefusal =
  | { readonly code: 'changed' | 'settings'; readonly installs: readonly string[] }
  | { readonly code: 'version'; readonly version: string; readonly objectors: readonly Objector[] };

/**
 * `keep`: the plan is as it was. `accept`: it takes what is installed, and that is noted. `follow`: its steps run.
 * `heldBy` are the installs for whose sake an upgrade to an unknown version is left out.
 */
export type PlanChange =
  | { readonly action: 'keep' | 'accept' | 'follow'; readonly heldBy?: readonly string[] }
  | ({ readonly action: 'refuse' } & ChangeRefusal);

const FOLLOW = { action: 'follow' } as const;

/** What one user's plan means for a prerequisite that Slipway has installed. `hasMadeIt`: its steps are in the record. */
export async function planChange(
  usage: Usage,
  user: string,
  recipe: Recipe,
  { hasMadeIt, upgrade = false }: { readonly hasMadeIt: boolean; readonly upgrade?: boolean | undefined },
): Promise<PlanChange> {
  const { users, recipes = {}, installed, access } = usage;
  const others = othersThan(user, usage);
  const [own, isAlone] = [user in users ? recipes[user] : undefined, others.length === 0];
  const isInstalled = matchesDigest(installed, recipe.content);
  const isSame = matchesDigest(own?.content, recipe.content);
  const order = await compareVersions(recipe.version, usage.version);
  const isLower = order !== undefined && order < 0;

  // An older Slipway has noted no recipe.
  if (user in users && !own?.content && isAlone && hasMadeIt) return FOLLOW;
  if (own?.content && !isSame && !isInstalled) {
    const mayBeHigher = order === undefined || order > 0;
    const onlyCatchesUp =
      !mayBeHigher && own.version !== recipe.version && matchesDigest(own.settings, recipe.settings);
    return onlyCatchesUp && !isAlone && (await isAccepted(usage.version, recipe.accept ?? '*'))
      ? { action: 'accept' }
      : planMove(usage, user, recipe, mayBeHigher);
  }
  if (isAlone && upgrade && !isLower) return FOLLOW;
  if (own?.content && isInstalled && !isLower) {
    if (isAlone && (recipe.isOpen || !matchesDigest(own.details, recipe.details))) return FOLLOW;
    // Its pods pull as the user that has installed it does, and the old login may be gone.
    const hasMoved =
      recipe.access === undefined ? access !== undefined : !matchesDigest(access, recipe.access);
    if (hasMoved && (isAlone || own.access === access)) return FOLLOW;
  }

  const action = isSame && own?.settings && !own.asked ? 'keep' : 'accept';
  if (!upgrade || isLower || ((isInstalled || order === 0) && !recipe.isFloating)) return { action };
  const move = await planMove(usage, user, recipe, true);
  // Nothing says that its own steps are the newer ones.
  return move.action === 'refuse' && move.code === 'changed' ? { action, heldBy: move.installs } : move;
}

/** A user agrees to steps that are its own too, and to a higher version that it accepts. */
async function planMove(
  usage: Usage,
  user: string,
  recipe: Recipe,
  mayBeHigher: boolean,
): Promise<PlanChange> {
  const { users, recipes = {}, accepts = {}, settings } = usage;
  const namesOf = (some: readonly string[]) => some.map((one) => users[one] ?? one);
  const others = othersThan(user, usage).filter((one) => !matchesDigest(recipes[one]?.asked, recipe.content));
  const behind = others.filter(
    (one) => recipes[one]?.asked ?? !matchesDigest(recipes[one]?.content, recipe.content),
  );
  const { version } = recipe;
  if (version === undefined || !mayBeHigher)
    return behind.length === 0 ? FOLLOW : { action: 'refuse', code: 'changed', installs: namesOf(behind) };

  const toAsk = others.filter((one) => behind.includes(one) || accepts[one] !== undefined);
  const objectors = await objectorsTo(version, usage, toAsk);
  if (objectors.length > 0) return { action: 'refuse', code: 'version', version, objectors };
  // The steps that run are this plan's, so another plan's values would be lost.
  const hasSettings = (one: string) => recipes[one]?.settings === settings;
  const isOfThisPlan = matchesDigest(settings, recipe.settings) || (user in users && hasSettings(user));
  const losers = isOfThisPlan ? [] : behind.filter(hasSettings);
  return losers.length === 0 ? FOLLOW : { action: 'refuse', code: 'settings', installs: namesOf(losers) };
}

/** An orphan keeps the prerequisite from removal, but has no plan with which it could ever agree to a change. */
function othersThan(user: string, { users }: Usage): string[] {
  return Object.entries(users).flatMap(([one, instance]) =>
    one === user || isOrphaned(instance) ? [] : one,
  );
}
