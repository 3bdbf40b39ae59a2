import { messageOf } from '#core';
import { ignoreStatus, kindRef, notYet, untilAccepted } from '#kube';
import { recordNamespace } from '#engine';
import { withAdopt, type HelmChartOptions } from '../chart/options.ts';
import { OUTDATED_RELEASE } from '../program/errors.ts';
import { checkFirstInstall } from '../program/separators.ts';
import { handOver } from '../release/hand-over.ts';
import { forgetUnserved } from '../release/manifest.ts';
import { objectsOf, place } from '../release/parts.ts';
import { followRelease } from '../release/progress.ts';
import { idleHistory } from '../release/recover.ts';
import type { Notes, Release } from '../release/release.ts';
import { sparingRevisions } from '../release/repeats.ts';
import { operationAfter } from '../release/stall.ts';
import { deployedIn, type HelmRelease, type Revision } from '../release/storage.ts';
import { uninstall } from '../release/uninstall.ts';
import { settleCrds } from '../rollout/crds.ts';
import { Rollout } from '../rollout/rollout.ts';
import { applyTemplatedCrds } from '../rollout/templated-crds.ts';
import { converge } from './converge.ts';
import { admit } from './standing.ts';

/** An uninstall that takes longer than this was probably killed. */
const UNINSTALL_PATIENCE_MS = 20_000;

/** Helm reports one obstacle at a time, and `mend` knows three. */
const MOST_MENDS = 3;

/** The revision that was deployed before this run changed the release, if one was, and what the record said of it. */
export interface Fallback {
  readonly deployed: Revision | undefined;
  readonly notes: Notes;
}

export type BeforeChange = (fallback: Fallback) => void;

/** Brings the release to what the options say, and makes no revision where it is that already. */
export async function deploy(
  release: Release,
  given: HelmChartOptions,
  beforeChange: BeforeChange,
): Promise<HelmRelease> {
  const { context } = release;
  const options = withAdopt(given, context);
  const startedAt = Date.now();
  const home = { ...kindRef('Namespace'), name: context.namespace };
  const readHistory = async (): Promise<Revision[]> => {
    const mayWait = Date.now() - startedAt < UNINSTALL_PATIENCE_MS;
    const [namespace, history] = await Promise.all([
      context.kube.get(home).catch(ignoreStatus(403)),
      idleHistory(release, { mayWait }),
    ]);
    // The release goes with its namespace, so its history says nothing of what is to be done afterwards.
    if (namespace?.metadata.deletionTimestamp)
      throw notYet(`namespace "${home.name}" is still terminating`, 'NOT_READY', { object: home });
    if (history.at(-1)?.status !== 'uninstalling') return history;
    // It is this install's own, and was cut off. Its hooks may have run, so there is no way back.
    await uninstall(release);
    return release.history();
  };

  const firstHistory = await untilAccepted(context, readHistory);
  const rollout = await Rollout.prepare(release, options, firstHistory, { writes: true });
  await untilAccepted(context, () => admit(rollout, firstHistory));
  const notes = await release.notes();
  const current = deployedIn(firstHistory)?.release;
  if (!current) await checkFirstInstall(rollout);
  // The manifest is parsed while the server lists the CRDs. Whoever needs it reports what is wrong with it.
  const [crds] = await Promise.all([
    settleCrds(rollout),
    current && objectsOf(current, release).catch(() => {}),
  ]);

  let unread: Revision[] | undefined = firstHistory;
  let progress: ReturnType<typeof followRelease> | undefined;
  const attempt = async () => {
    const known = unread;
    unread = undefined;
    await recordNamespace(context);
    const history = known ?? (await readHistory());
    const onStart = () => {
      beforeChange({ deployed: deployedIn(firstHistory), notes });
      progress ??= followRelease(release, {
        firstRevision: operationAfter(history).revision,
        isWaiting: options.wait === 'helm',
      });
    };
    return converge(rollout, history, crds, onStart);
  };
  const attemptOrMend = (mendsLeft = MOST_MENDS): Promise<HelmRelease> =>
    attempt().catch(async (error: unknown) => {
      if (mendsLeft === 0 || !(await mend(messageOf(error), rollout))) throw error;
      return attemptOrMend(mendsLeft - 1);
    });
  const sparing = sparingRevisions(release, firstHistory.at(-1)?.number ?? 0, attemptOrMend);
  // Each failed attempt is a revision in the release's history, so the pauses are long.
  const persistence = { pauseMs: 300, prompt: true, suspects: () => progress?.suspects() ?? {} };
  return untilAccepted(context, sparing, persistence).finally(() => progress?.stop());
}

/** Removes what Helm has refused for, where that is ours to do. Resolves to whether it did. */
async function mend(refusal: string, rollout: Rollout): Promise<boolean> {
  const { release } = rollout;
  if (OUTDATED_RELEASE.test(refusal)) {
    const deployed = deployedIn(await release.history());
    return deployed !== undefined && (await forgetUnserved(deployed, release)) !== deployed;
  }
  if (await applyTemplatedCrds(refusal, rollout)) return true;
  if (!/invalid ownership metadata/.test(refusal)) return false;
  const objects = await rollout.template([]).then(
    (manifest) => place(manifest, release),
    () => [],
  );
  return handOver(objects, release);
}
