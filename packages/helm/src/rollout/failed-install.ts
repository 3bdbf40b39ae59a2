import pLimit from 'p-limit';
import { conflictsIn, PARALLEL_REQUESTS, type KubeObject } from '#kube';
import { rememberFields } from '#engine';
import { objectsOf } from '../release/parts.ts';
import type { Release } from '../release/release.ts';
import { deployedIn, type Revision } from '../release/storage.ts';
import type { Yielding } from './edits.ts';
import type { Rollout } from './rollout.ts';

// An install that fails leaves its objects, and a controller may take fields of them before the next attempt.

/** Notes the fields that a failed install has applied, so that the next attempt can tell which it changes. */
export async function rememberFailedInstall(release: Release): Promise<void> {
  const objects = await leftBy(await release.history(), release);
  if (objects.length > 0) await rememberFields(release.context, objects);
}

/** Whose fields another attempt at the install must leave alone. */
export async function vetFailedInstall(history: readonly Revision[], rollout: Rollout): Promise<Yielding> {
  const { release, options } = rollout;
  const objects = options.force || options.adopt ? [] : await leftBy(history, release);
  if (objects.length === 0 || !(await rollout.isServerSide())) return false;
  const kube = release.context.kube.quietly();
  const conflicts = await pLimit(PARALLEL_REQUESTS).map(objects, (object) =>
    kube.apply(object, { manager: 'helm', dryRun: true }).then(() => [], conflictsIn),
  );
  return conflicts.flat().length > 0 && 'to all';
}

async function leftBy(history: readonly Revision[], release: Release): Promise<readonly KubeObject[]> {
  const latest = history.at(-1);
  const isFailed = latest?.status === 'failed' && latest.release.apply_method === 'ssa';
  return isFailed && !deployedIn(history) ? objectsOf(latest.release, release) : [];
}
