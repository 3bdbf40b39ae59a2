export { ApiError, clusterFromKubeconfig, parseManifests, readiness, resource } from '#kube';
export type {
  BuiltIn,
  Cluster,
  IgnoredField,
  Kube,
  KubeObject,
  Manifest,
  ObjectMeta,
  ObjectRef,
  Readiness,
  ReadinessRule,
  ReadinessRules,
  Resource,
  Snapshot,
  Wire,
} from '#kube';
