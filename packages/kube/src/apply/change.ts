import { isDeepStrictEqual } from 'node:util';
import type { KubeObject } from '../objects/object.ts';

export type Action = 'created' | 'configured' | 'unchanged';

/**
 * What an apply did. A new resourceVersion alone proves nothing, since a controller may have written a
 * status, an annotation or a CA bundle between our read and our apply.
 */
export function actionOf(before: KubeObject | undefined, after: KubeObject, manager: string): Action {
  if (!before || before.metadata.uid !== after.metadata.uid) return 'created';
  if (before.metadata.resourceVersion === after.metadata.resourceVersion) return 'unchanged';

  const [ours, oursNow] = [entryOf(before, manager), entryOf(after, manager)];
  if (!isDeepStrictEqual(ours, oursNow)) return 'configured';
  // The server stamps our entry when we change something, but only to the second.
  const isRecent = oursNow?.time === latestWrite(after);
  return isRecent && !isDeepStrictEqual(contentOf(before, ours), contentOf(after, ours))
    ? 'configured'
    : 'unchanged';
}

function entryOf(object: KubeObject, manager: string) {
  return object.metadata.managedFields?.find((entry) => entry.manager === manager && !entry.subresource);
}

function latestWrite(object: KubeObject): string | undefined {
  return (object.metadata.managedFields ?? [])
    .map((entry) => entry.time ?? '')
    .toSorted()
    .at(-1);
}

/** Everything but the status, and of the metadata only the labels and annotations that we own. */
function contentOf(
  { metadata, status: _status, ...content }: KubeObject,
  entry: { fieldsV1?: object } | undefined,
) {
  const owned = JSON.stringify(entry?.fieldsV1 ?? {});
  const ours = (map: Record<string, string> = {}) =>
    Object.entries(map).filter(([key]) => owned.includes(JSON.stringify(`f:${key}`)));
  return { content, labels: ours(metadata.labels), annotations: ours(metadata.annotations) };
}
