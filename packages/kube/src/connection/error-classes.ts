import type { ErrorCode } from '#core';

export interface ErrorClass {
  readonly code: ErrorCode;
  /**
   * `request`: send it again soon. `step`: the cluster is not ready for it yet, so the step tries again
   * and gives its slot to others meanwhile. `never`: waiting will not help.
   */
  readonly retry: 'request' | 'step' | 'never';
}

/** Errors by their words, since one status stands for many. The first row that matches wins. */
const BY_MESSAGE: readonly (readonly [RegExp, ErrorCode, ErrorClass['retry']])[] = [
  [
    /admission webhook "[^"]*" denied the request|ValidatingAdmissionPolicy .* denied request/,
    'DENIED',
    'never',
  ],
  [/violates PodSecurity|exceeded quota|failed quota/, 'DENIED', 'never'],
  [/failed calling webhook|conversion webhook for .* failed/, 'NOT_READY', 'step'],
  [/serviceaccount "[^"]*" not found|status unknown for quota/, 'NOT_READY', 'step'],
  [/because it is being terminated|while custom resource definition is terminating/, 'NOT_READY', 'step'],
  [/namespaces "[^"]*" not found/, 'NOT_FOUND', 'step'],
  [/no matches for kind|the server could not find the requested resource/, 'NOT_FOUND', 'step'],
  [/Apply failed with \d+ conflict/, 'CONFLICT', 'never'],
  [/the object has been modified/, 'CONFLICT', 'request'],
  // An admission plugin says this, with a 403, while its server starts.
  [/not yet ready to handle request/, 'UNREACHABLE', 'request'],
  [/ is forbidden: User "|attempting to grant RBAC permissions/, 'FORBIDDEN', 'never'],
  [
    /is immutable|updates to statefulset spec|pod updates may not change|cannot change roleRef|may not change once set/,
    'IMMUTABLE_FIELD',
    'never',
  ],
  // The server reports an unknown or ill-typed field in an apply as its own fault, with a 500.
  [/failed to create typed patch object|strict decoding error| is invalid: /, 'INVALID_OBJECT', 'never'],
];

export function classifyMessage(message: string): ErrorClass | undefined {
  const row = BY_MESSAGE.find(([pattern]) => pattern.test(message));
  return row && { code: row[1], retry: row[2] };
}

export function classifyStatus(status: number): ErrorClass {
  if (status === 408 || status === 429 || status >= 500) return { code: 'UNREACHABLE', retry: 'request' };
  const codes: Record<number, ErrorCode> = {
    401: 'UNAUTHORIZED',
    403: 'FORBIDDEN',
    404: 'NOT_FOUND',
    409: 'CONFLICT',
  };
  return { code: codes[status] ?? 'INVALID_OBJECT', retry: 'never' };
}
