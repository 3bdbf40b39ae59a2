import { keyOf, refOf, type Kube, type KubeObject, type ObjectRef } from '#kube';
import { isOwner, orphanOf, otherOwners, type Install } from './install.ts';
import type { RecordedResource } from './resource.ts';

/** Stands for a Helm release in the record. No server serves it. */
export const RELEASE_KIND = { apiVersion: 'helm.slipway/v1', kind: 'Release' };

/** The release that Helm has annotated an object as part of. */
export function releaseOf({
  metadata: { annotations = {}, managedFields },
}: KubeObject): ObjectRef | undefined {
  const { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace } = annotations;
  // A manifest that was copied out of a cluster has the annotations too.
  const isHelms = managedFields?.some(({ manager }) => manager?.startsWith('helm')) ?? true;
  return name && isHelms ? { ...RELEASE_KIND, name, namespace } : undefined;
}

export function isPartOf(live: KubeObject, release: ObjectRef | undefined): boolean {
  const actual = releaseOf(live);
  return actual !== undefined && release !== undefined && keyOf(actual) === keyOf(release);
}

/** Whether `live` is the very object that this install made, and not another that has taken its name. */
export function isOwn(resource: RecordedResource | undefined, live: KubeObject, install: Install): boolean {
  if (resource?.origin === 'found') return false;
  if (resource && isRevivedRole(live)) return true;
  if (resource?.uid !== undefined && resource.uid !== live.metadata.uid) return false;
  if (resource?.origin === 'hook') return live.metadata.annotations?.['helm.sh/hook'] !== undefined;
  return isOwner(install, live) || (resource?.origin === 'release' && isPartOf(live, resource.parent));
}

/** All that is left of an aggregating role which Kubernetes has written back after its deletion. */
export function isRevivedRole({ kind, aggregationRule, rules, metadata }: KubeObject): boolean {
  const managers = (metadata.managedFields ?? []).map(({ manager }) => manager).join();
  // A write of no rules owns no field, and so leaves no manager.
  const isBare = managers === '' && !rules && !metadata.labels && !metadata.annotations;
  return (
    kind === 'ClusterRole' &&
    !aggregationRule &&
    (isBare || managers === 'clusterrole-aggregation-controller')
  );
}

/** What to record of an object that exists. What another install made is shared, and goes with the last of them. */
export function resourceFor(
  live: KubeObject,
  known: RecordedResource | undefined,
  install: Install,
  adopt = false,
): RecordedResource {
  const wasOwn = isOwn(known, live, install);
  const isShared = otherOwners(install, live.metadata.annotations).length > 0;
  if (!wasOwn && !isShared && !adopt)
    return { ...refOf(live), origin: 'found', data: known?.origin === 'found' ? known.data : undefined };
  const parent = wasOwn && known?.origin === 'made' ? known.parent : releaseOf(live);
  return {
    ...refOf(live),
    origin: 'made',
    uid: live.metadata.uid,
    parent,
    data: wasOwn ? known?.data : undefined,
  };
}

/** It fails with a 409 if the object has changed since it was read, as when its last owner is deleting it. */
export function addOwner(
  kube: Kube,
  live: KubeObject,
  { annotation, instance }: Install,
): Promise<KubeObject> {
  const { resourceVersion } = live.metadata;
  return kube.patch(refOf(live), { metadata: { resourceVersion, annotations: { [annotation]: instance } } });
}

/** Gives up the object and its fields, and changes none of them. It fails with a 409 as `addOwner` does. */
export function removeOwner(kube: Kube, live: KubeObject, install: Install): Promise<KubeObject> {
  const { annotation, manager } = install;
  const { resourceVersion, managedFields = [] } = live.metadata;
  const others = managedFields.filter((entry) => entry.manager !== manager);
  return kube.patch(refOf(live), {
    // The server takes an empty list for "no change", and a list of one empty entry for "none".
    metadata: {
      resourceVersion,
      annotations: { [annotation]: null, [orphanOf(install).annotation]: null },
      managedFields: others.length > 0 ? others : [{}],
    },
  });
}
