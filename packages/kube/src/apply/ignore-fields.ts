import type { KubeObject } from '../objects/object.ts';
import { counterpart, locate, setField, type Location } from './field-path.ts';

/** A path such as `'spec.replicas'`, for every object or for those of one kind or name. */
export type IgnoredField = string | { readonly path: string; readonly kind?: string; readonly name?: string };

export function ignoredLocations(object: KubeObject, fields: readonly IgnoredField[]): Location[] {
  return fields
    .map((field) => (typeof field === 'string' ? { path: field } : field))
    .filter(
      ({ kind = object.kind, name = object.metadata.name }) =>
        kind === object.kind && name === object.metadata.name,
    )
    .flatMap(({ path }) => locate(object, path));
}

/**
 * Gives ignored fields the values that they have in the cluster. Leaving them out instead would reset
 * those that we still own, and would refuse to create an object that requires one.
 */
export function keepLiveValues(
  desired: KubeObject,
  live: KubeObject | undefined,
  locations: readonly Location[],
) {
  if (!live || locations.length === 0) return desired;
  const kept = structuredClone(desired);
  // Backwards, so that removing a list item moves none that is still to come.
  for (const location of locations.toReversed())
    setField(kept, location, counterpart(desired, location, live));
  return kept;
}
