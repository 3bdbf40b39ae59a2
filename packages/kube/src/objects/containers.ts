import { isPlainObject } from '#core';
import { isBuiltInGroup } from './built-in-kinds.ts';
import type { KubeObject } from './object.ts';

export interface PlacedContainer {
  /** The keys that lead to the list that it is in. */
  readonly list: readonly string[];
  readonly name: string;
  readonly fields: Record<string, unknown>;
}

/** The containers of a pod or a built-in workload. A manifest may have any shape, so nothing is assumed. */
export function containersOf(object: KubeObject): PlacedContainer[] {
  const below = (value: unknown, path: readonly string[]): PlacedContainer[] =>
    Object.entries(isPlainObject(value) ? value : {}).flatMap(([key, child]) => {
      const list = [...path, key];
      if (/^(spec|template|jobTemplate)$/.test(key)) return below(child, list);
      if (!/^(containers|initContainers)$/.test(key)) return [];
      return mapsIn(child).map((fields) => ({ list, name: String(fields.name), fields }));
    });
  return isBuiltInGroup(object.apiVersion) ? below(object, []) : [];
}

export function mapsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter((item) => isPlainObject(item)) : [];
}
