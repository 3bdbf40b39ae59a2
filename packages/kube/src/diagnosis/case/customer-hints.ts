import { commandLine, forAuthor, isForCustomer } from '#core';
import type { KnownCause } from './causes.ts';

/** Their usual remedy is in the cluster, and so is the customer's. */
const OF_CLUSTER: ReadonlySet<string> = new Set<KnownCause>([
  'node-not-ready',
  'no-controller-manager',
  'volume-attach',
  'not-started',
  'unbound-claim',
  'scheduling-gated',
  'pod-sandbox',
  'finalizer',
  'stuck-rollout',
  'webhook-unavailable',
]);

/** What can be done about these without a change to the plan. */
const WITHOUT_PLAN: Partial<Record<KnownCause, string>> = {
  'pod-security': "Relax the namespace's Pod Security level.",
  'admission-denied': 'Exempt the namespace from the policy.',
  'limit-range': "Widen the namespace's LimitRange.",
  quota: "Raise the namespace's ResourceQuota.",
  'missing-class': 'Create the class.',
  'missing-secret': 'If you were to provide it, create it in that namespace.',
  'missing-config-map': 'If you were to provide it, create it in that namespace.',
  'missing-key': 'If the object is yours, add the key.',
  'missing-claim': 'If you were to provide the claim, create it.',
  'missing-storage-class': 'Create that storage class, or see whether an input names it.',
  'image-pull':
    'Check that the nodes can reach the registry and trust it. If it needs a login, pass --registry-username or --pull-secret.',
  evicted: 'Free that resource on the node.',
  unschedulable: 'Add a node that meets these constraints, or make room on one.',
  'no-scheduler': 'Start that scheduler.',
  'volume-mount': "Check the volume's driver on the node.",
  'network-policy': 'If the NetworkPolicy is yours, allow that traffic in it.',
  'unserved-version': 'Install a version of that CRD, and of its operator, that serves this API version.',
  'no-load-balancer': 'Install a load balancer controller.',
  'slow-pull': 'Pass a longer --timeout.',
  'still-running': 'If it only needs time, pass a longer --timeout.',
  'resource-pending': 'If it only needs time, pass a longer --timeout.',
};

/** A bundle's user is offered only what needs no change to the plan. The rest is marked, to be passed on. */
export function hintForReader(cause: string, hint: string): string {
  if (!isForCustomer() || OF_CLUSTER.has(cause)) return hint;
  const own =
    WITHOUT_PLAN[cause as KnownCause] ?? `Run "${commandLine('report')}", and send the file to the vendor.`;
  return `${own} ${forAuthor(hint)}`;
}
