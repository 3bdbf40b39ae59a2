import { leavesOf } from '#core';
import { binds, covers, type Binding } from '../diagnosis/wiring/rbac.ts';
import { isBuiltInGroup, kindRef } from '../objects/built-in-kinds.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import { describeObject, groupOf, type KubeObject } from '../objects/object.ts';
import type { PodLike } from '../scheduling/neighbours.ts';
import { allContainers } from '../scheduling/requests.ts';
import { podsIn } from './cluster-view.ts';
import type { Doubt, Scene } from './concern.ts';
import { comesInTime, withoutNulls, type Entry } from './planned.ts';
import { accountNameOf, isPodOf, podOf, runsOf } from './workloads.ts';

// Whoever may still bring what is missing. Each errs towards "may", since a false refusal stops an install that works.

/** Objects of one kind, as RBAC names them. */
export interface Target {
  readonly group: string;
  readonly resource: string;
  readonly namespace?: string | undefined;
}

const SCALER_GROUPS = /^(karpenter\.sh|(autoscaling|cluster)\.x-k8s\.io|autoscaling\.openshift\.io)$/;
const SCALER_IMAGES = /cluster-autoscaler|karpenter|castai|ocean-controller|virtual-kubelet/;
const SCALER_STATUS = {
  ...kindRef('ConfigMap'),
  namespace: 'kube-system',
  name: 'cluster-autoscaler-status',
};
/** Such a node stands for capacity that is somewhere else. */
const VIRTUAL_NODE = /fargate|virtual-kubelet|vcluster/;

const mayMend = (who: string) => `${who} may still mend that.`;

/** A custom resource, a Job or an annotation that has the name of what is missing. */
export function whatNames(name: string, except: ReadonlySet<Entry>): Doubt {
  const names = ({ object }: Entry) => {
    const annotations = Object.entries(object.metadata.annotations ?? {});
    if (annotations.some(([key, value]) => value === name && !key.startsWith('meta.helm.sh/'))) return true;
    const mayMake = isCustom(object) || runsOf(object) === 'once';
    return mayMake && leavesOf(object).some((leaf) => typeof leaf === 'string' && leaf.includes(name));
  };
  return (entry, scene) => {
    const menders = around(entry, scene).filter((one) => !except.has(one) && names(one));
    // A custom resource, such as a ServiceMonitor, may as well be one more user of it.
    return describe(menders.find(({ object }) => runsOf(object) === 'once') ?? menders[0]);
  };
}

/** A Job or a hook may do anything, if it can run itself. */
export function anyJob(except: ReadonlySet<Entry>): Doubt {
  const willRun = (one: Entry) =>
    runsOf(one.object) === 'once' && (one.isToChange || !one.step.waitsFor(one.object));
  return (entry, scene) => describe(around(entry, scene).find((one) => willRun(one) && !except.has(one)));
}

/** Its operator may do anything. */
export const anyCustomResource: Doubt = (entry, scene) =>
  describe(around(entry, scene).find(({ object }) => isCustom(object)));

/**
 * A program whose service account may write such objects: one of the plan's, or with `anywhere` one that runs.
 * `except` are those that cannot start.
 */
export function allowedToWrite(
  target: Target,
  where: 'plan' | 'anywhere',
  except?: ReadonlySet<Entry>,
): Doubt {
  return async (entry, scene) => {
    const entries = [...around(entry, scene), entry];
    const ofPlan = entries.flatMap((one) => {
      const pod = except?.has(one) || (one === entry && !except) ? undefined : podOf(one.object);
      return pod ? { pod, who: describeObject(one.object) } : [];
    });
    const running = where === 'plan' ? [] : await podsIn(scene.view);
    const isStuck = (pod: PodLike) => [...(except ?? [])].some(({ object }) => isPodOf(object, pod));
    const programs = [
      ...ofPlan,
      ...(running ?? []).flatMap((pod) => (isStuck(pod) ? [] : { pod, who: describeObject(pod) })),
    ];
    if (running && programs.length === 0) return undefined;
    const bindings = running && (await bindingsFor(target, entries, scene));
    if (!bindings) return mayMend('An operator that you may not look at');
    const found = programs.find(({ pod }) => {
      const account = { name: accountNameOf(pod), namespace: pod.metadata.namespace ?? '' };
      return bindings.some((binding) => binds(binding, account));
    });
    return found && mayMend(`${found.who}, which may write ${target.resource},`);
  };
}

export const autoscaler: Doubt = async (entry, scene) => {
  const { view } = scene;
  const [nodes = [], groups, status, pods = []] = await Promise.all([
    view.list('Node'),
    view.apiGroups(),
    view.get(SCALER_STATUS),
    podsIn(view),
  ]);
  const entries = around(entry, scene);
  const isScaler = ({ spec }: PodLike) =>
    allContainers(spec).some(({ image = '' }) => SCALER_IMAGES.test(image));
  const mayScale =
    nodes.length === 0 ||
    status !== null ||
    nodes.some(({ metadata }) =>
      VIRTUAL_NODE.test(JSON.stringify([metadata.labels, metadata.annotations])),
    ) ||
    !groups ||
    [...groups, ...entries.map(({ object }) => groupOf(object.apiVersion))].some((one) =>
      SCALER_GROUPS.test(one),
    ) ||
    [...pods, ...entries.flatMap(({ object }) => podOf(object) ?? [])].some(isScaler);
  return mayScale ? 'An autoscaler may still add a node.' : undefined;
};

/** It tells the kubelet of a resource such as a GPU, some time after it has started. */
export const devicePlugin: Doubt = async (entry, scene) => {
  const isPlugin = (pod: PodLike | undefined) =>
    pod?.spec.volumes?.some(({ hostPath }) => /kubelet(\/device-plugins)?\/?$/.test(hostPath?.path ?? ''));
  const planned = around(entry, scene).find(({ object }) => isPlugin(podOf(object)));
  const running = (await podsIn(scene.view))?.find(isPlugin);
  return describe(planned) ?? (running && mayMend(describeObject(running)));
};

/** The plan's other objects that do not wait for this one. */
export function around(entry: Entry, { planned }: Scene): Entry[] {
  return planned.entries.filter((one) => one !== entry && comesInTime(one, entry));
}

export function describe(mender: Entry | undefined): string | undefined {
  return mender && mayMend(describeObject(mender.object));
}

/** Slipway's own kinds, such as a release, only stand for other things. */
export function isCustom({ apiVersion }: KubeObject): boolean {
  return !isBuiltInGroup(apiVersion) && !groupOf(apiVersion).endsWith('.slipway');
}

/** The bindings that allow it. An aggregated role that is still empty may come to. */
async function bindingsFor(
  { group, resource, namespace }: Target,
  entries: readonly Entry[],
  { view }: Scene,
) {
  const lists = await Promise.all([
    view.list('ClusterRoleBinding'),
    view.list('ClusterRole'),
    namespace ? view.list('RoleBinding', namespace) : [],
    namespace ? view.list('Role', namespace) : [],
  ]);
  if (lists.includes(undefined)) return undefined;
  const all = [...(lists.flat() as KubeObject[]), ...entries.map(({ object }) => object)]
    .filter(({ apiVersion }) => groupOf(apiVersion) === 'rbac.authorization.k8s.io')
    .filter(({ metadata }) => (metadata.namespace ?? namespace) === namespace)
    .map(withoutNulls);
  const mayWrite = ({ rules = [], aggregationRule }: BuiltIn<'ClusterRole'>) =>
    (aggregationRule !== undefined && rules.length === 0) ||
    rules.some((rule) =>
      ['create', 'update', 'patch'].some((verb) => covers(rule, { verb, group, resource, namespace })),
    );
  const roles = new Set(
    all
      .filter((one) => one.kind.endsWith('Role') && mayWrite(one))
      .map((one) => `${one.kind}/${one.metadata.name}`),
  );
  const bindings = all.filter(({ kind }) => kind.endsWith('Binding')) as unknown as Binding[];
  return bindings.filter(({ roleRef }) => roles.has(`${roleRef.kind}/${roleRef.name}`));
}
