import { groupBy, type RemovalStep } from '#core';
import type { FullContext } from '../step/full-context.ts';

/** A removal step, with the ids of those that it came after when it was installed. */
export interface Stop extends Omit<RemovalStep, 'needs' | 'work'> {
  readonly after: readonly string[];
  work(this: void, context: FullContext): Promise<unknown>;
}

/** Each stop waits for all that came after it. An upgrade that failed half-way can leave a cycle, which is cut. */
export function inReverse(stops: readonly Stop[]): RemovalStep[] {
  const byId = groupBy(stops, (stop) => stop.id);
  const earlierThan = (stop: Stop) =>
    [...new Set(stop.after)].flatMap((id) => (id === stop.id ? [] : (byId.get(id) ?? [])));
  const waiting = new Map(stops.map((stop) => [stop, { left: 0, needs: [] as RemovalStep[] }]));
  for (const earlier of stops.flatMap(earlierThan)) (waiting.get(earlier) as { left: number }).left += 1;

  const removals: RemovalStep[] = [];
  const free = stops.filter((stop) => waiting.get(stop)?.left === 0).toReversed();
  while (waiting.size > 0) {
    const stop = (free.pop() ?? waiting.keys().next().value) as Stop;
    const removal = { ...stop, needs: waiting.get(stop)?.needs ?? [] } as RemovalStep;
    waiting.delete(stop);
    removals.push(removal);
    for (const earlier of earlierThan(stop)) {
      const state = waiting.get(earlier);
      state?.needs.push(removal);
      if (state && --state.left === 0) free.push(earlier);
    }
  }
  return removals;
}
