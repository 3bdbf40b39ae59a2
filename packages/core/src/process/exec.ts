import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { SlipwayError } from '../errors.ts';
import { lastLines } from '../text/phrases.ts';
import type { Workspace } from './workspace.ts';

/** How `context.exec` runs a program. */
export interface ExecOptions {
  /** For standard input: the way to pass a secret. */
  input?: string | Readable;
  /** Changes to the environment. `undefined` removes a variable. */
  env?: Readonly<Record<string, string | undefined>>;
  cwd?: string;
  /** Ends the program before its step does. */
  signal?: AbortSignal;
  /** Called with each line of standard output as it comes. */
  onStdout?: (line: string) => void;
  /** Called with each line of standard error as it comes. */
  onStderr?: (line: string) => void;
}

/** What a program has printed. One that fails throws a `CommandError` instead. */
export interface ExecResult {
  readonly stdout: string;
  readonly stderr: string;
}

/** A program could not start, or ended with a failure. */
export class CommandError extends SlipwayError {
  override name = 'CommandError';
  readonly stderr: string;

  constructor(message: string, stderr: string) {
    super('COMMAND_FAILED', message);
    this.stderr = stderr;
  }
}

/** Runs a program with no shell. Aborting `signal` ends it, and all that it started. */
export async function exec(
  program: string,
  args: readonly string[],
  {
    workspace,
    signal,
    onStdout,
    onStderr,
    input,
    ...options
  }: ExecOptions & { workspace: Workspace; signal: AbortSignal },
): Promise<ExecResult> {
  const { execa } = await import('execa');
  signal.throwIfAborted();
  workspace.expectChild();
  const child = execa(program, args, {
    ...options,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
    // Windows has no process groups, and a detached `.cmd` writes to a console of its own.
    detached: process.platform !== 'win32',
    reject: false,
    stripFinalNewline: false,
  });
  workspace.supervise(child, signal);
  if (onStdout) createInterface({ input: child.stdout }).on('line', onStdout);
  if (onStderr) createInterface({ input: child.stderr }).on('line', onStderr);

  const { stdout, stderr, failed, exitCode, signal: killedBy, originalMessage, cause } = await child;
  if (!failed) return { stdout, stderr };
  signal.throwIfAborted();
  const ending =
    exitCode === undefined ? `failed (${killedBy ?? originalMessage})` : `exited with ${exitCode}`;
  const detail = lastLines(stderr || '', 15);
  const error = new CommandError(`${basename(program)} ${ending}${detail && `: ${detail}`}`, stderr || '');
  throw cause ? Object.assign(error, { cause }) : error;
}
