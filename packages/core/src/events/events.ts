import type { Diagnosis } from './diagnosis.ts';
import type { Kept, Removed, RunResult, StepResult } from './result.ts';

interface Timed {
  /** Milliseconds since 1970. */
  readonly time: number;
}

interface AboutStep extends Timed {
  /** The step's id. */
  readonly id: string;
}

/** A step and what it waits for, as `graph` and the first event list it. */
export interface PlannedStep {
  readonly id: string;
  readonly kind: string;
  readonly needs: readonly string[];
  /** A `when` may skip it. */
  readonly conditional: boolean;
}

/** The plan passed its checks. Steps are listed after all that they need. */
export interface PlanEvent extends Timed {
  readonly type: 'plan';
  /** Or the name of one of the plan's actions. Under `down` the steps are the record's, and each needs those that came after it. */
  readonly action: 'up' | 'down' | (string & {});
  readonly name: string;
  readonly instance: string;
  /** The plan's, if it has one. */
  readonly version?: string;
  /** Under `down`: the install is only forgotten, and nothing is removed. */
  readonly orphan?: true;
  readonly steps: readonly PlannedStep[];
}

/** A cluster was resolved. It comes before anything is sent there. */
export interface ClusterEvent extends Timed {
  readonly type: 'cluster';
  readonly name: string;
  readonly server: string;
  readonly sandbox: boolean;
  /** What a person should know, such as how to reach it. */
  readonly hint?: string;
}

/** Some inputs were not given, and have the values that an earlier run recorded. */
export interface InputsEvent extends Timed {
  readonly type: 'inputs';
  readonly names: readonly string[];
  readonly message: string;
}

/** The run takes the install to another version. It comes before the first step. */
export interface VersionEvent extends Timed {
  readonly type: 'version';
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly message: string;
}

/** The lock on this instance is with another run. */
export interface LockEvent extends Timed {
  readonly type: 'lock';
  /** `taken-over`: its holder has died. */
  readonly state: 'waiting' | 'taken-over';
  readonly holder: string;
  readonly message: string;
}

/** Something was deleted. */
export interface RemovedEvent extends Removed, Timed {
  readonly type: 'removed';
}

/** Something was left in place, with the reason. */
export interface KeptEvent extends Kept, Timed {
  readonly type: 'kept';
}

/** All that the step needs is ready, and it waits for a slot. */
export interface QueuedEvent extends AboutStep {
  readonly type: 'queued';
}

/** A step has begun its work. */
export interface StartedEvent extends AboutStep {
  readonly type: 'started';
}

/** `progress` says what the step is doing or waiting for, and comes only when that changes. */
export interface MessageEvent<Type = 'progress' | 'log' | 'warning'> extends AboutStep {
  readonly type: Type;
  readonly message: string;
}

/** What a step is probably stuck on has changed. The root cause is first, and none means that it has cleared. */
export interface DiagnosisEvent extends AboutStep {
  readonly type: 'diagnosis';
  readonly diagnoses: readonly Diagnosis[];
}

/** An attempt failed, and the step's `retry` allows another. */
export interface RetryEvent extends AboutStep {
  readonly type: 'retry';
  readonly attempt: number;
  readonly message: string;
}

/** Every step gets exactly one, whether it ran or not. */
export interface FinishedEvent extends StepResult, Timed {
  readonly type: 'finished';
}

/** Always the last event. Sensitive outputs are masked. */
export interface ResultEvent extends Timed, RunResult<Readonly<Record<string, unknown>>> {
  readonly type: 'result';
  readonly version: 1;
}

export type KnownEvent =
  | PlanEvent
  | ClusterEvent
  | InputsEvent
  | VersionEvent
  | LockEvent
  | RemovedEvent
  | KeptEvent
  | QueuedEvent
  | StartedEvent
  | MessageEvent<'progress'>
  | MessageEvent<'log'>
  | MessageEvent<'warning'>
  | DiagnosisEvent
  | RetryEvent
  | FinishedEvent
  | ResultEvent;

/** Stands for the events that later releases add, so that no `switch` can claim to have seen them all. */
export interface FutureEvent extends Timed {
  readonly type: `~${string}`;
}

/** What a run reports. Ignore the types that you do not know. */
export type RunEvent = KnownEvent | FutureEvent;

/** Gets each event of a run. Pass it as `onEvent`. */
export type Reporter = (event: RunEvent) => void;

export type Untimed<Event = KnownEvent> = Event extends unknown ? Omit<Event, 'time'> : never;
