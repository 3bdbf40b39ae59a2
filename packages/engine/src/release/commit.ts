import { describeRef, isSecret, untilAccepted, type KubeObject } from '#kube';
import {
  activeIn,
  deployedIn,
  hookObjectsOf,
  presentIn,
  withFields,
  type HelmRelease,
  type Revision,
} from '#helm';
import { assertAllowed, commitObjects } from '../objects/commit.ts';
import { recordNamespace } from '../objects/record-existing.ts';
import type { FullContext } from '../step/full-context.ts';
import { commitCrds } from './commit-crds.ts';
import { deploy, supersede, type Deployment } from './deploy.ts';
import { forgetCharts } from './downgrade.ts';
import { hookOwnership } from './hooks.ts';
import { noteJobRuns, recordLeftovers } from './parts.ts';
import { errorFor } from './plan-release.ts';
import type { Content, ReleaseChange } from './propose.ts';
import { recover } from './recover.ts';
import { keyOfObject, Release, type Notes } from './release.ts';
import { withoutStoredSecrets } from './transformed.ts';
import { describeDrift } from './verify.ts';

/** Whether nobody has touched the release since the change was proposed, and nobody had anything under way then. */
export async function isUntouched(
  { options, recovery }: ReleaseChange,
  context: FullContext,
): Promise<boolean> {
  const versionsOf = (history: readonly Revision[]) => history.map((one) => one.resourceVersion).join();
  const history = await new Release(options.name, context).history({ metadataOnly: true });
  return !recovery.waitsFor && versionsOf(history) === versionsOf(recovery.stored);
}

/** Brings the release to what was proposed, and resolves to the revision that is then deployed. */
export async function commitRelease(change: ReleaseChange, context: FullContext): Promise<HelmRelease> {
  const { action, refusal, content, options } = change;
  if (refusal ?? !content) throw refusal && errorFor(refusal, options.name);
  const { isOwn, objects, crds } = content;
  assertAllowed(
    [...crds.applied.changes, ...(isOwn ? objects.changes : [])].filter(({ decision }) => decision),
  );
  for (const warning of content.warnings) context.warn(warning);

  const release = new Release(options.name, context);
  await untilAccepted(context, () => recordNamespace(context));
  const history = await recover(change.recovery, release);
  const notes = { ...content.notes, ...(await commitCrds(crds, options, context)) };
  const note = (more: Notes, stored: HelmRelease) =>
    context.record.add([
      {
        ...release.resource(isOwn, {
          ...notes,
          ...more,
          transformed: withoutStoredSecrets(notes.transformed, stored),
        }),
        secretLines: fingerprint(stored, context),
      },
    ]);

  await recordLeftovers(presentIn(history) ? activeIn(history) : [], release, isOwn);
  let revision = deployedIn(history) as Revision;
  if (action === 'leave') await leave(content, history, release);
  else {
    const deployment = await deploymentOf(change, content, history, release);
    const { version } = deployment.next;
    // Until it is deployed, nothing is noted that a later run could take for a finished revision.
    await note(
      action === 'repair'
        ? { deployedAt: revision.release.info.last_deployed, repair: version }
        : { revision: version },
      content.next,
    );
    if (content.drifted.length > 0) context.log(describeDrift(content.drifted));
    context.record.changed(action === 'install' ? 'create' : 'update', describeRef(release.ref));
    revision = await deploy(deployment, history, release);
    // The revision now tells which fields were applied.
    (await context.record.open()).entries.describe({ step: context.id, fields: undefined });
  }
  const haveAllRun = content.jobsHaveRun && (action === 'leave' || options.wait === false);
  // A repair leaves out the Jobs that have expired, so the wait must not miss them.
  const hasRun = (object: KubeObject) =>
    haveAllRun || objects.rules.partOf?.expired?.has(keyOfObject(object));
  await noteJobRuns(objects.changes.map(({ object }) => object).filter(hasRun), release);
  await forgetCharts(release);
  await note({ deployedAt: revision.release.info.last_deployed }, revision.release);
  return revision.release;
}

/** Records a release that needs no new revision, and finishes what a run that was cut off has left. */
async function leave(
  { isOwn, objects }: Content,
  history: readonly Revision[],
  release: Release,
): Promise<void> {
  const { context } = release;
  const latest = history.at(-1) as Revision;
  if (!isOwn) {
    const { entries } = await context.record.open();
    for (const part of await release.parts()) entries.add(context.id, part);
    return;
  }
  await commitObjects(objects, context);
  const labels = {
    ...Object.fromEntries(release.orphanLabels.map((key) => [key, null])),
    ...release.ownerLabel,
  };
  if (!release.isOwned(latest)) await latest.amend(context.kube, { labels });
  if (release.isAuthorOf(latest)) await supersede(history.slice(0, -1), release);
}

async function deploymentOf(
  { action, flags, options }: ReleaseChange,
  { next, objects, isOwn }: Content,
  history: readonly Revision[],
  release: Release,
): Promise<Deployment> {
  const [latest, deployed] = [history.at(-1), deployedIn(history)];
  const [version, now] = [(latest?.number ?? 0) + 1, new Date().toISOString()];
  const isRepair = action === 'repair';
  const done = isRepair
    ? `Repair of revision ${next.version}`
    : deployed
      ? 'Upgrade complete'
      : 'Install complete';
  const info = {
    ...next.info,
    first_deployed: deployed?.release.info.first_deployed ?? now,
    last_deployed: now,
    description: flags.description ?? done,
  };
  const labels = {
    ...(deployed && latest?.customLabels),
    ...Object.fromEntries(release.orphanLabels.map((key) => [key, 'null'])),
    ...flags.labels,
    ...release.labelsFor(version, isOwn),
  };
  return {
    operation: deployed ? 'upgrade' : 'install',
    next: withFields(next, { version, info }),
    labels: Object.fromEntries(Object.entries(labels).filter(([, value]) => value !== 'null')),
    objects,
    hooks: { ...(await hookOwnership((deployed ?? latest)?.release, release)), isOwn, isStored: isRepair },
    flags: { ...flags, historyMax: deployed ? flags.historyMax : 0 },
    waits: options.wait === 'helm',
  };
}

/** Each object has fingerprints of its own. These are for the hooks and the notes. */
function fingerprint({ hooks, info }: HelmRelease, { masking }: FullContext): string[] | undefined {
  const objects = masking.hasSecrets ? hookObjectsOf(hooks).map(({ object }) => object) : [];
  return masking.fingerprint([objects.filter((object) => !isSecret(object)), info.notes ?? '']);
}
