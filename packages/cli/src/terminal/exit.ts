import { inspect } from 'node:util';
import { InstallError, isSlipwayError, messageOf } from '#core';
import { printable } from '../reporters/printable.ts';

const BAD_INPUT = [
  'INVALID_PLAN',
  'INVALID_OPTION',
  'INVALID_INPUT',
  'INVALID_MANIFEST',
  'MISSING_FILE',
  'NOT_LOCKED',
  'NOT_BUNDLED',
];
const FAILED_PREFLIGHT = [
  'MISSING_TOOL',
  'DECRYPTION_FAILED',
  'NO_CLUSTER',
  'UNREACHABLE',
  'UNAUTHORIZED',
  'FORBIDDEN',
  'SANDBOX_FAILED',
  'RECORD_FORMAT',
  'NOT_CACHED',
];

/** 1: a step failed. 2: a bad plan, input or flag. 3: a failed preflight or check. */
export function exitCodeOf(error: unknown): number {
  if (isSlipwayError(error) && error.code === 'CHECK_FAILED') return 3;
  if (!isSlipwayError(error) || (error instanceof InstallError && error.result.steps.length > 0)) return 1;
  if (BAD_INPUT.includes(error.code)) return 2;
  return FAILED_PREFLIGHT.includes(error.code) ? 3 : 1;
}

export function printError(error: unknown): void {
  process.stderr.write(`${printable(messageOf(error))}\n`);
  printStackIfAsked(error);
}

export function printStackIfAsked(error: unknown): void {
  if (process.env.SLIPWAY_DEBUG) process.stderr.write(`${printable(inspect(error, { depth: 4 }))}\n`);
}

/** The first SIGINT or SIGTERM aborts the signal, so that work winds down. The second exits at once. */
export function listenForInterrupts(onFirst: () => void = () => {}): {
  signal: AbortSignal;
  exitCode: () => number | undefined;
} {
  const controller = new AbortController();
  let exitCode: number | undefined;
  for (const [name, code] of [
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const) {
    process.on(name, () => {
      if (exitCode !== undefined) process.exit(code);
      exitCode = code;
      onFirst();
      controller.abort();
    });
  }
  return { signal: controller.signal, exitCode: () => exitCode };
}

/** For a command that Ctrl-C is the usual way to end. That is then no error, but it sets the exit code. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  const { signal, exitCode } = listenForInterrupts();
  try {
    return await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    return undefined;
  } finally {
    process.exitCode = exitCode();
  }
}
