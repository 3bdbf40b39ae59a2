import type { ChildProcess } from 'node:child_process';
import type { Diagnosis } from '../events/diagnosis.ts';
import type { Awaitable } from '../plain-data.ts';
import type { ExecOptions, ExecResult } from '../process/exec.ts';
import type { Tool } from '../process/tools.ts';

export interface RetryOptions {
  /** Whether the error may pass by itself. */
  readonly if: (error: unknown) => boolean;
  /** The first pause, in milliseconds. Pauses grow to twenty times that. Default: 100. */
  readonly pauseMs?: number;
}

export interface Pulse {
  /** For how long nothing in the run has moved or been at work. */
  readonly quietMs: number;
  /** How long a quiet this step puts up with. */
  readonly patienceMs: number;
  /** Another step is under way, and might change what this one sees. */
  readonly othersActive: boolean;
}

/** What a thing that outlives its step has of the run. */
export interface Lifetime {
  /** Aborts when the run ends, once all that was opened later has been closed. */
  readonly signal: AbortSignal;
  /** Reports a warning of the step, once. */
  warn(this: void, message: string): void;
}

/** What the runner gives a step. */
export interface BaseContext {
  /** The step's id, with its groups. */
  readonly id: string;
  /** The id without its groups. */
  readonly name: string;
  /** The identity of this install. */
  readonly instance: string;
  /** The step's own, else its group's, else the plan's, else `default`. */
  readonly namespace: string;
  /** Where relative paths start. */
  readonly cwd: string;
  /** Aborts at the deadline, and when the run is aborted. While waiting, also when another step fails. */
  readonly signal: AbortSignal;
  /** Milliseconds left until the deadline. */
  remainingMs(this: void): number;

  /** Reports a line of text. */
  log(this: void, message: string): void;
  /** Reports something that the user should read, once. */
  warn(this: void, message: string): void;
  /** Says what the step is doing or waiting for. A timeout quotes the last of these. */
  progress(this: void, message: string): void;
  /** Reports something that the step has deleted. */
  removed(this: void, object: string): void;
  /** Reports something that the step has left in place, and why. */
  kept(this: void, object: string, reason: string): void;
  /** Masks the strings in `value` wherever they turn up from now on. */
  conceal(this: void, value: unknown): void;
  /** Marks the step's result as sensitive. */
  markSensitive(this: void): void;

  /** Says what the step is probably stuck on, root cause first. If the step fails, the first is its diagnosis. */
  suspect(this: void, diagnoses: readonly Diagnosis[]): void;
  /**
   * Tells the run whether this step is getting anywhere, and answers how the whole run is doing. A step
   * counts as at work until it says otherwise, unless it is passive.
   */
  pulse(this: void, state: 'moved' | 'working' | 'idle'): Pulse;
  /** Ends the step now, as its deadline would. */
  giveUp(this: void, reason: string): void;
  /** Saves a file in the run's report, scrubbed of secrets. It is there only when a report was asked for. */
  readonly saveEvidence: ((path: string, content: string) => void) | undefined;

  /** Runs `work` as a wait: other steps get the slot, and a failure elsewhere cancels it. */
  wait<T>(this: void, work: (waiting: this) => Awaitable<T>): Promise<T>;
  /** Repeats `action` with backoff until the deadline. Other steps get the slot in between. */
  retry<T>(this: void, action: () => Awaitable<T>, options: RetryOptions): Promise<T>;

  /** The path of a program: a vendor's that the step lists in `tools`, or one from a setting, PATH or Slipway's cache. */
  tool(this: void, tool: Tool): string;
  /** Runs a program with no shell. It ends with the step, and with the run even if that is killed. */
  exec(this: void, tool: Tool, args: readonly string[], options?: ExecOptions): Promise<ExecResult>;
  /** Gives a child that was spawned `detached` the lifetime of one from `exec`. */
  supervise(this: void, child: ChildProcess): void;
  /** Makes a private, empty folder that is removed when the run ends. */
  makeFolder(this: void): string;
  /** Calls `cleanUp` when the run ends, however it ends. */
  defer(this: void, cleanUp: () => Awaitable<void>): void;
  /**
   * Opens something that lasts until the run ends, such as a tunnel. The step gets the same one for the same `key`,
   * in `apply` and in `read`. One that fails to open is not remembered.
   */
  lasting<T>(this: void, key: string, open: (run: Lifetime) => Promise<T>): Promise<T>;
}

/** The runner's context, with the parts that only Slipway uses. */
export interface RunnerContext extends BaseContext {
  lastProgress(this: void): string | undefined;
  /** Adds the vendors' programs among these to the step's own, and fetches them. */
  addTools(this: void, tools: readonly Tool[]): Promise<void>;
}
