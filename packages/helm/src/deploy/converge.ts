import { listSome } from '#core';
import { describeObject, describeRef, isSecret, keyOf, refOf, type KubeObject } from '#kube';
import { noteReaders, rememberFields } from '#engine';
import { storeSuccess } from '../release/change.ts';
import { forgetCharts } from '../release/chart-version.ts';
import { guarding } from '../release/deletions.ts';
import { findEdits, type Drift } from '../release/drift.ts';
import { identifyHooks } from '../release/hook-identity.ts';
import { objectsOf, recordAllThatMayExist, recordParts } from '../release/parts.ts';
import { errorFor } from '../release/plan-release.ts';
import { clearSpentHooks } from '../release/recover.ts';
import type { Notes, Release } from '../release/release.ts';
import { operationAfter } from '../release/stall.ts';
import { deployedIn, presentIn, type HelmRelease, type Revision } from '../release/storage.ts';
import { finishCarryOver } from '../rollout/carry-over.ts';
import type { SettledCrds } from '../rollout/crds.ts';
import { renderingOf } from '../rollout/drafts.ts';
import { rememberFailedInstall, vetFailedInstall } from '../rollout/failed-install.ts';
import { describeRegenerated } from '../rollout/generated-values.ts';
import { makeWayForPorts } from '../rollout/ports.ts';
import { finishRepair } from '../rollout/repair.ts';
import type { Rollout } from '../rollout/rollout.ts';
import { transformedNotes, withoutStoredSecrets } from '../rollout/transformed.ts';
import { vet } from '../rollout/vet.ts';
import { explainFailure, warnOfRepeats } from './explain.ts';
import { foresee, type Foreseen } from './foresee.ts';

interface Attempt {
  readonly foreseen: Foreseen;
  readonly history: readonly Revision[];
  readonly isOwn: boolean;
  /** Writes the release's entry. With `made`, also where the step's secrets stand in that. */
  readonly note: (notes: Notes, made?: HelmRelease) => Promise<void>;
}

/** One attempt at carrying out what `planRelease` decides. */
export async function converge(
  rollout: Rollout,
  history: readonly Revision[],
  { args: crdArgs, ...crds }: SettledCrds,
  onStart: () => void,
): Promise<HelmRelease> {
  const { release, options, digest } = rollout;
  const { context } = release;
  const present = presentIn(history);
  const isOwn =
    !present || release.isOwned(present) || release.otherOwners(present).length > 0 || options.adopt === true;

  const foreseen = await foresee(rollout, history, async (one) => {
    const next = await one.tryOut(history);
    return { next, objects: await objectsOf(next, release) };
  });
  if (foreseen.refusal) throw errorFor(foreseen.refusal, release.name);

  const note: Attempt['note'] = (notes, made) =>
    context.record.add([
      { ...release.resource(isOwn, { digest, ...crds, ...notes }), secretLines: fingerprint(made, release) },
    ]);
  const attempt = { foreseen, history, isOwn, note };
  const stored = await (foreseen.action === 'leave' ? leave(attempt) : change(attempt, crdArgs, onStart));
  await forgetCharts(release);
  return stored;
}

async function leave({ foreseen, history, isOwn, note }: Attempt): Promise<HelmRelease> {
  const {
    rollout: { release },
    isNoted,
    jobsHaveRun,
    drift,
  } = foreseen;
  const notes = await release.notes();
  const latest = (await finishRepair(history, release)) as Revision;
  const stored = latest.release;
  const transformed = isNoted ? withoutStoredSecrets(notes.transformed, stored) : undefined;
  await note({ deployedAt: stored.info.last_deployed, transformed }, stored);
  await recordParts(stored, release, isOwn, { jobsHaveRun });
  await identifyHooks(latest, release);
  if (isOwn && !release.isOwned(latest))
    await latest.amend(release.context.kube, { labels: release.ownerLabel });
  if (isOwn && release.isAuthorOf(latest)) await storeSuccess(latest.number, history, release);
  // An attempt that was cut off after Helm had done its part has not got that far.
  if (release.isAuthorOf(latest) && !notes.deployedAt) await rememberApplied(stored, release);
  if (isOwn && drift) warnOf(drift.edits, release);
  return stored;
}

async function change(
  attempt: Attempt,
  crdArgs: readonly string[],
  onStart: () => void,
): Promise<HelmRelease> {
  const { foreseen, history, isOwn, note } = attempt;
  const { rollout, next, drift, carried, deletions, hooks, regenerated, isNoted } = foreseen;
  const { release, options } = rollout;
  const { context } = release;
  const [latest, deployed] = [history.at(-1), deployedIn(history)];
  const { action, revision } = operationAfter(history);
  if (drift) context.log(`drift to repair: ${listSome(drift.drifted.map(describeObject), 5)}`);
  if (regenerated.length > 0) context.warn(describeRegenerated(regenerated));
  for (const { foreign } of hooks)
    if (foreign)
      context.warn(
        `a hook takes the place of ${describeObject(foreign)}, which another release's hook has made`,
      );

  // Until Helm has succeeded, nothing is noted that a later run could take for a finished revision.
  const transformed = isNoted ? (await release.notes()).transformed : undefined;
  const repairing = drift && {
    deployedAt: deployed?.release.info.last_deployed,
    transformed,
    repair: revision,
  };
  await note(repairing ?? {}, next);
  await recordAllThatMayExist(history, release, isOwn);
  if (isOwn && latest && (drift || latest.status === 'failed'))
    await clearSpentHooks(action, latest, release);
  await makeWayForPorts(rollout, history);
  const yielding = await (next ? vet(next, rollout) : vetFailedInstall(history, rollout));
  const isServerSide = async () => (next ? next.apply_method === 'ssa' : rollout.isServerSide());
  // Conflicts have been settled by our own rule, so Helm is told to force the rest.
  const isForced = yielding === 'to all' || ((options.force || options.adopt) && (await isServerSide()));
  const args = [...crdArgs, release.labelsFor(revision, isOwn), ...(isForced ? ['--force-conflicts'] : [])];

  await forgetJobRuns(drift?.expired ?? [], release);
  // A chart may render differently each time, so a run that is killed from here on must not try it out again.
  if (!repairing && !options.transform) await note({ revision });
  if (deployed && next) await noteReaders(await counterparts(deployed.release, next, release), context);
  context.record.changed(deployed ? 'update' : 'create', describeRef(release.ref));
  onStart();
  const { made, editing } = await guarding({ base: deployed, deletions, hooks, isOwn }, release, async () => {
    context.progress(
      `Helm is ${repairing ? 'repairing' : deployed ? 'upgrading' : 'installing'} the release`,
    );
    const outcome = await rollout.deploy(history, args, yielding).catch(async (error: unknown) => {
      // Helm's own error says more than a failure to note this.
      if (!deployed) await rememberFailedInstall(release).catch(() => {});
      return explainFailure(error, rollout, history);
    });
    await storeSuccess(outcome.made.version, await release.history(), release);
    return outcome;
  });

  const repaired = repairing && (await finishRepair(await release.history(), release))?.release;
  const prepared = carried?.prepared;
  const stored = repaired ?? (prepared ? await finishCarryOver(prepared, made, release) : made);
  const transformedNow = withoutStoredSecrets(
    prepared?.transformed ?? (editing && options.transform && transformedNotes(editing, rollout.key)),
    stored,
  );
  await note(
    { deployedAt: stored.info.last_deployed, transformed: repairing ? transformed : transformedNow },
    stored,
  );
  await recordParts(stored, release, isOwn, { jobsHaveRun: options.wait === false });
  // A hook whose name differs in each rendering was not expected.
  await identifyHooks(undefined, release);
  if (!repairing) await rememberApplied(made, release, editing?.desired);
  await warnOfRepeats(stored, release);
  if (deployed && isOwn) warnOf(await findEdits(await objectsOf(stored, release), options, context), release);
  return stored;
}

async function counterparts(old: HelmRelease, next: HelmRelease, release: Release) {
  const before = new Map((await objectsOf(old, release)).map((one) => [keyOf(refOf(one)), one]));
  return (await objectsOf(next, release)).flatMap((after) => {
    const one = before.get(keyOf(refOf(after)));
    return one ? [[one, after] as const] : [];
  });
}

/** Helm makes every missing Job again, so that one has succeeded before no longer counts. */
async function forgetJobRuns(staying: readonly KubeObject[], release: Release): Promise<void> {
  const keys = new Set(staying.map((job) => keyOf(refOf(job))));
  const jobs = (await release.parts()).filter((one) => one.kind === 'Job' && one.origin !== 'hook');
  const resources = jobs.map((one) => ({ ...one, data: keys.has(keyOf(one)) || undefined }));
  await release.context.record.add(resources, { dropped: true });
}

function fingerprint(made: HelmRelease | undefined, { context }: Release): string[] | undefined {
  const masking = context.masking;
  if (!made || !masking.hasSecrets) return undefined;
  const { objects, notes } = renderingOf(made);
  return masking.fingerprint([objects.filter((object) => !isSecret(object)), notes]);
}

function warnOf(edits: Drift['edits'], { context }: Release): void {
  for (const [object, edit] of edits) context.warn(`${describeObject(object)}: ${edit}`);
}

/** Helm 3 patches from the client and knows no conflicts. */
async function rememberApplied(made: HelmRelease, release: Release, desired?: readonly KubeObject[]) {
  if (made.apply_method === 'ssa')
    await rememberFields(release.context, desired ?? (await objectsOf(made, release)), { replace: true });
}
