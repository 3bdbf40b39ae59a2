import type { Node, Preview } from '#core';
import type { KubeObject } from '#kube';
import { identityOf, type ObjectEdits } from '#helm';
import { showPlanned } from '../release/reads.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { ancestorsOf, isChange, refIn, type Proposal } from './proposal.ts';
import { findStaleCharts } from './stale-charts.ts';

/**
 * Proposes each step with `propose`, and has its chart see the cluster as `up` would: in its turn with the changes of
 * the earlier steps, and in the end with those of all. `started` gets the proposals.
 */
export async function proposeWithPlanned<One extends Proposal>(
  nodes: readonly Node[],
  propose: (node: Node) => Promise<One>,
  started: Map<Node, Promise<One>>,
  preview: Preview,
): Promise<Map<Node, One>> {
  const { record } = kubernetesOf(preview.session);
  const show = (node: Node, others: () => readonly Node[], from: ReadonlyMap<Node, Promise<One>>) =>
    showPlanned(record.runStateOf(node.step.id), async () => {
      const near = others().filter((one) => one !== node && one.cluster === node.cluster);
      return editsOf(await Promise.all(near.flatMap((one) => from.get(one) ?? [])));
    });
  const finished = async () =>
    new Map(await Promise.all([...started].map(async ([node, one]) => [node, await one] as const)));

  // Each node comes after all that it needs, so those have their turn first.
  for (const node of nodes) {
    show(node, () => ancestorsOf(node), started);
    started.set(node, propose(node));
  }
  const first = await finished();
  if (![...first.values()].some(({ changes }) => changes.some(isChange))) return first;
  const proposed = new Map(started);
  for (const node of nodes) show(node, () => nodes, proposed);
  for (const node of (await findStaleCharts(nodes, preview)).keys()) started.set(node, propose(node));
  return finished();
}

function editsOf(proposals: readonly Proposal[]): ObjectEdits {
  const changes = proposals.flatMap((one) => one.changes).filter(isChange);
  return {
    planned: changes.flatMap(({ after }) => (refIn(after) ? (after as KubeObject) : [])),
    hidden: changes.flatMap(({ before, after }) =>
      !after && refIn(before) ? identityOf(before as KubeObject) : [],
    ),
  };
}
