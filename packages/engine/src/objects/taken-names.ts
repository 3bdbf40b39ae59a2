import pLimit from 'p-limit';
import { groupBy } from '#core';
import { keyOf, PARALLEL_REQUESTS, refOf, type KubeObject, type ObjectRef } from '#kube';
import type { FullContext } from '../step/full-context.ts';

/** From this many objects of a kind, one list of names is less work than a request for each. */
const FEWEST_TO_LIST = 10;

/** Says which of the objects that the record does not know exist already. Where that cannot be seen, applying it will tell. */
export async function findTakenNames(
  objects: readonly KubeObject[],
  { kube: loud, record, signal }: FullContext,
): Promise<(ref: ObjectRef) => boolean> {
  const [kube, entries] = [loud.quietly(), await record.peek()];
  const unknown = objects.map(refOf).filter((ref) => !entries.find(ref));
  const collections = groupBy(unknown, ({ apiVersion, kind, namespace }) =>
    [apiVersion, kind, namespace].join(),
  );
  const looks = [...collections.values()].flatMap((refs) => {
    const [{ apiVersion, kind, namespace }] = refs;
    if (refs.length < FEWEST_TO_LIST)
      return refs.map((ref) => async () => ((await kube.get(ref)) ? [ref] : []));
    return async () => {
      const listed = await kube.list({ apiVersion, kind }, { namespace, metadataOnly: true });
      return listed.map(({ metadata }) => ({ apiVersion, kind, namespace, name: metadata.name }));
    };
  });
  const found = await pLimit(PARALLEL_REQUESTS).map(looks, (look) =>
    look().catch(() => (signal.throwIfAborted(), [])),
  );
  const keys = new Set(found.flat().map(keyOf));
  return (ref) => keys.has(keyOf(ref));
}
