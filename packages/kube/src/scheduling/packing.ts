import { clashesOf, domainOf, isChoosy, type Clash, type PodLike } from './neighbours.ts';
import { takenBy, type Room } from './rooms.ts';

/** So many pods of one kind, and the rooms that would take one if it were alone. */
export interface Demand {
  readonly pod: PodLike;
  readonly count: number;
  readonly rooms: readonly Room[];
}

/** The search is exponential. Past these, it gives no answer. */
const MOST_PODS = 2000;
const MOST_TRIES = 200_000;

/** Whether there is any way to place all the pods. Nothing, where the search has been cut short. */
export function canPack(demands: readonly Demand[]): boolean | undefined {
  if (demands.reduce((pods, { count }) => pods + count, 0) > MOST_PODS) return undefined;
  const layout = new Layout(demands);
  // Those with the least choice come first, so that a dead end shows early.
  const queue = demands
    .toSorted((a, b) => a.rooms.length - b.rooms.length)
    .flatMap((demand) => Array.from({ length: demand.count }, () => demand));
  let tries = 0;

  // Replicas are alike, so each starts at the room of the one before it.
  const place = (index: number, previous: number): boolean | undefined => {
    const demand = queue[index];
    if (!demand) return true;
    for (let at = demand === queue[index - 1] ? previous : 0; at < demand.rooms.length; at++) {
      const room = demand.rooms[at] as Room;
      if (++tries > MOST_TRIES) return undefined;
      if (!layout.allows(demand.pod, room)) continue;
      layout.change(demand.pod, room, 1);
      const rest = place(index + 1, at);
      if (rest !== false) return rest;
      layout.change(demand.pod, room, -1);
    }
    return false;
  };
  return place(0, 0);
}

interface Tenant {
  readonly takes: readonly (readonly [resource: string, amount: number])[];
  readonly clashes: { readonly other: Tenant; readonly clash: Clash }[];
  /** How many pods keep it out of each domain. */
  readonly closed: Map<string | undefined, number>;
}

/** Where the search has put pods so far. */
class Layout {
  readonly #free: ReadonlyMap<Room, Map<string, number>>;
  readonly #tenants = new Map<PodLike, Tenant>();

  constructor(demands: readonly Demand[]) {
    const rooms = new Set(demands.flatMap((one) => one.rooms));
    this.#free = new Map([...rooms].map((room) => [room, new Map(room.free)]));
    for (const { pod } of demands)
      this.#tenants.set(pod, { takes: [...takenBy(pod)], clashes: [], closed: new Map() });
    const choosy = [...this.#tenants].filter(([pod]) => isChoosy(pod));
    for (const [pod, tenant] of this.#tenants)
      for (const [neighbour, other] of isChoosy(pod) ? this.#tenants : choosy)
        tenant.clashes.push(...clashesOf(pod, neighbour).map((clash) => ({ other, clash })));
  }

  allows(pod: PodLike, room: Room): boolean {
    const [{ takes, clashes, closed }, free] = this.#of(pod, room);
    return (
      takes.every(([resource, amount]) => amount <= (free.get(resource) ?? 0)) &&
      clashes.every(({ clash }) => !closed.get(domainOf(clash, room)))
    );
  }

  change(pod: PodLike, room: Room, by: 1 | -1): void {
    const [{ takes, clashes }, free] = this.#of(pod, room);
    for (const [resource, amount] of takes) free.set(resource, (free.get(resource) ?? 0) - by * amount);
    for (const { other, clash } of clashes) {
      const domain = domainOf(clash, room);
      if (domain !== undefined) other.closed.set(domain, (other.closed.get(domain) ?? 0) + by);
    }
  }

  #of(pod: PodLike, room: Room) {
    return [this.#tenants.get(pod), this.#free.get(room)] as [Tenant, Map<string, number>];
  }
}
