export { digestOf, readMemo, withFunctionsOf, writeMemo, writeStepMemo, type Memo } from './engine/memo.ts';
export { diagnosesOption, findFaultInDiagnoses } from './plan/diagnoses-option.ts';
export { keyFingerprint } from './secrets/fingerprints.ts';
export { hideTexts, restoreHidden } from './secrets/hidden-texts.ts';
export { hmacOf, keyDigest, makeSalt, matchesDigest } from './secrets/keyed-digest.ts';
export type { Installing, OpenPlatform, StepMemory, Target } from './engine/open-platform.ts';
export type { Platform } from './engine/platform.ts';
export { checkedGraph, preflightSteps } from './engine/preflight.ts';
export type { RemovalStep } from './engine/removal-step.ts';
export { checkInputs, resolveInputs } from './engine/resolve-inputs.ts';
export { toolsOf, usesToolsInPreviews } from './engine/validate-step.ts';
export { conduct, installPlan, runPlan } from './run/run-plan.ts';
export type { Run } from './engine/run.ts';
export { WITHIN, type Session } from './engine/session.ts';
export { RUN_SCHEMAS, type BaseRunOptions } from './engine/settings.ts';
export {
  isSlipwayError,
  messageOf,
  SlipwayError,
  systemCodeOf,
  withPrefix,
  type ErrorCode,
} from './errors.ts';
export { DiagnosedError, formatFindings, type Cause, type Diagnosis } from './events/diagnosis.ts';
export type * from './events/events.ts';
export {
  InstallError,
  type Failure,
  type Kept,
  type Removed,
  type RunResult,
  type StepResult,
  type StepStatus,
} from './events/result.ts';
export { describeInputs, type InputsSchema } from './inputs/describe.ts';
export type { Question } from './inputs/input-values.ts';
export { findNoted, type LeftOut, type Match } from './inputs/secret-notes.ts';
export { followTrace, TRACER, type ReadBack } from './inputs/trace.ts';
export { all, sensitive, text } from './output/derive.ts';
export { Evaluator, hasPlaceholder, known, unknownUntil, type Evaluated } from './output/evaluate.ts';
export type { Input, Inputs, Resolved } from './output/input.ts';
export {
  inputsBehind,
  mappedInputsBehind,
  isOutput,
  knownAfter,
  mapsWith,
  restsOnInstalled,
  stepsBehind,
  type Output,
} from './output/output.ts';
export {
  groupBy,
  isPlainObject,
  leavesOf,
  mapLeaves,
  MAX_NESTING,
  sortedBy,
  toArray,
  withSortedKeys,
  type Awaitable,
} from './plain-data.ts';
export { actionsOf, forAction, stepsOfActions, withActions } from './plan/actions.ts';
export { givenOptions } from './plan/check-plan.ts';
export { inputsOf, presetsOf } from './plan/declared-inputs.ts';
export { makeGroup, type Gated } from './plan/group.ts';
export { input, variableOf } from './plan/input.ts';
export { ancestry, nearest, toPlannedStep, type Node } from './plan/node.ts';
export * from './plan/option-schemas.ts';
export { callingFolder } from './plan/calling-folder.ts';
export { buildGraph } from './plan/graph.ts';
export { findStrayInputs, specNamed } from './inputs/sources.ts';
export { folderOf, isPlan, makePlan, optionsOf, productOf, type Plan } from './plan/plan.ts';
export { selectSteps, stepsNamed } from './plan/select.ts';
export {
  makeStep,
  type CommonOptions,
  type Condition,
  type Retry,
  type ScopeOptions,
  type Skippable,
  type Step,
  type Steps,
} from './plan/step.ts';
export { installed, isGatedByVersion, rangeOption, versionOption, type Installed } from './plan/version.ts';
export { inspectPlan, withPreview } from './preview/inspect-plan.ts';
export { Preview, type ResolvedStep } from './preview/preview.ts';
export { renderStep, type RenderedStep } from './preview/render-steps.ts';
export { CommandError, exec, type ExecOptions, type ExecResult } from './process/exec.ts';
export { asOwnOutput, keepOutputMasked } from './process/masked-output.ts';
export { makePrivateFolder } from './process/private-files.ts';
export { cacheFolder, findTool, installableTool, toolFolder, toolName, type Tool } from './process/tools.ts';
export { thisHost, type Host } from './process/host.ts';
export {
  describeTool,
  downloadFor,
  findDownload,
  isStoredTool,
  isVendorTool,
  tool,
} from './process/vendor-tool.ts';
export type { ToolDownload, ToolOptions, ToolPlatform, VendorTool } from './process/vendor-tool.ts';
export { Workspace } from './process/workspace.ts';
export { safePath } from './report/report.ts';
export type { SavedFile } from './report/page.ts';
export { isHealthy, renderSnapshot } from './report/snapshot-page.ts';
export {
  hasCredentialShape,
  isCredentialAt,
  isCredentialName,
  redactData,
  redactText,
  wordsIn,
} from './secrets/credentials.ts';
export { holdsSecret } from './secrets/holds-secret.ts';
export { MASK, Secrets } from './secrets/secrets.ts';
export type { Change } from './step/change.ts';
export type { BaseContext, Lifetime, Pulse, RetryOptions, RunnerContext } from './step/context.ts';
export type {
  AnyDefinition,
  Definition,
  OptionSchemas,
  Reading,
  ValidationContext,
} from './step/definition.ts';
export { runsOnNoCluster } from './step/definition.ts';
export { ownerOf } from './step/scope.ts';
export { sharedStep } from './step/shared-step.ts';
export { describeStep, type InputOptions, type InputSpec, type StepSpec } from './step/spec.ts';
export { didYouMean, nearNames, slipBetween } from './text/near-names.ts';
export { clip, count, describeValue, lastLines, listSome } from './text/phrases.ts';
export { adviceFor, commandLine, forAuthor, isForCustomer, speakToCustomer } from './text/reader.ts';
export { poll, withBackoff } from './time/backoff.ts';
export { formatDuration, toMilliseconds, type Duration } from './time/duration.ts';
export { abandonOnAbort, DeadlineError, onAbort, sharedController, withTimeLimit } from './time/signals.ts';
