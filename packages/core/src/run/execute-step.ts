import type { Diagnosis } from '../diagnosis.ts';
import { isSlipwayError, SlipwayError } from '../errors.ts';
import { known, type Evaluated, type Evaluator } from '../output/evaluate.ts';
import { outputsIn } from '../output/output.ts';
import type { Node } from '../plan/graph.ts';
import { Activity } from './activity.ts';
import { act, awaitReady } from './phases.ts';
import { conditionsHold, prepareStep, resolveTarget } from './prepare-step.ts';
import type { Session } from './session.ts';
import { abandonOnAbort, DeadlineError } from './signals.ts';

export type Outcome = { readonly durationMs: number } & (
  | { readonly status: 'ready' | 'skipped'; readonly result: Evaluated }
  | { readonly status: 'failed'; readonly error: unknown; readonly diagnoses: readonly Diagnosis[] }
  | { readonly status: 'blocked' | 'cancelled' }
);

/** Takes one step, whose dependencies have settled, to its end. It never rejects. */
export async function executeStep(node: Node, evaluator: Evaluator, session: Session): Promise<Outcome> {
  const { step } = node;
  const definition = session.substitute(step.definition);
  const activity = new Activity(step, session);
  let startedAt: number | undefined;
  let acted = false;
  const elapsed = () => (startedAt === undefined ? 0 : Math.round(performance.now() - startedAt));

  const prepare = async () => {
    if (!(await conditionsHold(node, evaluator))) return undefined;
    return { ...(await prepareStep(node, evaluator, session)), target: await resolveTarget(node, evaluator) };
  };

  try {
    // A `.map` is the user's code too, and may hang.
    activity.startClock(session.settings.timeoutMs);
    const prepared = await abandonOnAbort(prepare(), activity.waitSignal);
    if (!prepared) return { status: 'skipped', result: known(undefined), durationMs: 0 };

    activity.startClock(prepared.timeoutMs);
    activity.patienceMs = prepared.patienceMs;
    if (!definition.passive) {
      if (activity.mustQueue) session.emit({ type: 'queued', id: step.id });
      await activity.takeSlot();
    }
    activity.waitSignal.throwIfAborted();
    startedAt = performance.now();
    session.emit({ type: 'started', id: step.id });

    const value = await act({ definition, prepared, activity });
    acted = true;
    activity.releaseSlot();
    if (outputsIn(value).length > 0) {
      throw new SlipwayError(
        'INVALID_PLAN',
        'it returned a step or an output. A result must be a plain value.',
      );
    }
    const inherited = prepared.options.sensitive.size > 0 && !definition.publicResult;
    const marked = inherited || activity.markedSensitive;
    if (marked && typeof value === 'string') session.secrets.addDerived(value);
    if (definition.cluster === 'provides') session.platform.announce(value);
    if (definition.ready || prepared.ready) await awaitReady(value, { definition, prepared, activity });

    const sensitive = marked || (!definition.publicResult && session.secrets.occurIn(value));
    return { status: 'ready', result: known(value, sensitive), durationMs: elapsed() };
  } catch (error) {
    const verdict = judge(error, activity, acted);
    if (verdict.status === 'cancelled') return { ...verdict, durationMs: elapsed() };
    // Halting before the slot is released keeps the next step in the queue from starting.
    if (!session.settings.keepGoing) {
      session.halt(new SlipwayError('ABORTED', `Step "${step.id}" failed.`));
    }
    return { ...verdict, diagnoses: activity.diagnoses, durationMs: elapsed() };
  } finally {
    activity.end();
  }
}

/** Tells a step's own failure from the echo of its being stopped. */
function judge(
  error: unknown,
  activity: Activity,
  acted: boolean,
): { status: 'cancelled' } | { status: 'failed'; error: unknown } {
  const { workSignal, waitSignal, lastProgress } = activity;
  const reason: unknown = waitSignal.reason;
  const isEcho = (signal: AbortSignal) =>
    signal.aborted && (error === signal.reason || (error instanceof Error && error.cause === signal.reason));

  const expiry: unknown = workSignal.reason;
  if (expiry instanceof DeadlineError && (reason === expiry || !isEcho(waitSignal))) {
    if (isSlipwayError(error) && !isEcho(workSignal)) return { status: 'failed', error };
    const message = lastProgress ? `${expiry.message}: ${lastProgress}` : expiry.message;
    return { status: 'failed', error: new SlipwayError(acted ? 'NOT_READY' : 'TIMEOUT', message) };
  }
  if (workSignal.aborted || isEcho(waitSignal)) return { status: 'cancelled' };
  return { status: 'failed', error };
}
