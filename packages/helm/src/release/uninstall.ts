import { messageOf, SlipwayError } from '#core';
import { isAggregating, isBuiltInGroup, isPrecious, refOf, untilAccepted, type KubeObject } from '#kube';
import { RELEASE_KIND, sharedWith, type Handler, type RecordedResource } from '#inventory';
import type { FullContext } from '#engine';
import { HELM } from '../program/helm.ts';
import { change } from './change.ts';
import { rememberCharts } from './chart-version.ts';
import { describeLoss, guarding, judgeDeletions } from './deletions.ts';
import { identifyHooks } from './hook-identity.ts';
import { disarmHooks } from './hooks.ts';
import { forgetUnserved } from './manifest.ts';
import { objectsOf, recordAllThatMayExist } from './parts.ts';
import { followRelease } from './progress.ts';
import { clearSpentHooks, idleHistory } from './recover.ts';
import { Release } from './release.ts';
import { deployedIn, type Revision, type StoredHook } from './storage.ts';

/** Helm says these only once its `pre-delete` hooks have succeeded. */
const LATE_FAILURE = /failed to delete release|uninstallation completed with/;

/** These have pods, or lead to them. */
const RUNNING =
  /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob|Pod|APIService|(Mutating|Validating)WebhookConfiguration)$/;

/** Judges and removes releases by the record alone. */
export const RELEASE_HANDLER: Handler = {
  ...RELEASE_KIND,
  tools: [HELM],
  hasParts: true,

  async observe(resource, context: FullContext) {
    const latest = (await releaseFor(resource, context).history()).at(-1);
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
    const latest = (await release.history()).at(-1);
    if (!latest) return { verdict: 'gone' };
    if (!release.isOwned(latest)) {
      const text = 'another release has taken its name, and Slipway did not install that one';
      const owners = release.otherOwners(latest);
      if (resource.origin !== 'found') return { verdict: 'leave', reason: { code: 'other', text } };
      return { verdict: 'leave', reason: owners.length > 0 ? { code: 'others', owners } : { code: 'found' } };
    }
    const shared = sharedWith(release.otherOwners(latest));
    if (shared) return shared;
    const { lost } = await judgeDeletions(latest, [], release);
    return lost.length > 0
      ? { verdict: 'keep', reason: { code: 'other', text: describeLoss(lost) } }
      : { verdict: 'delete' };
  },

  async remove([resource], decision, context: FullContext) {
    const release = releaseFor(resource, context);
    const labels = { [context.record.install.annotation]: null };
    if (decision.verdict === 'delete') await uninstall(release);
    else
      for (const revision of await release.history())
        if (release.isOwned(revision)) await revision.amend(context.kube, { labels });
    return decision;
  },
};

function releaseFor({ name, namespace }: RecordedResource, context: FullContext): Release {
  return new Release(name, context, namespace);
}

/** Uninstalls a release that this install owns. What Helm leaves of it stays in the record. */
export async function uninstall(release: Release): Promise<void> {
  const { context } = release;
  let failure: string | undefined;
  const attempt = async () => {
    const history = await idleHistory(release, { mayWait: true });
    const latest = history.at(-1);
    if (!latest) return;
    // Helm marks a release as uninstalled even where a post-delete hook could not be run.
    if (latest.status !== 'uninstalled' || failure !== undefined) {
      const isRepeated = (await release.notes()).underWay === 'uninstall';
      if (isRepeated || latest.status === 'failed') await clearSpentHooks('delete', latest, release);
      await rememberCharts(history, release);
      await recordAllThatMayExist(history, release, true);
      const isResumed = LATE_FAILURE.test(failure ?? '') || isPastPreDelete(latest);
      await runUninstall(latest, release, isResumed).catch((error: unknown) => {
        failure = messageOf(error);
        throw error;
      });
    }
    await identifyHooks(latest, release);
    for (const revision of history) await revision.delete(context.kube);
  };
  const progress = followRelease(release, {});
  await untilAccepted(context, attempt, { pauseMs: 300, suspects: progress.suspects }).finally(() =>
    progress.stop(),
  );
}

async function runUninstall(latest: Revision, release: Release, isResumed: boolean): Promise<void> {
  const { context } = release;
  await context.record.add([release.resource(true, { underWay: 'uninstall' })], { dropped: true });
  const served = await forgetUnserved(isResumed ? await withoutPreDelete(latest, release) : latest, release);
  const deletions = await judgeDeletions(served, [], release);
  if (deletions.lost.length > 0) throw new SlipwayError('NEEDS_PURGE', `${describeLoss(deletions.lost)}.`);
  const { runs: hooks, revision: base } = await disarmHooks('delete', served, release);

  // Helm deletes everything at once, and an operator would be gone before it had let go of its resources.
  // A chart with a hook for that moment has its own order in mind.
  const hasOwnOrder = preDeleteHooksOf(base).length > 0;
  // Helm does not say why it could not delete an object, so the second try is ours.
  const isEarly = (object: KubeObject) =>
    isResumed || !isBuiltInGroup(object.apiVersion) || RUNNING.test(object.kind) || isAggregating(object);
  const objects = hasOwnOrder ? [] : await objectsOf(latest.release, release);
  // The history is needed for another try. With --ignore-not-found, Helm takes any failure to read it for success.
  const args = [
    'uninstall',
    release.name,
    '--keep-history',
    ...(hasOwnOrder ? ['--cascade=foreground'] : []),
  ];
  await guarding({ base, deletions, hooks, isOwn: true }, release, async () => {
    await context.record.remove(
      objects.filter((object) => !isPrecious(object) && isEarly(object)).map(refOf),
    );
    context.progress('Helm is uninstalling the release');
    await change(release, { action: 'delete', revision: latest.number }, args);
  });
}

function preDeleteHooksOf({ release: { hooks = [] } }: Revision): StoredHook[] {
  return hooks.filter(({ events = [] }) => events.includes('pre-delete'));
}

function isPastPreDelete(latest: Revision): boolean {
  const hasSucceeded = ({ last_run: run }: StoredHook) => run?.phase === 'Succeeded';
  return /^uninstall(ing|ed)$/.test(latest.status) && preDeleteHooksOf(latest).every(hasSucceeded);
}

/** Helm would run those hooks again, when what they need of the release, such as a service account, is gone. */
function withoutPreDelete(latest: Revision, { context }: Release): Promise<Revision> {
  const hooks = latest.release.hooks?.map((hook) => ({
    ...hook,
    events: hook.events?.filter((event) => event !== 'pre-delete'),
  }));
  return latest.amend(context.kube, { status: { status: 'uninstalling' }, hooks });
}
