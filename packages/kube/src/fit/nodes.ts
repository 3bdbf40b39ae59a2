import { isDeepStrictEqual } from 'node:util';
import { selectorText } from '../client/selectors.ts';
import { isChoosy, isMeant, termsOf, type PodLike } from '../scheduling/neighbours.ts';
import { CORDON, type ClusterNode } from '../scheduling/node-match.ts';
import { resourcesOf, type PodSpec } from '../scheduling/requests.ts';
import { podsIn } from './cluster-view.ts';
import type { Concern, Scene } from './concern.ts';
import { allowedToWrite, anyCustomResource, around, autoscaler, devicePlugin } from './menders.ts';
import { unseenMutation } from './mutation.ts';
import { place, type Unplaced } from './placement.ts';
import { Planned } from './planned.ts';
import { newPodsOf, staying, type Outlook } from './residents.ts';
import type { Tried } from './try-pod.ts';
import { isPodOf, podOf } from './workloads.ts';

/** The taints that Kubernetes and its add-ons put on a node that is starting or unwell, and take off again. */
const PASSING_TAINT =
  /^node\.(cloudprovider\.)?kubernetes\.io\/|not-?ready|uninitialized|unregistered|startup/i;
const NODES = { group: '', resource: 'nodes' };

/** Whether each pod has a node, alone and with the others. */
export async function checkNodes(all: readonly Tried[], scene: Scene): Promise<Concern[]> {
  const workloads = all.filter(({ expected }) => hasKnownRules(expected.spec));
  const nodes = workloads.length > 0 && !scene.isSandbox ? await scene.view.list('Node') : undefined;
  if (!nodes || nodes.some(({ status }) => status?.conditions?.some(({ reason }) => reason === 'Simulated')))
    return [];
  const pods =
    (workloads.some(({ expected }) => dependsOnPods(expected)) && (await podsIn(scene.view))) || undefined;

  const now = await findUnplaced(workloads, nodes, pods ?? [], 'now', scene);
  const atBest = now.length > 0 ? await findUnplaced(workloads, nodes, pods ?? [], 'at-best', scene) : [];
  const isTold = (one: Unplaced) =>
    atBest.some(({ workload, isShared }) => workload === one.workload || (isShared && one.isShared));
  const concernOf = (one: Unplaced): Concern => {
    const { workload, cause, says, hint, lacks, isShared } = one;
    const { expected, fidelity, entry, runs } = workload;
    const involved = isShared ? workloads : [workload];
    const doubts = [
      !atBest.includes(one) &&
        'That may change once a node takes pods again, other pods have ended, or an autoscaler has removed some.',
      // A new node does not mend a DaemonSet's pod on an old one.
      runs !== 'each-node' && autoscaler,
      lacks?.includes('/') && devicePlugin,
      (lacks === 'nodes' || lacks?.includes('/')) && anyCustomResource,
      allowedToWrite(NODES, 'plan'),
      fidelity !== 'exact' &&
        !!expected.spec.runtimeClassName &&
        'Its RuntimeClass may still let it onto other nodes.',
      ...involved.map((each) => unseenMutation(each, (spec) => isPlacedAlike(spec, each.expected.spec))),
    ];
    return { entry, cause, says, hint, doubts };
  };
  return [
    ...[...atBest, ...now.filter((one) => !isTold(one))].map(concernOf),
    ...(pods ? workloads.flatMap((workload) => withoutCompanion(workload, pods, scene) ?? []) : []),
  ];
}

async function findUnplaced(
  all: readonly Tried[],
  nodes: readonly ClusterNode[],
  pods: readonly PodLike[],
  outlook: Outlook,
  scene: Scene,
) {
  const workloads = all.filter(({ isAwaited }) => isAwaited || outlook === 'now');
  const bound = pods.filter(({ spec }) => spec.nodeName);
  // The scheduler evicts pods of a lower priority to make room.
  const highest = Math.max(...(await Promise.all(workloads.map((one) => priorityOf(one, scene)))));
  const residents = staying(bound, all, outlook, scene).filter(({ spec }) => (spec.priority ?? 0) >= highest);
  const applicants = workloads.map(async (workload) => {
    const old = bound.filter((pod) => isPodOf(workload.object, pod) && !pod.metadata.deletionTimestamp);
    return {
      workload,
      count: await newPodsOf(workload, bound, outlook, scene),
      old: old.filter(({ spec }) => (spec.priority ?? 0) >= highest),
    };
  });
  return place(
    await Promise.all(applicants),
    nodes.map((node) => asItWillBe(node, outlook)),
    residents,
  );
}

function asItWillBe({ metadata, spec, status }: ClusterNode, outlook: Outlook): ClusterNode {
  const staysCordoned = outlook === 'now' && spec?.unschedulable;
  const taints = spec?.taints?.filter(({ key }) => !PASSING_TAINT.test(key) && key !== CORDON.key);
  return { metadata, status, spec: { taints, unschedulable: staysCordoned } };
}

async function priorityOf({ expected: { spec } }: Tried, { view, planned }: Scene): Promise<number> {
  if (spec.priority !== undefined) return spec.priority;
  const live = await view.list('PriorityClass');
  const classes = Planned.over<'PriorityClass'>(live ?? [], planned.ofKind('PriorityClass'));
  const own = classes.find(({ metadata, globalDefault }) =>
    spec.priorityClassName ? metadata.name === spec.priorityClassName : globalDefault,
  );
  return own?.value ?? (spec.priorityClassName || !live ? Infinity : 0);
}

/** A pod that must run beside another, of which there is none. */
function withoutCompanion(
  { entry, expected }: Tried,
  pods: readonly PodLike[],
  scene: Scene,
): Concern | undefined {
  const others = () => [
    expected,
    ...pods,
    ...around(entry, scene).flatMap(({ object }) => podOf(object) ?? []),
  ];
  const term = termsOf(expected, 'podAffinity').find((one) =>
    others().every((pod) => isMeant(pod, one, expected) === false),
  );
  if (!term?.labelSelector) return undefined;
  return {
    entry,
    cause: 'unschedulable',
    says: `fits no node: its pod affinity asks for a pod with ${selectorText(term.labelSelector)}, and neither the cluster nor the plan has one`,
    hint: 'Start that pod in an earlier step, or relax the rule.',
    doubts: [
      anyCustomResource,
      allowedToWrite({ group: '', resource: 'pods', namespace: expected.metadata.namespace }, 'anywhere'),
      allowedToWrite(
        { group: 'apps', resource: 'deployments', namespace: expected.metadata.namespace },
        'anywhere',
      ),
    ],
  };
}

/** Another scheduler has its own rules, whoever lifts a gate may change the pod, and a kubelet ignores pod affinity. */
function hasKnownRules({ schedulerName, schedulingGates = [], nodeName, affinity }: PodSpec): boolean {
  const isDefault = (schedulerName || 'default-scheduler') === 'default-scheduler';
  return isDefault && schedulingGates.length === 0 && !(nodeName && affinity);
}

function dependsOnPods(pod: PodLike): boolean {
  return (
    resourcesOf(pod.spec, 'requests').size > 0 || isChoosy(pod) || termsOf(pod, 'podAffinity').length > 0
  );
}

/** Whether admission has left alone all that would make the pod easier to place. */
function isPlacedAlike(admitted: PodSpec, own: PodSpec): boolean {
  const requests = resourcesOf(admitted, 'requests');
  const constraintsOf = ({ nodeName, nodeSelector = {}, affinity, tolerations = [] }: PodSpec) => [
    nodeName || undefined,
    nodeSelector,
    affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms.length,
    tolerations.filter(({ key = '' }) => !PASSING_TAINT.test(key)).length,
  ];
  return (
    hasKnownRules(admitted) &&
    isDeepStrictEqual(constraintsOf(admitted), constraintsOf(own)) &&
    [...resourcesOf(own, 'requests')].every(([resource, amount]) => (requests.get(resource) ?? 0) >= amount)
  );
}
