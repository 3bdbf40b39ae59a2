import { listSome, SlipwayError } from '#core';
import { hasStatus } from '../client/api-error.ts';
import { describeObject, type KubeObject } from '../objects/object.ts';
import type { StepContext } from '../sdk/context.ts';
import { recallFields } from './field-memory.ts';
import { locate, setField } from './field-path.ts';

export interface Conflict {
  readonly field: string;
  readonly manager: string;
}

export function conflictsIn(error: unknown): Conflict[] {
  if (!hasStatus(error, 409)) return [];
  return error.causes
    .filter((cause) => cause.reason === 'FieldManagerConflict')
    .map(({ field = '', message = '' }) => ({
      field: field.replace(/^\./, ''),
      manager: /conflict with "([^"]*)"/.exec(message)?.[1] ?? 'another manager',
    }));
}

export type ConflictResolver = (object: KubeObject, conflicts: readonly Conflict[]) => Promise<KubeObject>;

/**
 * Leaves out, with a warning, the fields that we have not changed and that someone has since taken, such as
 * a webhook's `failurePolicy`. Any other conflict is an error.
 */
export function makeConflictResolver(context: StepContext): ConflictResolver {
  let memory: ReturnType<typeof recallFields> | undefined;
  const describe = (conflicts: readonly Conflict[]) =>
    listSome(
      conflicts.map(({ field, manager }) => `${field} is managed by "${manager}"`),
      5,
    );

  return async (object, conflicts) => {
    const wasApplied = await (memory ??= recallFields(context));
    const contested = conflicts.filter(({ field }) => {
      const locations = locate(object, field);
      return locations.length === 0 || !locations.every((location) => wasApplied(object, location));
    });
    if (contested.length > 0) {
      throw new SlipwayError(
        'CONFLICT',
        `${describe(contested)}. Set "force: true" to take it over, or list it in "ignoreFields" to leave it.`,
      );
    }

    context.warn(
      `${describeObject(object)}: ${describe(conflicts)} since it was applied, and is left as it is`,
    );
    const yielded = structuredClone(object);
    for (const { field } of conflicts) {
      for (const location of locate(yielded, field).toReversed()) setField(yielded, location, undefined);
    }
    return yielded;
  };
}
