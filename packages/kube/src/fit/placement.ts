import { count } from '#core';
import { kindRef } from '../objects/built-in-kinds.ts';
import { describeObject } from '../objects/object.ts';
import { describeAmount, formatAmount } from '../scheduling/amounts.ts';
import type { PodLike } from '../scheduling/neighbours.ts';
import { nodesFor, whyNoNode, type ClusterNode } from '../scheduling/node-match.ts';
import type { Demand } from '../scheduling/packing.ts';
import { obstructionsOf, roomsOf, type Obstruction, type Room } from '../scheduling/rooms.ts';
import { findShortage, type Shortage } from '../scheduling/shortage.ts';
import type { Concern } from './concern.ts';
import type { Tried } from './try-pod.ts';
import { needsSurge } from './workloads.ts';

/** A workload's share of the question: so many new pods, and for a rollout the old ones that they start beside. */
export interface Applicant {
  readonly workload: Tried;
  readonly count: number;
  readonly old: readonly PodLike[];
}

export interface Unplaced extends Pick<Concern, 'cause' | 'says' | 'hint'> {
  readonly workload: Tried;
  /** What there is too little of: nodes that it may use, or one resource. */
  readonly lacks?: string;
  readonly isShared?: boolean;
}

const HINTS = {
  node: 'Label a node or tolerate its taint, or correct the selector.',
  resource: "Lower the pods' requests or their replicas, or add capacity.",
  hostPort: 'Use another host port, or fewer replicas than nodes.',
  antiAffinity: 'Use fewer replicas, add nodes, or make the anti-affinity a preference.',
};

/** The workloads whose pods the nodes cannot take: each alone, in its rollout, and then the lasting ones together. It is pure. */
export function place(
  applicants: readonly Applicant[],
  nodes: readonly ClusterNode[],
  residents: readonly PodLike[],
): Unplaced[] {
  const rooms = roomsOf(nodes, residents);
  const unplaced: Unplaced[] = [];
  const lasting: (readonly [Tried, Demand[]])[] = [];
  for (const applicant of applicants.filter((one) => one.count > 0)) {
    const { workload } = applicant;
    const demands = demandsOf(applicant, rooms);
    const fault = Array.isArray(demands)
      ? (alone(demands, workload) ?? inRollout(applicant, nodes, residents))
      : demands;
    if (fault) unplaced.push({ workload, ...fault });
    else if (workload.runs === 'replicas' || workload.runs === 'each-node')
      lasting.push([workload, demands as Demand[]]);
  }

  const among = (some: number) => findShortage(lasting.slice(0, some).flatMap(([, demands]) => demands));
  const shortage = lasting.length > 1 ? among(lasting.length) : undefined;
  if (!shortage) return unplaced;
  // The steps are in their order, so this finds the one at which the install would stop.
  let [fits, fails] = [1, lasting.length];
  while (fails - fits > 1) {
    const middle = Math.ceil((fits + fails) / 2);
    [fits, fails] = among(middle) ? [fits, middle] : [middle, fails];
  }
  const [workload] = lasting[fails - 1] as (typeof lasting)[number];
  const { why, ...rest } = explain(shortage, 'need');
  return [
    ...unplaced,
    { workload, cause: 'unschedulable', says: `and the rest of the install ${why}`, isShared: true, ...rest },
  ];
}

type Fault = Omit<Unplaced, 'workload'>;

function demandsOf({ workload, count: pods }: Applicant, rooms: readonly Room[]): Demand[] | Fault {
  const { expected: pod, runs, nodes } = workload;
  const allowed = nodes
    ? rooms.filter(({ metadata }) => nodes.has(metadata.name))
    : nodesFor(pod.spec, rooms);
  const closed = obstructionsOf(pod, rooms);
  const blocked = (obstruction: Obstruction, lead: string): Fault => ({
    cause: 'unschedulable',
    says: `${lead}: ${describeObstruction(obstruction)}`,
    hint: obstruction.clash.hostPort ? HINTS.hostPort : HINTS.antiAffinity,
  });
  if (runs === 'each-node') {
    const room = allowed.find((one) => closed.has(one));
    if (room)
      return blocked(closed.get(room) as Obstruction, `does not fit the node "${room.metadata.name}"`);
    return allowed.map((one) => ({ pod, count: 1, rooms: [one] }));
  }
  const [first] = allowed;
  if (!first)
    return {
      cause: 'unschedulable',
      says: `fits no node: ${whyNoNode(pod.spec, rooms)}`,
      hint: HINTS.node,
      lacks: 'nodes',
    };
  const open = allowed.filter((room) => !closed.has(room));
  return open.length > 0
    ? [{ pod, count: pods, rooms: open }]
    : blocked(closed.get(first) as Obstruction, 'fits no node');
}

function alone(demands: readonly Demand[], { runs }: Tried): Fault | undefined {
  for (const demand of demands) {
    const shortage = findShortage([demand]);
    if (!shortage) continue;
    const { why, ...rest } = explain(shortage, 'needs');
    const lead =
      runs === 'each-node'
        ? `does not fit the node "${demand.rooms[0]?.metadata.name}": it`
        : 'cannot be scheduled: it';
    return { cause: 'unschedulable', says: `${lead} ${why}`, ...rest };
  }
  return undefined;
}

function inRollout(
  { workload, old }: Applicant,
  nodes: readonly ClusterNode[],
  residents: readonly PodLike[],
): Fault | undefined {
  if (old.length === 0 || !needsSurge(workload)) return undefined;
  const demands = demandsOf({ workload, count: 1, old }, roomsOf(nodes, [...residents, ...old]));
  const fault = Array.isArray(demands) ? alone(demands, workload) : demands;
  const says = `cannot roll out: the old pods go only once a new one is ready, and beside them the new pod ${fault?.says}`;
  return fault && { cause: 'rollout-deadlock', says, lacks: fault.lacks };
}

function explain(
  shortage: Shortage,
  need: 'need' | 'needs',
): Pick<Fault, 'hint' | 'lacks'> & { why: string } {
  if (shortage.type === 'domains') {
    const {
      clash: { hostPort, topologyKey },
      needed,
      domains,
    } = shortage;
    const isByNode = hostPort !== undefined || topologyKey === 'kubernetes.io/hostname';
    const what = (amount: number) =>
      isByNode ? count(amount, 'node') : `${count(amount, 'value')} of ${topologyKey}`;
    const reason = hostPort ? `each takes the host port ${hostPort}` : 'its anti-affinity keeps them apart';
    const why = `${need} ${what(needed)} for its ${needed} replicas, since ${reason}, and can use only ${what(domains)}`;
    return { why, hint: hostPort ? HINTS.hostPort : HINTS.antiAffinity };
  }
  if (shortage.type === 'rivals') {
    const { clash, pods } = shortage;
    const both = `the pods of "${pods.map(({ metadata }) => metadata.name).join('" and "')}"`;
    const reason = clash.hostPort
      ? `${both} take the same host port ${clash.hostPort}`
      : `anti-affinity keeps ${both} apart`;
    return {
      why: `${need} more nodes, since ${reason}`,
      hint: clash.hostPort ? HINTS.hostPort : HINTS.antiAffinity,
    };
  }
  const nodes = shortage.nodes === 1 ? 'the node' : `the ${shortage.nodes} nodes`;
  if (shortage.type === 'packing') {
    const why = `${need} more than ${nodes} can take: with their requests, host ports and anti-affinity, the pods fit in no arrangement`;
    return { why, hint: HINTS.resource };
  }
  const { type, resource, needed } = shortage;
  const free = shortage.free > 0 ? formatAmount(resource, shortage.free, Math.floor) : 'none';
  const isOfOne = type === 'one-node' && shortage.nodes > 1;
  const has = isOfOne ? `the emptiest of ${nodes} has` : `${nodes} ${shortage.nodes === 1 ? 'has' : 'have'}`;
  const why = `${need} ${describeAmount(resource, needed)}${type === 'one-node' ? ' for a pod' : ''}, and ${has} ${free} free`;
  return { why, hint: HINTS.resource, lacks: resource };
}

function describeObstruction({ clash, pod }: Obstruction): string {
  const other = describeObject({ ...kindRef('Pod'), metadata: pod.metadata });
  return clash.hostPort
    ? `its host port ${clash.hostPort} is taken by ${other}`
    : `anti-affinity keeps it away from ${other}`;
}
