import { ignoreStatus } from '../client/api-error.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import { groupKind, refOf, type KubeObject } from '../objects/object.ts';
import { withMark } from '../record/install.ts';
import type { StepContext } from '../sdk/context.ts';

/** A StatefulSet's claims outlive it, and nothing then leads to them. So they are held before it is deleted. */
export async function holdClaimsOf(live: KubeObject, { kube, record }: StepContext): Promise<void> {
  if (groupKind(live) !== 'StatefulSet.apps') return;
  const { metadata, spec } = live as BuiltIn<'StatefulSet'>;
  const stems = (spec?.volumeClaimTemplates ?? []).map(
    (template) => `${template.metadata?.name}-${metadata.name}-`,
  );
  if (stems.length === 0) return;

  const isItsOwn = ({
    metadata: { name, creationTimestamp = '', managedFields = [] },
  }: BuiltIn<'PersistentVolumeClaim'>) =>
    stems.some((stem) => name.startsWith(stem) && /^\d+$/.test(name.slice(stem.length))) &&
    creationTimestamp >= (metadata.creationTimestamp ?? '') &&
    // One that was made by hand under that name is used by the StatefulSet too.
    managedFields.some(
      ({ manager, subresource, fieldsV1 }) =>
        /^(kube-controller-manager|k3s)$/.test(manager ?? '') &&
        !subresource &&
        JSON.stringify(fieldsV1).includes('f:accessModes'),
    );
  const listed = await kube
    .list('persistentvolumeclaims', { namespace: metadata.namespace })
    .catch(ignoreStatus(403));
  const claims = (listed ?? []).filter(isItsOwn);
  await record.hold(
    claims.map((claim) => ({
      ...refOf(claim),
      origin: 'claim',
      uid: claim.metadata.uid,
      parent: refOf(live),
    })),
    { dropped: true },
  );
  for (const claim of claims) {
    const { uid, annotations } = withMark(record.install, claim).metadata;
    await kube.patch(refOf(claim), { metadata: { uid, annotations } }).catch(ignoreStatus(403, 404, 409));
  }
}
