import { toMilliseconds } from '../duration.ts';
import { messageOf } from '../errors.ts';
import type { AnyDefinition, Awaitable } from '../plan/definition.ts';
import type { Activity, Placement } from './activity.ts';
import { poll, withBackoff } from './backoff.ts';
import type { PreparedStep } from './prepare-step.ts';
import { abandonOnAbort } from './signals.ts';

interface Underway {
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
    if (!retry || number >= retry.attempts || activity.waitSignal.aborted) return false;
    if (retry.if && !(await retry.if(error))) return false;
    activity.reportRetry(number, error.message);
    activity.releaseSlot();
    return true;
  };
  const pauses = { signal: activity.waitSignal, firstPauseMs: 200, longestPauseMs: 5000 };
  return abandonOnAbort(
    retry ? withBackoff(attempt, { ...pauses, retryIf }) : attempt(1),
    context.signal,
    windDownOf(definition),
  );
}

/** Waits for the readiness of the step's kind, and then for the user's own. */
export async function awaitReady(
  result: unknown,
  { definition, prepared, activity }: Underway,
): Promise<void> {
  const context = activity.context('wait', prepared);
  const { signal } = context;
  if (definition.ready) {
    const asking = askUntilTrue(() => definition.ready?.(result, context, prepared.options.values), signal);
    await abandonOnAbort(asking, signal, windDownOf(definition));
  }
  if (!prepared.ready) return;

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
  await abandonOnAbort(askUntilTrue(ask, signal), signal);
}

async function askUntilTrue(ask: () => Awaitable<unknown>, signal: AbortSignal): Promise<void> {
  await poll(async () => ((await ask()) ? true : undefined), { signal });
}

function windDownOf(definition: AnyDefinition): number {
  return toMilliseconds(definition.windDown ?? 100);
}
