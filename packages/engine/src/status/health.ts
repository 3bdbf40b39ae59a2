import type { Diagnosis } from '#core';

/** How one step is doing now. */
export interface StepHealth {
  readonly id: string;
  readonly kind: string;
  /**
   * `pending`: it is not ready, or not as the plan says. `absent`: it is not installed, or the objects that it waits
   * for are not there. `unknown`: there is no telling, as for a task.
   */
  readonly state: 'ready' | 'pending' | 'failed' | 'absent' | 'skipped' | 'unknown' | (string & {});
  readonly message: string;
  readonly diagnosis?: Diagnosis;
  /** It is in the record, but the plan no longer runs it. It is `pending` for as long as something of it runs. */
  readonly dropped?: boolean;
  /** Why it could not be compared with the plan in full. */
  readonly warnings?: readonly string[];
}

export type Health = Omit<StepHealth, 'id' | 'kind'>;

export const NOT_INSTALLED: Health = { state: 'absent', message: 'it is not installed' };
