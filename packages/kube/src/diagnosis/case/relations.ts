import { groupBy, isPlainObject } from '#core';
import { selects } from '../../client/selectors.ts';
import { kindRef } from '../../objects/built-in-kinds.ts';
import { groupKind, keyOf, refOf, type KubeObject, type ObjectRef } from '../../objects/object.ts';
import type { Pod } from './evidence.ts';

export const WORKLOAD_CONTROLLER = /^(Deployment|ReplicaSet|StatefulSet|DaemonSet|Job)$/;
const REVISION = 'deployment.kubernetes.io/revision';

/** Something that a pod cannot start without. */
export interface Dependency {
  readonly ref: ObjectRef;
  readonly keys: readonly string[];
  /** Such as `volume "tls"` or `variable PASSWORD`. */
  readonly use: string;
  readonly optional: boolean;
}

export function is(object: { apiVersion: string; kind: string }, name: string): boolean {
  return groupKind(object) === name;
}

/** How objects lead to one another. The collector walks it over a namespace, and the rules over what it kept. */
export class Relations {
  readonly #all: readonly KubeObject[];
  readonly #byKey: ReadonlyMap<string, KubeObject>;
  readonly #byKind: ReadonlyMap<string, readonly KubeObject[]>;
  readonly #byOwner: ReadonlyMap<string | undefined, readonly KubeObject[]>;

  constructor(objects: readonly KubeObject[]) {
    this.#all = objects;
    this.#byKey = new Map(objects.map((object) => [keyOf(refOf(object)), object]));
    this.#byKind = groupBy(objects, ({ kind }) => kind);
    this.#byOwner = groupBy(objects, ({ metadata }) => metadata.ownerReferences?.[0]?.uid);
  }

  find(ref: ObjectRef): KubeObject | undefined {
    return this.#byKey.get(keyOf(ref));
  }

  /** The objects of a kind, by its name without its group. */
  named(kind: string): readonly KubeObject[] {
    return this.#byKind.get(kind) ?? [];
  }

  /** The workload that a pod belongs to, as the user wrote it. */
  topOf(object: KubeObject): KubeObject {
    const [owner] = object.metadata.ownerReferences ?? [];
    const found =
      owner &&
      WORKLOAD_CONTROLLER.test(owner.kind) &&
      this.find({ ...owner, namespace: object.metadata.namespace });
    return found ? this.topOf(found) : object;
  }

  /** The pods below an object. */
  podsOf(object: KubeObject): Pod[] {
    return is(object, 'Pod')
      ? [object as Pod]
      : this.partsOf(object).flatMap((part) => (is(part, 'Service') ? [] : this.podsOf(part)));
  }

  /** Whether `other` belongs to the workload of `pod`, in any revision. */
  isSibling(other: Pod, pod: Pod): boolean {
    const selector = this.topOf(pod).spec?.selector as Parameters<typeof selects>[0] | undefined;
    return (
      other.metadata.uid === pod.metadata.uid ||
      (selector !== undefined && selects(selector, other.metadata.labels))
    );
  }

  /** The claims of a pod that have been seen. */
  claimsOf(pod: Pod): KubeObject[] {
    return dependenciesOf(pod).flatMap(
      ({ ref }) => (is(ref, 'PersistentVolumeClaim') && this.find(ref)) || [],
    );
  }

  /** What the object's readiness rests on: of a Deployment, only its current ReplicaSet. */
  partsOf(object: KubeObject): KubeObject[] {
    if (is(object, 'Service')) return this.#behind(object);
    if (is(object, 'APIService.apiregistration.k8s.io')) {
      const service = backendOf(object);
      return [service && this.find(service)].filter((one) => one !== undefined);
    }
    const owned = (object.metadata.uid && this.#byOwner.get(object.metadata.uid)) || [];
    const sorted = owned.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
    if (!is(object, 'Deployment.apps')) return sorted;
    const isCurrent = (set: KubeObject) =>
      set.metadata.annotations?.[REVISION] === object.metadata.annotations?.[REVISION];
    // An old pod matters only where it cannot be got rid of.
    const lingering = sorted
      .filter((set) => set.spec?.replicas === 0 || !isCurrent(set))
      .flatMap((set) => this.partsOf(set));
    return [...sorted.filter(isCurrent), ...lingering.filter((pod) => pod.metadata.deletionTimestamp)];
  }

  /** The workloads whose pods a Service selects, which may have made none, and the pods that have no owner. */
  #behind({ metadata, spec }: KubeObject): KubeObject[] {
    const selector = Object.entries(isPlainObject(spec?.selector) ? spec.selector : {});
    return this.#all.filter((object) => {
      const owner = object.metadata.ownerReferences?.[0]?.kind ?? '';
      if (object.metadata.namespace !== metadata.namespace || WORKLOAD_CONTROLLER.test(owner)) return false;
      const labels = (is(object, 'Pod') ? object : templateOf(object))?.metadata?.labels;
      return selector.length > 0 && selector.every(([key, value]) => labels?.[key] === value);
    });
  }
}

/** A workload whose controller has not seen it as it is now. */
export function isUnobserved(object: KubeObject): boolean {
  const { apiVersion, kind, metadata, spec, status } = object;
  if (is(object, 'Job.batch')) return !spec?.managedBy && Object.keys(status ?? {}).length === 0;
  const isWorkload = apiVersion === 'apps/v1' && WORKLOAD_CONTROLLER.test(kind);
  return isWorkload && Number(status?.observedGeneration ?? 0) < (metadata.generation ?? 0);
}

/** A pod that a StatefulSet or a DaemonSet made from an earlier template. */
export function isOutdated({ metadata }: KubeObject, owner: KubeObject): boolean {
  // A first pod is made before its owner's status names any revision.
  if (metadata.deletionTimestamp || owner.metadata.generation === 1) return false;
  if (is(owner, 'StatefulSet.apps'))
    return (
      owner.status?.updateRevision !== undefined &&
      ![undefined, owner.status.updateRevision].includes(metadata.labels?.['controller-revision-hash'])
    );
  const generation = owner.metadata.annotations?.['deprecated.daemonset.template.generation'];
  return generation !== undefined && metadata.labels?.['pod-template-generation'] !== generation;
}

/** The keys of a Secret or a ConfigMap. */
export function dataKeysOf(object: KubeObject | undefined): string[] {
  return [object?.data, object?.binaryData].flatMap((map) => (isPlainObject(map) ? Object.keys(map) : []));
}

export function templateOf(object: KubeObject): Partial<Pod> | undefined {
  return object.spec?.template as Partial<Pod> | undefined;
}

export function backendOf(apiService: KubeObject): ObjectRef | undefined {
  const service = apiService.spec?.service as { name: string; namespace: string } | undefined;
  return service && { ...kindRef('Service'), name: service.name, namespace: service.namespace };
}

/** The Service that a failed call to a webhook was for. */
export function webhookServiceIn(message: string): ObjectRef | undefined {
  const [, name, namespace] = /webhook.*"https:\/\/([a-z\d-]+)\.([a-z\d-]+)\.svc[:/]/.exec(message) ?? [];
  return name === undefined ? undefined : { ...kindRef('Service'), name, namespace };
}

export function dependenciesOf({ metadata, spec }: Pod): Dependency[] {
  const found: Dependency[] = [];
  type Source = { optional?: boolean; key?: string; items?: { key: string }[] } | undefined;
  const add = (
    kind: 'Secret' | 'ConfigMap' | 'PersistentVolumeClaim',
    name: string | undefined,
    use: string,
    source?: Source,
  ) => {
    const keys = source?.key ? [source.key] : (source?.items?.map(({ key }) => key) ?? []);
    if (name)
      found.push({
        ref: { ...kindRef(kind), name, namespace: metadata.namespace },
        keys,
        use,
        optional: source?.optional ?? false,
      });
  };

  const containers = [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
  const mounted = new Set(
    containers.flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name)),
  );
  for (const volume of spec?.volumes ?? []) {
    const use = `its volume "${volume.name}"`;
    add(
      'PersistentVolumeClaim',
      volume.persistentVolumeClaim?.claimName ?? (volume.ephemeral && `${metadata.name}-${volume.name}`),
      use,
    );
    // The scheduler wants every claim, but the kubelet sets up only the volumes that a container mounts.
    if (!mounted.has(volume.name)) continue;
    add('Secret', volume.secret?.secretName, use, volume.secret);
    for (const { configMap } of [volume, ...(volume.projected?.sources ?? [])])
      add('ConfigMap', configMap?.name, use, configMap);
    for (const { secret } of volume.projected?.sources ?? []) add('Secret', secret?.name, use, secret);
  }
  for (const container of containers) {
    for (const { name, valueFrom } of container.env ?? []) {
      add('Secret', valueFrom?.secretKeyRef?.name, `its variable ${name}`, valueFrom?.secretKeyRef);
      add('ConfigMap', valueFrom?.configMapKeyRef?.name, `its variable ${name}`, valueFrom?.configMapKeyRef);
    }
    for (const { secretRef, configMapRef } of container.envFrom ?? []) {
      add('Secret', secretRef?.name, 'its environment', secretRef);
      add('ConfigMap', configMapRef?.name, 'its environment', configMapRef);
    }
  }
  for (const { name } of spec?.imagePullSecrets ?? []) add('Secret', name, PULLING, { optional: true });
  return found;
}

export const PULLING = 'pulling its image';
