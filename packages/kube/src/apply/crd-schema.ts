import { isDeepStrictEqual } from 'node:util';
import { isPlainObject } from '#core';
import type { Location } from './field-path.ts';

/** The parts of a CRD's schema that decide which fields the API server keeps. */
export interface Schema {
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly default?: unknown;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
}

const PRESERVES = 'x-kubernetes-preserve-unknown-fields';
const EMBEDS = 'x-kubernetes-embedded-resource';
const KEEPS_ALL: Schema = { [PRESERVES]: true };
const IDENTITY = ['apiVersion', 'kind', 'metadata'];

/** The schema of a whole resource, which keeps its identity whatever else it says. */
export function asRoot(schema: Schema | undefined): Schema {
  return { ...(schema ?? KEEPS_ALL), [EMBEDS]: true };
}

/** The fields that `old` keeps and `next` does not. `*` stands for any key or item. */
export function narrowings(old: Schema, next: Schema, at: Location = []): Location[] {
  if (keepsAll(next)) return [];
  const named = new Set([old, next].flatMap(({ properties = {} }) => Object.keys(properties)));
  const below = [...named, ...(old[EMBEDS] ? IDENTITY : []), '*'].flatMap((key) => {
    const [was, is] = [fieldIn(old, key), fieldIn(next, key)];
    if (!was) return [];
    return is ? narrowings(was, is, [...at, key]) : [[...at, key]];
  });
  return old.items ? [...below, ...narrowings(itemIn(old), itemIn(next), [...at, 0])] : below;
}

/** The fields of `value` that the server would remove under `next`. One that has the default of `old` holds nothing. */
export function prunedFields(value: unknown, old: Schema, next: Schema, at: Location = []): Location[] {
  if (keepsAll(next)) return [];
  if (Array.isArray(value))
    return value.flatMap((item, index) => prunedFields(item, itemIn(old), itemIn(next), [...at, index]));
  if (!isPlainObject(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const [was = {}, is] = [fieldIn(old, key), fieldIn(next, key)];
    if (is) return prunedFields(child, was, is, [...at, key]);
    return isDeepStrictEqual(child, defaultOf(was)) ? [] : [[...at, key]];
  });
}

export function describeLocation(location: Location): string {
  return location
    .map((key) => (typeof key === 'number' ? '[*]' : `.${key}`))
    .join('')
    .slice(1);
}

function keepsAll({ properties, additionalProperties, items, [PRESERVES]: preserves }: Schema): boolean {
  return preserves === true && !properties && !additionalProperties && !items;
}

/** Nothing, for a key that the server removes. */
function fieldIn(schema: Schema, key: string): Schema | undefined {
  const { properties, additionalProperties: others } = schema;
  if (schema[EMBEDS] && IDENTITY.includes(key)) return KEEPS_ALL;
  if (properties && Object.hasOwn(properties, key)) return properties[key] ?? {};
  if (others) return others === true ? {} : others;
  return schema[PRESERVES] ? KEEPS_ALL : undefined;
}

function itemIn({ items, [PRESERVES]: preserves }: Schema): Schema {
  return { ...items, ...(preserves && KEEPS_ALL) };
}

/** The server fills in the defaults of a default's own fields too. */
export function defaultOf({ default: given, properties }: Schema): unknown {
  if (!isPlainObject(given)) return given;
  const inner = Object.entries(properties ?? {}).map(([key, schema]) => [key, defaultOf(schema ?? {})]);
  return { ...Object.fromEntries(inner.filter(([, value]) => value !== undefined)), ...given };
}
