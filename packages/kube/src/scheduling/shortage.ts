import { groupBy } from '#core';
import { sum, times } from './amounts.ts';
import { clashesOf, domainOf, type Clash, type PodLike } from './neighbours.ts';
import { canPack, type Demand } from './packing.ts';
import { freeIn, takenBy, type Room } from './rooms.ts';

/** Why pods cannot all be placed, however the scheduler goes about it. */
export type Shortage =
  /** `free` is that of all the nodes, or for `one-node` that of the emptiest. */
  | {
      readonly type: 'one-node' | 'all-nodes';
      readonly resource: string;
      readonly needed: number;
      readonly free: number;
      readonly nodes: number;
    }
  /** The replicas keep one another away. */
  | { readonly type: 'domains'; readonly clash: Clash; readonly needed: number; readonly domains: number }
  /** The pods of two workloads keep one another away. */
  | { readonly type: 'rivals'; readonly clash: Clash; readonly pods: readonly [PodLike, PodLike] }
  /** The totals would do, but not as they are split between the nodes. */
  | { readonly type: 'packing'; readonly nodes: number };

/** Nothing, where the pods fit, and where it would take too long to tell. Each demand has a room. */
export function findShortage(demands: readonly Demand[]): Shortage | undefined {
  const rooms = [...new Set(demands.flatMap((one) => one.rooms))];
  return (
    demands.map(tooLarge).find(Boolean) ??
    demands.map(tooFewDomains).find(Boolean) ??
    tooMuch(demands, rooms) ??
    (canPack(demands) === false ? (rivalsIn(demands) ?? { type: 'packing', nodes: rooms.length }) : undefined)
  );
}

function tooLarge({ pod, rooms }: Demand): Shortage | undefined {
  for (const [resource, needed] of takenBy(pod)) {
    const free = rooms.reduce((most, room) => Math.max(most, freeIn(room, resource)), 0);
    if (needed > free) return { type: 'one-node', resource, needed, free, nodes: rooms.length };
  }
  return undefined;
}

function tooFewDomains({ pod, count, rooms }: Demand): Shortage | undefined {
  for (const clash of count > 1 ? clashesOf(pod, pod) : []) {
    const domains = new Set(rooms.map((room) => domainOf(clash, room)));
    if (!domains.has(undefined) && domains.size < count)
      return { type: 'domains', clash, needed: count, domains: domains.size };
  }
  return undefined;
}

function rivalsIn(demands: readonly Demand[]): Shortage | undefined {
  const byPod = groupBy(demands, ({ pod }) => pod);
  const pods = [...byPod.keys()];
  for (const [index, a] of pods.entries())
    for (const b of pods.slice(index + 1)) {
      const [clash] = clashesOf(a, b);
      if (clash && canPack([a, b].flatMap((pod) => byPod.get(pod) ?? [])) === false)
        return { type: 'rivals', clash, pods: [a, b] };
    }
  return undefined;
}

function tooMuch(demands: readonly Demand[], rooms: readonly Room[]): Shortage | undefined {
  const taken = (pod: PodLike, count: number) => times(count, takenBy(pod));
  for (const [resource, needed] of sum(demands.map(({ pod, count }) => taken(pod, count)))) {
    const free = rooms.reduce((total, room) => total + freeIn(room, resource), 0);
    if (needed > free) return { type: 'all-nodes', resource, needed, free, nodes: rooms.length };
  }
  return undefined;
}
