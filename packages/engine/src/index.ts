export { diffSteps } from './diff/diff.ts';
export type { StepDiff } from './diff/step-diff.ts';
export { uninstall, type Removal } from './down/down.ts';
export { RECREATE_HINT } from './objects/apply-object.ts';
export { applyObjects } from './objects/apply-objects.ts';
export { diffNamespace, diffObjects, diffRecreate, tryChange, wouldStop } from './objects/diff-objects.ts';
export { compareSources } from './diff/check-sources.ts';
export { fetchOnce, notFetchedYet } from './objects/fetch-once.ts';
export { conflictResolverFor, rememberFields } from './objects/field-memory.ts';
export { objectionTo, PlanFault, type Objection, type TriedChange } from './objects/objection.ts';
export { noteReaders } from './objects/outdated-pods.ts';
export { recordExisting, recordNamespace } from './objects/record-existing.ts';
export { isFailedJob, isImmutable, makeWayFor } from './objects/recreate.ts';
export { restarterFor } from './objects/restarts.ts';
export type { SandboxMode } from './platform/equipment.ts';
export { kubernetes } from './platform/platform.ts';
export { prerequisite, prerequisiteOf, type PrerequisiteOptions } from './prerequisite/prerequisite.ts';
export type { KubernetesOptions } from './session/options.ts';
export { PREREQUISITE_KIND, sharedInstance } from './session/shared-installs.ts';
export { masked, renderSteps } from './render/render.ts';
export { homeEntries, kubernetesOf, reachClusters } from './session/sites.ts';
export { isPrebuilt, type Bundled } from './sources/bundled.ts';
export { cachedPath, clearCache, measureCache, sourceCacheFolder } from './sources/cache.ts';
export type { PullChart } from './sources/download.ts';
export { addressesOf, describeSource, identityOf, keyOfSource } from './sources/identity.ts';
export { LOCK_FILE, readLockFile, writeLockFile, type Lock, type Pin } from './sources/lock-file.ts';
export type { Once } from './sources/store.ts';
export { surveySources, type StepSources } from './sources/survey.ts';
export { historyOfInstall } from './status/history.ts';
export { readLogs, type LogLine, type LogsRequest } from './status/logs.ts';
export { statusOfSteps, type StepHealth } from './status/status.ts';
export type { StepContext } from './step/context.ts';
export {
  defineHandler,
  unwrapHandler,
  type HandledResource,
  type HandlerDecision,
  type HandlerDefinition,
  type ResourceHandler,
} from './step/define-handler.ts';
export {
  defineStep,
  group,
  plan,
  type GroupOptions,
  type PlanOptions,
  type StepDefinition,
  type StepFactory,
  type StepOptions,
} from './step/define.ts';
export { fullContext, type FullContext, type Relocation } from './step/full-context.ts';
export { option } from './step/option.ts';
export type { AppliedObject, ApplyObjectsOptions, StepObjects } from './step/step-objects.ts';
export {
  RIGHTS,
  traitsOf,
  type ChartOfStep,
  type ChartToType,
  type StepRights,
  type StepTraits,
} from './step/traits.ts';
export { readOutputs } from './up/outputs.ts';
