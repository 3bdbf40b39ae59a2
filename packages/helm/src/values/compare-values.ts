import { isDeepStrictEqual } from 'node:util';
import { isPlainObject } from '#core';
import { childOf } from '#kube';

/** Whether a chart sees the same values either way. One that repeats its default says nothing. */
export function areSameValues(one: unknown, other: unknown, defaults: unknown): boolean {
  if (![one, other].every((values) => values === undefined || isPlainObject(values)))
    return isDeepStrictEqual(one === undefined ? defaults : one, other === undefined ? defaults : other);
  return [one, other]
    .flatMap((values) => Object.keys(values ?? {}))
    .every((key) => areSameValues(childOf(one, key), childOf(other, key), childOf(defaults, key)));
}

/**
 * The keys of the values in `had` of which none of `given` says anything, and which would so fall back to another
 * default. A list counts as one value.
 */
export function droppedValues(had: unknown, given: readonly unknown[], defaults: unknown): string[] {
  const mentions = given.filter((values) => values !== undefined);
  if (!mentions.every(isPlainObject)) return [];
  if (!isPlainObject(had))
    return mentions.length > 0 || had === undefined || isDeepStrictEqual(had, defaults) ? [] : [''];
  return Object.entries(had).flatMap(([key, value]) =>
    droppedValues(
      value,
      mentions.map((values) => childOf(values, key)),
      childOf(defaults, key),
    ).map((rest) => key.replaceAll('.', '\\.') + (rest && `.${rest}`)),
  );
}
