import { groupBy } from '#core';
import type { PlannedStep } from '#sdk';

/** Past this depth a chain would push its names off an 80-column screen. */
const DEEPEST_INDENT = 6;

export interface TreeRow {
  readonly step: PlannedStep;
  /** The lines that lead to it, such as `│ └ `. */
  readonly branch: string;
}

/** Hangs each step under the deepest of those that it needs, which is usually the last to get ready. */
export function layOutTree(steps: readonly PlannedStep[]): TreeRow[] {
  const depths = new Map<string, number>();
  const depthOf = (id: string | undefined) => depths.get(id ?? '') ?? -1;
  const children = groupBy(steps, ({ id, needs }) => {
    const parent = needs.reduce<string | undefined>(
      (best, need) => (depthOf(need) >= depthOf(best) ? need : best),
      undefined,
    );
    depths.set(id, depthOf(parent) + 1);
    return parent;
  });

  const rows: TreeRow[] = [];
  const pending = (children.get(undefined) ?? [])
    .map((step) => ({ step, branch: '', indent: '' }))
    .toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { step, branch, indent } = next;
    rows.push({ step, branch });
    for (const [fromEnd, child] of (children.get(step.id) ?? []).toReversed().entries()) {
      const [joint, rail] = fromEnd === 0 ? ['└ ', '  '] : ['├ ', '│ '];
      pending.push({
        step: child,
        branch: indent + joint,
        indent: depthOf(child.id) < DEEPEST_INDENT ? indent + rail : indent,
      });
    }
  }
  return rows;
}
