import { ignoreStatus, PATCH_MANAGERS, readLive, refOf, type Kube, type KubeObject } from '#kube';
import { isOrphaned, isOwner, otherOwners, orphanOf, type Install } from './install.ts';
import { isNeedKey } from './needs.ts';
import { isOwn } from './ownership.ts';
import type { RecordedResource } from './resource.ts';

type ManagedEntry = NonNullable<KubeObject['metadata']['managedFields']>[number];

/** The field manager of what `down --orphan` writes. */
export const ORPHAN_MANAGER = 'slipway-orphan';

/** These are not one install's, so they are given up only with an object that no install has any more. */
const COMMON_MANAGERS = new Set([...Object.values(PATCH_MANAGERS), 'slipway-restart']);

/** What is still to be written to let go of an object. Each part is missing once it is done. */
export interface Orphaning {
  readonly annotations?: Readonly<Record<string, string | null>>;
  readonly managedFields?: readonly ManagedEntry[];
}

/** What it takes until an object is no longer this install's, and any other tool can change its fields. */
export function planOrphaning(resource: RecordedResource, live: KubeObject, install: Install): Orphaning {
  const { uid, annotations = {}, managedFields = [] } = live.metadata;
  // A run that was killed may have taken the annotation off already.
  const isOurs =
    isOwner(install, live) ||
    isOwn(resource, live, install) ||
    (resource.origin !== 'found' && resource.uid !== undefined && resource.uid === uid);
  const isShared = otherOwners(install, annotations).some((owner) => !isOrphaned(owner));

  const marks: Record<string, string | null> = {};
  if (isOwner(install, live)) marks[install.annotation] = null;
  // Nobody deletes a namespace that has someone else's objects, so it needs no owner to keep it.
  if (isOwner(install, live) && isShared && live.kind !== 'Namespace')
    marks[orphanOf(install).annotation] = orphanOf(install).instance;
  for (const [key, value] of isOurs && !isShared ? Object.entries(annotations) : [])
    if (isOrphaned(value) && (isNeedKey(key) || key.startsWith(orphanOf(install).prefix))) marks[key] = null;

  const isGivenUp = ({ manager = '' }: ManagedEntry) =>
    manager === install.manager || (isOurs && !isShared && COMMON_MANAGERS.has(manager));
  const staying = managedFields.filter((entry) => !isGivenUp(entry));
  const wasMade = isOurs && !isShared && resource.origin !== 'release' && resource.origin !== 'hook';
  const isNoted = staying.some(({ manager }) => manager === ORPHAN_MANAGER);
  const needsNote = wasMade ? !wasOrphaned(live, install) : staying.length === 0 && managedFields.length > 0;
  const others = isNoted && needsNote ? staying.filter(({ manager }) => manager !== ORPHAN_MANAGER) : staying;
  return {
    ...(Object.keys(marks).length > 0 && { annotations: marks }),
    ...((needsNote || staying.length < managedFields.length) && {
      managedFields: needsNote ? [...others, noteFor(live, install)] : staying,
    }),
  };
}

/**
 * With no manager at all, the server would give every field to "before-first-apply", and the next apply would conflict
 * with that. This one has only the ownership annotation, which is gone. A take-over sets that, and so ends it.
 */
function noteFor({ apiVersion }: KubeObject, { annotation }: Install): ManagedEntry {
  const fieldsV1 = { 'f:metadata': { 'f:annotations': { [`f:${annotation}`]: {} } } };
  const format = { apiVersion, fieldsType: 'FieldsV1' };
  return { manager: ORPHAN_MANAGER, operation: 'Update', ...format, fieldsV1 };
}

/** Whether this install has orphaned the object, and has not taken it over since. */
export function wasOrphaned({ metadata }: KubeObject, { annotation }: Install): boolean {
  return (metadata.managedFields ?? []).some(
    ({ manager, fieldsV1 }) =>
      manager === ORPHAN_MANAGER && JSON.stringify(fieldsV1).includes(`"f:${annotation}"`),
  );
}

/** Lets go of an object, and changes only its metadata. Resolves to whether it exists. */
export async function orphanObject(
  kube: Kube,
  resource: RecordedResource,
  install: Install,
): Promise<boolean> {
  let live = await readLive(kube, resource);
  let known = resource;
  while (live && !live.metadata.deletionTimestamp) {
    const { resourceVersion, uid } = live.metadata;
    if (isOwner(install, live) && resource.origin !== 'found') known = { ...resource, uid };
    const { annotations, managedFields } = planOrphaning(known, live, install);
    if (!annotations && !managedFields) return true;
    // One after the other, since a write that removes a field also takes it from each manager.
    const metadata = { resourceVersion, ...(annotations ? { annotations } : { managedFields }) };
    const patched = await kube
      .patch(refOf(live), { metadata }, { manager: ORPHAN_MANAGER })
      .catch(ignoreStatus(404, 409));
    // An aggregated API, or a webhook, may keep the metadata as it was.
    if (patched && (!annotations || patched.metadata.resourceVersion === resourceVersion)) return true;
    live = patched ?? (await readLive(kube, resource));
  }
  return false;
}
