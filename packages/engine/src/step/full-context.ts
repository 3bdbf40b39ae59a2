import type { BaseContext, RunnerContext } from '#core';
import type { KindRef, KubeObject, Masking, PlannedChange, Rule, StepToCome } from '#kube';
import type { FullStepRecord, RecordContext } from '#inventory';
import type { StepContext } from './context.ts';

/** How a bundle points objects at its images. */
export interface Relocation {
  /** It differs where the result would. */
  readonly key: string;
  /** It differs where the registry, or the pods' way into that, does. It may hold a password. */
  readonly access: string;
  /** It throws for an image that the bundle cannot serve, unless the object `neverRuns`. */
  apply(this: void, object: KubeObject, how?: { readonly neverRuns: boolean }): KubeObject;
  /** An object without all that any relocation would put in it, to be compared with another. */
  undo(this: void, object: KubeObject): KubeObject;
  /** The pull secrets to make for objects that it has been applied to, and that have their namespaces. */
  secretsFor(this: void, objects: readonly KubeObject[]): KubeObject[];
}

/** The restarts of steps that have had their turn. */
export interface RunRestarts {
  /** The record has new pods that have read an old value. */
  noted(): void;
  /** Restarts the steps that this one needs, if they have such pods. */
  beforeStep(id: string): Promise<void> | undefined;
}

/** A step's context, with the parts that only Slipway uses. */
export interface FullContext extends StepContext, RunnerContext {
  readonly record: FullStepRecord;
  readonly masking: Masking;
  readonly ownRules: readonly Rule[];
  /** False with `--no-validate`. */
  readonly validates: boolean;
  /** As `fetch`, ahead of a step that may publish the source. The run remembers nothing of it. */
  readonly fetchApart: StepContext['fetch'];
  /** In a bundle with images: how objects are pointed at those. */
  relocation(this: void): Promise<Relocation | undefined>;
  /** Makes the pull secrets that these objects need. */
  supply(this: void, objects: readonly KubeObject[]): Promise<void>;
  /** For a step of an action, or one that the installed version gates: what it runs for this time. */
  readonly occasion: string | undefined;
  /** The step has succeeded for that, in an earlier try of the upgrade. */
  readonly hasHadOccasion: boolean;
  stepsToCome(this: void): Promise<readonly StepToCome[]>;
  /** Throws if the step's pods will not fit. It asks for the changes only if that was not known before the run. */
  checkFit(this: void, changesOf: () => Promise<readonly PlannedChange[]>): Promise<void>;
  /** Whether the plan has a step of this id. The record may still have one that it has dropped. */
  isPlanned(this: void, id: string): boolean;
  /** Only in `up`. */
  readonly restarts: RunRestarts | undefined;
  readonly deleting: RecordContext['deleting'];
  /** Whether the plan has a readiness rule of its own for a kind. */
  hasOwnRule(this: void, kind: KindRef): boolean;
  /** Whether objects of a kind have anything to wait for. */
  hasReadiness(this: void, kind: KindRef): boolean;
}

/** Every context is a full one. */
export function fullContext(context: BaseContext): FullContext {
  return context as FullContext;
}
