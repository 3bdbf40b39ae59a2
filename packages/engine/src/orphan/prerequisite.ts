import { connectionOf, ignoreStatus, readLive } from '#kube';
import {
  isOrphaned,
  orphanNeed,
  orphanOf,
  type Install,
  type LockedRecord,
  type RecordedResource,
} from '#inventory';
import { installAt, withLockOf } from '../session/needed-install.ts';
import { providersIn, sharedInstallsOf } from '../session/shared-installs.ts';
import { asOwnInstall, type Usage } from '../session/usage.ts';
import type { FullContext } from '../step/full-context.ts';

/** The install stays among the users as an orphan, so that nobody removes what it runs on. */
export function withOrphanedUser(usage: Usage, install: Install): Usage {
  const { [install.annotation]: own, ...others } = usage.users;
  const { annotation, instance } = orphanOf(install);
  return own === undefined ? usage : { ...usage, users: { ...others, [annotation]: instance } };
}

/** Keeps a prerequisite for an install that is orphaned. If no install is left to need it, `orphanRecord` gets it too. */
export async function orphanPrerequisite(
  resource: RecordedResource,
  context: FullContext,
  orphanRecord: (locked: LockedRecord) => Promise<void>,
): Promise<'orphaned' | 'needed' | 'found'> {
  const { kube, record } = context;
  if (resource.origin === 'found') {
    for (const ref of providersIn(resource)) {
      const live = await readLive(kube.quietly(), ref);
      if (live) await orphanNeed(kube.quietly(), live, record.install).catch(ignoreStatus(403, 404, 409));
    }
    return providersIn(resource).length > 0 ? 'needed' : 'found';
  }

  const shared = sharedInstallsOf(context);
  return context.wait(async (waiting) => {
    const locked = await shared.lock(resource.name, await connectionOf(waiting.kube), waiting.signal);
    try {
      const usage = withOrphanedUser(shared.usage(locked.entries), record.install);
      if (usage.state !== undefined) await shared.note(locked, usage);
      if (!Object.values(usage.users).every(isOrphaned)) return 'needed';
      await orphanRecord(locked);
      return 'orphaned';
    } finally {
      await shared.unlock(locked);
    }
  });
}

/** A plan that the orphan needs becomes an install like any other, which only its own `down` removes. */
export async function orphanNeededPlan(resource: RecordedResource, context: FullContext): Promise<void> {
  const shared = sharedInstallsOf(context);
  await context.wait(async (waiting) =>
    withLockOf(installAt(resource), await connectionOf(waiting.kube), shared.session, (locked) => {
      const usage = shared.usage(locked.entries);
      const { [context.record.install.annotation]: _own, ...users } = usage.users;
      return shared.note(locked, asOwnInstall({ ...usage, users }));
    }),
  );
}
