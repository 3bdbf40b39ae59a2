import { isPlainObject } from '#core';
import type { KubeObject } from '../objects/object.ts';
import { isSecret, withEncodedData } from '../objects/secret-data.ts';

/** `live` without what an old manifest had and the next one lacks, where a dry run knows nothing of the old one. */
export function withoutDropped(live: KubeObject, old: KubeObject | undefined, next: KubeObject): KubeObject {
  if (!old) return live;
  const asStored = (object: KubeObject) => ({
    ...(isSecret(live) ? withEncodedData(object) : object),
    // Others write to these maps too, so they never go as a whole.
    metadata: { labels: {}, annotations: {}, ...object.metadata },
  });
  return drop(live, asStored(old), asStored(next)) as KubeObject;
}

function drop(live: unknown, old: unknown, next: unknown): unknown {
  if (Array.isArray(live) && Array.isArray(old) && Array.isArray(next)) {
    const idOf = (item: unknown) =>
      isPlainObject(item) ? (item.mountPath ?? item.name ?? item.port ?? item.containerPort) : undefined;
    const twin = (list: unknown[], item: unknown) =>
      list.find((other) => idOf(item) !== undefined && idOf(other) === idOf(item));
    return live
      .filter((item) => twin(next, item) || !twin(old, item))
      .map((item) => drop(item, twin(old, item), twin(next, item)));
  }
  if (!isPlainObject(live) || !isPlainObject(old) || !isPlainObject(next)) return live;
  const staying = Object.entries(live).filter(([key]) => key in next || !(key in old));
  return Object.fromEntries(staying.map(([key, value]) => [key, drop(value, old[key], next[key])]));
}
