import {
  isBuiltInGroup,
  isPrecious,
  refOf,
  RELEASE_KIND,
  sharedWith,
  untilAccepted,
  WAS_THERE,
  type Holding,
  type Keeper,
  type StepContext,
} from '#kube';
import { HELM } from '../../shared/tools.ts';
import { guardDeletions, judgeDeletions, whyStop } from './deletions.ts';
import { holdAllThatMayExist, objectsOf } from './parts.ts';
import { followRelease } from './progress.ts';
import { clearSpentHooks, idleHistory } from './recover.ts';
import { Release } from './release.ts';

/** These have pods, or lead to them. */
const RUNNING =
  /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob|Pod|APIService|(Mutating|Validating)WebhookConfiguration)$/;

/** Judges and removes releases by the record alone. */
export const RELEASE_KEEPER: Keeper = {
  ...RELEASE_KIND,
  tools: [HELM],
  hasParts: true,

  async judge(holding, context) {
    const latest = (await releaseFor(holding, context).history()).at(-1);
    if (!latest || latest.status === 'uninstalled') return undefined;
    const state = latest.status === 'deployed' ? 'ready' : latest.status === 'failed' ? 'failed' : 'pending';
    return { state, message: `revision ${latest.number} is ${latest.status}` };
  },

  async fate(holding, context) {
    const release = releaseFor(holding, context);
    const latest = (await release.history()).at(-1);
    if (!latest) return { verdict: 'gone' };
    if (!release.isMarked(latest)) {
      const reason =
        holding.origin === 'found'
          ? WAS_THERE
          : 'another release has taken its name, and Slipway did not install that one';
      return { verdict: 'leave', reason };
    }
    const shared = sharedWith(release.otherOwners(latest));
    if (shared) return shared;
    const reason = whyStop(await judgeDeletions(latest, [], release));
    return reason ? { verdict: 'keep', reason } : { verdict: 'delete' };
  },

  async remove(holding, fate, context) {
    const release = releaseFor(holding, context);
    const labels = { [context.record.install.mark]: null };
    if (fate.verdict === 'delete') await uninstall(release);
    else
      for (const revision of await release.history())
        if (release.isMarked(revision)) await revision.amend(context.kube, { labels });
    return fate;
  },
};

function releaseFor({ name, namespace }: Holding, context: StepContext): Release {
  return new Release(name, context, namespace);
}

/** Uninstalls a release that carries this install's mark. What Helm leaves of it stays in the record. */
export async function uninstall(release: Release): Promise<void> {
  const { context, helm } = release;
  const attempt = async () => {
    const history = await idleHistory(release, { mayWait: true });
    const latest = history.at(-1);
    if (!latest) return;
    await holdAllThatMayExist(history, release, true);
    await guardDeletions(latest, [], release);
    await clearSpentHooks(latest, release, true);
    await context.record.hold([release.holding(true, { underWay: 'uninstall' })], { dropped: true });

    // Helm deletes everything at once, and an operator would be gone before it had let go of its resources.
    // A chart with a hook for that moment has its own order in mind.
    const hasOwnOrder = latest.release.hooks?.some(({ events }) => events.includes('pre-delete')) ?? false;
    const early = (await objectsOf(latest.release, release)).filter(
      (object) =>
        !hasOwnOrder &&
        !isPrecious(object) &&
        (!isBuiltInGroup(object.apiVersion) || RUNNING.test(object.kind)),
    );
    await context.record.remove(early.map(refOf));
    context.progress('Helm is uninstalling the release');
    await helm.change([
      'uninstall',
      release.name,
      '--ignore-not-found',
      ...(hasOwnOrder ? ['--cascade=foreground'] : []),
    ]);
  };
  const progress = followRelease(release, {});
  await untilAccepted(context, attempt, { pauseMs: 300, suspects: progress.suspects }).finally(() =>
    progress.stop(),
  );
}
