import { isPlainObject, leavesOf } from '#core';
import {
  groupKind,
  isBuiltInGroup,
  isClaim,
  isClaimOf,
  specIfStatefulSet,
  type KindRef,
  type KubeObject,
} from '#kube';

/** A workload counts even while it has no pod. */
export const WORKLOADS = ['StatefulSet', 'Deployment', 'DaemonSet', 'CronJob', 'Job', 'Pod'] as const;

/** The fields of a pod's spec that name an object of each kind, as `parent.field`. */
const REFERENCES: Readonly<Record<string, RegExp>> = {
  PersistentVolumeClaim: /^persistentVolumeClaim\.claimName$/,
  Secret: /^(secret\.secretName|(secret|secretRef|secretKeyRef|imagePullSecrets)\.name)$/,
  ConfigMap: /^configMap(Ref|KeyRef)?\.name$/,
};

export function isWorkload({ apiVersion, kind }: KindRef): boolean {
  return isBuiltInGroup(apiVersion) && [...WORKLOADS, 'ReplicaSet', 'ReplicationController'].includes(kind);
}

export function canBeUsed(data: KindRef): boolean {
  return groupKind(data) in REFERENCES;
}

export function uses(workload: KubeObject, data: KubeObject): boolean {
  return (
    namedBy(workload, groupKind(data)).has(data.metadata.name) || (isClaim(data) && isClaimOf(workload, data))
  );
}

export function usesAnyClaim(workload: KubeObject): boolean {
  const templates = specIfStatefulSet(workload)?.volumeClaimTemplates ?? [];
  return templates.length + namedBy(workload, 'PersistentVolumeClaim').size > 0;
}

const named = new WeakMap<KubeObject, Map<string, Set<string>>>();

/** The names of the objects of a kind that a workload refers to. A custom resource has no rule, so any of its texts may be one. */
export function namedBy(object: KubeObject, kind: string): ReadonlySet<string> {
  const byKind = named.get(object) ?? new Map<string, Set<string>>();
  const names =
    byKind.get(kind) ??
    new Set(
      isBuiltInGroup(object.apiVersion)
        ? namesAt(REFERENCES[kind], object.spec, 'spec')
        : leavesOf(object.spec).map(String),
    );
  named.set(object, byKind.set(kind, names));
  return names;
}

function namesAt(pattern: RegExp | undefined, value: unknown, parent: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => namesAt(pattern, item, parent));
  return Object.entries(isPlainObject(value) ? value : {}).flatMap(([key, child]) =>
    typeof child === 'string' && pattern?.test(`${parent}.${key}`) ? child : namesAt(pattern, child, key),
  );
}
