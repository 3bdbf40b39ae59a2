import { basename } from 'node:path';
import { inspect } from 'node:util';

/** What went wrong, for programs to act on. Later releases may add codes. */
export type ErrorCode =
  | 'INVALID_PLAN'
  | 'INVALID_OPTION'
  | 'INVALID_INPUT'
  | 'CHECK_FAILED'
  | 'WRONG_VERSION'
  | 'INVALID_MANIFEST'
  | 'MISSING_FILE'
  | 'MISSING_TOOL'
  | 'DECRYPTION_FAILED'
  | 'NO_CLUSTER'
  | 'UNREACHABLE'
  | 'UNAUTHORIZED'
  | 'FORBIDDEN'
  | 'DENIED'
  | 'INVALID_OBJECT'
  | 'REMOVED_API'
  | 'IMMUTABLE_FIELD'
  | 'CONFLICT'
  | 'NOT_FOUND'
  | 'NOT_READY'
  | 'TIMEOUT'
  | 'DOWNLOAD_FAILED'
  | 'NOT_LOCKED'
  | 'NOT_CACHED'
  | 'COMMAND_FAILED'
  | 'LOCKED'
  | 'LOCK_LOST'
  | 'RECORD_FORMAT'
  | 'NO_RECORD'
  | 'RELEASE_BUSY'
  | 'NEEDS_PURGE'
  | 'NEEDS_PRUNE'
  | 'DOWNGRADE'
  | 'TEST_FAILED'
  | 'STEP_FAILED'
  | 'ABORTED'
  | (string & {});

/** An error whose message is written for the user, and which needs no stack trace. */
export class SlipwayError extends Error {
  override name = 'SlipwayError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  get [Symbol.for('slipway.error')](): true {
    return true;
  }
}

/** Unlike `instanceof`, this also knows the errors of another copy of Slipway. */
export function isSlipwayError(error: unknown): error is SlipwayError {
  return error instanceof Error && Symbol.for('slipway.error') in error;
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return typeof error === 'string' ? error : inspect(error);
  // A connection that fails on every address of a host has no message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error.message || error.name;
}

/** The message, and for a slip in the user's own code the line too, since no stack trace is printed. */
export function describeError(error: unknown): string {
  const isSlip = error instanceof TypeError || error instanceof ReferenceError || error instanceof RangeError;
  const [, file, line] =
    (isSlip && /^\s+at (?:.*\()?(?!node:)(.*\.[cm]?[jt]s):(\d+):/m.exec(error.stack ?? '')) || [];
  return file ? `${messageOf(error)} (${basename(file)}, line ${line})` : messageOf(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Says where an error happened, and keeps its code. */
export function withPrefix(prefix: string, error: unknown, code: ErrorCode = 'STEP_FAILED'): SlipwayError {
  return new SlipwayError(isSlipwayError(error) ? error.code : code, `${prefix}: ${describeError(error)}`, {
    cause: error,
  });
}
