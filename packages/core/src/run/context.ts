import type { ChildProcess } from 'node:child_process';
import type { ExecOptions, ExecResult } from '../host/exec.ts';
import type { Tool } from '../host/tools.ts';
import type { Awaitable } from '../plan/definition.ts';

export interface RetryOptions {
  /** Whether the error may pass by itself. */
  readonly if: (error: unknown) => boolean;
  /** The first pause, in milliseconds. Pauses grow to twenty times that. Default: 100. */
  readonly pauseMs?: number;
}

/** What the runner gives a step. */
export interface BaseContext {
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
  lastProgress(this: void): string | undefined;
  /** Masks the strings in `value` wherever they turn up from now on. */
  conceal(this: void, value: unknown): void;
  /** Marks the step's result as sensitive. */
  markSensitive(this: void): void;

  /** Runs `work` as a wait: other steps get the slot, and a failure elsewhere cancels it. */
  wait<T>(this: void, work: (waiting: this) => Awaitable<T>): Promise<T>;
  /** Repeats `action` with backoff until the deadline. Other steps get the slot in between. */
  retry<T>(this: void, action: () => Awaitable<T>, options: RetryOptions): Promise<T>;

  /** The path of a program: from a setting, PATH or Slipway's cache. */
  tool(this: void, tool: Tool): string;
  /** Runs a program with no shell. It ends with the step, and with the run even if that is killed. */
  exec(this: void, tool: Tool, args: readonly string[], options?: ExecOptions): Promise<ExecResult>;
  /** Gives a child that was spawned `detached` the lifetime of one from `exec`. */
  supervise(this: void, child: ChildProcess): void;
  /** Makes a private, empty folder that is removed when the run ends. */
  makeFolder(this: void): string;
  /** Calls `cleanUp` when the run ends, however it ends. */
  defer(this: void, cleanUp: () => Awaitable<void>): void;
}
