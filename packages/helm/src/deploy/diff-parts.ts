import pLimit from 'p-limit';
import {
  applyResolving,
  compareObjects,
  ignoredLocations,
  keepLiveValues,
  keyOf,
  PARALLEL_REQUESTS,
  readerOf,
  refOf,
  withoutDropped,
  type Conflict,
  type KubeObject,
} from '#kube';
import { conflictResolverFor, diffRecreate, isFailedJob, tryChange, type TriedChange } from '#engine';
import type { HelmChartOptions } from '../chart/options.ts';
import { asPartOf } from '../release/hand-over.ts';
import type { Release } from '../release/release.ts';
import { keepPatched } from '../rollout/edits.ts';

/** Has the server try each object as Helm would send it. */
export function diffParts(
  objects: readonly KubeObject[],
  { old, isServerSide }: { old: readonly KubeObject[]; isServerSide: boolean },
  options: HelmChartOptions,
  release: Release,
): Promise<TriedChange[]> {
  const { context } = release;
  const previous = new Map(old.map((object) => [keyOf(refOf(object)), object]));
  const { labels, annotations } = asPartOf(release);
  const resolve = isServerSide
    ? conflictResolverFor(context)
    : (object: KubeObject, conflicts: readonly Conflict[]) => keepPatched(object, conflicts, context);

  const read = readerOf(context.kube, objects.map(refOf));
  return pLimit(PARALLEL_REQUESTS).map(objects, async (object) => {
    if (!context.hasCluster) return { ...compareObjects(undefined, object), unverified: true };
    const ref = refOf(object);
    const live = await read(ref);
    const resource = (await context.record.find(ref)) ?? { ...ref, origin: 'found' };
    if (live && options.recreate && isFailedJob(live, context))
      return diffRecreate(compareObjects(live, live), 'it has failed', { resource, live }, context);

    const { metadata, ...kept } = keepLiveValues(
      object,
      live,
      ignoredLocations(object, options.ignoreFields ?? []),
    );
    const body = {
      ...kept,
      metadata: {
        ...metadata,
        labels: { ...metadata.labels, ...labels },
        annotations: { ...metadata.annotations, ...annotations },
      },
    } as KubeObject;
    const dryRun = async () => {
      const how = { manager: 'helm', dryRun: true, force: options.force || options.adopt };
      const tried = await applyResolving(context.kube, body, how, resolve);
      // Helm 3 removes what the old manifest had and the new one lacks.
      return isServerSide ? tried : withoutDropped(tried, previous.get(keyOf(ref)), body);
    };
    const { objection, ...change } = await tryChange({ live, body, resource }, dryRun, options, context);
    // Helm 3 does not apply: it knows no conflicts, needs other rights, and passes over an unknown field.
    const isMet =
      isServerSide || !(objection?.isSchemaFault || /^(CONFLICT|FORBIDDEN)$/.test(objection?.code ?? ''));
    return isMet ? { ...change, objection } : change;
  });
}
