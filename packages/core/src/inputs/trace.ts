import { isPlainObject } from '../plain-data.ts';
import { MASK } from '../secrets/secrets.ts';

/** Stands in for an input, to show where a step puts it. It is valid as base64, a name and a label. */
export const TRACER = 'slipwaytracer000';

/** What the cluster says of a secret input that is left out. `lost`: it has had a value that cannot be told. */
export type ReadBack = { readonly value: unknown } | 'default' | 'lost';

/** What one step would store under two values of an input, and what the cluster has. */
export interface Trace {
  readonly withTracer: unknown;
  /** Twice, since a chart may make up a field anew each time. */
  readonly withDefault: readonly [unknown, unknown];
  readonly live: unknown;
}

/** Tells an input's value from the fields that depend on it, for a record that has no note of the input. */
export function followTrace({ withTracer, withDefault, live }: Trace): ReadBack {
  const [traced, usual, again, stored] = [withTracer, ...withDefault, live].map(
    (data) => new Map(fieldsOf(data)),
  ) as [Fields, Fields, Fields, Fields];
  const departures = [...stored].filter(
    ([path, value]) =>
      traced.get(path) !== usual.get(path) &&
      usual.get(path) === again.get(path) &&
      value !== usual.get(path),
  );
  const [found] = departures.flatMap(([path, value]) => inPlaceOfTracer(traced.get(path), value) ?? []);
  return found ?? (departures.length > 0 ? 'lost' : 'default');
}

type Fields = Map<string, unknown>;

function fieldsOf(data: unknown, path = ''): [string, unknown][] {
  if (isPlainObject(data))
    return Object.entries(data).flatMap(([key, part]) => fieldsOf(part, `${path}\n${key}`));
  if (!Array.isArray(data)) return data === undefined || data === null ? [] : [[path, data]];
  // A list that has grown may have another item at the same index.
  const keyOf = (item: unknown, index: number) =>
    isPlainObject(item) && typeof item.name === 'string' ? item.name : `${index} of ${data.length}`;
  return data.flatMap((item, index) => fieldsOf(item, `${path}\n${keyOf(item, index)}`));
}

function inPlaceOfTracer(pattern: unknown, live: unknown): { value: unknown } | undefined {
  if (typeof pattern !== 'string' || String(live).includes(MASK)) return undefined;
  if (pattern === TRACER) return { value: live };
  const [before = '', after, ...more] = pattern.split(TRACER);
  if (typeof live !== 'string' || after === undefined || more.length > 0) return undefined;
  const value = live.slice(before.length, live.length - after.length);
  return before + value + after === live ? { value } : undefined;
}
