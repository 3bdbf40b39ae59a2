import { InstallError, SlipwayError, type Diagnosis } from '#core';
import { defineStep, plan, survey } from '#kube';
import { run, type RunOptions } from './run.ts';

export interface DoctorOptions extends Pick<RunOptions, 'cluster' | 'signal' | 'timeout' | 'onEvent'> {
  /** Default: `default`. */
  namespace?: string;
  allNamespaces?: boolean;
}

const examination = defineStep<{ allNamespaces?: boolean }, Diagnosis[]>({
  kind: 'doctor',
  cluster: 'required',
  passive: true,
  publicResult: true,
  apply: ({ allNamespaces }, context) => survey(context, allNamespaces ? undefined : context.namespace),
});

/** Says why whatever is in a cluster is not ready, root causes first. It needs no plan, and changes nothing. */
export async function doctor({ namespace, allNamespaces, ...options }: DoctorOptions = {}): Promise<
  Diagnosis[]
> {
  const diagnoses = examination('doctor', { namespace, allNamespaces });
  try {
    const result = await run(plan('doctor', { steps: [], outputs: { diagnoses } }), options);
    // The serialised form is the one that has been scrubbed of secrets.
    return (JSON.parse(JSON.stringify(result)) as typeof result).outputs.diagnoses;
  } catch (error) {
    const failure = error instanceof InstallError ? error.result.steps[0]?.error : undefined;
    throw failure ? new SlipwayError(failure.code, failure.message) : error;
  }
}
