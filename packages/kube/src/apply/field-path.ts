import { isPlainObject } from '#core';

/** The keys and indexes that lead from an object to one of its fields. */
export type Location = readonly (string | number)[];

/**
 * Finds the fields that a path names. Paths are written as the API server prints them in a conflict:
 * `spec.replicas`, `webhooks[name="a.example"].failurePolicy`, and also `[0]` and `[*]`. A key may hold
 * dots, as in `metadata.annotations.example.com/owner`, so the object's own keys decide where it ends.
 */
export function locate(value: unknown, path: string): Location[] {
  if (path === '') return [[]];
  if (Array.isArray(value)) {
    const [whole, selector] = /^\[((?:"(?:[^"\\]|\\.)*"|[^\]"])*)\]/.exec(path) ?? [];
    if (whole === undefined || selector === undefined) return [];
    return value.flatMap((item, index) =>
      selects(selector, item, index) ? prefixed(index, locate(item, path.slice(whole.length))) : [],
    );
  }
  if (!isPlainObject(value)) return [];
  const bare = path.replace(/^\./, '');
  return Object.keys(value)
    .filter((key) => bare.startsWith(key) && /^($|[.[])/.test(bare.slice(key.length)))
    .flatMap((key) => prefixed(key, locate(value[key], bare.slice(key.length))));
}

/** The value in `other` that corresponds to a location in `object`. List items are matched by name. */
export function counterpart(object: unknown, location: Location, other: unknown): unknown {
  let [here, there] = [object, other];
  for (const key of location) {
    here = childOf(here, key);
    const name = typeof key === 'number' ? nameOf(here) : undefined;
    there =
      name !== undefined && Array.isArray(there)
        ? there.find((item) => nameOf(item) === name)
        : childOf(there, key);
  }
  return there;
}

/** Sets a field in place. `undefined` removes it. */
export function setField(object: unknown, location: Location, value: unknown): void {
  const parent = location.slice(0, -1).reduce(childOf, object);
  const key = location.at(-1);
  if (typeof parent !== 'object' || parent === null || key === undefined) return;
  if (value !== undefined) Reflect.set(parent, key, value);
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else Reflect.deleteProperty(parent, key);
}

export function childOf(value: unknown, key: string | number): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    ? Reflect.get(value, key)
    : undefined;
}

export function nameOf(item: unknown): string | undefined {
  return isPlainObject(item) && typeof item.name === 'string' ? item.name : undefined;
}

function selects(selector: string, item: unknown, index: number): boolean {
  if (selector === '*' || selector === String(index)) return true;
  const pairs = [...selector.matchAll(/([^=,]*)=("(?:[^"\\]|\\.)*"|[^,]*)/g)];
  return (
    pairs.length > 0 &&
    pairs.every(([, key = '', wanted]) => {
      const actual = key === '' ? item : childOf(item, key);
      // The server also names the keys that it defaulted, such as a port's protocol.
      return (
        (actual === undefined && pairs.length > 1) || JSON.stringify(actual) === wanted || actual === wanted
      );
    })
  );
}

function prefixed(key: string | number, locations: Location[]): Location[] {
  return locations.map((location) => [key, ...location]);
}
