import { InstallError, SlipwayError, type Diagnosis, type RunEvent } from '#core';
import { survey } from '#kube';
import { defineStep, fullContext, listInstalls, plan, type ListedInstall, type StepContext } from '#engine';
import { run, type RunOptions } from './run.ts';

/** The options of `list`: which cluster to look at. */
export interface ListOptions extends Pick<RunOptions, 'cluster' | 'signal' | 'timeout' | 'onEvent'> {
  /** Where to look for records beside `slipway`, if the user may not look everywhere. Default: `default`. */
  namespace?: string;
}

/** The options of `doctor`: which cluster and namespaces to examine. */
export interface DoctorOptions extends ListOptions {
  /** Default: `default`. */
  namespace?: string;
  allNamespaces?: boolean;
}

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
  await lookAtCluster('doctor', { ...options, namespace, onEvent }, async (context) =>
    context.suspect(await survey(fullContext(context), allNamespaces ? undefined : context.namespace)),
  );
  return [...diagnoses];
}

/** The installs in a cluster, with their versions and who needs each. It needs no plan, and changes nothing. */
export async function list(options: ListOptions = {}): Promise<ListedInstall[]> {
  let installs: ListedInstall[] = [];
  await lookAtCluster('list', options, async (context) => void (installs = await listInstalls(context)));
  return installs;
}

async function lookAtCluster(
  kind: string,
  { namespace, ...options }: Omit<DoctorOptions, 'allNamespaces'>,
  look: (context: StepContext) => Promise<void>,
): Promise<void> {
  const step = defineStep({
    kind,
    cluster: 'required',
    passive: true,
    apply: (_none, context) => look(context),
  });
  try {
    await run(plan(`slipway-${kind}`, { steps: step(kind, { namespace }) }), options);
  } catch (error) {
    const failure = error instanceof InstallError ? error.result.steps[0]?.error : undefined;
    throw failure ? new SlipwayError(failure.code, failure.message) : error;
  }
}
