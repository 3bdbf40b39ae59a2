import { untilAccepted } from '#kube';
import { activeIn, deployedIn, hooksFor, storageRights, type Revision } from '#helm';
import { RELEASE_KIND, sharedWith, type Handler, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { rememberCharts } from './downgrade.ts';
import { HookRunner } from './hook-runner.ts';
import { hookOwnership } from './hooks.ts';
import { recordLeftovers } from './parts.ts';
import { assertIdle, isPastPreDelete, readHistory } from './recover.ts';
import { Release } from './release.ts';

/** Judges and removes releases by the record alone. */
export const RELEASE_HANDLER: Handler = {
  ...RELEASE_KIND,
  tools: [],
  hasParts: true,
  rights: storageRights,

  async observe(resource, context: FullContext) {
    const latest = await latestOf(releaseFor(resource, context));
    if (!latest || latest.status === 'uninstalled') return undefined;
    const state = latest.status === 'deployed' ? 'ready' : latest.status === 'failed' ? 'failed' : 'pending';
    return { state, message: `revision ${latest.number} is ${latest.status}` };
  },

  async storedOptions(resource, context: FullContext) {
    const history = await releaseFor(resource, context).history();
    return [...new Set([history.at(-1), deployedIn(history)])].flatMap((one) =>
      one ? [{ values: one.release.config }] : [],
    );
  },

  async decide(resource, context: FullContext) {
    const release = releaseFor(resource, context);
    const latest = await latestOf(release);
    if (!latest) return { verdict: 'gone' };
    const owners = release.otherOwners(latest);
    if (release.isOwned(latest)) return sharedWith(owners) ?? { verdict: 'delete' };
    const text = 'another release has taken its name, and Slipway did not install that one';
    if (resource.origin !== 'found') return { verdict: 'leave', reason: { code: 'other', text } };
    return { verdict: 'leave', reason: owners.length > 0 ? { code: 'others', owners } : { code: 'found' } };
  },

  async remove([resource], decision, context: FullContext, removeParts) {
    const release = releaseFor(resource, context);
    const labels = { [context.record.install.annotation]: null };
    if (decision.verdict === 'delete') await uninstall(release, () => removeParts(resource));
    else
      for (const revision of await release.history())
        if (release.isOwned(revision)) await revision.amend(context.kube, { labels });
    return decision;
  },
};

/** Does what `helm uninstall` does, in its order, for a release that this install owns. It can be taken up at any point. */
export async function uninstall(release: Release, removeParts: () => Promise<void>): Promise<void> {
  const { context } = release;
  const { kube, record } = context;
  const startedAt = Date.now();
  const { stored, history } = await untilAccepted(context, async () => {
    const recovery = await readHistory(release);
    if (recovery.waitsFor !== 'namespace') assertIdle(recovery, release, Date.now() - startedAt);
    return recovery;
  });
  let latest = stored.at(-1);
  if (latest && latest.status !== 'uninstalled') {
    await rememberCharts(history, release);
    await recordLeftovers(activeIn(stored), release, true);
    const { release: content } = latest;
    const runner = new HookRunner(
      content,
      { ...(await hookOwnership(content, release)), isOwn: true, isStored: true },
      release,
    );
    const hasHooks = (event: 'pre-delete' | 'post-delete') => hooksFor(event, content).length > 0;
    const info = {
      status: 'uninstalling',
      description: 'Deletion in progress',
      deleted: new Date().toISOString(),
    };
    const isPast = isPastPreDelete(latest);
    await record.add([release.resource(true, { ...(await release.notes()), underWay: 'uninstall' })], {
      dropped: true,
    });
    if (latest.status !== 'uninstalling') latest = await latest.amend(kube, { info });
    // Those hooks may need what the release is about to lose, such as a service account, so they never run twice.
    if (!isPast && hasHooks('pre-delete')) {
      await runner.run('pre-delete');
      await latest.amend(kube, { hooks: runner.hooks });
    }
    await removeParts();
    if (hasHooks('post-delete')) await runner.run('post-delete');
  }
  // The latest goes last, since it says whose the release is.
  await Promise.all(stored.slice(0, -1).map((revision) => revision.delete(kube)));
  await latest?.delete(kube);
}

function releaseFor({ name, namespace }: RecordedResource, context: FullContext): Release {
  return new Release(name, context, namespace);
}

async function latestOf(release: Release): Promise<Revision | undefined> {
  return (await release.history({ metadataOnly: true })).at(-1);
}
