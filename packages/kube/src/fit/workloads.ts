import type { BuiltIn } from '../objects/built-in-types.ts';
import { isStoredAs } from '../objects/content.ts';
import { groupKind, refOf, type KindRef, type KubeObject, type ObjectMeta } from '../objects/object.ts';
import type { PodLike } from '../scheduling/neighbours.ts';
import { nodesOfDaemon } from '../scheduling/node-match.ts';
import type { PodSpec } from '../scheduling/requests.ts';
import type { ClusterView } from './cluster-view.ts';
import { withoutNulls, type Entry } from './planned.ts';

/** An object of the plan that is going to make pods. */
export interface Workload {
  readonly entry: Entry;
  readonly object: KubeObject;
  readonly live: KubeObject | undefined;
  readonly pod: PodLike;
  readonly runs: Runs;
  /** How many pods it is to have. A DaemonSet has one for each node. */
  readonly replicas: number;
  /** For a DaemonSet: the names of those nodes. */
  readonly nodes?: ReadonlySet<string>;
  /** The pods that it has now stay, and it only adds to them. */
  readonly keepsPods: boolean;
  /** Its step succeeds only if its pods run. */
  readonly isAwaited: boolean;
}

/** `replicas` and `each-node` last. The others end, and give their room back. */
type Runs = 'replicas' | 'each-node' | 'once' | 'later';

interface Spec {
  readonly template?: { readonly metadata?: Partial<ObjectMeta>; readonly spec?: PodSpec };
  readonly jobTemplate?: { readonly spec?: Spec };
  readonly replicas?: number;
  readonly completions?: number;
  readonly paused?: boolean;
  readonly suspend?: boolean;
  readonly updateStrategy?: {
    readonly type?: string;
    readonly rollingUpdate?: { readonly partition?: number };
  };
}

const RUNS: Readonly<Record<string, Runs>> = {
  'Deployment.apps': 'replicas',
  'StatefulSet.apps': 'replicas',
  'ReplicaSet.apps': 'replicas',
  ReplicationController: 'replicas',
  'DaemonSet.apps': 'each-node',
  'Job.batch': 'once',
  Pod: 'once',
  'CronJob.batch': 'later',
};

export function makesPods(kind: KindRef): boolean {
  return Object.hasOwn(RUNS, groupKind(kind));
}

export function runsOf(object: KubeObject): Runs | undefined {
  if (!makesPods(object)) return undefined;
  const isServer = object.kind === 'Pod' && !/^(Never|OnFailure)$/.test(String(object.spec?.restartPolicy));
  return isServer ? 'replicas' : RUNS[groupKind(object)];
}

/** The pod that an object would make. A new template gets a new hash, which anti-affinity may go by. */
export function podOf(object: KubeObject, hash = 'new'): PodLike | undefined {
  if (!makesPods(object)) return undefined;
  const { template, jobTemplate }: Spec = object.spec ?? {};
  const { metadata, spec } = withoutNulls(
    (object.kind === 'Pod' ? (object as Spec['template']) : (jobTemplate?.spec?.template ?? template)) ?? {},
  );
  if (!Array.isArray(spec?.containers)) return undefined;
  const { name, namespace } = object.metadata;
  const key = object.kind === 'Deployment' ? 'pod-template-hash' : 'controller-revision-hash';
  const labels = {
    ...metadata?.labels,
    ...(/^(Deployment|StatefulSet|DaemonSet)$/.test(object.kind) && { [key]: hash }),
  };
  return { metadata: { name, namespace, labels, annotations: metadata?.annotations }, spec };
}

/** Nothing, where the change makes no new pod, and where the object's present state cannot be read. */
export async function workloadOf(entry: Entry, view: ClusterView): Promise<Workload | undefined> {
  const workload = await asPlanned(entry, view);
  if (workload?.runs !== 'each-node') return workload;
  // One that matches no node is ready with no pod, as a chart's DaemonSet for Windows mostly is.
  const nodes = nodesOfDaemon(workload.pod.spec, (await view.list('Node')) ?? []).map(
    ({ metadata }) => metadata.name,
  );
  return nodes.length > 0 ? { ...workload, replicas: nodes.length, nodes: new Set(nodes) } : undefined;
}

async function asPlanned(entry: Entry, view: ClusterView): Promise<Workload | undefined> {
  const { step, change } = entry;
  const runs = runsOf(entry.object);
  if (!runs || !entry.isToChange) return undefined;
  const object = withoutNulls(entry.object);
  const [pod, spec] = [podOf(object), (object.spec ?? {}) as Spec];
  if (!pod || spec.paused || spec.suspend || spec.completions === 0) return undefined;
  const isHook = change.phase === 'pre' || change.phase === 'post';
  const isAwaited = isHook ? runsToEnd(object) : runs !== 'later' && step.waitsFor(object);
  const made = { entry, object, pod, runs, isAwaited };

  if (change.action !== 'update' || runs === 'later') {
    const replicas = spec.replicas ?? 1;
    return replicas > 0 ? { ...made, live: undefined, replicas, keepsPods: false } : undefined;
  }
  const live = runsToEnd(object) ? undefined : await view.get(refOf(object));
  if (!live) return undefined;
  const was: Spec = live.spec ?? {};
  const replicas = spec.replicas ?? was.replicas ?? 1;
  const { type, rollingUpdate } = spec.updateStrategy ?? {};
  const rolls = !object.kind.startsWith('Replica') && type !== 'OnDelete' && !rollingUpdate?.partition;
  const keepsPods = !rolls || isStoredAs(spec.template, was.template);
  const addsAny = keepsPods ? replicas > (was.replicas ?? 1) : replicas > 0;
  return addsAny ? { ...made, live, replicas, keepsPods } : undefined;
}

export function isPodOf({ kind, metadata: own }: KubeObject, { metadata }: PodLike): boolean {
  if (metadata.namespace !== own.namespace) return false;
  if (kind === 'Pod') return metadata.name === own.name;
  const [ownerKind, name] =
    kind === 'Deployment'
      ? ['ReplicaSet', `${own.name}-${metadata.labels?.['pod-template-hash']}`]
      : [kind, own.name];
  return metadata.ownerReferences?.some((owner) => owner.kind === ownerKind && owner.name === name) ?? false;
}

/** Whether a rollout must start a new pod while all the old ones still run. */
export function needsSurge({ object, live, replicas, keepsPods }: Workload): boolean {
  if (object.kind !== 'Deployment' || !live || keepsPods) return false;
  const { type, rollingUpdate } = (object as BuiltIn<'Deployment'>).spec?.strategy ?? {};
  const { maxUnavailable = '25%', maxSurge = '25%' } = rollingUpdate ?? {};
  const share = (value: number | string) =>
    typeof value === 'number' ? value : (parseInt(value) * replicas) / 100;
  // After a rollout that has not ended, the pods that run may be of the very template that comes back.
  const {
    replicas: has = 0,
    updatedReplicas,
    availableReplicas,
  } = (live as BuiltIn<'Deployment'>).status ?? {};
  const isSettled = has > 0 && has <= replicas && updatedReplicas === has && availableReplicas === has;
  return isSettled && type !== 'Recreate' && share(maxUnavailable) < 1 && share(maxSurge) > 0;
}

export function runsToEnd(object: KindRef): boolean {
  return /^(Job\.batch|Pod)$/.test(groupKind(object));
}

export function accountNameOf({ spec }: PodLike): string {
  return spec.serviceAccountName || spec.serviceAccount || 'default';
}
