export { formatFindings, type Cause, type Diagnosis } from './diagnosis.ts';
export { formatDuration, toMilliseconds, type Duration } from './duration.ts';
export {
  isSlipwayError,
  messageOf,
  SlipwayError,
  systemCodeOf,
  withPrefix,
  type ErrorCode,
} from './errors.ts';
export { CommandError, exec, type ExecOptions, type ExecResult } from './host/exec.ts';
export { cacheFolder, findTool, toolFolder, toolName, type Tool } from './host/tools.ts';
export { Workspace } from './host/workspace.ts';
export { all, sensitive, text } from './output/derive.ts';
export type { Input, Inputs, Resolved } from './output/input.ts';
export { isOutput, type Output } from './output/output.ts';
export { groupBy, isPlainObject, MAX_NESTING, toArray } from './plain-data.ts';
export { givenOptions } from './plan/check-plan.ts';
export type { AnyDefinition, Awaitable, Definition, Reading, ValidationContext } from './plan/definition.ts';
export { toPlannedStep, type Node, type PlannedStep } from './plan/graph.ts';
export { makeGroup, type Gated } from './plan/group.ts';
export * from './plan/option-schemas.ts';
export { isPlan, makePlan, optionsOf, type Plan } from './plan/plan.ts';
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
export { poll, withBackoff } from './run/backoff.ts';
export type { BaseContext, Pulse, RetryOptions } from './run/context.ts';
export type * from './run/events.ts';
export type { OpenPlatform, Platform } from './run/platform.ts';
export { checkedGraph } from './run/preflight.ts';
export { previewPlan, type RenderedStep } from './run/preview-plan.ts';
export {
  InstallError,
  type Failure,
  type RunResult,
  type StepResult,
  type StepStatus,
} from './run/result.ts';
export { runPlan } from './run/run-plan.ts';
export type { Session } from './run/session.ts';
export type { BaseRunOptions } from './run/settings.ts';
export { abandonOnAbort, DeadlineError, onAbort, sharedController, withTimeLimit } from './run/signals.ts';
export { MASK } from './secrets.ts';
export { didYouMean } from './text/near-names.ts';
export { clip, count, describeValue, lastLines, listSome } from './text/phrases.ts';
