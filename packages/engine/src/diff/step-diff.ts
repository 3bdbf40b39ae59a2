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
