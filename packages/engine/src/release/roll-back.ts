import { messageOf } from '#core';
import { awaitObjects, keyOf } from '#kube';
import { activeIn, deployedIn, withFields, type Revision } from '#helm';
import { describeReason, findHolds, noteKeys, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { deploy } from './deploy.ts';
import { hookOwnership } from './hooks.ts';
import { recordLeftovers } from './parts.ts';
import { proposeParts, type ReleaseChange } from './propose.ts';
import { assertIdle, readHistory, recover } from './recover.ts';
import { Release, type Notes } from './release.ts';
import { uninstall } from './uninstall.ts';

/** The first change that this run has begun on a release, and what the record said of that release before. */
export interface Fallback {
  readonly change: ReleaseChange;
  readonly notes: Notes;
}

/** Takes back the revisions that this run has made: to the one that was deployed, or else to no release at all. */
export async function rollBack(
  { change, notes }: Fallback,
  context: FullContext,
): Promise<string | undefined> {
  const { options, flags } = change;
  const release = new Release(options.name, context);
  const recovery = await readHistory(release);
  assertIdle(recovery, release, Infinity);
  const history = await recover(recovery, release);
  const [latest, target] = [history.at(-1), deployedIn(change.recovery.history)];
  if (
    !latest ||
    !release.isAuthorOf(latest) ||
    latest.number <= (change.recovery.history.at(-1)?.number ?? 0)
  )
    return undefined;
  const isOwn = release.isOwned(latest);
  await recordLeftovers(activeIn(history), release, isOwn);
  if (!target)
    return isOwn ? takeBack(release) : 'It is left as it is, since Slipway did not make the release.';

  context.progress(`rolling back to revision ${target.number}`);
  const { release: stored } = target;
  const version = latest.number + 1;
  const info = {
    ...stored.info,
    last_deployed: new Date().toISOString(),
    description: `Rollback to ${target.number}`,
  };
  const { objects } = await proposeParts(stored, history, options, release);
  await context.record.add([release.resource(isOwn, {})]);
  const restored: Revision = await deploy(
    {
      operation: 'rollback',
      next: withFields(stored, { version, info }),
      labels: { ...target.customLabels, ...release.labelsFor(version, isOwn) },
      objects,
      hooks: { ...(await hookOwnership(latest.release, release)), isOwn, isStored: true },
      flags: { ...flags, historyMax: 0 },
      waits: false,
    },
    history,
    release,
  );
  // The release is again what the earlier plan made, so a run of that plan has no need to render the chart anew.
  const { digest, hasCrds, transformed, deployedAt } = notes;
  if (deployedAt !== undefined && deployedAt === stored.info.last_deployed)
    await context.record.add([
      release.resource(isOwn, {
        digest,
        hasCrds,
        transformed,
        deployedAt: restored.release.info.last_deployed,
      }),
    ]);

  const done = `It has been rolled back to revision ${target.number}`;
  if (options.wait === false) return `${done}.`;
  return awaitObjects(
    context,
    objects.changes.map(({ object }) => object),
  ).then(
    () => `${done}, which is ready.`,
    (error: unknown) => `${done}, which is not ready either: ${messageOf(error)}`,
  );
}

async function takeBack(release: Release): Promise<string> {
  const { context } = release;
  const parts = await release.parts();
  const keys = new Set(parts.map(keyOf));
  const isDue = (resource: RecordedResource) => keys.has(keyOf(resource));
  const { holds, decided } = await findHolds({ leaving: new Set(), isDue }, context);
  const reason = holds.get(context.id);
  if (reason) return `It is not uninstalled: ${describeReason(reason)}.`;
  await noteKeys(decided, context, { isDue });
  const removeAll = async (origin: string) =>
    context.record.remove((await release.parts()).filter((one) => one.origin === origin));
  await uninstall(release, () => removeAll('release'));
  await removeAll('hook');
  return 'It had never been deployed, so it has been uninstalled.';
}
