import { adviceFor, listSome, SlipwayError } from '#core';
import type { ApplyOptions, Kube } from '../client/kube.ts';
import { hasStatus } from '../connection/api-error.ts';
import { describeObject, type KubeObject } from '../objects/object.ts';
import { withoutFields } from './additions.ts';
import { childOf, locate } from './field-path.ts';
import { roleOf, type FieldOwner, type ManagerRole } from './managers.ts';
import { movingPorts } from './move-ports.ts';

export function conflictsIn(error: unknown): FieldOwner[] {
  if (!hasStatus(error, 409)) return [];
  return error.causes
    .filter((cause) => cause.reason === 'FieldManagerConflict')
    .map(({ field = '', message = '' }) => ({
      field: field.replace(/^\./, ''),
      manager: /conflict with "([^"]*)"/.exec(message)?.[1] ?? 'another manager',
      subresource: /with subresource "([^"]*)"/.exec(message)?.[1],
    }));
}

/** A field of the plan that another manager has given another value. */
export interface Conflict extends FieldOwner {
  /** The plan did not have this value when it was last applied. */
  readonly isChanged: boolean;
}

/** Answers with the object that may then be applied by force. */
export type ConflictResolver = (object: KubeObject, owners: readonly FieldOwner[]) => Promise<KubeObject>;

export function applyResolving(
  kube: Kube,
  object: KubeObject,
  options: ApplyOptions,
  resolve: ConflictResolver,
): Promise<KubeObject> {
  return movingPorts(kube, object, options, async (body) => {
    try {
      return await kube.apply(body, options);
    } catch (error) {
      const conflicts = conflictsIn(error);
      if (conflicts.length === 0) throw error;
      return kube.apply(await resolve(body, conflicts), { ...options, force: true });
    }
  });
}

/** The plan wins, but over a controller or another install only where it asks for something new. */
export function planConflict(
  conflict: Conflict,
  desired: KubeObject,
  live: KubeObject,
): 'take' | 'leave' | 'refuse' {
  const verdicts = {
    patch: 'leave',
    peer: conflict.isChanged ? 'refuse' : 'leave',
    controller: conflict.isChanged ? 'take' : 'leave',
    person: 'take',
    unknown: 'take',
  } as const satisfies Record<ManagerRole, string>;
  const role = roleOf(conflict, live);
  const isFilledIn = (role === 'controller' || role === 'unknown') && isPlaceholder(desired, conflict.field);
  return isFilledIn ? 'leave' : verdicts[role];
}

/** The object without the fields that stay with others. */
export function resolveConflicts(
  desired: KubeObject,
  live: KubeObject,
  conflicts: readonly Conflict[],
  warn: (message: string) => void,
): KubeObject {
  const that = (verdict: string) => conflicts.filter((one) => planConflict(one, desired, live) === verdict);
  const [refused, left] = [that('refuse'), that('leave')];
  if (refused.length > 0) {
    throw new SlipwayError(
      'CONFLICT',
      `${describe(refused)}. ${adviceFor('Set "force: true" to take it over, or list it in "ignoreFields" to leave it.', { can: 'Have that manager give the field up.', vendor: 'Set "force: true" to take it over, or list it in "ignoreFields" to leave it.' })}`,
    );
  }
  const shared = left.filter((one) => roleOf(one, live) === 'peer');
  if (shared.length > 0)
    warn(`${describeObject(desired)}: ${describe(shared)} since it was applied, and is left as it is`);
  return withoutFields(
    desired,
    left.map(({ field }) => field),
  );
}

/** A manifest leaves such a field empty for a program to fill, as with a key or a token. */
function isPlaceholder(desired: KubeObject, field: string): boolean {
  return (
    /^(data|binaryData)\.|\.caBundle$/.test(field) &&
    locate(desired, field).some((location) => !location.reduce(childOf, desired as unknown))
  );
}

function describe(conflicts: readonly Conflict[]): string {
  return listSome(
    conflicts.map(({ field, manager }) => `${field} is managed by "${manager}"`),
    5,
  );
}
