import { InstallError, type Diagnosis, type Failure, type RunResult } from '#core';

/** How a run failed. `message` is what the user would read. */
export interface RunFailure extends Failure {
  /** The id of the step that failed, or of the first. A run that was refused at the start has none. */
  readonly step: string | undefined;
  /** That step's root cause, where the cluster showed one. */
  readonly diagnosis: Diagnosis | undefined;
  readonly result: RunResult;
}

/**
 * Awaits a run that ought to fail, and rejects if it succeeds.
 *
 * @example
 * const { step, diagnosis } = await failureOf(sandbox.up(shop));
 */
export async function failureOf(run: PromiseLike<RunResult<unknown>>): Promise<RunFailure> {
  try {
    await run;
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    const { code, message, result } = error;
    const failed = result.steps.find(({ status }) => status === 'failed');
    return { code, message, step: failed?.id, diagnosis: failed?.diagnosis, result };
  }
  throw new Error('Expected the run to fail, but it succeeded.');
}
