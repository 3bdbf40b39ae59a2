import pLimit from 'p-limit';
import {
  compareObjects,
  conflictsIn,
  hasStatus,
  ignoredLocations,
  isExpiringJob,
  keepLiveValues,
  leaveToControllers,
  outcomeOfExpired,
  PARALLEL_REQUESTS,
  readerOf,
  readLive,
  refOf,
  satisfies,
  warnOfEdits,
  type KubeObject,
} from '#kube';
import { isFailedJob, type FullContext } from '#engine';
import type { HelmChartOptions } from '../chart/options.ts';

/** Under a name of its own, a dry run only adds to an object, whichever way Helm applies. */
const AS_ONLOOKER = { manager: 'slipway-drift', dryRun: true };

export interface Drift {
  /** The objects that are no longer as the release has them. A controller's change is no drift. */
  readonly drifted: readonly KubeObject[];
  /** Jobs that have succeeded, and that their time to live has removed. */
  readonly expired: readonly KubeObject[];
  /** What a person has added to the others. */
  readonly edits: ReadonlyMap<KubeObject, string>;
}

/** `jobsHaveRun`: what to take a Job's absence for, where neither the record nor an event tells how it ended. */
export async function findDrift(
  objects: readonly KubeObject[],
  options: HelmChartOptions,
  context: FullContext,
  { jobsHaveRun }: { jobsHaveRun: boolean },
): Promise<Drift> {
  const hasRun = async (job: KubeObject) => {
    const outcome = await outcomeOfExpired(context.kube.quietly(), job);
    return outcome
      ? outcome.state === 'ready'
      : jobsHaveRun || (await context.record.find(refOf(job)))?.data !== undefined;
  };
  const read = readerOf(context.kube.quietly(), objects.map(refOf));
  const states = await pLimit(PARALLEL_REQUESTS).map(objects, async (object) => {
    const live = await read(refOf(object));
    if (!live || live.metadata.deletionTimestamp)
      return { object, state: isExpiringJob(object) && (await hasRun(object)) ? 'expired' : 'drifted' };
    if (await hasDrifted(object, live, options, context)) return { object, state: 'drifted' };
    return { object, edits: warnOfEdits(live, { ...options, desired: object }) };
  });
  const those = (wanted: string) =>
    states.filter(({ state }) => state === wanted).map(({ object }) => object);
  const edits = new Map(states.flatMap((one) => (one.edits ? [[one.object, one.edits] as const] : [])));
  return { drifted: those('drifted'), expired: those('expired'), edits };
}

/** What a person has added to these objects, which no upgrade takes away. */
export async function findEdits(
  objects: readonly KubeObject[],
  { ignoreFields }: HelmChartOptions,
  { kube }: FullContext,
): Promise<Drift['edits']> {
  const found = await pLimit(PARALLEL_REQUESTS).map(objects, async (desired) => {
    const live = await readLive(kube.quietly(), refOf(desired));
    const edits = live && warnOfEdits(live, { ignoreFields, desired });
    return edits ? [[desired, edits] as const] : [];
  });
  return new Map(found.flat());
}

async function hasDrifted(
  object: KubeObject,
  live: KubeObject,
  { ignoreFields = [], force, recreate }: HelmChartOptions,
  context: FullContext,
) {
  const kube = context.kube.quietly();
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
      return kube.apply(leaveToControllers(wanted, foreign, context.warn), { ...AS_ONLOOKER, force: true });
    });
    const now =
      tried.metadata.resourceVersion === live.metadata.resourceVersion
        ? live
        : await readLive(kube, refOf(object));
    return compareObjects(now, tried).action !== 'unchanged';
  } catch (error) {
    context.signal.throwIfAborted();
    // Helm 3 sends fields that the server drops, and those can never be repaired.
    return !(hasStatus(error, 500) && error.code === 'INVALID_OBJECT');
  }
}
