import type { Diagnosis } from '../diagnosis.ts';
import { toMilliseconds } from '../duration.ts';
import { isSlipwayError, messageOf, SlipwayError } from '../errors.ts';
import { known, type Evaluated, type Evaluator } from '../output/evaluate.ts';
import { outputsIn } from '../output/output.ts';
import type { Awaitable } from '../plan/definition.ts';
import type { Node } from '../plan/graph.ts';
import { Activity, type Placement } from './activity.ts';
import { withBackoff } from './backoff.ts';
import { conditionsHold, prepareStep, resolveTarget, type PreparedStep } from './prepare-step.ts';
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
  const windDownMs = toMilliseconds(definition.windDown ?? 100);
  const activity = new Activity(step, session);
  let startedAt: number | undefined;
  let acted = false;
  const elapsed = () => (startedAt === undefined ? 0 : Math.round(performance.now() - startedAt));

  const prepare = async () => {
    if (!(await conditionsHold(node, evaluator))) return undefined;
    return { ...(await prepareStep(node, evaluator, session)), target: await resolveTarget(node, evaluator) };
  };

  const act = (prepared: PreparedStep & Placement) => {
    const mode = definition.passive ? 'wait' : 'work';
    const context = activity.context(mode, prepared);
    const attempt = async () => definition.apply(prepared.options.values, context);
    return abandonOnAbort(withRetries(attempt, prepared, mode === 'work'), context.signal, windDownMs);
  };

  const withRetries = (attempt: () => Promise<unknown>, { retry }: PreparedStep, holdsSlot: boolean) => {
    if (!retry) return attempt();
    const again = async (number: number) => {
      if (number > 1 && holdsSlot) await activity.takeSlot();
      return attempt();
    };
    const retryIf = async (thrown: unknown, number: number) => {
      const error = thrown instanceof Error ? thrown : new Error(messageOf(thrown));
      if (number >= retry.attempts || activity.waitSignal.aborted) return false;
      if (retry.if && !(await retry.if(error))) return false;
      session.emit({ type: 'retry', id: step.id, attempt: number, message: error.message });
      activity.lastProgress = `attempt ${number} failed: ${error.message}`;
      activity.releaseSlot();
      return true;
    };
    return withBackoff(again, {
      signal: activity.waitSignal,
      retryIf,
      firstPauseMs: 200,
      longestPauseMs: 5000,
    });
  };

  const awaitReady = async (result: unknown, prepared: PreparedStep & Placement) => {
    const context = activity.context('wait', prepared);
    const { signal } = context;
    if (definition.ready) {
      const asking = askUntilTrue(() => definition.ready?.(result, context, prepared.options.values), signal);
      await abandonOnAbort(asking, signal, windDownMs);
    }
    if (!prepared.ready) return;
    const ask = async () => {
      const before = activity.lastProgress;
      try {
        if (await prepared.ready?.(result, context)) return true;
        if (!asked && activity.lastProgress === before)
          context.progress('its "ready" function has not answered true');
      } catch (error) {
        // What is not up yet often shows as a refused connection.
        if (!signal.aborted) context.progress(`its "ready" function threw: ${messageOf(error)}`);
      }
      asked = true;
      return false;
    };
    let asked = false;
    await abandonOnAbort(askUntilTrue(ask, signal), signal);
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

    const value = await act(prepared);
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
    if (definition.ready || prepared.ready) await awaitReady(value, prepared);

    const sensitive = marked || (!definition.publicResult && session.secrets.occurIn(value));
    return { status: 'ready', result: known(value, sensitive), durationMs: elapsed() };
  } catch (error) {
    const verdict = judge(error, activity, acted);
    // Halting before the slot is released keeps the next step in the queue from starting.
    if (verdict.status === 'failed' && !session.settings.keepGoing) {
      session.halt(new SlipwayError('ABORTED', `Step "${step.id}" failed.`));
    }
    return { ...verdict, diagnoses: activity.diagnoses, durationMs: elapsed() } as Outcome;
  } finally {
    activity.end();
  }
}

const NOT_YET = new Error('not yet');

function askUntilTrue(ask: () => Awaitable<unknown>, signal: AbortSignal): Promise<void> {
  const askOnce = async () => {
    if (!(await ask())) throw NOT_YET;
  };
  return withBackoff(askOnce, { signal, retryIf: (error) => error === NOT_YET });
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
