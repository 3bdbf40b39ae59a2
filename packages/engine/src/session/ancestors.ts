import { nearest, type Node } from '#core';

/** The ids of the nearest steps among `starts` and all that they need which pass `counts`. */
export function nearestThatCount(starts: readonly Node[], counts: (node: Node) => boolean): string[] {
  return nearest(starts, counts)
    .map(({ step }) => step.id)
    .toSorted();
}
