// All that a step of your own needs, without the code that runs plans. The built-in steps import only this and "slipway/kube".
export {
  all,
  cacheFolder,
  CommandError,
  findTool,
  installableTool,
  restoreHidden,
  sensitive,
  sharedStep,
  SlipwayError,
  text,
} from '#core';
export type {
  Awaitable,
  Change,
  Condition,
  Duration,
  ErrorCode,
  ExecOptions,
  ExecResult,
  Input,
  Inputs,
  Lifetime,
  OptionSchemas,
  Output,
  Reading,
  Resolved,
  Skippable,
  Step,
  Steps,
  Tool,
  ValidationContext,
} from '#core';
export type { DiagnosisRule, Right } from '#kube';
export { findInstalls } from '#inventory';
export type { EarlierStep, Install, RecordedResource, StepRecord } from '#inventory';
export { defineHandler, defineStep, group, option, prerequisite } from '#engine';
export type {
  AppliedObject,
  ApplyObjectsOptions,
  ChartOfStep,
  ChartToType,
  Desired,
  DesiredRelease,
  DesiredResource,
  HandledResource,
  HandlerDecision,
  HandlerDefinition,
  Outcome,
  ResourceHandler,
  StepContext,
  StepDefinition,
  StepFactory,
  StepObjects,
  StepOptions,
  StepRights,
  StepTraits,
} from '#engine';
