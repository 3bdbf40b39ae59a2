import { groupKind, isBuiltInGroup, isKnownToHoldNone, isSecret, type KubeObject } from '#kube';
import { isWorkload, namedBy, uses } from './references.ts';

/** A claim, or a custom resource that is data. */
export interface Store {
  readonly data: KubeObject;
  /** The workloads that mount the claim, or the custom resource itself. */
  readonly readers: readonly KubeObject[];
  /** The releases and the owners that it or its readers belong to, and that are being removed. */
  readonly makers: ReadonlySet<string>;
}

/** A Secret or a ConfigMap, without which some data may be of no use. */
export interface Key {
  readonly object: KubeObject;
  /** Its release and its owners. */
  readonly makers: readonly string[];
  /** The UIDs of the data that it belonged with, while there still were readers to show it. */
  readonly noted: readonly (string | undefined)[];
}

/** These let a pod in, and open no data. */
const NO_KEY = /^kubernetes\.io\/(service-account-token|dockerconfigjson|dockercfg)$/;

/**
 * The data that a Secret belongs with. An app's encryption key is often read by another workload than the
 * database, so all Secrets of one release or one owner count. A ConfigMap counts only for a resource that runs on.
 */
export function planKey({ object, makers, noted }: Key, stores: readonly Store[]): Store[] {
  if (!mayBeKey(object)) return [];
  const isRead = (reader: KubeObject) =>
    (isSecret(object) || !isBuiltInGroup(reader.apiVersion)) &&
    namedBy(reader, groupKind(object)).has(object.metadata.name);
  return stores.filter(
    (store) =>
      noted.includes(store.data.metadata.uid) ||
      store.readers.some(isRead) ||
      (isSecret(object) && makers.some((maker) => store.makers.has(maker))),
  );
}

/** The Secrets among `objects` with which a workload would open one of these claims, if the cluster has none of them. */
export function missingKeys(
  objects: readonly KubeObject[],
  claims: readonly KubeObject[],
  exists: (secret: KubeObject) => boolean,
): KubeObject[] {
  // A new certificate locks nobody out.
  const secrets = objects.filter((one) => isSecret(one) && mayBeKey(one) && one.type !== 'kubernetes.io/tls');
  return objects.filter(isWorkload).flatMap((workload) => {
    const isUsed = (one: KubeObject) =>
      one.metadata.namespace === workload.metadata.namespace && uses(workload, one);
    const keys = claims.some(isUsed) ? secrets.filter(isUsed) : [];
    return keys.some(exists) ? [] : keys;
  });
}

export function mayBeKey(object: KubeObject): boolean {
  return !isKnownToHoldNone(object) && !NO_KEY.test(typeof object.type === 'string' ? object.type : '');
}
