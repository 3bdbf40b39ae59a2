import { mapLeaves } from '#core';
import { changedFields, isSecret, withEncodedData, type KubeObject } from '#kube';
import { eventsOf, runsToEnd } from '../release/hooks.ts';
import type { Rendering } from '../release/manifest.ts';

/** A date, a time of day, a Unix time, or a date and a time in one number. */
const TIME = /\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d(\.\d+)?|m=\+[\d.]+|\b(1\d{9}(\d{3})*|20\d{6}(\d{4}|\d{6})?)\b/g;

/**
 * Whether `next` says anything else than `stored`, but for what the chart makes up anew for each revision: the
 * time, a name or an annotation, and a hook's own values. Its lasting generated values must have been carried over.
 * `another` renders the same once more.
 */
export async function reallyDiffers(
  stored: Rendering,
  next: Rendering,
  another: () => Promise<Rendering>,
  { readsClock }: { readonly readsClock: boolean },
): Promise<boolean> {
  const differing = differingFields(stored, next, readsClock);
  if (differing.length === 0) return false;
  if (!differing.every(({ isFleeting }) => isFleeting)) return true;
  const madeUp = new Set(differingFields(next, await another(), readsClock).map(({ key }) => key));
  return differing.some(({ key }) => !madeUp.has(key));
}

/** Helm keeps its order of objects, while their names may be made up. */
export function differingFields(
  one: Rendering,
  other: Rendering,
  ignoresTime = false,
): { key: string; isFleeting: boolean }[] {
  const kindsOf = ({ objects }: Rendering) => objects.map(({ kind }) => kind).join();
  if (kindsOf(one) !== kindsOf(other)) return [{ key: 'objects', isFleeting: false }];
  const timeless = (text: string) => (ignoresTime ? text.replaceAll(TIME, '') : text);
  const comparable = (object: KubeObject) =>
    mapLeaves(isSecret(object) ? decoded(object) : object, (leaf) =>
      typeof leaf === 'string' || typeof leaf === 'number' ? timeless(String(leaf)) : leaf,
    ) as KubeObject;
  const fields = one.objects.flatMap((object, index) =>
    changedFields(comparable(object), comparable(other.objects[index] as KubeObject)).map(({ path }) => ({
      key: `${index} ${path}`,
      isFleeting: /(^|\.)metadata\./.test(path) || (eventsOf(object).length > 0 && runsToEnd(object)),
    })),
  );
  return timeless(one.notes) === timeless(other.notes)
    ? fields
    : [...fields, { key: 'notes', isFleeting: true }];
}

function decoded(secret: KubeObject): KubeObject {
  const { data, ...rest } = withEncodedData(secret);
  return {
    ...rest,
    content: mapLeaves(data, (leaf) => Buffer.from(String(leaf), 'base64').toString('latin1')),
  };
}
