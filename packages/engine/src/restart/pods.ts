import { groupKind, ignoreStatus, type KubeObject, type ObjectRef } from '#kube';
import type { Entries } from '#inventory';
import type { FullContext } from '../step/full-context.ts';

/** A Job cannot change, and a CronJob's next Job reads everything anew. */
export function canRoll(kind: Pick<ObjectRef, 'apiVersion' | 'kind'>): boolean {
  return /^((Deployment|StatefulSet|DaemonSet)\.apps|Rollout\.argoproj\.io)$/.test(groupKind(kind));
}

/** A ReplicaSet is named after its owner and the hash in one of these labels. */
const MAKERS_OF_REPLICA_SETS = [
  { label: 'pod-template-hash', apiVersion: 'apps/v1', kind: 'Deployment' },
  { label: 'rollouts-pod-template-hash', apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' },
];

/** What has made a pod, or else the pod itself. */
export function workloadOf(pod: KubeObject): ObjectRef {
  const { namespace, labels = {}, ownerReferences } = pod.metadata;
  const owner = ownerReferences?.find(({ controller }) => controller) ?? { ...pod, name: pod.metadata.name };
  const maker = MAKERS_OF_REPLICA_SETS.find(
    ({ label }) => owner.kind === 'ReplicaSet' && owner.name.endsWith(`-${labels[label]}`),
  );
  const name = maker ? owner.name.slice(0, owner.name.lastIndexOf('-')) : owner.name;
  return { apiVersion: (maker ?? owner).apiVersion, kind: (maker ?? owner).kind, name, namespace };
}

export function isOwnWorkload(ref: ObjectRef, entries: Entries): boolean {
  return canRoll(ref) && /^(made|release)$/.test(entries.find(ref)?.origin ?? '');
}

/** The pods that go on running, whether or not they have started yet. */
export async function lastingPods(
  namespace: string | undefined,
  { kube }: Pick<FullContext, 'kube'>,
): Promise<KubeObject[]> {
  const fieldSelector = 'spec.restartPolicy=Always,status.phase!=Failed,status.phase!=Succeeded';
  // Whoever may not list pods has no workload there that Slipway could wait for.
  const pods = await kube.quietly().list('pods', { namespace, fieldSelector }).catch(ignoreStatus(403));
  return ((pods ?? []) as KubeObject[]).filter(({ metadata }) => !metadata.deletionTimestamp);
}
