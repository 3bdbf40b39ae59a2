import { isPlainObject } from '#core';
import { asSent, groupKind, isBuiltInNamespaced, isCrd, type KubeObject } from '#kube';

/**
 * Gives objects the namespace that they would land in, without asking a cluster. A custom resource whose
 * CRD is not among them is taken to be namespaced, as most are.
 */
export function placeOffline(objects: readonly KubeObject[], namespace: string): KubeObject[] {
  const clusterScoped = new Set(
    objects
      .filter((object) => isCrd(object) && object.spec?.scope === 'Cluster')
      .map(({ spec }) => `${String(isPlainObject(spec?.names) && spec.names.kind)}.${String(spec?.group)}`),
  );
  return objects.map((object) =>
    asSent(object, isBuiltInNamespaced(object) ?? !clusterScoped.has(groupKind(object)), namespace),
  );
}
