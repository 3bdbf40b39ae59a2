import {
  conduct,
  DiagnosedError,
  InstallError,
  SlipwayError,
  type Diagnosis,
  type ErrorCode,
  type Plan,
  type Reporter,
  type Run,
} from '#core';
import { connectionOf } from '#kube';
import type { LockedRecord } from '#inventory';
import { kubernetesOf, type NestedRun } from '../session/kubernetes.ts';
import { sharedInstallsOf } from '../session/shared-installs.ts';
import type { FullContext } from '../step/full-context.ts';

/** A run of another plan in the step's cluster, which ends with the step. */
export async function nestInStep(
  plan: Plan<unknown>,
  given: NestedRun['options'],
  context: FullContext,
): Promise<NestedRun> {
  const { cluster } = await connectionOf(context.kube);
  const defined = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return kubernetesOf(sharedInstallsOf(context).session).nest(plan, {
    ...defined,
    cluster,
    signal: context.signal,
  });
}

/**
 * Takes the lock of the other install, and lets `decide` look at its record. If that answers with work, the work runs
 * under the same lock, so no other run comes between. What it reports is reported as the step's.
 */
export async function underLock(
  { plan, options, platform }: NestedRun,
  context: FullContext,
  decide: (locked: LockedRecord) => Promise<((run: Run) => Promise<void>) | undefined>,
): Promise<void> {
  let refusal: { error: unknown } | undefined;
  const running = conduct(plan, { ...options, onEvent: reportAs(context) }, platform, async (run) => {
    const { clusters, record } = kubernetesOf(run.session);
    const locked = await record.store.open(await clusters.connect(undefined));
    const work = await decide(locked).catch((error: unknown) => void (refusal = { error }));
    // Without the lock, a run that has done nothing leaves nothing in the install's history.
    await (work ? work(run) : record.store.close(locked));
  });
  context.defer(() => running.then(ignore, ignore));
  await running.catch((error: unknown) => {
    context.signal.throwIfAborted();
    context.suspect([]);
    throw error instanceof InstallError ? asStepFailure(error, options.instance ?? plan.name) : error;
  });
  if (refusal) throw refusal.error;
}

function ignore(): void {}

function reportAs(context: FullContext): Reporter {
  const suspected = new Map<string, readonly Diagnosis[]>();
  return (event) => {
    switch (event.type) {
      case 'started':
        return context.progress(`${event.id}: started`);
      case 'progress':
      case 'retry':
        return context.progress(`${event.id}: ${event.message}`);
      case 'lock':
        return context.progress(event.message);
      case 'version':
        return context.log(event.message);
      case 'log':
        return context.log(`${event.id}: ${event.message}`);
      case 'warning':
        return context.warn(`${event.id}: ${event.message}`);
      case 'removed':
        return context.removed(event.object);
      case 'kept':
        return context.kept(event.object, event.reason);
      case 'diagnosis':
      case 'finished':
        suspected.set(event.id, event.type === 'diagnosis' ? event.diagnoses : []);
        return context.suspect([...suspected.values()].flat());
      default:
        return undefined;
    }
  };
}

/** The other plan's messages name flags, which here would be those of the wrong plan. */
const ADVICE: Partial<Record<ErrorCode, string>> = {
  INVALID_INPUT: 'Here its inputs come from the options "preset" and "inputs".',
  CONFLICT: '--adopt does not reach a prerequisite. To take something over, pass it to that plan itself.',
  NEEDS_PURGE: 'The --purge of an "up" does not reach a prerequisite. Pass it to that plan itself.',
};

/** The step gets the diagnosis, so its message has only the rest. */
function asStepFailure({ code, message, result }: InstallError, instance: string): SlipwayError {
  const lead = `in the install "${instance}":`;
  const [first, ...others] = result.steps.filter(({ status }) => status === 'failed');
  if (!first?.diagnosis || !first.error) {
    const advice = ADVICE[code];
    return new SlipwayError(code, [`${lead} ${message}`, advice ?? []].flat().join('\n'));
  }
  const { id, diagnosis, otherDiagnoses = [], error } = first;
  const lines = [
    `${lead} the step "${id}" failed: ${error.message.slice(diagnosis.summary.length + 1)}`,
    ...others.map((other) => `So did "${other.id}": ${other.error?.message}`),
  ];
  return new DiagnosedError(code, lines.join('\n'), [diagnosis, ...otherDiagnoses]);
}
