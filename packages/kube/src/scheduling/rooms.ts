import { groupBy } from '#core';
import { amountsOf, sum, times, type Amounts } from './amounts.ts';
import { clashesOf, domainOf, isChoosy, type Clash, type PodLike } from './neighbours.ts';
import type { ClusterNode } from './node-match.ts';
import { resourcesOf } from './requests.ts';

/** A node, the pods that stay on it, and what they leave free. */
export interface Room extends ClusterNode {
  readonly pods: readonly PodLike[];
  readonly free: Amounts;
}

/** A pod that is there already, and keeps another away. */
export interface Obstruction {
  readonly clash: Clash;
  readonly pod: PodLike;
}

export function roomsOf(nodes: readonly ClusterNode[], pods: readonly PodLike[]): Room[] {
  const byNode = groupBy(pods, ({ spec }) => spec.nodeName);
  return nodes.map(({ metadata, spec, status }) => {
    const here = byNode.get(metadata.name) ?? [];
    const free = sum([amountsOf(status?.allocatable), times(-1, sum(here.map(takenBy)))]);
    return { metadata, spec, status, pods: here, free };
  });
}

/** A pod also takes one of the node's places. A request of 0 fits even a node that is overbooked. */
export function takenBy({ spec }: PodLike): Amounts {
  return new Map([...resourcesOf(spec, 'requests'), ['pods', 1] as const].filter(([, amount]) => amount > 0));
}

export function freeIn({ free }: Room, resource: string): number {
  return Math.max(free.get(resource) ?? 0, 0);
}

/** For each room that a pod cannot enter because of the pods in the cluster, the first of those. */
export function obstructionsOf(pod: PodLike, rooms: readonly Room[]): Map<Room, Obstruction> {
  const closed = new Map<string | undefined, Obstruction>();
  const kinds = new Map<string | undefined, Clash>();
  const mayClash = isChoosy(pod) ? () => true : ({ spec }: PodLike) => spec.affinity !== undefined;
  for (const room of rooms)
    for (const other of room.pods.filter(mayClash))
      for (const clash of clashesOf(pod, other)) {
        closed.set(domainOf(clash, room), { clash, pod: other });
        kinds.set(clash.topologyKey, clash);
      }
  closed.delete(undefined);
  const found = rooms.flatMap((room) => {
    const [first] = [...kinds.values()].flatMap((clash) => closed.get(domainOf(clash, room)) ?? []);
    return first ? [[room, first] as const] : [];
  });
  return new Map(found);
}
