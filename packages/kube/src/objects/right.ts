import type { ResourceSpec } from './resource.ts';

/** Requests that something makes of a cluster, and that a role must therefore allow. */
export interface Right {
  /** A kind such as `'pods'`, one object such as `'service/web'`, or a `resource<T>()`. */
  readonly resource: ResourceSpec;
  /** As RBAC names them, such as `'get'` and `'patch'`. */
  readonly verbs: readonly string[];
  /** Such as `'scale'` or `'log'`. */
  readonly subresource?: string | undefined;
  /** Where `resource` names none. Default: the step's. `'*'` means every one. */
  readonly namespace?: string | undefined;
}
