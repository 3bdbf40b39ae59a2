import type { Awaitable } from '#core';
import type { EmptyFile, KubeObject, ObjectRef, Waiter } from '#kube';
import type { Install } from '../ownership/install.ts';
import type { RecordedResource } from '../ownership/resource.ts';
import type { Entries } from './entries.ts';
import type { LockedRecord } from './store.ts';

/** A step as it last ran. One that has left the plan may be this step under its old id. */
export interface EarlierStep {
  readonly id: string;
  /** Of a step that has left: without those that another step of its kind now renders. */
  readonly resources: readonly RecordedResource[];
  readonly carried: Readonly<Record<string, unknown>>;
  /** Of the steps that use its `carries`: `none` has started since `carry`, `all` have succeeded, or neither. */
  readonly delivery: 'none' | 'some' | 'all';
}

/** The step's part of the record. What a run of the step no longer records is pruned, and `down` removes the rest. */
export interface StepRecord {
  readonly install: Install;
  /** What the record says of a resource, whichever step's it is. */
  find(ref: ObjectRef): Promise<RecordedResource | undefined>;
  /** Resolves once they are written, so call it before the change. `dropped` ones are pruned when the run ends. */
  add(resources: readonly RecordedResource[], options?: { dropped?: boolean }): Promise<void>;
  /** Deletes those of these objects that are the step's, by the policy for every deletion, and waits until they are gone. */
  remove(refs: readonly ObjectRef[]): Promise<void>;
  /** Resolves while the lock is surely held, to a signal that aborts when it no longer is. Give that to `exec`. */
  whileLocked(): Promise<AbortSignal>;
  /** Says what the step has changed, for the install's history. `objects.apply` and `removed` do so by themselves. */
  changed(action: string, object: string): void;
  /** Stores plain data until a run has succeeded with every step that depends on this one. Call it before the change. */
  carry(data: Readonly<Record<string, unknown>>): Promise<void>;
  /** What `carry` has stored, in this run or in one that has failed. */
  carried(): Promise<Readonly<Record<string, unknown>>>;
  /** What the record has of this step, and then of each step of its kind that has left the plan. */
  earlier(): Promise<EarlierStep[]>;
}

/** What Slipway itself needs of a step's record. */
export interface FullStepRecord extends StepRecord {
  /** Takes the lock, and starts the step's entry. */
  open(): Promise<LockedRecord>;
  peek(): Promise<Entries>;
  runState(): RunState;
  /** Whether a step that this one may need has changed something in this run. */
  followsChanges(): boolean;
}

/** Whoever changes a cluster in the name of an install. */
export interface RecordContext extends Waiter {
  /** The id of its entry. */
  readonly id: string;
  readonly record: FullStepRecord;
  readonly purge: boolean;
  removed(this: void, object: string): void;
  kept(this: void, object: string, reason: string): void;
  /** Runs the deletion of an object, and does what must follow from it. */
  deleting<T>(this: void, live: KubeObject, remove: () => Promise<T>): Promise<T>;
  wait<T>(this: void, work: (waiting: this) => Awaitable<T>): Promise<T>;
}

/** What a step has found out in this run, for the pruning at its end. */
export interface RunState {
  readonly emptyFiles: EmptyFile[];
  /** In a preview: what the steps before this one would have taken over by now. */
  takenEarlier?: () => Promise<ObjectRef[]>;
  /** The keys of its objects that a release of the install has let go of in this run. */
  movedFromRelease?: ReadonlySet<string>;
  /** `false`: its workloads keep their pods when what those have read changes. */
  restarts?: boolean;
  /** `false`: it does not wait until its workloads are ready. */
  waits?: boolean;
  hasApplied?: boolean;
  /** It has started a Job or a Pod, which may have changed anything. */
  hasRunJobs?: boolean;
  /** Fingerprints of the fields that it has applied. */
  readonly fields: Set<string>;
  /** The objects that it has applied, by key. A Job that has run and is gone has only its key. */
  readonly applied: Map<string, KubeObject | undefined>;
}
