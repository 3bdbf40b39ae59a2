import { untilAccepted } from '#kube';
import { isOrphaned, orphanOf, type RecordedResource } from '#inventory';
import { readHistory, recover } from '../release/recover.ts';
import { Release } from '../release/release.ts';
import type { FullContext } from '../step/full-context.ts';

/** Leaves a release to Helm. Resolves to `shared` if other installs still own it, and to `gone` if there is none. */
export async function orphanRelease(
  { name, namespace }: RecordedResource,
  context: FullContext,
): Promise<'orphaned' | 'shared' | 'gone'> {
  const release = new Release(name, context, namespace);
  const { install } = context.record;
  const heir = orphanOf(install);
  return untilAccepted(context, async () => {
    const recovery = await readHistory(release);
    // Helm refuses a release that a killed run has left pending.
    const isCutOff = !recovery.waitsFor && recovery.history.length > 0;
    const history = isCutOff ? await recover(recovery, release) : recovery.stored;
    const latest = history.at(-1);
    if (!latest) return 'gone';
    const isShared = release.otherOwners(latest).some((owner) => !isOrphaned(owner));
    // The latest goes last, since it says whose the release is.
    for (const revision of history.filter((one) => release.isOwned(one))) {
      const ended = Object.keys(revision.labels).filter((key) => key.startsWith(heir.prefix));
      const labels = {
        ...(isShared
          ? { [heir.annotation]: heir.name }
          : Object.fromEntries([...ended, Release.AUTHOR].map((key) => [key, null]))),
        [install.annotation]: null,
        [release.orphanLabel]: install.name,
      };
      await revision.amend(context.kube, { labels });
    }
    return isShared ? 'shared' : 'orphaned';
  });
}
