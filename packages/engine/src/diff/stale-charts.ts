import { ownerOf, type Node, type Preview } from '#core';
import { changedReadsOf, watchedBy } from '../release/reads.ts';
import { Release } from '../release/release.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { fullContext } from '../step/full-context.ts';

/** Those of the steps whose charts would read something else now than in their turn, with the paths of that. */
export async function findStaleCharts(
  nodes: readonly Node[],
  preview: Preview,
): Promise<Map<Node, string[]>> {
  const { session } = preview;
  const { record } = kubernetesOf(session);
  const watching = nodes.filter(isRepeatable).flatMap((node) => {
    const watched = watchedBy(record.runStateOf(node.step.id));
    return watched ? { node, ...watched } : [];
  });
  const check = async ({ node, name, reads }: (typeof watching)[number]) => {
    const resolved = await preview.consider(node);
    if (!resolved) return [];
    const { value } = await preview.withContext(node.step, resolved, (context) =>
      changedReadsOf(reads, new Release(name, fullContext(context))),
    );
    return value.length > 0 ? [[node, value] as const] : [];
  };
  return new Map((await session.limit.map(watching, check)).flat());
}

/** Whether a step only says what it wants, and the run still holds its lock. A prerequisite has a lock of its own. */
export function isRepeatable({ step }: Node): boolean {
  return 'desire' in step.definition && step.common.once !== true && ownerOf(step) === undefined;
}
