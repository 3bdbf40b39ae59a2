import { messageOf } from '#core';
import { awaitObjects, keyOf, refOf, untilAccepted } from '#kube';
import { describeReason, findHolds, noteKeys, type RecordedResource } from '#inventory';
import type { HelmChartOptions } from '../chart/options.ts';
import { change, storeSuccess } from '../release/change.ts';
import { findScaledAway, guarding, judgeDeletions } from '../release/deletions.ts';
import { disarmHooks } from '../release/hooks.ts';
import { hookObjectsOf, objectsOf, recordAllThatMayExist, recordParts } from '../release/parts.ts';
import { errorFor } from '../release/plan-release.ts';
import { clearSpentHooks, idleHistory } from '../release/recover.ts';
import type { Release } from '../release/release.ts';
import { sparingRevisions } from '../release/repeats.ts';
import type { HelmRelease } from '../release/storage.ts';
import { uninstall } from '../release/uninstall.ts';
import type { Fallback } from './deploy.ts';

/** Takes back the revisions that this run has made: to `target`, or without one to no release at all. */
export async function rollBack(
  release: Release,
  { deployed: target, notes }: Fallback,
  { wait }: HelmChartOptions,
): Promise<string | undefined> {
  const { context } = release;
  const history = await idleHistory(release, { mayWait: false });
  const latest = history.at(-1);
  if (!latest || !release.isAuthorOf(latest) || latest.number === target?.number) return undefined;
  const isOwn = release.isOwned(latest);
  const failed = (await objectsOf(latest.release, release)).map(refOf);

  if (!target) {
    if (!isOwn) return 'It is left as it is, since Slipway did not make the release.';
    await recordAllThatMayExist(history, release, true);
    const parts = new Set((await release.parts()).map(keyOf));
    const isDue = (resource: RecordedResource) => parts.has(keyOf(resource));
    const { holds, decided } = await findHolds({ leaving: new Set(), isDue }, context);
    const reason = holds.get(context.id);
    if (reason) return `It is not uninstalled: ${describeReason(reason)}.`;
    await noteKeys(decided, context, { isDue });
    await uninstall(release);
    const hooks = await hookObjectsOf(latest.release.hooks ?? [], release);
    await context.record.remove([...failed, ...hooks.map(refOf)]);
    return 'It had never been deployed, so it has been uninstalled.';
  }

  context.progress(`rolling back to revision ${target.number}`);
  // The stored one may have lost some objects to the guard since it was read.
  const current = history.find(({ number }) => number === target.number) ?? target;
  const { release: stored } = current;
  const objects = await objectsOf(stored, release);
  await recordAllThatMayExist(history, release, isOwn);
  const deletions = await judgeDeletions(latest, objects, release);
  if (deletions.lost.length > 0) throw errorFor({ code: 'data', lost: deletions.lost }, release.name);
  const scaledAway = await findScaledAway(objects, release, { force: true });
  if (scaledAway) throw errorFor({ code: 'scaled-away', ...scaledAway }, release.name);
  const { runs: hooks } = await disarmHooks('rollback', current, release);
  await guarding({ base: latest, deletions, hooks, isOwn }, release, () =>
    returnTo(stored, latest.number, release, isOwn),
  );

  // A rollback takes the labels of its target, which may be from before the release was adopted.
  const restored = (await release.history()).at(-1);
  if (isOwn && restored && !release.isOwned(restored))
    await restored.amend(context.kube, { labels: release.ownerLabel });
  // The release is again what the earlier plan made, so a run of that plan has no need to render the chart anew.
  const { digest, hasCrds, transformed, deployedAt } = notes;
  const isAsNoted = deployedAt !== undefined && deployedAt === stored.info.last_deployed;
  const asBefore = { digest, hasCrds, transformed, deployedAt: restored?.release.info.last_deployed };
  await context.record.add([release.resource(isOwn, isAsNoted ? asBefore : {})]);
  await recordParts(stored, release, isOwn);
  const staying = new Set(objects.map((object) => keyOf(refOf(object))));
  await context.record.remove(failed.filter((ref) => !staying.has(keyOf(ref))));

  const done = `It has been rolled back to revision ${target.number}`;
  if (wait === false) return `${done}.`;
  return awaitObjects(context, objects).then(
    () => `${done}, which is ready.`,
    (error: unknown) => `${done}, which is not ready either: ${messageOf(error)}`,
  );
}

async function returnTo(target: HelmRelease, from: number, release: Release, isOwn: boolean): Promise<void> {
  const { context } = release;
  const force = target.apply_method === 'ssa' ? ['--force-conflicts'] : [];
  const attempt = async () => {
    const history = await idleHistory(release, { mayWait: false });
    const latest = history.at(-1);
    const revision = (latest?.number ?? 0) + 1;
    // A patch from the client starts at the latest revision, and a failed try claims to be at the target already.
    // Helm takes the first of two documents for an object, and needs one for each object that the try has made.
    if (latest && latest.number > from && target.apply_method !== 'ssa') {
      const origin = history.find(({ number }) => number === from)?.release;
      await latest.amend(context.kube, { manifest: [origin?.manifest, target.manifest].join('\n---\n') });
    }
    if (latest && isOwn) await clearSpentHooks('rollback', latest, release);
    await context.record.add([release.resource(isOwn, { underWay: revision })]);
    // Helm trims the history before it writes, and could take the target of the next try.
    const args = ['rollback', release.name, String(target.version), '--history-max=0', ...force];
    await change(release, { action: 'rollback', revision }, args);
    await storeSuccess(revision, await release.history(), release);
  };
  await untilAccepted(context, sparingRevisions(release, from, attempt), { pauseMs: 300 });
}
