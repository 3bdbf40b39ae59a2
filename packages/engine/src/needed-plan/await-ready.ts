import { DiagnosedError, SlipwayError, toMilliseconds, type Preview } from '#core';
import type { Need } from '../prerequisite/need.ts';
import type { FullContext } from '../step/full-context.ts';
import { nestForUp } from './claim.ts';
import { findUnready, lookInto, readYield, type Yield } from './look.ts';

/** Waits for an install that this run leaves as it is, for as long as one of its own steps would. */
export async function awaitReady(need: Need, context: FullContext): Promise<Yield> {
  const nested = await nestForUp(need, {}, context);
  const endsAt = performance.now() + toMilliseconds(nested.options.timeout ?? 0);
  let isHopeless = false;
  const look = async (preview: Preview) => {
    const unready = await findUnready(preview);
    return { unready, ...(unready ? undefined : await readYield(preview)) };
  };

  const attempt = async () => {
    const { unready, outputs = new Map(), missing = [] } = await lookInto(nested, look);
    const diagnoses = unready?.diagnosis ? [unready.diagnosis] : [];
    context.suspect(diagnoses);
    // What has no known cause may only be slow.
    const { quietMs, patienceMs } = context.pulse(diagnoses.length > 0 ? 'idle' : 'working');
    isHopeless = unready?.state === 'failed' || (diagnoses.length > 0 && quietMs >= patienceMs);
    if (unready)
      throw new DiagnosedError(
        'NOT_READY',
        `"${need.instance}" is installed, but not ready: ${unready.message}`,
        diagnoses,
      );
    if (missing.length === 0) return outputs;
    throw new SlipwayError(
      'NOT_FOUND',
      `the output "${missing[0]}" cannot be read from the install "${need.instance}", which may be of another version of its plan. Run "up" with that plan.`,
    );
  };
  const mayPass = (error: unknown) =>
    error instanceof DiagnosedError && !isHopeless && performance.now() < endsAt;
  return context.retry(attempt, { if: mayPass, pauseMs: 100 });
}
