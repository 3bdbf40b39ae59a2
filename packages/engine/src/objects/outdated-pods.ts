import { abandonOnAbort, groupBy } from '#core';
import {
  changedKeys,
  ignoreStatus,
  isConfiguration,
  refOf,
  usesOf,
  type BuiltIn,
  type KubeObject,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';

/** Before a ConfigMap or a Secret changes: records the pods that have read what is about to be replaced. */
export async function noteReaders(
  before: KubeObject,
  after: KubeObject,
  context: FullContext,
): Promise<void> {
  const keys = isConfiguration(before) ? changedKeys(before, after) : [];
  if (keys.length === 0) return;
  const object = refOf(before);
  const readers = (await runningPods(object.namespace, context)).flatMap((pod) => {
    const uses = usesOf(pod as KubeObject).filter(
      (use) =>
        use.kind === object.kind &&
        use.name === object.name &&
        (use.keys ?? keys).some((key) => keys.includes(key)),
    );
    return uses.length > 0
      ? { pod: incarnationOf(pod), isRefreshed: uses.every((use) => use.isRefreshed) }
      : [];
  });
  if (readers.length === 0) return;

  const { entries } = await context.record.open();
  const more = [...groupBy(readers, ({ isRefreshed }) => isRefreshed)].map(([isRefreshed, some]) => ({
    object,
    isRefreshed,
    pods: some.map(({ pod }) => pod),
  }));
  entries.describe({ step: context.id, outdated: [...(entries.get(context.id)?.outdated ?? []), ...more] });
  await abandonOnAbort(entries.flush(), context.signal);
}

/** A container that restarts reads its variables anew. */
export function incarnationOf({ metadata, status }: BuiltIn<'Pod'>): string {
  return `${metadata.uid} ${status?.containerStatuses?.map(({ restartCount }) => restartCount).join()}`;
}

/** Objects are applied side by side, and those that ask together share one list. */
const listings = new WeakMap<FullContext, Map<string | undefined, Promise<BuiltIn<'Pod'>[]>>>();

export function runningPods(namespace: string | undefined, context: FullContext): Promise<BuiltIn<'Pod'>[]> {
  const underWay = listings.get(context) ?? new Map<string | undefined, Promise<BuiltIn<'Pod'>[]>>();
  const list = async () => {
    const pods = await context.kube
      .quietly()
      .list('pods', { namespace, fieldSelector: 'status.phase=Running' })
      .catch(ignoreStatus(403));
    return (pods ?? []).filter(({ metadata }) => !metadata.deletionTimestamp);
  };
  const listing = underWay.get(namespace) ?? list().finally(() => underWay.delete(namespace));
  listings.set(context, underWay.set(namespace, listing));
  return listing;
}
