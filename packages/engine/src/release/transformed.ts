import { gunzipSync, gzipSync } from 'node:zlib';
import { hideTexts, isPlainObject, keyDigest, makeSalt, matchesDigest, restoreHidden } from '#core';
import { isSecret, transformObject, type KubeObject } from '#kube';
import { renderingOf, type HelmRelease } from '#helm';
import { digest } from '#inventory';
import type { Notes } from './release.ts';
import { keyFrom, seal, unseal } from './seal.ts';
import type { ChartSource } from './source.ts';

/** What the record keeps of a `transform`. Where the values hold secrets, the objects are not stored in plain. */
export function transformedNotes(
  rendered: readonly KubeObject[],
  transformed: readonly KubeObject[],
  { chart, renderer }: ChartSource,
): Notes['transformed'] {
  const keyed = keyDigest(digestOf(transformed), makeSalt());
  if (!renderer.hasSecrets) return { from: rendered, digest: keyed };
  // What is encrypted no longer shrinks with the rest of the record.
  const sealed = seal(gzipSync(JSON.stringify(rendered)).toString('base64'), keyFrom(chart.values));
  return { from: [], sealed, digest: keyed };
}

/** The record needs no copy of a password that the chart has made, where the stored release has it too. */
export function withoutStoredSecrets(noted: Notes['transformed'], stored: HelmRelease): Notes['transformed'] {
  const salt = noted?.digest.split('.')[1];
  if (!noted || !salt) return noted;
  const hide = (part: unknown, twin: unknown) => {
    if (!isPlainObject(part) || !isPlainObject(twin)) return part;
    const entries = Object.entries(part);
    return Object.fromEntries(
      entries.map(([key, value]) => [key, hideTexts(value, (text) => text === twin[key], salt)]),
    );
  };
  return { ...noted, from: mapSecretData(noted.from, stored, hide) };
}

/** A function cannot be compared, but what it makes of the same objects can. */
export async function transformsAsNoted(
  noted: Notes['transformed'],
  { transform, chart }: ChartSource,
  stored: HelmRelease,
): Promise<boolean> {
  const from = noted?.sealed
    ? (JSON.parse(
        gunzipSync(Buffer.from(unseal(noted.sealed, keyFrom(chart.values)), 'base64')).toString(),
      ) as object[])
    : mapSecretData(noted?.from ?? [], stored, restoreHidden);
  const results = [];
  for (const object of from)
    results.push(
      ...(await transformObject({ object: object as KubeObject, source: 'the chart' }, transform)),
    );
  return matchesDigest(noted?.digest, digestOf(results.map(({ object }) => object)));
}

/** Passes the data of each Secret through `change`, with that of its namesake in the stored release. */
function mapSecretData(
  objects: readonly object[],
  stored: HelmRelease,
  change: (part: unknown, twin: unknown) => unknown,
): object[] {
  let twins: KubeObject[] | undefined;
  return (objects as KubeObject[]).map((object) => {
    if (!isSecret(object)) return object;
    twins ??= renderingOf(stored).objects.filter(isSecret);
    const twin = twins.find(({ metadata }) => metadata.name === object.metadata.name);
    const fields = ['data', 'stringData'].filter((field) => field in object);
    return { ...object, ...Object.fromEntries(fields.map((one) => [one, change(object[one], twin?.[one])])) };
  });
}

function digestOf(objects: readonly KubeObject[]): string {
  return digest(JSON.stringify(objects));
}
