import { listSome, messageOf, SlipwayError } from '#core';
import { describeObject, holdNamespace, rememberFields, untilAccepted, type KubeObject } from '#kube';
import { settleCrds } from './crds.ts';
import { OUTDATED_RELEASE } from './errors.ts';
import type { HelmChartOptions } from './options.ts';
import { storeSuccess } from './release/change.ts';
import { guardDeletions } from './release/deletions.ts';
import { findDrift } from './release/drift.ts';
import { handOver } from './release/hand-over.ts';
import { forgetUnserved } from './release/manifest.ts';
import { holdAllThatMayExist, holdParts, objectsOf, place } from './release/parts.ts';
import { followRelease } from './release/progress.ts';
import { clearSpentHooks, idleHistory } from './release/recover.ts';
import type { Notes, Release } from './release/release.ts';
import { deployedIn, type HelmRelease, type Revision } from './release/storage.ts';
import { uninstall } from './release/uninstall.ts';
import { isRepeat, operationAfter, Rollout, transformedNotes } from './rollout.ts';
import { vet } from './vet.ts';

/** An uninstall that takes longer than this was probably killed. */
const UNINSTALL_PATIENCE_MS = 20_000;

/** Told, before Helm first changes anything, of the revision that was deployed, if one was. */
export type BeforeChange = (deployed: Revision | undefined) => void;

/** Brings the release to what the options say, and makes no revision where it is that already. */
export async function deploy(
  release: Release,
  options: HelmChartOptions,
  beforeChange: BeforeChange,
): Promise<HelmRelease> {
  const { context } = release;
  const startedAt = Date.now();
  const readHistory = async (): Promise<Revision[]> => {
    const history = await idleHistory(release, { mayWait: Date.now() - startedAt < UNINSTALL_PATIENCE_MS });
    if (history.at(-1)?.status !== 'uninstalling') return history;
    // It is this install's own, and was cut off. Its hooks may have run, so there is no way back.
    await uninstall(release);
    return release.history();
  };

  const firstHistory = await untilAccepted(context, readHistory);
  const rollout = await Rollout.prepare(release, options, firstHistory);
  const notes = await release.notes();
  const crds =
    notes.digest === rollout.digest && !notes.hasCrds
      ? { hasCrds: false, args: [] }
      : await settleCrds(rollout);

  let unread: Revision[] | undefined = firstHistory;
  let progress: ReturnType<typeof followRelease> | undefined;
  const attempt = async () => {
    await holdNamespace(context);
    const history = unread ?? (await readHistory());
    unread = undefined;
    const onStart = () => {
      beforeChange(deployedIn(firstHistory));
      progress ??= followRelease(release, {
        firstRevision: operationAfter(history).revision,
        isWaiting: options.wait === 'helm',
      });
    };
    return converge(rollout, history, crds, onStart);
  };
  const attemptOrMend = (): Promise<HelmRelease> =>
    attempt().catch(async (error: unknown) => {
      if (!(await mend(messageOf(error), rollout))) throw error;
      return attempt();
    });
  // Each failed attempt is a revision in the release's history, so the pauses are long.
  const persistence = { pauseMs: 300, prompt: true, suspects: () => progress?.suspects() ?? {} };
  return untilAccepted(context, attemptOrMend, persistence).finally(() => progress?.stop());
}

/** Removes what Helm has refused for, where that is ours to do. Resolves to whether it did. */
async function mend(refusal: string, rollout: Rollout): Promise<boolean> {
  const { release } = rollout;
  if (OUTDATED_RELEASE.test(refusal)) {
    const deployed = deployedIn(await release.history());
    return deployed !== undefined && (await forgetUnserved(deployed, release)) !== deployed;
  }
  if (!/invalid ownership metadata/.test(refusal)) return false;
  const objects = await rollout.template([]).then(
    (manifest) => place(manifest, release),
    () => [],
  );
  return handOver(objects, release);
}

async function converge(
  rollout: Rollout,
  history: readonly Revision[],
  { hasCrds, args: crdArgs }: { hasCrds: boolean; args: readonly string[] },
  onStart: () => void,
): Promise<HelmRelease> {
  const { release, options, digest } = rollout;
  const { context } = release;
  const [latest, deployed, notes] = [history.at(-1), deployedIn(history), await release.notes()];
  const present = latest?.status === 'uninstalled' ? undefined : latest;
  const sharers = present ? release.otherOwners(present) : [];
  const isOwn = !present || release.isMarked(present) || sharers.length > 0 || options.adopt === true;
  const note = (more: Notes) => context.record.hold([release.holding(isOwn, { digest, hasCrds, ...more })]);

  let next: HelmRelease | undefined;
  const tryOut = async () => (next ??= await rollout.tryOut(history));
  const isCurrent =
    latest?.status === 'deployed' &&
    ((await rollout.isAsNoted(latest, notes)) || isRepeat(await tryOut(), latest.release));
  if (isCurrent) {
    const drift = await findDrift(await objectsOf(latest.release, release), options, context);
    if (drift.length === 0) {
      await note({
        deployedAt: latest.release.info.last_deployed,
        transformed: next ? undefined : notes.transformed,
      });
      if (isOwn && !release.isMarked(latest)) await latest.amend(context.kube, { labels: release.mark });
      if (release.isAuthorOf(latest)) await storeSuccess(latest.number, history, release);
      await holdParts(latest.release, release, isOwn);
      // An attempt that was cut off after Helm had done its part has not got that far.
      if (release.isAuthorOf(latest) && !notes.deployedAt) await rememberApplied(latest.release, release);
      return latest.release;
    }
    context.log(`drift to repair: ${listSome(drift, 5)}`);
  } else if (sharers.length > 0 && !options.force && !options.adopt) {
    throw new SlipwayError(
      'CONFLICT',
      `release "${release.name}" is held by "${sharers.join('" and "')}" too, and this would change it. Give it another name or namespace, or set "force: true".`,
    );
  }

  // Until Helm has succeeded, nothing is noted that a later run could take for a finished revision.
  await note({});
  await holdAllThatMayExist(history, release, isOwn);
  const doomed = deployed
    ? await guardDeletions(deployed, await objectsOf(await tryOut(), release), release)
    : [];
  const { action, revision } = operationAfter(history);
  if (isOwn && present?.status === 'failed') await clearSpentHooks(action, present, release);
  const yielding = next !== undefined && (await vet(next, rollout));
  const isServerSide = async () => (next ? next.apply_method === 'ssa' : rollout.isServerSide());
  // Conflicts have been settled by our own rule, so Helm is told to force the rest.
  const isForced = yielding === 'to all' || ((options.force || options.adopt) && (await isServerSide()));

  // A chart may render differently each time, so a run that is killed from here on must not try it out again.
  if (!options.transform) await note({ revision });
  onStart();
  context.progress(`Helm is ${deployed ? 'upgrading' : 'installing'} the release`);
  const args = [...crdArgs, release.labelsFor(revision, isOwn), ...(isForced ? ['--force-conflicts'] : [])];
  const { made, editing } = await rollout.deploy(history, args, yielding);
  if (doomed.length > 0) context.log(`Helm has deleted ${listSome(doomed.map(describeObject), 10)}`);

  await storeSuccess(made.version, await release.history(), release);
  await note({
    deployedAt: made.info.last_deployed,
    transformed: editing && options.transform && transformedNotes(editing),
  });
  await holdParts(made, release, isOwn);
  await rememberApplied(made, release, editing?.desired);
  return made;
}

/** Helm 3 patches from the client and knows no conflicts. */
async function rememberApplied(made: HelmRelease, release: Release, desired?: readonly KubeObject[]) {
  if (made.apply_method === 'ssa')
    await rememberFields(release.context, desired ?? (await objectsOf(made, release)));
}
