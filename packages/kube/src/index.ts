export { actionOf, type Action } from './apply/change.ts';
export { changedFields } from './apply/changed-fields.ts';
export { addedFields, withoutFields } from './apply/additions.ts';
export { applyResolving, conflictsIn, resolveConflicts, type ConflictResolver } from './apply/conflicts.ts';
export { withoutDropped } from './apply/dropped-fields.ts';
export { findErasure } from './apply/erasure.ts';
export { childOf, counterpart, locate, nameOf, type Location } from './apply/field-path.ts';
export { changesTo, takesEntries } from './apply/foreign.ts';
export { ignoredLocations, keepLiveValues, type IgnoredField } from './apply/ignore-fields.ts';
export { fieldsOf, ownersOf } from './apply/managed-fields.ts';
export { PATCH_MANAGERS, roleOf } from './apply/managers.ts';
export { movedPorts } from './apply/moved-ports.ts';
export { keysOf, planApply, type ApplyDecision, type Situation, type Update } from './apply/plan-apply.ts';
export type { ApplyPolicy, ApplyRules, FullApplyRules } from './apply/policy.ts';
export { applyError, type ApplyRefusal } from './apply/refusal.ts';
export { inStages, isAggregating, REMOVAL_ORDER, stageOf } from './apply/stages.ts';
export {
  appliedClientSide,
  blockedStrategy,
  keysFromStringData,
  patchedBy,
  takeOverFields,
} from './apply/take-over.ts';
export { Connection } from './client/connection.ts';
export { listEachKind, servedKinds } from './client/every-kind.ts';
export { connectionOf, KubeClient, type ClientBinding } from './client/kube-client.ts';
export type {
  Kube,
  LogOptions,
  PodExecOptions,
  PodExecResult,
  Snapshot,
  Tunnel,
  TunnelOptions,
} from './client/kube.ts';
export { ownerChains } from './client/owner-chain.ts';
export { runsOf, streamLog, watchRuns, type ContainerRun } from './client/pod-logs.ts';
export { PARALLEL_REQUESTS, readLive } from './client/read-live.ts';
export { readerOf } from './client/read-many.ts';
export { allNotYet, ApiError, hasStatus, ignoreStatus, isNotYet, notYet } from './connection/api-error.ts';
export {
  accessOf,
  clusterFromKubeconfig,
  isCluster,
  loadCluster,
  makeCluster,
  type Cluster,
} from './connection/cluster.ts';
export type { KubeConfigLike } from './connection/from-client-node.ts';
export { authorityOf, certificateOf } from './connection/credentials.ts';
export {
  loadAccess,
  parseAccess,
  toKubeconfig,
  type Access,
  type KubeconfigChoice,
} from './connection/kubeconfig.ts';
export { inPlainWords } from './connection/plain-words.ts';
export { proxyFor } from './connection/proxy.ts';
export type { StepToCome, Suspects } from './diagnosis/case/evidence.ts';
export type { Rule } from './diagnosis/case/rule.ts';
export { collect, depthFor } from './diagnosis/collect.ts';
export { diagnose } from './diagnosis/diagnose.ts';
export { toDiagnosis } from './diagnosis/monitor.ts';
export type {
  DiagnosisRule,
  FindRule,
  LogRule,
  RuleAnswer,
  RuleInquiry,
  RuleStanding,
  RuleSubjects,
} from './diagnosis/own/forms.ts';
export { toRules } from './diagnosis/own/own-rules.ts';
export { Reader } from './diagnosis/reader.ts';
export { eventsAsText } from './diagnosis/save.ts';
export { survey } from './diagnosis/survey.ts';
export type { Waiter } from './diagnosis/waiter.ts';
export { accountOf, binds } from './diagnosis/wiring/rbac.ts';
export { checkFit, mayMisfit, type Misfit } from './fit/check-fit.ts';
export { viewOf } from './fit/cluster-view.ts';
export { describeNeeds, needsOf, type Needs } from './fit/needs.ts';
export { Planned, type PlannedChange, type PlannedStep } from './fit/planned.ts';
export { withoutDuplicates } from './manifests/duplicates.ts';
export { Allowance, LARGEST_SOURCE_BYTES } from './manifests/limits.ts';
export { parseManifests, parseSourced, toObjects, type SourcedObject } from './manifests/parse.ts';
export { asSent, placeOffline } from './manifests/placement.ts';
export { MergedObjectsError } from './manifests/merged-objects.ts';
export { mergeValues } from './manifests/merge-values.ts';
export { decodeText, fileError, readText, statPath } from './manifests/read-text.ts';
export { transformObject, type Transform } from './manifests/transform.ts';
export { withStandIns, type Variables, variablesUsedIn } from './manifests/variables.ts';
export { findMisspeltVariables, type Filled } from './manifests/misspelt-variables.ts';
export {
  assertSeparated,
  parseDocument,
  parseLeavingText,
  parseYaml,
  splitDocuments,
  toYaml,
} from './manifests/yaml.ts';
export { BUILT_IN_KINDS, findBuiltInKind, isBuiltInGroup, kindRef } from './objects/built-in-kinds.ts';
export type { BuiltIn } from './objects/built-in-types.ts';
export { changedKeys, dataOf, isConfiguration, usesOf } from './objects/configuration.ts';
export { containersOf, mapsIn } from './objects/containers.ts';
export {
  compareObjects,
  contentOf,
  isStoredAs,
  LAST_APPLIED,
  overlay,
  satisfies,
} from './objects/content.ts';
export { holdsData, isClaim, isContainer, isKnownToHoldNone, isPrecious, isVolume } from './objects/data.ts';
export { describeFixedChanges } from './objects/fixed-fields.ts';
export { imagesIn, mapImages, qualifiedImage, type ImageUse } from './objects/images.ts';
export { addNames, Masking } from './objects/masking.ts';
export {
  describeObject,
  describeRef,
  groupKind,
  groupOf,
  isCrd,
  isExpiringJob,
  keyOf,
  OCCASION,
  refOf,
  withAnnotations,
  withMetadata,
  type KindRef,
  type KubeObject,
  type Manifest,
  type ObjectMeta,
  type ObjectRef,
} from './objects/object.ts';
export { resource, splitSpec, type ObjectOf, type Resource, type ResourceSpec } from './objects/resource.ts';
export type { Right } from './objects/right.ts';
export { isSecret, secretValuesOf, maskSecretData, withEncodedData } from './objects/secret-data.ts';
export { mapPodSpecs, podSpecsOf } from './objects/pod-specs.ts';
export { isClaimOf, podsBlockingRollout, specIfStatefulSet } from './objects/stateful-sets.ts';
export type { Wire } from './objects/wire.ts';
export { NO_OPERATORS, outcomeOfExpired, judgeMissing, PLAYED_KINDS } from './readiness/from-cluster.ts';
export { hasReadiness, readiness, ruleIn } from './readiness/readiness.ts';
export { findCondition } from './readiness/status/conditions.ts';
export {
  ready,
  type Readiness,
  type ReadinessRule,
  type ReadinessRules,
} from './readiness/status/verdict.ts';
export { assertDigest, assertNoPage, download, downloadText, PROGRAM_LIMITS } from './sources/download.ts';
export { describeUrl, forwardRequest, isUrl, type PinnedUrl } from './sources/http.ts';
export { buildKustomization, type EmptyFile } from './sources/kustomization.ts';
export { checkLogins, checkPaths, pathsIn, sourcesAt, type Locations } from './sources/locations.ts';
export {
  assertMayLogIn,
  credentialsIn,
  maySendLoginTo,
  plainLoginError,
  splitLogin,
  withoutCredentials,
} from './sources/logins.ts';
export {
  checkManifests,
  readSources,
  sourcesOfManifests,
  type ManifestSources,
} from './sources/manifest-sources.ts';
export { readYaml } from './sources/read-yaml.ts';
export { isRemoteSource, type ChartSource, type RemoteSource, type Source } from './sources/source.ts';
export { asSopsFile, decryptSops, isEncrypted, withoutSopsComments, type SopsFile } from './sources/sops.ts';
export { unpackProgram } from './sources/unpack-program.ts';
export { awaitGone } from './waiting/await-gone.ts';
export { awaitObjects } from './waiting/await-objects.ts';
export { waitForGoal, lookForGoal } from './waiting/for-goal.ts';
export { judgeNow } from './waiting/judge-now.ts';
export { outlastStatus } from './waiting/outlast-status.ts';
export { unansweredSince } from './readiness/custom/answer.ts';
export type { ObjectWait } from './waiting/for-objects.ts';
export type { UrlResponse } from './waiting/for-url.ts';
export type { Goal, Selector, WaitForOptions } from './waiting/goals.ts';
export { untilAccepted } from './waiting/until-accepted.ts';
