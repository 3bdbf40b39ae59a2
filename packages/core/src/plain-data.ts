import { SlipwayError } from './errors.ts';

/** A value, or a promise of one. */
export type Awaitable<T> = T | PromiseLike<T>;

export const MAX_NESTING = 200;

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** Copies nested arrays and plain objects, passing everything else through `replace`. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown, depth = 0): unknown {
  if (depth > MAX_NESTING) {
    throw new SlipwayError(
      'INVALID_OPTION',
      `a value contains itself, or is over ${MAX_NESTING} levels deep`,
    );
  }
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, replace, depth + 1));
  if (!isPlainObject(value)) return replace(value);
  // Spreading keeps a key named `__proto__` an ordinary one.
  const copy = { ...value };
  for (const key of Object.keys(copy)) copy[key] = mapLeaves(copy[key], replace, depth + 1);
  return copy;
}

/** Everything in nested arrays and plain objects that is neither, in order, or as much as `isWanted`. Cycles are cut. */
export function leavesOf(value: unknown, isWanted: (leaf: unknown) => boolean = () => true): unknown[] {
  const leaves: unknown[] = [];
  const pending: unknown[] = [value];
  const seen = new Set<unknown>();
  while (pending.length > 0) {
    const next = pending.pop();
    const items = Array.isArray(next) ? (next as unknown[]) : isPlainObject(next) && Object.values(next);
    if (!items) {
      if (isWanted(next)) leaves.push(next);
    } else if (!seen.has(next)) {
      seen.add(next);
      for (let index = items.length - 1; index >= 0; index--) pending.push(items[index]);
    }
  }
  return leaves;
}

export function toArray<T>(value: T | readonly T[] | undefined): readonly T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? (value as readonly T[]) : [value as T];
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** By code unit, so that the order is the same in every locale. */
export function sortedBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...items].toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

/** For a digest: a map with its own keys in order. Anything else stays as it is. */
export function withSortedKeys(value: unknown): unknown {
  return isPlainObject(value) ? Object.fromEntries(sortedBy(Object.entries(value), ([key]) => key)) : value;
}
