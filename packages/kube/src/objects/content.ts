import { isDeepStrictEqual } from 'node:util';
import { isPlainObject, type Change } from '#core';
import { describeObject, type KubeObject } from './object.ts';
import { amountOf } from './quantity.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** An object without the server's bookkeeping, and without kubectl's copy of it, which may hold a Secret's data. */
export function contentOf({ status: _status, metadata, ...content }: KubeObject): KubeObject {
  const { name, namespace, labels, finalizers, ownerReferences } = metadata;
  const { [LAST_APPLIED]: _copy, ...annotations } = metadata.annotations ?? {};
  const kept = {
    name,
    namespace,
    labels,
    finalizers,
    ownerReferences,
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
  const { apiVersion, kind, ...rest } = content;
  return JSON.parse(JSON.stringify({ apiVersion, kind, metadata: kept, ...rest })) as KubeObject;
}

/** A guess at the server's merge: what `desired` does not mention stays. */
export function overlay(live: unknown, desired: unknown): unknown {
  if (Array.isArray(live) && Array.isArray(desired))
    return desired.map((item, index) => overlay(live[index], item));
  if (!isPlainObject(live) || !isPlainObject(desired)) return desired ?? live;
  const merged = Object.entries(desired).map(([key, value]) => [key, overlay(live[key], value)]);
  return { ...live, ...Object.fromEntries(merged) };
}

/** Whether `live` has every field of `desired`, as it is written. */
export function satisfies(live: KubeObject, desired: KubeObject): boolean {
  return isDeepStrictEqual(contentOf(overlay(live, desired) as KubeObject), contentOf(live));
}

/** Whether the server could have stored `desired` as `live`. It adds defaults, drops what is empty, and spells quantities its own way. */
export function isStoredAs(desired: unknown, live: unknown, isQuantity = false): boolean {
  if (desired === undefined || desired === null) return true;
  if (Array.isArray(desired)) {
    const items: unknown = live ?? [];
    return (
      Array.isArray(items) &&
      items.length === desired.length &&
      desired.every((one, at) => isStoredAs(one, items[at]))
    );
  }
  if (isPlainObject(desired)) {
    const fields = live ?? {};
    const holdsQuantities = (key: string) =>
      isQuantity || /^(limits|requests|overhead|sizeLimit|divisor)$/.test(key);
    return (
      isPlainObject(fields) &&
      Object.entries(desired).every(([key, one]) => isStoredAs(one, fields[key], holdsQuantities(key)))
    );
  }
  if (live === undefined) return !desired;
  return desired === live || (isQuantity && amountOf(desired) === amountOf(live));
}

/** The change from `live` to `desired`, as a step's `diff` gives it. */
export function compareObjects(live: KubeObject | undefined, desired: KubeObject): Change {
  const [before, after] = [live && contentOf(live), contentOf(desired)];
  const action = !before ? 'create' : isDeepStrictEqual(before, after) ? 'unchanged' : 'update';
  return { action, object: describeObject(desired), ...(before && { before }), after };
}
