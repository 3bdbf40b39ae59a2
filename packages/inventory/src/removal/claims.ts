import { groupKind, type BuiltIn, type KubeObject, type ObjectRef } from '#kube';
import { isOwner, otherOwners, type Install } from '../ownership/install.ts';

/** The claim of an ephemeral volume is meant to last as long as its pod. */
export function isScratch(data: KubeObject, owner: KubeObject | undefined): boolean {
  if (!owner || groupKind(owner) !== 'Pod') return false;
  const { metadata, spec } = owner as BuiltIn<'Pod'>;
  return (spec?.volumes ?? []).some(
    ({ name, ephemeral }) => ephemeral && `${metadata.name}-${name}` === data.metadata.name,
  );
}

/** Of a StatefulSet that is gone, only the name is known. */
export function isNamedAfter(set: ObjectRef, { metadata: { name, namespace } }: KubeObject): boolean {
  const stem = /^(.+)-\d+$/.exec(name)?.[1];
  return (
    groupKind(set) === 'StatefulSet.apps' && set.namespace === namespace && !!stem?.endsWith(`-${set.name}`)
  );
}

/** A StatefulSet also uses a claim that was made by hand under its name. One that an install has kept is shared. */
export function isMadeFor(set: KubeObject, claim: KubeObject, install: Install): boolean {
  const { creationTimestamp = '', annotations } = claim.metadata;
  if (isOwner(install, claim) || otherOwners(install, annotations).length > 0) return true;
  return creationTimestamp >= (set.metadata.creationTimestamp ?? '') && isMadeByKubernetes(claim);
}

export function isMadeByKubernetes({ metadata: { managedFields = [] } }: KubeObject): boolean {
  return managedFields.some(
    ({ manager, subresource, fieldsV1 }) =>
      /^(kube-controller-manager|k3s)$/.test(manager ?? '') &&
      !subresource &&
      JSON.stringify(fieldsV1).includes('f:accessModes'),
  );
}
