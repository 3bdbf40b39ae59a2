import type { IncomingHttpHeaders } from 'node:http';
import { listSome, messageOf, SlipwayError, systemCodeOf, type ErrorCode } from '#core';
import type { ObjectRef, UnservedKind } from '../objects/object.ts';
import { classifyMessage, classifyStatus, type ErrorClass } from './error-classes.ts';
import { retryAfterMs } from './headers.ts';
import { inPlainWords } from './plain-words.ts';

export interface StatusCause {
  readonly reason?: string;
  readonly message?: string;
  readonly field?: string;
}

interface Status {
  readonly message?: string;
  readonly reason?: string;
  readonly details?: { readonly causes?: readonly StatusCause[] };
}

/** What holds a request up. */
export interface Obstacle {
  /** An object that must come, or go, first. */
  readonly object?: ObjectRef | undefined;
  /** What does not exist yet, such as `kind Widget`. */
  readonly absent?: string | undefined;
  readonly unserved?: UnservedKind | undefined;
  /** What to say in place of the message, once the time is up. */
  readonly atDeadline?: string | undefined;
}

/** The API server refused a request, or could not be reached. */
export class ApiError extends SlipwayError {
  override name = 'ApiError';
  /** The HTTP status, or 0 where no answer came. */
  readonly status: number;
  readonly reason: string | undefined;
  readonly causes: readonly StatusCause[];
  readonly retry: ErrorClass['retry'];
  readonly retryAfterMs: number;
  /** The request had been sent before, and may have taken effect then. */
  wasRepeated = false;
  /** What holds it up, where that is known. */
  obstacle?: Obstacle | undefined;

  constructor(message: string, { code, retry }: ErrorClass, status = 0, body: Status = {}, retryAfterMs = 0) {
    super(code, message);
    this.status = status;
    this.reason = body.reason;
    this.causes = body.details?.causes ?? [];
    this.retry = retry;
    this.retryAfterMs = retryAfterMs;
  }
}

export function responseError(status: number, text: string, headers: IncomingHttpHeaders): ApiError {
  if (status < 400) {
    // Its query may hold a token. Following it would take the credentials to another host.
    const message = `the request was redirected (${status}) to ${headers.location?.split('?')[0]}. Is the server's address right, or does a proxy want a login?`;
    return new ApiError(message, { code: 'UNREACHABLE', retry: 'never' }, status);
  }
  const body = parseStatus(text);
  const message =
    status === 401
      ? 'the API server refused the credentials (401). Have they expired?'
      : (body.message ?? `the API server answered ${status}: ${text.trim().slice(0, 200)}`);
  const errorClass = classifyMessage(message) ?? classifyStatus(status);
  return new ApiError(inPlainWords(message), errorClass, status, body, retryAfterMs(headers['retry-after']));
}

/** An error that may pass once the cluster has caught up. `context.untilAccepted` tries again after one. */
export function notYet(message: string, code: ErrorCode = 'NOT_FOUND', obstacle?: Obstacle): ApiError {
  return Object.assign(new ApiError(message, { code, retry: 'step' }), { obstacle });
}

/** One error for several objects that are held up, each by the error beside its label. */
export function allNotYet(errors: readonly (readonly [label: string, error: ApiError])[]): ApiError {
  const join = (textOf: (error: ApiError) => string) =>
    listSome(errors.map(([label, error]) => `${label}: ${textOf(error)}`).toSorted(), 2, '; ');
  return notYet(
    join(({ message }) => message),
    'NOT_READY',
    {
      object: errors.find(([, { obstacle }]) => obstacle?.object)?.[1].obstacle?.object,
      absent: errors.find(([, { obstacle }]) => obstacle?.absent)?.[1].obstacle?.absent,
      unserved: errors.find(([, { obstacle }]) => obstacle?.unserved)?.[1].obstacle?.unserved,
      atDeadline: join(({ obstacle, message }) => obstacle?.atDeadline ?? message),
    },
  );
}

/** Whether the cluster has refused something that it may yet accept, as while a webhook starts. */
export function isNotYet(error: unknown): error is ApiError & { readonly retry: 'step' } {
  return error instanceof ApiError && error.retry === 'step';
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** For `.catch()`: turns these statuses into `undefined`. */
export function ignoreStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  };
}

export function connectionError(error: unknown, server: string): ApiError {
  // Unlike a webhook's, our own trust in the server does not improve with time.
  const isDamage = /bad.record.mac|decryption.failed/i.test(messageOf(error));
  if (/CERT|SIGNATURE|ERR_SSL|ERR_OSSL|EPROTO/.test(systemCodeOf(error) ?? '') && !isDamage) {
    const message = `TLS with ${server} failed (x509): ${messageOf(error)}. Check the kubeconfig's certificate authority and server name.`;
    return new ApiError(message, { code: 'UNREACHABLE', retry: 'never' });
  }
  const message = `${server} does not answer: ${messageOf(error)}`;
  return Object.assign(new ApiError(message, { code: 'UNREACHABLE', retry: 'request' }), { cause: error });
}

function parseStatus(text: string): Status {
  try {
    return (JSON.parse(text) as Status | null) ?? {};
  } catch {
    // A proxy in front of the server answers in HTML or plain text.
    return {};
  }
}
