export type {
  AdmissionRequest,
  CommandHandler,
  Controller,
  CrashOptions,
  FaultKind,
  FaultOptions,
  Faults,
  PodSelector,
  Reconcile,
  ScriptedPods,
  Webhook,
  WebhookOptions,
} from '#sandbox';
export { failureOf, type RunFailure } from './failure.ts';
export { LifeCycleError, type LifeCycleOptions, type LifeCycleStage } from './life-cycle/check.ts';
export type { Running } from './running.ts';
export { startSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts';
