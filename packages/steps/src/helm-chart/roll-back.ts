import { messageOf } from '#core';
import { awaitObjects, keyOf, refOf } from '#kube';
import type { HelmChartOptions } from './options.ts';
import { guardDeletions } from './release/deletions.ts';
import { holdAllThatMayExist, holdParts, hookObjectsOf, objectsOf } from './release/parts.ts';
import { idleHistory } from './release/recover.ts';
import type { Release } from './release/release.ts';
import type { Revision } from './release/storage.ts';
import { uninstall } from './release/uninstall.ts';

/** Takes back the revisions that this run has made: to `target`, or without one to no release at all. */
export async function rollBack(
  release: Release,
  target: Revision | undefined,
  { wait }: HelmChartOptions,
): Promise<string | undefined> {
  const { context, helm } = release;
  const history = await idleHistory(release, { mayWait: false });
  const latest = history.at(-1);
  if (!latest || !release.isAuthorOf(latest) || latest.number === target?.number) return undefined;
  const isOwn = release.isMarked(latest);
  const failed = (await objectsOf(latest.release, release)).map(refOf);

  if (!target) {
    if (!isOwn) return 'It is left as it is, since Slipway did not make the release.';
    await uninstall(release);
    const hooks = await hookObjectsOf(latest.release.hooks ?? [], release);
    await context.record.remove([...failed, ...hooks.map(refOf)]);
    return 'It had never been deployed, so it has been uninstalled.';
  }

  context.progress(`rolling back to revision ${target.number}`);
  // The stored one may have lost some objects to the guard since it was read.
  const { release: stored } = history.find(({ number }) => number === target.number) ?? target;
  const objects = await objectsOf(stored, release);
  await holdAllThatMayExist(history, release, isOwn);
  await guardDeletions(latest, objects, release);
  await context.record.hold([release.holding(isOwn, { underWay: latest.number + 1 })]);
  const force = stored.apply_method === 'ssa' ? ['--force-conflicts'] : [];
  await helm.change(['rollback', release.name, String(target.number), ...force]);

  // A rollback takes the labels of its target, which may be from before the release was adopted.
  if (isOwn && !release.isMarked(target))
    await (await release.history()).at(-1)?.amend(context.kube, { labels: release.mark });
  await context.record.hold([release.holding(isOwn, {})]);
  await holdParts(stored, release, isOwn);
  const staying = new Set(objects.map((object) => keyOf(refOf(object))));
  await context.record.remove(failed.filter((ref) => !staying.has(keyOf(ref))));

  const done = `It has been rolled back to revision ${target.number}`;
  if (wait === false) return `${done}.`;
  return awaitObjects(context, objects).then(
    () => `${done}, which is ready.`,
    (error: unknown) => `${done}, which is not ready either: ${messageOf(error)}`,
  );
}
