import { isBuiltInGroup, kindRef, type BuiltInKind } from '../objects/built-in-kinds.ts';
import { keyOf, refOf, type KindRef, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { isSecret } from '../objects/secret-data.ts';
import { readiness } from '../readiness/readiness.ts';
import { Case } from './case.ts';
import { containersOf, unreadyContainersOf } from './containers.ts';
import { logKey, type ClusterEvent, type Evidence, type Pod, type Suspects } from './evidence.ts';
import type { Reader } from './reader.ts';
import { backendOf, dependenciesOf, is, Relations, templateOf, webhookServiceIn } from './relations.ts';
import { refusalOf } from './rules/admission.ts';

/** How much to gather. Pods of one owner mostly fail alike, so a few of each stand for the rest. */
export interface Depth {
  readonly podsPerOwner: number;
  readonly pods: number;
  readonly logLines: number;
  /** Also the logs of containers that are ready or have succeeded. */
  readonly everyLog: boolean;
}

export const FOR_DIAGNOSIS: Depth = { podsPerOwner: 3, pods: 30, logLines: 30, everyLog: false };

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

/** Gathers what the rules need to judge the suspects: owner, current ReplicaSet, pod, container, and what that needs. */
export async function collect(reader: Reader, suspects: Suspects, depth = FOR_DIAGNOSIS): Promise<Evidence> {
  const collector = new Collector(reader);
  const { objects = [], hook, obstacle } = suspects;
  const roots = [...objects, hook?.ref, webhookServiceIn(obstacle ?? '')].filter((ref) => ref !== undefined);
  await collector.follow(roots);

  const admitted: string[] = [];
  const preliminary = new Case(collector.evidence(suspects, {}, []));
  const checkRefusal = async (controller: KubeObject) => {
    const [refusal, template] = [refusalOf(controller, preliminary), templateOf(controller)];
    if (!refusal || !template) return;
    await collector.follow([webhookServiceIn(refusal)].filter((ref) => ref !== undefined));
    // A StatefulSet can also be refused its claims, which a pod's dry run says nothing of.
    if (!/\bclaim\b/i.test(refusal) && (await reader.admits(controller, template)))
      admitted.push(controller.metadata.uid ?? '');
  };
  await Promise.all(preliminary.evidence.objects.map(checkRefusal));

  const pods = sample(collector.kept().filter((object) => is(object, 'Pod')) as Pod[], depth);
  // Secrets are looked up before any log is used, so that one which a pod prints is known by then.
  const [logs] = await Promise.all([readLogs(reader, pods, depth), collector.lookUpNeeds(pods)]);
  return collector.evidence(suspects, logs, admitted);
}

class Collector {
  readonly #reader: Reader;
  readonly #kept = new Map<string, KubeObject>();
  readonly #missing = new Map<string, ObjectRef>();
  readonly #events = new Map<string | undefined, readonly KubeObject[]>();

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
    };
  }

  /** Keeps these objects, and all that their readiness rests on. */
  async follow(refs: readonly ObjectRef[]): Promise<void> {
    const roots = (await Promise.all(refs.map((ref) => this.#findRoot(ref)))).filter(
      (root) => root !== undefined,
    );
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
    const reached = new Set(roots);
    for (const object of reached) {
      this.#kept.set(keyOf(refOf(object)), object);
      for (const part of relations.partsOf(object)) reached.add(part);
    }
    const backends = roots.flatMap((root) => (root.kind === 'APIService' && backendOf(root)) || []);
    if (backends.length > 0) await this.follow(backends);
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

function sample(pods: readonly Pod[], { podsPerOwner, pods: most }: Depth): Pod[] {
  const taken = new Map<string | undefined, number>();
  const isOfInterest = (pod: Pod) =>
    readiness(pod).state !== 'ready' ||
    (pod.spec?.restartPolicy !== 'Always' && pod.status?.phase !== 'Succeeded');
  // Of a Job it is the newest pod that counts, and of the others the first by name.
  const newestJobFirst = (pod: Pod) =>
    pod.metadata.ownerReferences?.[0]?.kind === 'Job' ? -Date.parse(pod.metadata.creationTimestamp ?? '') : 0;
  return pods
    .filter(isOfInterest)
    .toSorted((a, b) => newestJobFirst(a) - newestJobFirst(b))
    .filter(({ metadata }) => {
      const owner = metadata.ownerReferences?.[0]?.uid ?? metadata.uid;
      taken.set(owner, (taken.get(owner) ?? 0) + 1);
      return (taken.get(owner) ?? 0) <= podsPerOwner;
    })
    .slice(0, most);
}

async function readLogs(
  reader: Reader,
  pods: readonly Pod[],
  { logLines: lines, everyLog }: Depth,
): Promise<Evidence['logs']> {
  const reads = pods.flatMap((pod) =>
    (everyLog ? containersOf : unreadyContainersOf)(pod).flatMap(({ name, status: { state, lastState } }) => {
      const runs = [
        ...((state?.running ?? state?.terminated)
          ? [{ previous: false, run: state?.terminated?.containerID }]
          : []),
        ...(lastState?.terminated ? [{ previous: true, run: lastState.terminated.containerID }] : []),
      ];
      return runs.map(
        async (run) =>
          [logKey(pod, name, run.previous), await reader.log(pod, name, { ...run, lines })] as const,
      );
    }),
  );
  return Object.fromEntries(
    (await Promise.all(reads)).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}
