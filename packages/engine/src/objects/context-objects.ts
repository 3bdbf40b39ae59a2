import { toArray } from '#core';
import {
  asSent,
  awaitObjects,
  groupKind,
  inStages,
  isConfiguration,
  isExpiringJob,
  isSecret,
  isUrl,
  keyOf,
  placeOffline,
  readLive,
  readSources,
  refOf,
  transformObject,
  untilAccepted,
  withoutDuplicates,
  type KubeObject,
  type Manifest,
  type ManifestSources,
  type ObjectRef,
  type SourcedObject,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';
import type { ApplyObjectsOptions, Manifests, StepObjects } from '../step/step-objects.ts';
import type { Applied } from './apply-object.ts';
import { applyObjects } from './apply-objects.ts';
import { proofOfRun } from './decide-apply.ts';
import { diffNamespace, diffObjects } from './diff-objects.ts';
import { fetchOnce, notFetchedYet } from './fetch-once.ts';
import { rememberFields } from './field-memory.ts';
import { recordNamespace } from './record-existing.ts';
import { restarterFor } from './restarts.ts';
import { tryChanged } from './try-changed.ts';

/** A step's `context.objects`. */
export function objectsFor(context: FullContext): StepObjects {
  const loadPlaced = async (manifests: Manifests, options: ApplyObjectsOptions) =>
    placeOffline(
      (await load(manifests, options, context)).map(({ object }) => object),
      context.namespace,
    );
  return {
    async apply(manifests, options = {}) {
      const applied = await applyManifests(manifests, options, context);
      return applied.map(({ desired, action, live }) => ({ ...refOf(desired), action, live }));
    },
    waitReady: (objects) => waitReady(objects, context),
    async diff(manifests, options = {}) {
      if (context.record.findings().dryRun)
        return tryChanged(await load(manifests, options, context), options, context);
      const objects = await loadPlaced(manifests, options);
      const namespace = needsNamespace(objects, options, context) ? await diffNamespace(context) : [];
      return [...namespace, ...(await diffObjects(context, objects, options))];
    },
    render: async (manifests, options = {}) =>
      inStages(await loadPlaced(manifests, options), (object) => object).flat(),
    read: (ref) => readLive(context.kube, ref),
  };
}

export async function applyManifests(
  manifests: Manifests,
  options: ApplyObjectsOptions,
  context: FullContext,
): Promise<Applied[]> {
  const items = await load(manifests, options, context, { writes: true });
  if (
    needsNamespace(
      items.map(({ object }) => object),
      options,
      context,
    )
  )
    await untilAccepted(context, () => recordNamespace(context));
  const applied = await applyObjects(context, items, options);
  await rememberFields(
    context,
    applied.map(({ desired }) => desired),
  );
  for (const { desired, live } of applied)
    context.record.findings().applied.set(keyOf(refOf(desired)), live && desired);
  return applied;
}

async function waitReady(
  given: readonly (Manifest | ObjectRef)[] | undefined,
  context: FullContext,
): Promise<void> {
  const { kube, record, namespace } = context;
  const { applied } = record.findings();
  const toManifest = async (one: Manifest | ObjectRef) => {
    const { apiVersion, kind } = one;
    const object =
      'metadata' in one
        ? (one as KubeObject)
        : { apiVersion, kind, metadata: { name: one.name, namespace: one.namespace } };
    const placed = asSent(object, (await kube.discover(object)).namespaced, namespace);
    return applied.has(keyOf(refOf(placed))) ? applied.get(keyOf(refOf(placed))) : placed;
  };
  const all = given
    ? await untilAccepted(context, () => Promise.all(given.map(toManifest)))
    : [...applied.values()];
  const manifests = all.filter((one) => one !== undefined);
  await context.wait((waiting) => awaitObjects(waiting, manifests));
  for (const job of manifests.filter(isExpiringJob)) {
    const resource = applied.has(keyOf(refOf(job))) && (await record.find(refOf(job)));
    if (resource) await record.add([{ ...resource, data: proofOfRun(job, (await record.peek()).salt) }]);
  }
}

async function load(
  manifests: Manifests,
  { transform, restartOn }: ApplyObjectsOptions,
  context: FullContext,
  { writes = false } = {},
): Promise<SourcedObject[]> {
  const sources: ManifestSources = Array.isArray(manifests)
    ? { objects: manifests }
    : (manifests as ManifestSources);
  const { from, recursive, kustomize, yaml, variables } = sources;
  const isRemote = kustomize !== undefined || toArray(from).some(isUrl);
  if (isRemote && context.record.findings().dryRun?.mayFetch === false) throw notFetchedYet();
  const key = [from, recursive, kustomize, yaml, sources.objects, variables];
  const { objects, emptyFiles, warnings } = await fetchOnce(key, context, () =>
    readSources(sources, context),
  );
  for (const warning of warnings) context.warn(warning);
  context.record.findings().emptyFiles.push(...emptyFiles);
  const items: SourcedObject[] = [];
  for (const item of objects) {
    notice(item.object, context);
    const made = await transformObject(item, transform);
    if (transform) for (const { object } of made) notice(object, context);
    items.push(...made.map((one) => ({ ...one, file: item.file })));
  }
  const relocation = await context.relocation();
  const placed = relocation
    ? items.map((item) => ({ ...item, object: relocation.apply(item.object) }))
    : items;
  const distinct = withoutDuplicates(placed, context.namespace);
  if (restartOn === undefined) return distinct;
  const restarting = await restarterFor(restartOn, context, { writes });
  const beside = distinct.map(({ object }) => object).filter(isConfiguration);
  return distinct.map((item) => ({ ...item, object: restarting(item.object, beside) }));
}

/** The server quotes a field that has the wrong shape, so all that is nested in one counts too. */
function notice(object: KubeObject, context: FullContext): void {
  context.masking.notice(object);
  if (isSecret(object)) context.conceal([object.data, object.stringData]);
}

function needsNamespace(
  objects: readonly KubeObject[],
  { createNamespace = true }: ApplyObjectsOptions,
  { namespace }: FullContext,
): boolean {
  return (
    createNamespace &&
    !objects.some((one) => groupKind(one) === 'Namespace' && one.metadata.name === namespace)
  );
}
