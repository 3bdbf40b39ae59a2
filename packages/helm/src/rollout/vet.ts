import pLimit from 'p-limit';
import { withPrefix } from '#core';
import {
  conflictsIn,
  describeObject,
  isPatched,
  PARALLEL_REQUESTS,
  readLive,
  refOf,
  type KubeObject,
} from '#kube';
import { isFailedJob, isImmutable, makeWayFor } from '#engine';
import { objectsOf } from '../release/parts.ts';
import type { HelmRelease } from '../release/storage.ts';
import type { Yielding } from './edits.ts';
import type { Rollout } from './rollout.ts';

/**
 * Has the server try each object, since every refusal that Helm meets costs a failed revision. It makes way for
 * what must be recreated, and resolves to whose fields must be left alone.
 */
export async function vet(next: HelmRelease, { release, options }: Rollout): Promise<Yielding> {
  const { context } = release;
  const { kube, record } = context;
  const takesAll = options.force || options.adopt;

  const tryOne = async (object: KubeObject) => {
    const tryWith = (force: boolean) =>
      kube
        .quietly()
        .apply(object, { manager: 'helm', dryRun: true, force })
        .then(
          () => undefined,
          (error: unknown) => error,
        );
    const conflicts = takesAll ? [] : conflictsIn(await tryWith(false));
    const live = options.recreate ? await readLive(kube, refOf(object)) : undefined;
    if (!live || !(isFailedJob(live, context) || isImmutable(await tryWith(true)))) return conflicts;
    const resource = (await record.find(refOf(object))) ?? { ...refOf(object), origin: 'found' };
    await makeWayFor(object, resource, context).catch((error: unknown) => {
      throw withPrefix(describeObject(object), error);
    });
    return [];
  };
  const conflicts = (await pLimit(PARALLEL_REQUESTS).map(await objectsOf(next, release), tryOne)).flat();
  if (next.apply_method === 'ssa') return conflicts.length > 0 && 'to all';
  return conflicts.some(isPatched) && 'to patches';
}
