import { inspect } from 'node:util';
import { SlipwayError, type ErrorCode } from '../errors.ts';
import type { Diagnosis } from './diagnosis.ts';

/** `blocked`: something that it needs failed. `cancelled`: the run ended first. */
export type StepStatus = 'ready' | 'skipped' | 'failed' | 'blocked' | 'cancelled';

/** Why a step or a run has failed: a code for programs, and a message for people. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

/** How one step of a run has ended. */
export interface StepResult {
  readonly id: string;
  readonly kind: string;
  readonly status: StepStatus;
  /** From its start to its end. Zero if it never started. */
  readonly durationMs: number;
  readonly error?: Failure;
  /** Why it failed, where the cluster shows that. */
  readonly diagnosis?: Diagnosis;
  /** Further causes, where there are several. */
  readonly otherDiagnoses?: readonly Diagnosis[];
}

/** Something that was deleted. */
export interface Removed {
  /** The step that had made it. */
  readonly id: string;
  /** Such as `Deployment/shop/web`. */
  readonly object: string;
}

/** Something that is no longer wanted, and was left in place. */
export interface Kept extends Removed {
  readonly reason: string;
}

/** How a run ended. Serialising or inspecting it masks the sensitive outputs. */
export interface RunResult<Outputs = Record<string, unknown>> {
  readonly ok: boolean;
  readonly durationMs: number;
  /** The real values. After a failure, only those whose steps were ready. */
  readonly outputs: Outputs;
  /** The plan's notes, after a run that succeeded. */
  readonly notes?: string;
  /** Empty when the run was refused before it started. */
  readonly steps: readonly StepResult[];
  readonly removed: readonly Removed[];
  readonly kept: readonly Kept[];
  readonly error?: Failure;
  /** The path of the report's page, if one was asked for. */
  readonly report?: string;
}

/** A run did not succeed. `result` says how far it got. */
export class InstallError extends SlipwayError {
  override name = 'InstallError';
  readonly result: RunResult;

  constructor(failure: Failure, result: RunResult, options?: ErrorOptions) {
    super(failure.code, failure.message, options);
    this.result = result;
  }
}

export function withMaskedView(result: RunResult, masked: RunResult): RunResult {
  const view = { value: () => masked };
  return Object.defineProperties({ ...result }, { toJSON: view, [inspect.custom]: view });
}
