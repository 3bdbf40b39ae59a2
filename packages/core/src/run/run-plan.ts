import { resolve } from 'node:path';
import { SlipwayError, withPrefix } from '../errors.ts';
import { InstallError, withMaskedView, type Failure, type RunResult } from '../events/result.ts';
import type { InputSources } from '../inputs/input-values.ts';
import type { Evaluated } from '../output/evaluate.ts';
import type { Plan } from '../plan/plan.ts';
import { selectSteps } from '../plan/select.ts';
import { maskOutput } from '../process/masked-output.ts';
import { abandonOnAbort, withTimeLimit } from '../time/signals.ts';
import { Journal } from '../engine/journal.ts';
import type { Platform } from '../engine/platform.ts';
import { checkedGraph, preflightSteps } from '../engine/preflight.ts';
import { readDependencies } from './read-dependencies.ts';
import { resolveInputs } from '../engine/resolve-inputs.ts';
import { Run } from '../engine/run.ts';
import { outerRunOf, Session } from '../engine/session.ts';
import type { BaseRunOptions } from '../engine/settings.ts';

export function runPlan<Outputs>(
  plan: Plan<Outputs>,
  options: BaseRunOptions,
  platform: Platform,
): Promise<RunResult<Outputs>> {
  const running = conduct(plan, options, platform, (run) => installPlan(run, options, platform));
  return running as Promise<RunResult<Outputs>>;
}

/** Checks the plan, lets `body` do the run's work, cleans up, and turns what came of it into a result. */
export async function conduct(
  plan: Plan<unknown>,
  options: BaseRunOptions,
  platform: Platform,
  body: (run: Run) => Promise<void>,
): Promise<RunResult> {
  const startedAt = performance.now();
  const journal = new Journal(options.onEvent, outerRunOf(options)?.secrets);
  const errors: unknown[] = [];
  let run: Run | undefined;
  try {
    const nodes = await checkedGraph(plan, options, platform);
    for (const { step } of nodes) journal.secrets.names.add(step.id);
    if (options.report !== undefined) journal.openReport(resolve(options.cwd ?? '.', options.report));
    run = new Run(nodes, new Session(plan, options, journal, platform), journal);
    if (!run.session.outer) run.session.defer(maskOutput(journal.secrets));
    run.session.platform.check(nodes);
    await body(run);
  } catch (error) {
    errors.push(error);
  }
  const [first] = [...(run?.errors ?? []), ...errors];
  await run?.session.platform.conclude(
    journal.removed,
    first === undefined ? undefined : journal.toFailure(first),
  );
  for (const error of (await run?.session.close()) ?? []) errors.push(withPrefix('A clean-up failed', error));
  const durationMs = Math.round(performance.now() - startedAt);
  return conclude(run, [...(run?.errors ?? []), ...errors], journal, durationMs);
}

/** The work of `up`, as the body of `conduct`. */
export async function installPlan(run: Run, sources: InputSources, platform: Platform): Promise<void> {
  const { session, evaluator } = run;
  const { settings, halted } = session;
  const nodes = selectSteps(run.nodes, settings);
  await resolveInputs(run.nodes, session, sources);
  await platform.start?.(run);
  const preflight = async (signal: AbortSignal) => {
    const checked = await abandonOnAbort(preflightSteps(nodes, evaluator, session), signal);
    await session.platform.preflight(checked, signal);
    return checked;
  };
  const running = await withTimeLimit(Math.max(settings.timeoutMs, 120_000), preflight, halted);
  await session.platform.checkSources(running);
  await session.platform.fetchTools(running);
  if (!settings.withDependencies) await readDependencies(nodes, run);
  await run.install(nodes);
  await run.collectOutputs();
  if (run.errors.length === 0) await platform.finish(run);
}

function conclude(
  run: Run | undefined,
  errors: readonly unknown[],
  journal: Journal,
  durationMs: number,
): RunResult {
  const failure = summarise(errors.map((error) => journal.toFailure(error)));
  const view = (pick: (output: Evaluated) => unknown) => ({
    ok: !failure,
    durationMs,
    outputs: Object.fromEntries([...(run?.outputs ?? [])].map(([name, output]) => [name, pick(output)])),
    ...(run?.notes && { notes: pick(run.notes) as string }),
    steps: run?.steps ?? [],
    removed: journal.removed,
    kept: journal.kept,
    ...(failure && { error: failure }),
    ...(journal.report && { report: journal.report.page }),
  });
  const masked = view((output) => journal.toShown(output.shown));
  const result = withMaskedView(
    view((output) => output.value),
    masked,
  );
  journal.emit({ type: 'result', version: 1, ...masked });
  if (!failure) return result;

  const [first] = errors;
  const cause = first instanceof SlipwayError ? first.cause : first;
  throw new InstallError(failure, result, journal.safeCause(cause));
}

function summarise(failures: readonly Failure[]): Failure | undefined {
  const messages = failures.map((failure) => failure.message);
  return failures[0] && { code: failures[0].code, message: messages.join('\n') };
}
