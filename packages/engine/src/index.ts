export { defineStep } from './change-set/define-step.ts';
export { diffSteps } from './diff/diff.ts';
export type { StepDiff } from './diff/step-diff.ts';
export { uninstall, type Removal } from './down/down.ts';
export { compareSources } from './diff/check-sources.ts';
export type { SandboxMode } from './platform/parts.ts';
export { kubernetes } from './platform/platform.ts';
export { prerequisite, type PlanPrerequisiteOptions } from './needed-plan/prerequisite.ts';
export { neededPlans, needOf } from './prerequisite/need.ts';
export { INSTALL_KIND, installAt } from './session/needed-install.ts';
export { prerequisiteOf, type PrerequisiteOptions } from './prerequisite/prerequisite.ts';
export type { KubernetesOptions } from './session/options.ts';
export { isPrerequisite, sharedInstance } from './session/shared-installs.ts';
export { CertainRefusal, type VerifiedChange } from './objects/tentative-refusal.ts';
export { isMisspelling } from './objects/misspelt.ts';
export { masked, renderSteps } from './render/render.ts';
export { kubernetesOf, reachClusters } from './session/kubernetes.ts';
export { isPrebuilt, type Bundled } from './sources/bundled.ts';
export { cachedPath, clearCache, measureCache, sourceCacheFolder } from './sources/cache.ts';
export { addressesOf, describeSource, identityOf, keyOfSource, type Identity } from './sources/identity.ts';
export { LOCK_FILE, readLockFile, writeLockFile, type Lock, type Pin } from './sources/lock-file.ts';
export { readCachedVersion } from './sources/cached-versions.ts';
export { listSources, type StepSources } from './sources/step-sources.ts';
export { sourceOfTool, ToolStore } from './sources/tool-store.ts';
export { listTools, type ToolsOfStep } from './tools/plan-tools.ts';
export { historyOfInstall } from './status/history.ts';
export { listInstalls, type ListedInstall } from './status/list.ts';
export { readLogs, type LogLine, type LogsRequest } from './status/logs.ts';
export { statusOfSteps, type StepHealth } from './status/status.ts';
export type { StepContext } from './step/context.ts';
export {
  defineHandler,
  unwrapHandler,
  type DesiredResource,
  type HandledResource,
  type HandlerDecision,
  type HandlerDefinition,
  type ResourceHandler,
} from './step/define-handler.ts';
export {
  group,
  plan,
  type Action,
  type GroupOptions,
  type PlanOptions,
  type StepDefinition,
  type StepFactory,
  type StepOptions,
} from './step/define.ts';
export type { Desired, DesiredRelease, Outcome } from './step/desired.ts';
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
export { peekAtVersion } from './session/peek.ts';
export { diagnoseInstall } from './support/doctor.ts';
export { REPORT_SUMMARY, supportFiles } from './support/snapshot.ts';
export { orphanInstall } from './orphan/orphan.ts';
export { readNotes } from './status/notes.ts';
