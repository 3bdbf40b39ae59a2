import { describeError, isSlipwayError, messageOf, SlipwayError } from '../errors.ts';
import type { Awaitable } from '../plain-data.ts';
import type { AnyDefinition } from '../step/definition.ts';
import type { StepSpec } from '../step/spec.ts';
import { poll, withBackoff } from '../time/backoff.ts';
import { toMilliseconds } from '../time/duration.ts';
import { Activity, type Placement } from './activity.ts';
import type { PreparedStep } from './prepare-step.ts';
import type { Session } from './session.ts';
import { vendorToolsOf } from './validate-step.ts';

export interface Underway {
  readonly definition: AnyDefinition;
  readonly prepared: PreparedStep & Placement;
  readonly activity: Activity;
}

/** Runs the step's action, as often as its `retry` allows. */
export function act({ definition, prepared, activity }: Underway): Promise<unknown> {
  const { retry, options } = prepared;
  const context = activity.context(definition.passive ? 'wait' : 'work', prepared);
  const attempt = async (number: number) => {
    if (number > 1 && !definition.passive) await activity.takeSlot();
    return definition.apply(options.values, context);
  };
  const retryIf = async (thrown: unknown, number: number) => {
    const error = thrown instanceof Error ? thrown : new Error(messageOf(thrown));
    if (!retry || number >= retry.attempts || activity.waits.reason) return false;
    if (retry.if && !(await retry.if(error))) return false;
    activity.reportRetry(number, error.message);
    activity.releaseSlot();
    return true;
  };
  const acting = retry
    ? withBackoff(attempt, {
        signal: activity.waits.signal,
        firstPauseMs: 200,
        longestPauseMs: 5000,
        retryIf,
      })
    : attempt(1);
  return (definition.passive ? activity.waits : activity.work).race(acting, windDownOf(definition));
}

/** Waits for the readiness of the step's kind, or for the user's own. */
export async function awaitReady(
  whose: 'kind' | 'user',
  result: unknown,
  { definition, prepared, activity }: Underway,
): Promise<void> {
  const context = activity.context('wait', prepared);
  const { signal } = context;
  if (whose === 'kind') {
    const asking = askUntilTrue(() => definition.ready?.(result, context, prepared.options.values), signal);
    return activity.waits.race(asking, windDownOf(definition));
  }

  const inherited = activity.lastProgress;
  const ask = async () => {
    try {
      if (await prepared.ready?.(result, context)) return true;
      if (activity.lastProgress === inherited) context.progress('its "ready" function has not answered true');
    } catch (error) {
      // What is not up yet often shows as a refused connection.
      if (!signal.aborted) context.progress(`its "ready" function threw: ${messageOf(error)}`);
    }
    return false;
  };
  await activity.waits.race(askUntilTrue(ask, signal));
}

/** Gives a step that has failed a fresh timeout to take back what it did. Resolves to the error, with what came of that. */
export async function rollBack(
  error: unknown,
  step: StepSpec,
  { definition, prepared }: Underway,
  session: Session,
): Promise<unknown> {
  if (!definition.rollback || session.isAborted) return error;
  const activity = new Activity(step, session);
  activity.startClock(Math.max(prepared.timeoutMs, session.settings.timeoutMs));
  activity.patienceMs = prepared.patienceMs;
  let sequel: string | undefined;
  try {
    await activity.tools.add(vendorToolsOf(step, prepared.options, session));
    const rolling = definition.rollback(prepared.options.values, activity.context('wait', prepared));
    sequel = await activity.work.race(Promise.resolve(rolling), windDownOf(definition));
  } catch (second) {
    sequel = `Rolling back failed too: ${messageOf(second)}`;
  } finally {
    activity.end();
  }
  if (sequel === undefined) return error;
  const code = isSlipwayError(error) ? error.code : 'STEP_FAILED';
  return new SlipwayError(code, `${describeError(error)}\n${sequel}`, { cause: error });
}

async function askUntilTrue(ask: () => Awaitable<unknown>, signal: AbortSignal): Promise<void> {
  await poll(async () => ((await ask()) ? true : undefined), { signal });
}

function windDownOf(definition: AnyDefinition): number {
  return toMilliseconds(definition.windDown ?? 100);
}
