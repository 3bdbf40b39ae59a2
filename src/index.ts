export { all, input, installed, InstallError, sensitive, SlipwayError, text } from '#core';
export type {
  Cause,
  Change,
  ClusterEvent,
  Diagnosis,
  DiagnosisEvent,
  Duration,
  ErrorCode,
  ExecOptions,
  ExecResult,
  Failure,
  FinishedEvent,
  Input,
  InputOptions,
  InputsEvent,
  InputsSchema,
  Installed,
  Kept,
  KeptEvent,
  LockEvent,
  MessageEvent,
  Output,
  Plan,
  PlanEvent,
  PlannedStep,
  Question,
  QueuedEvent,
  Reading,
  Removed,
  RemovedEvent,
  Reporter,
  Resolved,
  ResultEvent,
  Retry,
  RetryEvent,
  RunEvent,
  RunResult,
  StartedEvent,
  Step,
  StepResult,
  Steps,
  StepStatus,
  Tool,
  ValidationContext,
  VersionEvent,
} from '#core';
export { defineHandler, defineStep, group, plan } from '#engine';
export { resource } from '#kube';
export type {
  Cluster,
  DiagnosisRule,
  FindRule,
  LogRule,
  RuleAnswer,
  RuleInquiry,
  RuleStanding,
  RuleSubjects,
} from '#kube';
export type {
  Action,
  GroupOptions,
  PlanOptions,
  Removal,
  Desired,
  Outcome,
  ResourceHandler,
  StepContext,
  StepDefinition,
  StepDiff,
  StepFactory,
  StepHealth,
  StepOptions,
} from '#engine';
export type { RecordedResource, StepRecord } from '#inventory';
export { down, run, runAction, type ActionOptions, type DownOptions, type RunOptions } from './run.ts';
export { diff, graph, inputs, outputs, render, status } from './inspect.ts';
export type { DiffOptions, OutputsOptions, RenderedStep, RenderOptions, StatusOptions } from './inspect.ts';
export { doctor, list, type DoctorOptions, type ListOptions } from './cluster-wide.ts';
export { connect, history, logs, notes } from './installed.ts';
export type { ConnectOptions, LogsOptions, NotesOptions } from './installed.ts';
export { report, type ReportOptions, type ReportResult } from './report.ts';
export type { PastRun } from '#inventory';
export type { ListedInstall, LogLine } from '#engine';
