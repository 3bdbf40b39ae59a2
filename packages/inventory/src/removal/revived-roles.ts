import { isAggregating, refOf, type KubeObject } from '#kube';
import { isRevivedRole } from '../ownership/ownership.ts';
import type { RecordContext } from '../record/step-record.ts';

const QUIET_MS = 1000;

/**
 * Kubernetes writes an aggregating role's rules by an apply, which makes the role again if it has been deleted
 * meanwhile. Nothing shows that such a write is on its way, so this watches for a moment after the deletion.
 */
export async function deleteRevivedRoles(
  deleted: readonly KubeObject[],
  { kube }: RecordContext,
): Promise<void> {
  const names = deleted.filter(isAggregating).map(({ metadata }) => metadata.name);
  if (names.length === 0) return;
  let quietAt = performance.now() + QUIET_MS;
  const againInMs = () => quietAt - performance.now();
  const check = async ({ objects }: { objects: readonly KubeObject[] }) => {
    for (const role of objects.filter(isRevivedRole)) {
      await kube.delete(refOf(role), { uid: role.metadata.uid });
      quietAt = performance.now() + QUIET_MS;
    }
    return againInMs() <= 0 || undefined;
  };
  await kube.quietly().watch('clusterroles', { names, againInMs }, check);
}
