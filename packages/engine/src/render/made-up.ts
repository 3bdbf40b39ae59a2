import { isDeepStrictEqual } from 'node:util';
import { isPlainObject } from '#core';
import { isSecret, withEncodedData, type KubeObject } from '#kube';

/**
 * Puts the live value into each field in which two renderings differ, such as a password that a chart makes up.
 * It is not `isWhole` where the cluster lacks one.
 */
export function withLiveValues(
  first: KubeObject,
  second: KubeObject,
  live: KubeObject | undefined,
): { object: KubeObject; isWhole: boolean } {
  let isWhole = true;
  const merge = (one: unknown, other: unknown, stored: unknown, isMetadata: boolean): unknown => {
    if (isDeepStrictEqual(one, other)) return one;
    if (Array.isArray(one))
      return one.map((item, index) =>
        merge(item, partOf(other, index), itemLike(item, index, stored), isMetadata),
      );
    if (isPlainObject(one))
      return Object.fromEntries(
        Object.entries(one).map(([key, part]) => [
          key,
          merge(part, partOf(other, key), partOf(stored, key), isMetadata || key === 'metadata'),
        ]),
      );
    // An annotation that changes each time is there to roll the pods.
    if (stored === undefined && !isMetadata) isWhole = false;
    return stored ?? one;
  };
  const [one, other] = [first, second].map((object) => (isSecret(object) ? withEncodedData(object) : object));
  const object = merge(one, other, live, false) as KubeObject;
  return { object, isWhole };
}

function partOf(whole: unknown, key: string | number): unknown {
  return typeof whole === 'object' && whole !== null ? Reflect.get(whole, key) : undefined;
}

function itemLike(item: unknown, index: number, list: unknown): unknown {
  const name = partOf(item, 'name');
  return name !== undefined && Array.isArray(list)
    ? list.find((one) => partOf(one, 'name') === name)
    : partOf(list, index);
}
