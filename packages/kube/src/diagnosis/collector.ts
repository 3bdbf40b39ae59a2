import { isBuiltInGroup, kindRef, type BuiltInKind } from '../objects/built-in-kinds.ts';
import { groupOf, keyOf, refOf, type KindRef, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { isSecret } from '../objects/secret-data.ts';
import { listKey, type ClusterEvent, type Evidence, type Pod, type Suspects } from './case/evidence.ts';
import { backendOf, dependenciesOf, is, Relations } from './case/relations.ts';
import type { Reader } from './reader.ts';
import { OPERATOR_KINDS } from './wiring/operators.ts';

export const WORKLOADS: readonly BuiltInKind[] = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'Job',
  'Pod',
];
/** The kinds to look among for the parts of each kind. */
const PARTS: Readonly<Record<string, readonly BuiltInKind[]>> = {
  Deployment: ['ReplicaSet', 'Pod'],
  ReplicaSet: ['Pod'],
  ReplicationController: ['Pod'],
  StatefulSet: ['Pod'],
  DaemonSet: ['Pod'],
  Job: ['Pod'],
  Service: WORKLOADS,
};

/** What one look has gathered so far. */
export class Collector {
  readonly #reader: Reader;
  readonly #kept = new Map<string, KubeObject>();
  readonly #missing = new Map<string, ObjectRef>();
  readonly #around = new Map<string, KubeObject>();
  readonly #names: Record<string, readonly string[]> = {};
  readonly #listed = new Set<string>();
  readonly #events = new Map<string | undefined, readonly KubeObject[]>();
  #apiGroups: readonly string[] | undefined;

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  kept(): KubeObject[] {
    return [...this.#kept.values()];
  }

  evidence(suspects: Suspects, logs: Evidence['logs'], admitted: string[]): Evidence {
    const objects = this.kept().map(withoutManagedFields);
    const uids = new Set(objects.map(({ metadata }) => metadata.uid));
    const events = ([...this.#events.values()].flat() as ClusterEvent[]).filter((event) =>
      uids.has(event.involvedObject.uid),
    );
    return {
      now: Date.now(),
      suspects,
      objects,
      missing: [...this.#missing.values()],
      events,
      logs,
      admitted,
      around: [...this.#around.values()].map(withoutManagedFields),
      names: this.#names,
      apiGroups: this.#apiGroups,
      listed: [...this.#listed],
    };
  }

  /** Keeps these objects, and all that their readiness rests on. */
  async follow(refs: readonly ObjectRef[]): Promise<void> {
    const existing = (await Promise.all(refs.map((ref) => this.#findRoot(ref)))).filter(
      (root) => root !== undefined,
    );
    const roots = await Promise.all(existing.map((root) => this.#reader.asWritten(root)));
    const lists = new Map<string, [KindRef, string | undefined]>();
    for (const { apiVersion, kind, metadata } of roots) {
      const kinds = isBuiltInGroup(apiVersion)
        ? (PARTS[kind] ?? [])
        : [...WORKLOADS, 'PersistentVolumeClaim' as const];
      for (const part of kinds)
        lists.set(`${part} ${metadata.namespace}`, [kindRef(part), metadata.namespace]);
    }
    const namespaces = new Set(roots.map(({ metadata }) => metadata.namespace));
    const [found] = await Promise.all([
      Promise.all([...lists.values()].map(([kind, namespace]) => this.#reader.list(kind, namespace))),
      // The events of an object without a namespace are kept in `default`.
      ...[...namespaces].map((namespace) => this.#readEvents(namespace ?? 'default')),
    ]);

    const present = found.flatMap((objects) => objects ?? []);
    const living = new Set(
      present.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.uid),
    );
    const departed = this.#reader
      .remembered()
      .filter((object) => is(object, 'Pod') && !living.has(object.metadata.uid));
    const relations = new Relations([
      ...present.filter(({ metadata }) => !departed.some((pod) => pod.metadata.uid === metadata.uid)),
      ...departed,
    ]);
    // A Service that selects nothing is compared with the workloads beside it.
    if (roots.some((root) => is(root, 'Service')))
      for (const object of present.filter(({ kind }) => OPERATOR_KINDS.some((one) => one === kind)))
        this.#around.set(keyOf(refOf(object)), object);
    const reached = new Set(roots);
    for (const object of reached) {
      this.#kept.set(keyOf(refOf(object)), object);
      for (const part of relations.partsOf(object)) reached.add(part);
    }
    const backends = roots.flatMap((root) => (root.kind === 'APIService' && backendOf(root)) || []);
    if (backends.length > 0) await this.follow(backends);
  }

  /** Keeps every object of a kind in a namespace, or in all, for the rules to choose from. */
  async survey(kind: KindRef, namespace: string | undefined): Promise<void> {
    const objects = await this.#reader.glance(kind, namespace);
    if (objects) this.#listed.add(listKey(kind.kind, namespace));
    for (const object of objects ?? []) this.#around.set(keyOf(refOf(object)), object);
  }

  /** Keeps the names beside one that is missing. What those objects hold is never read. */
  async surveyNames({ apiVersion, kind, namespace }: ObjectRef): Promise<void> {
    const objects = await this.#reader.glance({ apiVersion, kind }, namespace, { metadataOnly: true });
    this.#names[listKey(kind, namespace)] = (objects ?? []).map(({ metadata }) => metadata.name);
  }

  async surveyApiGroups(): Promise<void> {
    this.#apiGroups = await this.#reader.apiGroups();
  }

  /** Keeps one object beside the suspects. */
  async note(ref: ObjectRef): Promise<void> {
    const found = await this.#reader.get(ref);
    if (found) this.#around.set(keyOf(ref), found);
  }

  /** Keeps only that an object is missing, if it is. */
  async noteAbsence(ref: ObjectRef): Promise<void> {
    if ((await this.#reader.get(ref)) === null) this.#missing.set(keyOf(ref), ref);
  }

  async noteCrdOf(kind: KindRef): Promise<void> {
    const plural = await this.#reader.pluralOf(kind);
    if (plural)
      await this.note({
        ...kindRef('CustomResourceDefinition'),
        name: `${plural}.${groupOf(kind.apiVersion)}`,
      });
  }

  async lookUpNeeds(pods: readonly Pod[]): Promise<void> {
    const nodes = pods.flatMap(({ spec }) =>
      spec?.nodeName ? [{ ...kindRef('Node'), name: spec.nodeName }] : [],
    );
    await Promise.all(
      [...nodes, ...pods.flatMap(dependenciesOf).map(({ ref }) => ref)].map((ref) => this.#lookUp(ref)),
    );

    const claims = this.kept().filter(
      (object) => is(object, 'PersistentVolumeClaim') && object.status?.phase !== 'Bound',
    );
    const classes =
      claims.length > 0 ? await this.#reader.list(kindRef('StorageClass'), undefined) : undefined;
    for (const storageClass of classes ?? []) this.#kept.set(keyOf(refOf(storageClass)), storageClass);
    for (const { spec } of classes ? claims : []) {
      const ref = { ...kindRef('StorageClass'), name: String(spec?.storageClassName) };
      if (!this.#kept.has(keyOf(ref))) this.#missing.set(keyOf(ref), ref);
    }
  }

  async #findRoot(ref: ObjectRef): Promise<KubeObject | undefined> {
    const { apiVersion, kind, name, namespace } = ref;
    const isBulky = isSecret(ref) || kind === 'ConfigMap' || kind === 'CustomResourceDefinition';
    const listed = isBulky ? undefined : await this.#reader.list({ apiVersion, kind }, namespace);
    const live = listed
      ? (listed.find(({ metadata }) => metadata.name === name) ?? null)
      : await this.#reader.get(ref);
    const found = live ?? this.#reader.remembered().findLast((object) => keyOf(refOf(object)) === keyOf(ref));
    if (!found && live === null) this.#missing.set(keyOf(ref), ref);
    return found;
  }

  async #lookUp(ref: ObjectRef): Promise<void> {
    const found = await this.#reader.get(ref);
    if (found)
      this.#kept.set(
        keyOf(ref),
        is(ref, 'Node') ? { ...found, status: { conditions: found.status?.conditions } } : found,
      );
    if (found === null) this.#missing.set(keyOf(ref), ref);
  }

  async #readEvents(namespace: string): Promise<void> {
    this.#events.set(namespace, (await this.#reader.list(kindRef('Event'), namespace)) ?? []);
  }
}

/** Between two looks at a large install, few of its objects change. */
const slimmed = new WeakMap<KubeObject, KubeObject>();

function withoutManagedFields(object: KubeObject): KubeObject {
  const known = slimmed.get(object);
  if (known) return known;
  const { managedFields: _fields, ...metadata } = object.metadata;
  const slim = { ...object, metadata };
  slimmed.set(object, slim);
  return slim;
}
