import { Journal } from '../engine/journal.ts';
import type { Platform } from '../engine/platform.ts';
import { checkedGraph } from '../engine/preflight.ts';
import { resolveInputs } from '../engine/resolve-inputs.ts';
import { outerRunOf, Session } from '../engine/session.ts';
import type { BaseRunOptions } from '../engine/settings.ts';
import { SlipwayError } from '../errors.ts';
import type { Plan } from '../plan/plan.ts';
import { maskOutput } from '../process/masked-output.ts';
import { abandonOnAbort } from '../time/signals.ts';
import { Preview } from './preview.ts';

export interface InspectOptions extends BaseRunOptions {
  /** Leave secrets in the answer. */
  readonly reveal?: boolean;
  readonly readLimitMs?: number;
  /** An input that is missing is left unknown, and is no error. */
  readonly mayLack?: boolean;
  /** Ask no cluster, not even for the inputs of an earlier run, and look at each step whatever its `when` says. */
  readonly withoutClusters?: boolean;
}

/** Answers a question about each step of a plan without running it. Secrets are scrubbed from the answer and from errors. */
export async function inspectPlan<Answer extends { readonly id: string; readonly kind: string }>(
  plan: Plan<unknown>,
  { reveal, ...options }: InspectOptions,
  platform: Platform,
  ask: (preview: Preview) => Promise<Answer[]>,
): Promise<Answer[]> {
  return withPreview(plan, options, platform, async (preview) => {
    const { secrets } = preview.session;
    if (!preview.session.outer) preview.session.defer(maskOutput(secrets));
    const answer = await ask(preview);
    return reveal
      ? answer
      : answer.map((step) => ({ ...(secrets.scrubData(step) as Answer), id: step.id, kind: step.kind }));
  });
}

/** Lets `look` see a plan without running it. Secrets are scrubbed from errors, but not from what it resolves to. */
export async function withPreview<T>(
  plan: Plan<unknown>,
  { readLimitMs, mayLack, withoutClusters, ...options }: Omit<InspectOptions, 'reveal'>,
  platform: Platform,
  look: (preview: Preview) => Promise<T>,
): Promise<T> {
  const journal = new Journal(options.onEvent, outerRunOf(options)?.secrets);
  const nodes = await checkedGraph(plan, options, platform);
  for (const { step } of nodes) journal.secrets.names.add(step.id);
  const session = new Session(plan, { gracePeriod: 0, ...options }, journal, platform);
  try {
    session.platform.check(nodes);
    await resolveInputs(nodes, session, { ...options, mayLack, skipRecord: withoutClusters });
    return await abandonOnAbort(
      look(new Preview(nodes, session, { readLimitMs, withoutClusters, ignoreConditions: withoutClusters })),
      session.halted,
    );
  } catch (error) {
    const { code, message } = journal.toFailure(error);
    throw new SlipwayError(code, message);
  } finally {
    await session.close();
  }
}
