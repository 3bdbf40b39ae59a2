import { ignoreStatus, type BuiltIn, type Kube } from '#kube';

const PROVISIONER = 'slipway/sandbox';

/** A default class like kind's, so that a chart with a claim installs. */
export async function registerStorageClass(kube: Kube): Promise<void> {
  await kube.create({
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'standard', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner: PROVISIONER,
    volumeBindingMode: 'WaitForFirstConsumer',
  });
}

/** Plays the provisioner until the client's signal aborts. Its volumes exist in the API alone. */
export async function simulateVolumes(kube: Kube): Promise<void> {
  const provision = async ({ metadata, spec }: BuiltIn<'PersistentVolumeClaim'>) => {
    if (
      spec?.volumeName ||
      metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] !== PROVISIONER
    )
      return;
    const { name, namespace, uid } = metadata;
    const volume = {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: `pvc-${uid}` },
      spec: {
        capacity: { storage: spec?.resources?.requests?.storage },
        accessModes: spec?.accessModes,
        volumeMode: spec?.volumeMode,
        storageClassName: spec?.storageClassName,
        claimRef: { name, namespace, uid },
        // Not a host path, which the controller manager might try to clean on this machine.
        csi: { driver: 'sandbox.slipway', volumeHandle: uid },
        persistentVolumeReclaimPolicy: 'Retain',
      },
    };
    await kube.create(volume).catch(ignoreStatus(409, 422));
  };
  await kube.watch('persistentvolumeclaims', { allNamespaces: true }, async ({ objects, deleted }) => {
    await Promise.all(objects.map(provision));
    await Promise.all(deleted.map(({ metadata }) => kube.delete(`persistentvolume/pvc-${metadata.uid}`)));
    return undefined;
  });
}
