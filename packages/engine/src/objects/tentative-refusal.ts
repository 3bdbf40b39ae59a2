import { isSlipwayError, SlipwayError, type Change, type ErrorCode } from '#core';
import { groupKind, hasStatus, isBuiltInGroup, isNotYet, type ObjectRef, type PlannedChange } from '#kube';

/** An error that a dry run has met. Whether it will last is decided with the rest of the plan in view. */
export interface TentativeRefusal {
  readonly code: ErrorCode;
  readonly message: string;
  /** A field is unknown or ill-typed. The server finds that before any webhook sees the object. */
  readonly isSchemaFault?: boolean;
  /** The file that the object came from. */
  readonly source?: string | undefined;
  /**
   * What would have to change for it to go: nothing but the `plan`, the live `object`, its kind's `definition`,
   * someone's `rights`, anything in the `cluster`, or the `flags` of the run.
   */
  readonly restsOn: 'plan' | 'object' | 'definition' | 'rights' | 'cluster' | 'flags';
  /** It stands whatever the step's placeholders turn out to be. */
  readonly ignoresPlaceholders?: boolean;
  /** The live objects that it rests on, where that is known. */
  readonly objects?: readonly ObjectRef[] | undefined;
}

export interface VerifiedChange extends Change, Pick<PlannedChange, 'phase' | 'unserved' | 'idleHooks'> {
  readonly tentative?: TentativeRefusal | undefined;
  /** Keys of a ConfigMap or a Secret that pods may not have read, although they have the plan's values. */
  readonly rewritten?: readonly string[] | undefined;
}

/** Nothing, for an error that may pass by itself, or that only a dry run would meet. */
export function tentativeRefusalOf(object: ObjectRef, error: unknown): TentativeRefusal | undefined {
  if (!isSlipwayError(error) || isNotYet(error)) return undefined;
  const { code, message } = error;
  const causes: Partial<Record<ErrorCode, TentativeRefusal['restsOn']>> = {
    INVALID_OBJECT: isBuiltInGroup(object.apiVersion) ? 'plan' : 'definition',
    REMOVED_API: 'plan',
    IMMUTABLE_FIELD: 'object',
    CONFLICT: 'object',
    NEEDS_PURGE: 'object',
    FORBIDDEN: 'rights',
    DENIED: 'cluster',
  };
  const restsOn = restsOnOthers(object, error) ? 'cluster' : causes[code];
  return restsOn && { code, message, restsOn, isSchemaFault: hasStatus(error, 400, 500) };
}

/** The fields that the server allocates, or fills in from another object, before it validates them. */
const SHARED_FIELDS: Readonly<Record<string, RegExp>> = {
  Service: /\.(nodePort|healthCheckNodePort|clusterIPs?|ipFamilies)\b/,
  Pod: /\.resources\b/,
};

/** The kinds that a built-in admission plugin forbids for the sake of another object, such as a LimitRange. */
const ADMITTED_KINDS = new Set(['Pod', 'PersistentVolumeClaim', 'PriorityClass.scheduling.k8s.io']);

/** The server gives these the status of an invalid object, or of a missing permission. */
function restsOnOthers(object: ObjectRef, error: SlipwayError): boolean {
  const kind = groupKind(object);
  if (error.code === 'FORBIDDEN') return ADMITTED_KINDS.has(kind);
  if (error.code !== 'INVALID_OBJECT' || !hasStatus(error, 422) || error.causes.length === 0) return false;
  return error.causes.every(({ field = '' }) => SHARED_FIELDS[kind]?.test(field));
}

/** An error of a step as a whole, which no change in the cluster could mend. */
export class CertainRefusal extends SlipwayError {}
