import { isPlainObject } from '#core';
import type { KubeObject } from '../objects/object.ts';
import type { FieldOwner } from './managers.ts';

export type ManagedEntry = NonNullable<KubeObject['metadata']['managedFields']>[number];

/** The fields that a manager owns, spelt as in a conflict: `spec.containers[name="web"].command`. */
export function fieldsOf({ fieldsV1 }: ManagedEntry): string[] {
  const below = (tree: unknown, path: string): string[] => {
    const children = Object.entries(isPlainObject(tree) ? tree : {});
    if (children.length === 0) return [path];
    return children.flatMap(([key, child]) => (key === '.' ? [path] : below(child, extend(path, key))));
  };
  return below(fieldsV1, '');
}

export function ownersOf({ metadata: { managedFields = [] } }: KubeObject, field: string): FieldOwner[] {
  return managedFields.flatMap((entry) =>
    fieldsOf(entry).includes(field)
      ? { field, manager: entry.manager ?? '', subresource: entry.subresource }
      : [],
  );
}

/** The part of a `fieldsV1` that has the chosen fields, or nothing if there is none. */
export function pickFields(
  tree: unknown,
  isChosen: (field: string) => boolean,
  path = '',
): object | undefined {
  const children = Object.entries(isPlainObject(tree) ? tree : {});
  if (children.length === 0) return isChosen(path) ? {} : undefined;
  const picked = children.flatMap(([key, child]) => {
    const part = pickFields(child, isChosen, key === '.' ? path : extend(path, key));
    return part ? [[key, part] as const] : [];
  });
  return picked.length > 0 ? Object.fromEntries(picked) : undefined;
}

export function isInside(field: string, outer: string): boolean {
  return field.startsWith(`${outer}.`) || field.startsWith(`${outer}[`);
}

function extend(path: string, key: string): string {
  const text = key.slice(2);
  if (key.startsWith('f:')) return path ? `${path}.${text}` : text;
  if (!key.startsWith('k:')) return path + (key.startsWith('v:') ? `[=${text}]` : `[${text}]`);
  const pairs = Object.entries(JSON.parse(text) as object).map(
    ([name, value]) => `${name}=${JSON.stringify(value)}`,
  );
  return `${path}[${pairs.join(',')}]`;
}
