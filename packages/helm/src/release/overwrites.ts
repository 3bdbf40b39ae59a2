import pLimit from 'p-limit';
import {
  changesTo,
  findErasure,
  ignoreStatus,
  isCrd,
  keyOf,
  PARALLEL_REQUESTS,
  readerOf,
  readLive,
  refOf,
  type ApplyRefusal,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { isOwner } from '#inventory';
import { asPartOf } from './hand-over.ts';
import type { Release } from './release.ts';

/** An object of the chart that Helm would write, although `planApply` would refuse to. */
export interface Overwrite {
  readonly object: ObjectRef;
  readonly why: ApplyRefusal;
}

/** Helm asks whose an object is only when the chart first names it. So it would write to one that has taken a name since. */
export async function findReplaced(
  objects: readonly KubeObject[],
  old: readonly KubeObject[],
  release: Release,
): Promise<Overwrite | undefined> {
  const keys = new Set(old.map((object) => keyOf(refOf(object))));
  const staying = objects.filter((object) => keys.has(keyOf(refOf(object))));
  const read = readerOf(release.context.kube.quietly(), staying.map(refOf));
  const found = await pLimit(PARALLEL_REQUESTS).map(staying, async (object) => {
    const live = await read(refOf(object)).catch(ignoreStatus(403));
    const isOthers = live && !live.metadata.deletionTimestamp && !isOurs(live, release);
    // A chart's own Job may make an object anew, without the chart's labels.
    const fields = isOthers
      ? changesTo(live, object, undefined).filter((field) => !field.startsWith('metadata.'))
      : [];
    return fields.length > 0
      ? [{ object: refOf(object), why: { code: 'foreign', fields, owners: [] } } as const]
      : [];
  });
  return found.flat()[0];
}

/** The first CRD among `objects` that would erase what is stored. Helm itself refuses someone else's, but for `adopt`. */
export async function findErasing(
  objects: readonly KubeObject[],
  release: Release,
  { adopt = false },
): Promise<Overwrite | undefined> {
  const { kube, purge } = release.context;
  const beside = { objects, isOurs: (manager: string) => manager.startsWith('helm') };
  for (const crd of purge ? [] : objects.filter(isCrd)) {
    const object = { ...refOf(crd), namespace: undefined };
    const live = await readLive(kube.quietly(), object).catch(ignoreStatus(403));
    if (!live || live.metadata.deletionTimestamp || !(adopt || isOurs(live, release))) continue;
    const erasure = await findErasure(kube, live, crd, beside);
    if (erasure) return { object, why: { code: 'erases', ...erasure } };
  }
  return undefined;
}

/** Whether the cluster has a CRD that a first install would write over, as one that `down` has kept. */
export async function hasLeftCrds(release: Release): Promise<boolean> {
  const crds = await release.context.kube
    .quietly()
    .list('crds', { metadataOnly: true })
    .catch(ignoreStatus(403));
  return (
    crds?.some((crd) => isNamedPart(crd, release) || isOwner(release.context.record.install, crd)) ?? true
  );
}

function isOurs(live: KubeObject, release: Release): boolean {
  const { annotations = {}, managedFields = [] } = live.metadata;
  if (isNamedPart(live, release) || isOwner(release.context.record.install, live)) return true;
  // "kubectl replace" removes the annotations, and leaves Helm the fields that it does not change.
  return (
    !('meta.helm.sh/release-name' in annotations) &&
    managedFields.some(({ manager }) => manager?.startsWith('helm'))
  );
}

function isNamedPart({ metadata: { annotations = {} } }: KubeObject, release: Release): boolean {
  return Object.entries(asPartOf(release).annotations).every(([key, value]) => annotations[key] === value);
}
