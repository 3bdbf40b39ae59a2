import { toArray } from '#core';
import {
  groupKind,
  isConfiguration,
  isSecret,
  isUrl,
  readSources,
  transformObject,
  withoutDuplicates,
  type EmptyFile,
  type KubeObject,
  type ManifestSources,
  type SourcedObject,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';
import type { ApplyObjectsOptions, Manifests } from '../step/step-objects.ts';
import { restarterFor } from './restarts.ts';
import { runEditsOf } from './run-edits.ts';

/** What a step's files, URLs and objects hold. */
export interface Loaded {
  readonly objects: readonly SourcedObject[];
  readonly emptyFiles: readonly EmptyFile[];
  readonly warnings: readonly string[];
}

export function sourcesIn(manifests: Manifests): ManifestSources {
  return Array.isArray(manifests) ? { objects: manifests } : (manifests as ManifestSources);
}

/** Whether reading them may need the network. */
export function areRemote(manifests: Manifests): boolean {
  const { from, kustomize } = sourcesIn(manifests);
  return kustomize !== undefined || toArray(from).some(isUrl);
}

export function loadManifests(manifests: Manifests, context: FullContext): Promise<Loaded> {
  return readSources(sourcesIn(manifests), context);
}

/** The objects as the step wants them: transformed, with a bundle's images, and with the digest of `restartOn`. */
export async function desiredObjects(
  { objects, emptyFiles, warnings }: Loaded,
  { transform, restartOn }: ApplyObjectsOptions,
  context: FullContext,
): Promise<SourcedObject[]> {
  for (const warning of warnings) context.warn(warning);
  context.record.runState().emptyFiles.push(...emptyFiles);
  const edits = await runEditsOf(context);
  const items: SourcedObject[] = [];
  for (const item of objects) {
    notice(item.object, context);
    for (const { object, source } of await transformObject(item, transform)) {
      if (transform) notice(object, context);
      items.push({ object: edits?.apply(object) ?? object, source, file: item.file });
    }
  }
  const distinct = withoutDuplicates(items, context.namespace);
  if (restartOn === undefined || restartOn === false) return distinct;
  const restarting = await restarterFor(restartOn, context);
  const beside = distinct.map(({ object }) => object).filter(isConfiguration);
  return distinct.map((item) => ({ ...item, object: restarting(item.object, beside) }));
}

/** The server quotes a field that has the wrong shape, so all that is nested in one counts too. */
export function notice(object: KubeObject, context: FullContext): void {
  context.masking.notice(object);
  if (isSecret(object)) context.conceal([object.data, object.stringData]);
}

export function needsNamespace(
  items: readonly SourcedObject[],
  { createNamespace = true }: ApplyObjectsOptions,
  { namespace }: FullContext,
): boolean {
  return (
    createNamespace &&
    !items.some(({ object }) => groupKind(object) === 'Namespace' && object.metadata.name === namespace)
  );
}
