import { isPlainObject, MASK } from '#core';
import { groupKind, type KubeObject } from './object.ts';

export function isSecret(object: { apiVersion: string; kind: string }): boolean {
  return groupKind(object) === 'Secret';
}

/** A Secret's values in the clear. Anything else has none. */
export function secretValuesOf(object: KubeObject): string[] {
  if (!isSecret(object)) return [];
  const valuesOf = (map: unknown) =>
    isPlainObject(map)
      ? Object.values(map)
          .filter((value) => value !== null)
          .map(String)
      : [];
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

/** The fields of a Secret, or of a patch to one, as the server stores them. */
export function withEncodedData<Fields extends object>(fields: Fields): Fields {
  const { data, stringData, ...rest } = fields as Record<string, unknown>;
  if (!isPlainObject(stringData)) return fields;
  const encoded = Object.entries(stringData).map(([key, value]) => [
    key,
    typeof value === 'string' ? Buffer.from(value).toString('base64') : value,
  ]);
  return { ...rest, data: { ...(isPlainObject(data) && data), ...Object.fromEntries(encoded) } } as Fields;
}
