import { ancestry, stepsBehind, type Node } from '#core';
import { usesCallerCluster } from './caller-settings.ts';

export function keepsRecord(node: Node): boolean {
  const { definition, common } = node.step;
  const writes = definition.cluster === 'required' && !definition.passive;
  return (
    (writes || common.once === true || definition.destroy !== undefined) &&
    hasCluster(node) &&
    !node.conditions.includes(false)
  );
}

/** A cluster step has none, and nor has a task that only prepares the plan's own. */
export function hasCluster(node: Node): boolean {
  return node.cluster !== undefined || usesCallerCluster(node);
}

/** Whether a cluster is reached through steps in another one, as a virtual cluster is. It may go with those. */
export function livesInAnother(output: unknown, nodes: readonly Node[]): boolean {
  const behind = stepsBehind(output);
  return [...ancestry(nodes.filter((node) => behind.includes(node.step)))].some(hasCluster);
}
