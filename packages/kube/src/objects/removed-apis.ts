import { BUILT_IN_KINDS } from './built-in-kinds.ts';
import type { KindRef } from './object.ts';

/** Versions that Kubernetes once served. Waiting for one to appear would be in vain. */
const REMOVED = new Set([
  'apps/v1beta1',
  'apps/v1beta2',
  'extensions/v1beta1',
  'admissionregistration.k8s.io/v1beta1',
  'apiextensions.k8s.io/v1beta1',
  'apiregistration.k8s.io/v1beta1',
  'certificates.k8s.io/v1beta1',
  'coordination.k8s.io/v1beta1',
  'networking.k8s.io/v1beta1',
  'rbac.authorization.k8s.io/v1alpha1',
  'rbac.authorization.k8s.io/v1beta1',
  'scheduling.k8s.io/v1beta1',
  'autoscaling/v2beta1',
  'batch/v1beta1',
  'discovery.k8s.io/v1beta1',
  'events.k8s.io/v1beta1',
  'node.k8s.io/v1beta1',
  'policy/v1beta1',
  'autoscaling/v2beta2',
  'flowcontrol.apiserver.k8s.io/v1beta1',
  'storage.k8s.io/v1beta1',
  'flowcontrol.apiserver.k8s.io/v1beta2',
  'flowcontrol.apiserver.k8s.io/v1beta3',
]);

/** Says what to use in place of a version that is gone, or nothing if this is not one. */
export function explainRemoval({ apiVersion, kind }: KindRef): string | undefined {
  if (!REMOVED.has(apiVersion)) return undefined;
  if (kind === 'PodSecurityPolicy') {
    return 'PodSecurityPolicy was removed in Kubernetes 1.25. Use Pod Security admission, through labels on the namespace.';
  }
  const successor = Object.entries(BUILT_IN_KINDS).find(([name]) => name === kind)?.[1][0];
  return successor && `${apiVersion} ${kind} has been removed from Kubernetes. Use ${successor}.`;
}
