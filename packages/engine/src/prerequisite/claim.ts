import { isSlipwayError } from '#core';
import { connectionOf, describeObject, hasStatus, refOf, type KubeObject } from '#kube';
import { setNeed, type LockedRecord } from '#inventory';
import { prerequisiteRef, sharedInstallsOf } from '../session/shared-installs.ts';
import { isAccepted, type Usage } from '../session/usage.ts';
import type { FullContext } from '../step/full-context.ts';
import { letGo } from '../teardown/prerequisite-handler.ts';
import { pruneShared } from '../prune/prune.ts';
import {
  changeOf,
  predictChange,
  installerOf,
  notAccepted,
  noteAsked,
  quoteInstalls,
  usedByOthers,
  withRecipe,
  type Installer,
} from './changes.ts';

/** Whose steps are running, for each prerequisite that this run installs. */
const installing = new WeakMap<LockedRecord, Installer>();

/** Says whether it is there. It throws where what is there will not do. */
export type IsPresent = () => Promise<boolean>;

/**
 * Makes the step's install a user of a prerequisite, and resolves to whether this run must install it. If so,
 * the run keeps the prerequisite's lock until `finishPrerequisite`, and other plans wait.
 */
export async function claimPrerequisite(
  { name, installs, accept: stated }: { name: string; installs: boolean; accept?: string | undefined },
  { isPresent, findProviders }: { isPresent: IsPresent; findProviders: () => Promise<KubeObject[]> },
  context: FullContext,
): Promise<boolean> {
  const { record, signal } = context;
  const shared = sharedInstallsOf(context);
  const { connection } = await record.open();
  // In this order: what is seen of Slipway's own install was recorded before it was made.
  const seemsPresent = await isPresent().catch(() => false);
  const seen = await shared.peek(name, connection).catch((error: unknown) => {
    if (!seemsPresent || !isSlipwayError(error) || error.code !== 'FORBIDDEN') throw error;
    context.warn('this user may not say that it needs it, so the plan that installed it may remove it');
    return undefined;
  });
  const { annotation, instance } = record.install;
  const isForeign = !isSlipways(seen) && (seemsPresent || (await isPresent()));
  if (isForeign && (seemsPresent || !isSlipways(await shared.peek(name, connection)))) {
    await relyOn(await findProviders(), name, context);
    return false;
  }

  await letGo(await record.find(prerequisiteRef(name)), context);
  await record.add([{ ...prerequisiteRef(name), origin: 'made' }]);
  const installer = await installerOf(context.id, name, shared);
  const accept = stated ?? installer?.recipe.accept;
  const isNoted =
    seen?.state === 'installed' && annotation in seen.users && seen.accepts?.[annotation] === accept;
  if (seemsPresent && isNoted && !context.upgrade) {
    const { change } = (await predictChange(context.id, name, connection, shared)) ?? {};
    if (!change || change.action === 'keep') return false;
  }
  context.progress('waiting for its lock');
  const locked = await context.wait(() => shared.lock(name, connection, signal));
  let mustInstall = false;
  try {
    const { users, state, version } = shared.usage(locked.entries);
    const change = installer && (await changeOf(installer, locked.entries, shared));
    if (installer && change?.action === 'refuse' && state === 'installed') {
      await noteAsked(locked, installer, shared);
      throw usedByOthers(name, change);
    }
    if (change?.action !== 'refuse' && change?.heldBy)
      context.warn(
        `"${name}" is not upgraded: ${quoteInstalls(change.heldBy)} would install it in another way, and this plan gives it no "version" to compare`,
      );
    const isAlone = Object.keys(users).every((user) => user === annotation);
    const isUpgrade = state === 'installed' && change?.action === 'follow';
    const isWanted =
      installs && (state === 'installing' || state === 'removing' || isUpgrade || !(await isPresent()));
    if (!isWanted && stated !== undefined && version !== undefined && !(await isAccepted(version, stated)))
      throw notAccepted(name, version, stated, 'Pass --upgrade');
    const usage =
      installer && !isWanted && change?.action === 'accept'
        ? withRecipe(locked, installer, shared, { isInstalled: false })
        : shared.usage(locked.entries);
    await shared.note(locked, {
      ...usage,
      users: { ...users, [annotation]: instance },
      accepts: { ...usage.accepts, [annotation]: accept },
      state: isWanted ? 'installing' : state,
    });
    if (isUpgrade) shared.upgrading.add(locked);
    if (installer && isWanted && (change?.action === 'follow' || (isAlone && annotation in users)))
      shared.following.add(locked);
    if (installer && isWanted) installing.set(locked, installer);
    return (mustInstall = isWanted);
  } finally {
    if (!mustInstall) await shared.unlock(locked);
  }
}

/** Records a prerequisite that was found, and tells the installs that have made it. */
async function relyOn(providers: readonly KubeObject[], name: string, context: FullContext): Promise<void> {
  const { kube, record } = context;
  const uids = new Set(providers.map(({ metadata }) => metadata.uid));
  await letGo(await record.find(prerequisiteRef(name)), context, ({ metadata }) => uids.has(metadata.uid));
  const told: KubeObject[] = [];
  const note = (objects: readonly KubeObject[]) =>
    record.add([
      {
        ...prerequisiteRef(name),
        origin: 'found',
        data: objects.length > 0 ? { providers: objects.map(refOf) } : undefined,
      },
    ]);
  await note(providers);
  for (const live of providers) {
    try {
      await setNeed(kube.quietly(), live, record.install, true);
      told.push(live);
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      context.warn(
        `this user may not say that it needs ${describeObject(live)}, so the install that made it may remove it`,
      );
    }
  }
  await note(told);
}

/** Prunes what the prerequisite's steps have dropped, says that it works, and lets the plans that wait for it go on. */
export async function finishPrerequisite(name: string, context: FullContext): Promise<void> {
  const shared = sharedInstallsOf(context);
  const locked = shared.lockedRecord(name, (await context.record.open()).connection);
  if (!locked) return;
  const { run } = shared;
  if (run && shared.following.has(locked)) {
    await pruneShared(locked, shared.recordOf(locked.install.instance), run);
    context.signal.throwIfAborted();
  }
  const installer = installing.get(locked);
  const usage = installer
    ? withRecipe(locked, installer, shared, { isInstalled: true })
    : shared.usage(locked.entries);
  await shared.note(locked, { ...usage, state: 'installed' });
  await shared.unlock(locked);
}

/** Whether a run would take up an install of Slipway's that was cut off, or change one. It takes no lock. */
export async function isToRunAgain(name: string, context: FullContext): Promise<boolean> {
  const look = async () => {
    const [shared, connection] = [sharedInstallsOf(context), await connectionOf(context.kube)];
    const { state } = await shared.peek(name, connection);
    if (state === 'installing' || state === 'removing') return true;
    return (await predictChange(context.id, name, connection, shared))?.change.action === 'follow';
  };
  return look().catch(() => false);
}

function isSlipways(usage: Usage | undefined): boolean {
  return usage?.state !== undefined && usage.state !== 'removed';
}
