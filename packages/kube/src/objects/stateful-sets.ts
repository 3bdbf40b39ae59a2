import type { BuiltIn } from './built-in-types.ts';
import { groupKind, type KubeObject } from './object.ts';

export function specIfStatefulSet(object: KubeObject): BuiltIn<'StatefulSet'>['spec'] {
  return groupKind(object) === 'StatefulSet.apps' ? (object as BuiltIn<'StatefulSet'>).spec : undefined;
}

/** Whether one of a StatefulSet's pods would get this claim, as `data-db-0`. */
export function isClaimOf(object: KubeObject, { metadata: { name, namespace } }: KubeObject): boolean {
  const stems = (specIfStatefulSet(object)?.volumeClaimTemplates ?? []).map(
    (template) => `${template.metadata?.name}-${object.metadata.name}-`,
  );
  return (
    namespace === object.metadata.namespace &&
    stems.some((stem) => name.startsWith(stem) && /^\d+$/.test(name.slice(stem.length)))
  );
}

/** The claims that Kubernetes deletes if a StatefulSet with `whenScaled: Delete` goes from `live` to `next`. */
export function claimsLostByScaling(live: KubeObject, next: KubeObject): string[] {
  const [was, wanted] = [specIfStatefulSet(live), specIfStatefulSet(next)];
  if (!was || wanted?.persistentVolumeClaimRetentionPolicy?.whenScaled !== 'Delete') return [];
  const [start, replicas = 1] = [wanted.ordinals?.start ?? 0, wanted.replicas ?? was.replicas];
  const ordinals = Array.from(
    { length: was.replicas ?? 1 },
    (_, index) => (was.ordinals?.start ?? 0) + index,
  );
  return ordinals
    .filter((ordinal) => ordinal < start || ordinal >= start + replicas)
    .flatMap((ordinal) =>
      (was.volumeClaimTemplates ?? []).map(
        ({ metadata }) => `${metadata?.name}-${live.metadata.name}-${ordinal}`,
      ),
    );
}

/** The pods of an older template that will not get ready by waiting, and so keep a rolling update from starting. */
export function podsBlockingRollout(set: KubeObject, pods: readonly KubeObject[]): KubeObject[] {
  const { type, rollingUpdate } = specIfStatefulSet(set)?.updateStrategy ?? {};
  const revision = set.status?.updateRevision;
  if (type === 'OnDelete' || revision === undefined) return [];
  const start = (specIfStatefulSet(set)?.ordinals?.start ?? 0) + (rollingUpdate?.partition ?? 0);
  return pods.filter((pod) => {
    const { name, labels, ownerReferences, deletionTimestamp } = pod.metadata;
    return (
      ownerReferences?.some(({ uid }) => uid === set.metadata.uid) === true &&
      deletionTimestamp === undefined &&
      labels?.['controller-revision-hash'] !== revision &&
      Number(name.slice(name.lastIndexOf('-') + 1)) >= start &&
      cannotServe(pod as BuiltIn<'Pod'>)
    );
  });
}

/** It has never been ready, or it crashes. One that has served and has only turned unready may be recovering. */
function cannotServe({ status = {} }: BuiltIn<'Pod'>): boolean {
  const ready = status.conditions?.find(({ type }) => type === 'Ready');
  if (ready?.status === 'True') return false;
  const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
  if (!ready || containers.some(({ state }) => state?.waiting ?? state?.terminated?.exitCode)) return true;
  // The kubelet sets both when it first sees the pod.
  return Date.parse(String(ready.lastTransitionTime)) - Date.parse(String(status.startTime)) <= 1000;
}
