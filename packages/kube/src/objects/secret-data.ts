import { isPlainObject, MASK, type Change } from '#core';
import { groupKind, type KubeObject } from './object.ts';

export function isSecret(object: { apiVersion: string; kind: string }): boolean {
  return groupKind(object) === 'Secret';
}

/** A Secret's values in the clear. Anything else has none. */
export function secretValuesOf(object: KubeObject): string[] {
  if (!isSecret(object)) return [];
  const valuesOf = (map: unknown) => (isPlainObject(map) ? Object.values(map).map(String) : []);
  const encoded = valuesOf(object.data);
  const decoded = encoded.map((value) => Buffer.from(value, 'base64').toString());
  // Binary data does not survive decoding, so its base64 form is kept as well.
  return [...valuesOf(object.stringData), ...decoded, ...encoded.filter((value) => value.length > 8)];
}

export function maskSecretData(object: KubeObject): KubeObject {
  if (!isSecret(object)) return object;
  const masked = { ...object };
  for (const field of ['data', 'stringData']) {
    const map = object[field];
    if (isPlainObject(map)) masked[field] = Object.fromEntries(Object.keys(map).map((key) => [key, MASK]));
  }
  return masked;
}

/** Hides a Secret's values, and still shows which of them change. */
export function maskChange(change: Change): Change {
  const [before, after] = [change.before, change.after] as (KubeObject | undefined)[];
  const subject = after ?? before;
  if (typeof subject?.apiVersion !== 'string' || !isSecret(subject)) return change;

  const dataOf = (object: KubeObject | undefined): Record<string, unknown> => {
    const plain = Object.entries(isPlainObject(object?.stringData) ? object.stringData : {});
    const encoded = plain.map(([key, value]) => [key, Buffer.from(String(value)).toString('base64')]);
    return { ...(isPlainObject(object?.data) && object.data), ...Object.fromEntries(encoded) };
  };
  const old = dataOf(before);
  const masked = ({ stringData: _plain, ...object }: KubeObject, data: Record<string, unknown>) => {
    const mask = (key: string) => (key in old && old[key] !== data[key] ? `${MASK} (changed)` : MASK);
    return { ...object, data: Object.fromEntries(Object.keys(data).map((key) => [key, mask(key)])) };
  };
  return {
    ...change,
    ...(before && { before: masked(before, old) }),
    ...(after && { after: masked(after, dataOf(after)) }),
  };
}
