import type { IgnoredField } from './ignore-fields.ts';

/** What an apply may do to an object that exists already. */
export interface ApplyPolicy {
  /** Set the plan's fields even where another manager has them, or the object is someone else's. It makes no object ours. */
  readonly force?: boolean;
  /** Fields to set when an object is created, and to leave as they are afterwards. */
  readonly ignoreFields?: readonly IgnoredField[];
  /** Own what is there already, as if this step had made it. Pruning and `down` then delete it too. Default: the run's `adopt`. */
  readonly adopt?: boolean;
  /** Delete an object and make it again, where an immutable field changes or a Job has failed. */
  readonly recreate?: boolean;
}

export interface ApplyRules extends ApplyPolicy {
  /** For a Secret of which only some keys are set: those that can be made again. The others outlive an apply without them. */
  readonly givenKeys?: readonly string[];
}

/** The rules as Slipway's own steps give them. */
export interface FullApplyRules extends ApplyRules {
  /** As `force`, but only for objects that the install owns. */
  readonly forcesOwn?: boolean;
}
