export type {
  AdmissionRequest,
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
export { failureOf, type RunFailure } from './testing/failure.ts';
export type { Running } from './testing/running.ts';
export { startSandbox, type Sandbox, type SandboxOptions } from './testing/sandbox.ts';
