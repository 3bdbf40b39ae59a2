import type { Node } from '../plan/graph.ts';
import type { Outcome } from './execute-step.ts';

interface Scheduling {
  readonly execute: (node: Node) => Promise<Outcome>;
  readonly onSettled: (node: Node, outcome: Outcome) => void;
  /** Aborts once nothing new may start. */
  readonly halted: AbortSignal;
}

/** Starts each step the moment that the last of its own dependencies settles, and ends when all have. */
export async function schedule(
  nodes: readonly Node[],
  { execute, onSettled, halted }: Scheduling,
): Promise<void> {
  const outcomes = new Map<Node, Promise<Outcome>>();

  const settle = async (node: Node): Promise<Outcome> => {
    const needs = await Promise.all(node.needs.flatMap((need) => outcomes.get(need) ?? []));
    const hindrance = hindranceAmong(needs) ?? (halted.aborted ? 'cancelled' : undefined);
    const outcome: Outcome = hindrance ? { status: hindrance, durationMs: 0 } : await execute(node);
    onSettled(node, outcome);
    return outcome;
  };

  // Nodes come after all that they need, so those promises are there already.
  for (const node of nodes) outcomes.set(node, settle(node));
  await Promise.all(outcomes.values());
}

function hindranceAmong(needs: readonly Outcome[]): 'blocked' | 'cancelled' | undefined {
  if (needs.some(({ status }) => status === 'failed' || status === 'blocked')) return 'blocked';
  return needs.some(({ status }) => status === 'cancelled') ? 'cancelled' : undefined;
}
