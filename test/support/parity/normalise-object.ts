import type { KubeObject } from 'slipway/kube';
import { isMap } from './differences.ts';

type Fields = Record<string, unknown>;

// Controllers write these, at a time of their own. The last is Slipway's mark of ownership.
const FOREIGN_ANNOTATION =
  /^((deployment|pv|volume|volume\.beta)\.kubernetes\.io\/|deprecated\.daemonset\.|kubernetes\.io\/service-account\.uid|([\w-]+\.)?installs\.slipway\/)/;

/** What the cluster allocates or fills in, by kind. */
const ALLOCATED: Readonly<Record<string, (object: KubeObject, spec: Fields) => void>> = {
  Service(_object, spec) {
    if (spec.clusterIP !== 'None') mask(spec, 'clusterIP', 'clusterIPs');
    mask(spec, 'healthCheckNodePort');
    for (const port of (spec.ports ?? []) as Fields[]) mask(port, 'nodePort');
  },
  PersistentVolumeClaim: (_object, spec) => delete spec.volumeName,
  Pod: (_object, spec) => delete spec.nodeName,
  ClusterRole: (object) => object.aggregationRule && delete object.rules,
  Secret: (object) => object.type === 'kubernetes.io/service-account-token' && delete object.data,
};

/** A copy of a live object, with only what two equal installs on two clusters have in common. */
export function normaliseObject(live: KubeObject): KubeObject {
  const { uid = '<none>', managedFields = [] } = live.metadata;
  const text = JSON.stringify({
    ...live,
    status: undefined,
    metadata: { ...live.metadata, managedFields: undefined },
  });
  const object = JSON.parse(
    text.replaceAll(uid, '<uid>').replaceAll(/kube-api-access-\w{5}/g, 'kube-api-access'),
  );
  const { metadata } = object;
  for (const key of ['resourceVersion', 'creationTimestamp', 'generation']) delete metadata[key];
  metadata.labels ??= {};
  metadata.annotations = Object.fromEntries(
    Object.entries(metadata.annotations ?? {}).filter(([key]) => !FOREIGN_ANNOTATION.test(key)),
  );
  // Under any other manager, Helm's next apply would conflict.
  const managers = managedFields.filter(({ subresource }) => !subresource).map(({ manager = '' }) => manager);
  metadata.managers = [...new Set(managers.filter((name) => /^(helm|slipway)/.test(name)))].toSorted().join();
  ALLOCATED[object.kind]?.(object, isMap(object.spec) ? object.spec : {});
  return object;
}

function mask(fields: Fields, ...keys: string[]): void {
  for (const key of keys) if (key in fields) fields[key] = '<allocated>';
}
