import { InstallError, SlipwayError, type Diagnosis, type RunEvent } from '#core';
import { survey } from '#kube';
import { defineStep, fullContext, plan } from '#engine';
import { run, type RunOptions } from './run.ts';

/** The options of `doctor`: which cluster and namespaces to examine. */
export interface DoctorOptions extends Pick<RunOptions, 'cluster' | 'signal' | 'timeout' | 'onEvent'> {
  /** Default: `default`. */
  namespace?: string;
  allNamespaces?: boolean;
}

const examination = defineStep<{ allNamespaces?: boolean }>({
  kind: 'doctor',
  cluster: 'required',
  passive: true,
  apply: async ({ allNamespaces }, context) =>
    context.suspect(await survey(fullContext(context), allNamespaces ? undefined : context.namespace)),
});

/** Says why whatever is in a cluster is not ready, root causes first. It needs no plan, and changes nothing. */
export async function doctor({ namespace, allNamespaces, ...options }: DoctorOptions = {}): Promise<
  Diagnosis[]
> {
  // The answer is taken from the event, because events have been scrubbed of secrets.
  let diagnoses: readonly Diagnosis[] = [];
  const onEvent = (event: RunEvent) => {
    if (event.type === 'diagnosis') diagnoses = event.diagnoses;
    options.onEvent?.(event);
  };
  try {
    await run(plan('slipway-doctor', { steps: examination('doctor', { namespace, allNamespaces }) }), {
      ...options,
      onEvent,
    });
    return [...diagnoses];
  } catch (error) {
    const failure = error instanceof InstallError ? error.result.steps[0]?.error : undefined;
    throw failure ? new SlipwayError(failure.code, failure.message) : error;
  }
}
