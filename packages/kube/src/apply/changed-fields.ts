import { isPlainObject } from '#core';
import { contentOf } from '../objects/content.ts';
import type { KubeObject } from '../objects/object.ts';
import { isSecret, withEncodedData } from '../objects/secret-data.ts';
import { childOf, nameOf } from './field-path.ts';

export interface ChangedField {
  /** Spelt as in a conflict: `spec.containers[name="web"].image`. */
  readonly path: string;
  readonly change: 'added' | 'altered' | 'removed';
}

/** Where two versions of an object differ. It names no value. */
export function changedFields(before: KubeObject, after: KubeObject): ChangedField[] {
  const asStored = (object: KubeObject) => contentOf(isSecret(object) ? withEncodedData(object) : object);
  return compare(asStored(before), asStored(after), '');
}

/** A field that is missing, null or empty says nothing, so those are all alike. */
function compare(before: unknown, after: unknown, path: string): ChangedField[] {
  const present = [before, after].filter((value) => value !== undefined && value !== null);
  if (present.every(isPlainObject)) {
    const keys = new Set(present.flatMap((map) => Object.keys(map)));
    return [...keys].flatMap((key) =>
      compare(childOf(before, key), childOf(after, key), path ? `${path}.${key}` : key),
    );
  }
  if (present.every(Array.isArray)) {
    const [was, is] = [itemsOf(before), itemsOf(after)];
    return [...new Set([...was.keys(), ...is.keys()])].flatMap((key) =>
      was.has(key) && is.has(key)
        ? compare(was.get(key), is.get(key), `${path}[${key}]`)
        : { path: `${path}[${key}]`, change: was.has(key) ? 'removed' : 'added' },
    );
  }
  if (before === after) return [];
  return [{ path, change: present.length > 1 ? 'altered' : present[0] === before ? 'removed' : 'added' }];
}

function itemsOf(value: unknown): Map<string, unknown> {
  const list: unknown[] = Array.isArray(value) ? value : [];
  const names = new Set(list.map(nameOf));
  const isNamed = names.size === list.length && !names.has(undefined);
  return new Map(list.map((item, index) => [isNamed ? `name="${nameOf(item)}"` : String(index), item]));
}
