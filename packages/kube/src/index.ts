export { applyObjects, inNamespace, type Applied, type ApplyPolicy } from './apply/apply-objects.ts';
export type { Action } from './apply/change.ts';
export { conflictsIn, makeConflictResolver } from './apply/conflicts.ts';
export { rememberFields } from './apply/field-memory.ts';
export { counterpart } from './apply/field-path.ts';
export { ignoredLocations, keepLiveValues, type IgnoredField } from './apply/ignore-fields.ts';
export { ensureNamespace } from './apply/namespace.ts';
export { untilAccepted } from './apply/persist.ts';
export { inStages } from './apply/stages.ts';
export { explainAbsence } from './client/absence.ts';
export { ApiError, hasStatus, ignoreStatus, inPlainWords, isNotYet, notYet } from './client/api-error.ts';
export { Connection } from './client/connection.ts';
export type { ApiResource } from './client/discovery.ts';
export { classifyMessage } from './client/error-classes.ts';
export { KubeClient, toSelector } from './client/kube-client.ts';
export type * from './client/kube.ts';
export { isLoopback } from './connection/agent.ts';
export {
  clusterFromKubeconfig,
  makeCluster,
  type Cluster,
  type ClusterDetails,
} from './connection/cluster.ts';
export { loadAccess, parseAccess, type KubeconfigChoice } from './connection/kubeconfig.ts';
export type { Suspects } from './diagnosis/evidence.ts';
export { diagnosing } from './diagnosis/monitor.ts';
export { survey } from './diagnosis/survey.ts';
export { parseManifests, parseSourced, toObjects, type SourcedObject } from './manifests/parse.ts';
export { decodeText, fileError, LARGEST_SOURCE_BYTES, readText } from './manifests/read-text.ts';
export { parseDocument, parseYaml, splitDocuments, toYaml } from './manifests/yaml.ts';
export {
  findBuiltInKind,
  isBuiltInGroup,
  isBuiltInNamespaced,
  kindRef,
  type BuiltInKind,
} from './objects/built-in-kinds.ts';
export type { BuiltIn } from './objects/built-in-types.ts';
export * from './objects/object.ts';
export { explainRemoval } from './objects/removed-apis.ts';
export * from './objects/resource.ts';
export { isSecret, maskSecretData, secretValuesOf } from './objects/secret-data.ts';
export type { Wire, WireObject } from './objects/wire.ts';
export { awaitObjects } from './readiness/await-objects.ts';
export { declaresStatus } from './readiness/circumstances.ts';
export { conditionsOf, describeCondition, findCondition, isStale, STALE } from './readiness/conditions.ts';
export { Settling } from './readiness/settling.ts';
export { readiness } from './readiness/readiness.ts';
export type { Readiness, ReadinessRule, ReadinessRules } from './readiness/verdict.ts';
export type { StepContext } from './sdk/context.ts';
export * from './sdk/define.ts';
export { kubernetes, type CallerCluster, type KubernetesOptions, type SandboxMode } from './sdk/platform.ts';
