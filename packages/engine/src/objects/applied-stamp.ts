import { withSortedKeys } from '#core';
import { withMetadata, type KubeObject } from '#kube';
import { digest } from '#inventory';

/**
 * A digest of what was applied, and of the fields that this left with `manager`. Whoever changes or removes such a
 * field takes it from that manager, while a new status leaves the stamp as it is. The record keys it.
 */
export function stampOf(body: KubeObject, live: KubeObject, manager: string): string {
  const ours = live.metadata.managedFields?.filter((entry) => entry.manager === manager);
  const content = withMetadata(body, { uid: undefined, resourceVersion: undefined });
  // The server does not promise to spell a map's keys in one order.
  const owned = JSON.stringify([live.metadata.uid, ours], (_key, value) => withSortedKeys(value));
  return digest(JSON.stringify(content) + owned, 8);
}
