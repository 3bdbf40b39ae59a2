import type { Change } from '#core';
import type { Needs } from '#kube';

/** What a run would do at one step. */
export interface StepDiff {
  readonly id: string;
  readonly kind: string;
  /** Things that would not change are left out. */
  readonly changes: readonly Change[];
  /** What is uncertain, or what happens that is no change to an object. */
  readonly notes: readonly string[];
  /** Why `up` would stop at the step as a whole: a check that fails, or an old copy that needs `prune`. */
  readonly refusal?: Change['refusal'];
  /** What its pods and claims request, changed or not. It is missing where they request nothing. */
  readonly needs?: Needs;
}

/** The change to the install of a needed plan, with what that plan's steps would do. */
export interface PlanDiff extends Change {
  readonly steps: readonly StepDiff[];
}

/** Shows the steps of a needed plan before the step that needs it, as if they were its group. */
export function withNeededSteps(step: StepDiff, proposed: readonly Change[]): StepDiff[] {
  const inner = proposed.flatMap((change) => (change as Partial<PlanDiff>).steps ?? []);
  if (inner.length === 0) return [step];
  // Its content is only a name.
  const changes = step.changes.map((one) =>
    'steps' in one ? { action: one.action, object: one.object } : one,
  );
  return [...inner.map((one) => ({ ...one, id: `${step.id}/${one.id}` })), { ...step, changes }];
}
