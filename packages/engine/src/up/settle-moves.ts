import { groupBy, type Run } from '#core';
import { keyOf } from '#kube';
import type { Entries } from '#inventory';
import { isRepeatable } from '../diff/stale-charts.ts';
import type { RunRecord } from '../session/run-record.ts';

/** An object that a manifest step has applied in this run, and that the step of its release has not. */
interface Move {
  readonly entries: Entries;
  readonly key: string;
  readonly from: string;
  readonly to: string;
}

/** To be asked before pruning, after which the record no longer says where an object was. */
export function movesFromReleases({ store }: RunRecord): Move[] {
  return store.locked.flatMap(({ entries }) =>
    entries.all.flatMap(({ step: from }) =>
      entries.resourcesOf(from).flatMap((resource) => {
        const owners =
          resource.origin === 'made' && resource.parent ? entries.stepsWith(resource.parent) : [];
        const renewers = owners.includes(from) ? entries.renewersOf(resource) : [];
        if (renewers.some((step) => owners.includes(step))) return [];
        return renewers.map((to) => ({ entries, key: keyOf(resource), from, to }));
      }),
    ),
  );
}

/**
 * A manifest may also be laid over an object that its chart still has. So only now can its step be told that the
 * release has let go, and it has another turn to remove the fields that the chart has left.
 */
export async function settleMoves(moves: readonly Move[], record: RunRecord, run: Run): Promise<void> {
  const hasLetGo = ({ entries, from }: Move) =>
    record.ranIn.has(from) || !entries.get(from) || entries.get(from)?.removed;
  const byStep = groupBy(moves.filter(hasLetGo), ({ to }) => to);
  for (const [step, some] of byStep)
    record.runStateOf(step).movedFromRelease = new Set(some.map(({ key }) => key));
  const due = run.nodes.filter((node) => byStep.has(node.step.id) && isRepeatable(node));
  if (due.length > 0) await run.repeat(due);
}
