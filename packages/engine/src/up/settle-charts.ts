import { isDeepStrictEqual } from 'node:util';
import { listSome, Preview, stepsBehind, type Node, type Run } from '#core';
import { mayChangeCluster, onlyApplies } from '../diff/proposal.ts';
import { findStaleCharts, isRepeatable } from '../diff/stale-charts.ts';
import { kubernetesOf } from '../session/kubernetes.ts';

/** Each round carries a change one chart further. Only charts that answer each other's changes need more. */
const MOST_ROUNDS = 5;

/**
 * A chart may have read what a step beside it or after it has changed since. Such a chart has another turn, and so
 * have the declarative steps that use its result, if that changes. The run thus leaves what a second one would.
 */
export async function settleCharts(run: Run): Promise<void> {
  const { session, results } = run;
  const ran = run.nodes.filter(({ step }) => run.hasRun(step));
  const mayHaveMoved =
    kubernetesOf(session).record.history.hasChanges ||
    run.journal.removed.length > 0 ||
    ran.some((node) => mayChangeCluster(node) && !onlyApplies(node));
  if (!mayHaveMoved) return;

  let following: Node[] = [];
  for (let round = 1; run.errors.length === 0; round++) {
    const stale = await findStaleCharts(ran, new Preview(run.nodes, session, { results, isSilent: true }));
    const isLast = round > MOST_ROUNDS;
    if (isLast)
      for (const [{ step }, paths] of stale) {
        const message = `what the chart reads keeps changing, so the next run may upgrade it: ${listSome(paths, 3)}`;
        session.emit({ type: 'warning', id: step.id, message });
      }
    const due = ran.filter((node) => following.includes(node) || (stale.has(node) && !isLast));
    if (due.length === 0) return;
    const before = new Map(due.map((node) => [node, results.get(node.step)?.value]));
    await run.repeat(due);
    if (isLast) return;
    const changed = new Set(
      due.flatMap((node) =>
        isDeepStrictEqual(before.get(node), results.get(node.step)?.value) ? [] : node.step,
      ),
    );
    following = ran.filter(
      (node) => isRepeatable(node) && stepsBehind(node.step.own).some((one) => changed.has(one)),
    );
  }
}
