import { listSome, SlipwayError } from '#core';
import type { ApplyOptions, Kube } from '../client/kube.ts';
import { hasStatus } from '../connection/api-error.ts';
import { describeObject, type KubeObject } from '../objects/object.ts';
import { locate, setField, type Location } from './field-path.ts';
import { movingPorts } from './move-ports.ts';
import { CLIENT_SIDE } from './take-over.ts';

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

/** Answers with the object that may then be applied by force. */
export type ConflictResolver = (object: KubeObject, conflicts: readonly Conflict[]) => Promise<KubeObject>;

/** Whether we last applied a field with the value that it has in `object`. */
export type WasApplied = (object: KubeObject, at: Location) => boolean;

/** The managers that stand for a person. What they change is drift, where a controller has its reasons. */
export const BY_HAND = /^(kubectl|oc$|k9s|lens|headlamp|dashboard|Mozilla|curl)/i;

/** AKS adds its own namespaces to the selector of every webhook, and does so again after each change. */
const AKS_ENFORCER = 'admissionsenforcer';

/** Field managers for a patch. An apply leaves the fields of `patching` alone, and takes back those of `undoing`. */
export const PATCH_MANAGERS = { patching: 'slipway-patch', undoing: 'slipway-unpatch' };

function isPatched({ manager }: Conflict): boolean {
  return manager === PATCH_MANAGERS.patching;
}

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

/**
 * Of the fields that we have not changed, it takes back those that a person has, and leaves those that a
 * controller has taken, such as a webhook's `failurePolicy`. Any other conflict is an error, but for
 * one with a manager that expects to be overruled.
 */
export function makeConflictResolver(
  recall: () => Promise<WasApplied>,
  warn: (message: string) => void,
): ConflictResolver {
  let memory: Promise<WasApplied> | undefined;

  return async (object, conflicts) => {
    const wasApplied = await (memory ??= recall());
    const changed = conflicts.filter(({ field }) => {
      const locations = locate(object, field);
      return locations.length === 0 || !locations.every((location) => wasApplied(object, location));
    });
    const contested = changed.filter(
      ({ manager }) => ![CLIENT_SIDE, AKS_ENFORCER, ...Object.values(PATCH_MANAGERS)].includes(manager),
    );
    if (contested.length > 0) {
      throw new SlipwayError(
        'CONFLICT',
        `${describe(contested)}. Set "force: true" to take it over, or list it in "ignoreFields" to leave it.`,
      );
    }
    const left = conflicts.filter((one) => one.manager !== AKS_ENFORCER || !changed.includes(one));
    return leaveToControllers(object, left, warn);
  };
}

/** A copy without the fields that controllers have taken, which are warned of. */
function leaveToControllers(
  object: KubeObject,
  conflicts: readonly Conflict[],
  warn: (message: string) => void,
): KubeObject {
  const taken = conflicts.filter(
    ({ manager }) => !BY_HAND.test(manager) && manager !== PATCH_MANAGERS.undoing,
  );
  if (taken.length === 0) return object;
  const unplanned = taken.filter((conflict) => !isPatched(conflict) && conflict.manager !== AKS_ENFORCER);
  if (unplanned.length > 0)
    warn(`${describeObject(object)}: ${describe(unplanned)} since it was applied, and is left as it is`);
  const yielded = structuredClone(object);
  for (const { field } of taken) {
    for (const location of locate(yielded, field).toReversed()) setField(yielded, location, undefined);
  }
  return yielded;
}

function describe(conflicts: readonly Conflict[]): string {
  return listSome(
    conflicts.map(({ field, manager }) => `${field} is managed by "${manager}"`),
    5,
  );
}
