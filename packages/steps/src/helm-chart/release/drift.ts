import pLimit from 'p-limit';
import {
  compare,
  conflictsIn,
  describeObject,
  ignoredLocations,
  isExpiringJob,
  isFailedJob,
  keepLiveValues,
  leaveToControllers,
  PARALLEL_REQUESTS,
  readLive,
  refOf,
  satisfies,
  type KubeObject,
  type StepContext,
} from '#kube';
import type { HelmChartOptions } from '../options.ts';

/** Under a name of its own, a dry run only adds to an object, whichever way Helm applies. */
const AS_ONLOOKER = { manager: 'slipway-drift', dryRun: true };

/** Names the objects of a release that are no longer as it has them. A controller's change is no drift. */
export async function findDrift(
  objects: readonly KubeObject[],
  options: HelmChartOptions,
  context: StepContext,
): Promise<string[]> {
  const drifted = await pLimit(PARALLEL_REQUESTS).map(objects, (object) =>
    hasDrifted(object, options, context),
  );
  return objects.filter((_object, index) => drifted[index]).map(describeObject);
}

async function hasDrifted(
  object: KubeObject,
  { ignoreFields = [], force, recreate }: HelmChartOptions,
  context: StepContext,
) {
  const kube = context.kube.quietly();
  const live = await readLive(kube, refOf(object));
  if (!live || live.metadata.deletionTimestamp) return !isExpiringJob(object);
  if (recreate && isFailedJob(live, context)) return true;
  // Helm sets this label itself, whatever the chart says.
  const ignored = [...ignoreFields, 'metadata.labels.app.kubernetes.io/managed-by'];
  const wanted = keepLiveValues(object, live, ignoredLocations(object, ignored));
  if (satisfies(live, wanted)) return false;

  // The server may only have written a value in its own way, or a webhook may change it on each write.
  try {
    const tried = await kube.apply(wanted, AS_ONLOOKER).catch((error: unknown) => {
      const conflicts = conflictsIn(error);
      if (conflicts.length === 0) throw error;
      const foreign = force ? [] : conflicts.filter(({ manager }) => !manager.startsWith('helm'));
      return kube.apply(leaveToControllers(wanted, foreign, context), { ...AS_ONLOOKER, force: true });
    });
    const now =
      tried.metadata.resourceVersion === live.metadata.resourceVersion
        ? live
        : await readLive(kube, refOf(object));
    return compare(now, tried).action !== 'unchanged';
  } catch (error) {
    context.signal.throwIfAborted();
    // Helm 3 sends fields that the server drops, and those can never be repaired.
    return !/failed to create typed patch object|field not declared|duplicate entries/.test(String(error));
  }
}
