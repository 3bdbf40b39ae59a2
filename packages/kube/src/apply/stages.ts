import { groupBy } from '#core';
import { isBuiltInGroup } from '../objects/built-in-kinds.ts';
import type { KindRef, KubeObject } from '../objects/object.ts';

/** Each stage is applied in parallel, once the one before it is in. Kinds that are not listed come third. */
const STAGES: readonly (readonly string[] | 'other built-in kinds' | 'custom resources')[] = [
  ['Namespace', 'CustomResourceDefinition'],
  // The server checks a binding against its role, and a claim or a pod against its class.
  [
    'ClusterRole',
    'Role',
    'PriorityClass',
    'RuntimeClass',
    'StorageClass',
    'IngressClass',
    'LimitRange',
    'ResourceQuota',
  ],
  'other built-in kinds',
  ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job', 'CronJob', 'Pod'],
  'custom resources',
  // Last, or they would intercept the objects that their own backends are made of.
  [
    'MutatingWebhookConfiguration',
    'ValidatingWebhookConfiguration',
    'ValidatingAdmissionPolicyBinding',
    'APIService',
  ],
];

export function inStages<T>(items: readonly T[], kindOf: (item: T) => KindRef): T[][] {
  return [...groupBy(items, (item) => stageOf(kindOf(item)))]
    .toSorted(([a], [b]) => a - b)
    .map(([, stage]) => stage);
}

/** The stages as they are removed. A custom resource may need a webhook or an APIService to go. */
export const REMOVAL_ORDER = [4, 5, 3, 2, 1, 0];

/**
 * Such a role must go before those that it gathers. When one of them goes, Kubernetes applies the new rules,
 * which makes the role again if it has been deleted meanwhile.
 */
export function isAggregating({ kind, aggregationRule }: KubeObject): boolean {
  return kind === 'ClusterRole' && Boolean(aggregationRule);
}

export function stageOf({ apiVersion, kind }: KindRef): number {
  if (!isBuiltInGroup(apiVersion)) return STAGES.indexOf('custom resources');
  const listed = STAGES.findIndex((stage) => typeof stage !== 'string' && stage.includes(kind));
  return listed < 0 ? STAGES.indexOf('other built-in kinds') : listed;
}
