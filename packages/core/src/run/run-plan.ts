import { resolve } from 'node:path';
import { formatFindings } from '../diagnosis.ts';
import { SlipwayError, withPrefix } from '../errors.ts';
import { Evaluator, known, type Evaluated } from '../output/evaluate.ts';
import { stepsBehind } from '../output/output.ts';
import { toPlannedStep, type Node } from '../plan/graph.ts';
import { optionsOf, type Plan } from '../plan/plan.ts';
import { describeStep, type StepSpec } from '../plan/step.ts';
import { executeStep, type Outcome } from './execute-step.ts';
import { Journal } from './journal.ts';
import type { Platform } from './platform.ts';
import { checkedGraph, mayRun, preflightSteps } from './preflight.ts';
import { InstallError, withMaskedView, type Failure, type RunResult, type StepResult } from './result.ts';
import { schedule } from './schedule.ts';
import { Session } from './session.ts';
import { settingsFrom, type BaseRunOptions } from './settings.ts';
import { abandonOnAbort, withTimeLimit } from './signals.ts';

/** What a run has come to so far. */
interface Tally {
  readonly results: Map<StepSpec, Evaluated>;
  readonly outputs: Map<string, Evaluated>;
  /** In the order that they happened. */
  readonly errors: unknown[];
  steps: StepResult[];
}

export async function runPlan<Outputs>(
  plan: Plan<Outputs>,
  options: BaseRunOptions,
  platform: Platform,
): Promise<RunResult<Outputs>> {
  const startedAt = performance.now();
  const journal = new Journal(options.onEvent);
  const tally: Tally = { results: new Map(), outputs: new Map(), errors: [], steps: [] };
  let session: Session | undefined;
  try {
    const nodes = await checkedGraph(plan, options, platform);
    const { secrets, emit } = journal;
    const settings = settingsFrom(options, plan.name);
    const report =
      options.report === undefined ? undefined : journal.openReport(resolve(settings.cwd, options.report));
    session = new Session({ plan, settings, secrets, emit, report }, platform);
    if (options.signal) session.obey(options.signal);
    await runGraph(nodes, session, journal, tally);
  } catch (error) {
    tally.errors.push(error);
  }
  for (const error of (await session?.close()) ?? [])
    tally.errors.push(withPrefix('A clean-up failed', error));
  return conclude(tally, journal, Math.round(performance.now() - startedAt)) as RunResult<Outputs>;
}

async function runGraph(
  nodes: readonly Node[],
  session: Session,
  journal: Journal,
  tally: Tally,
): Promise<void> {
  const { plan, settings, halted, platform } = session;
  const evaluator = new Evaluator((step) => tally.results.get(step) ?? known(undefined), session.secrets);

  const preflight = async (signal: AbortSignal) => {
    platform.check(nodes);
    await abandonOnAbort(preflightSteps(nodes, evaluator, session), signal);
    await platform.preflight(nodes.filter(mayRun), signal);
  };
  await withTimeLimit(Math.max(settings.timeoutMs, 120_000), preflight, halted);
  session.emit({
    type: 'plan',
    name: plan.name,
    instance: settings.instance,
    steps: nodes.map(toPlannedStep),
  });

  const finished = new Map<Node, StepResult>();
  const onSettled = (node: Node, outcome: Outcome) => {
    const { step } = node;
    const result = toStepResult(step, outcome, journal);
    if ('result' in outcome) tally.results.set(step, outcome.result);
    if ('error' in outcome) tally.errors.push(explainFailure(step, outcome.error, result));
    finished.set(node, result);
    session.emit({ type: 'finished', ...result });
  };
  await schedule(nodes, { execute: (node) => executeStep(node, evaluator, session), onSettled, halted });
  tally.steps = nodes.flatMap((node) => finished.get(node) ?? []);

  if (tally.errors.length === 0 && tally.results.size < nodes.length) tally.errors.push(halted.reason);
  await collectOutputs(evaluator, session, tally);
}

function toStepResult({ id, definition }: StepSpec, outcome: Outcome, journal: Journal): StepResult {
  const result = { id, kind: definition.kind, status: outcome.status, durationMs: outcome.durationMs };
  if (outcome.status !== 'failed') return result;
  const [diagnosis, ...otherDiagnoses] = outcome.diagnoses.map((one) => journal.toSafeDiagnosis(one));
  return {
    ...result,
    error: journal.toFailure(outcome.error),
    ...(diagnosis && { diagnosis }),
    ...(otherDiagnoses.length > 0 && { otherDiagnoses }),
  };
}

/** The message holds the evidence too, since it is all that a script's uncaught error shows. */
function explainFailure(
  step: StepSpec,
  error: unknown,
  { diagnosis, otherDiagnoses }: StepResult,
): SlipwayError {
  const failure = withPrefix(`${describeStep(step)} failed`, error);
  if (diagnosis) failure.message += `\n${formatFindings(diagnosis, otherDiagnoses)}`;
  return failure;
}

async function collectOutputs(evaluator: Evaluator, session: Session, tally: Tally): Promise<void> {
  for (const [name, output] of Object.entries(optionsOf(session.plan).outputs ?? {})) {
    if (!stepsBehind(output).every((step) => tally.results.has(step))) continue;
    const evaluate = (signal: AbortSignal) => abandonOnAbort(evaluator.evaluate(output), signal, 100);
    try {
      tally.outputs.set(name, await withTimeLimit(session.settings.timeoutMs, evaluate, session.halted));
    } catch (error) {
      tally.errors.push(withPrefix(`Output "${name}"`, error));
    }
  }
}

function conclude({ outputs, errors, steps }: Tally, journal: Journal, durationMs: number): RunResult {
  const failure = summarise(errors.map((error) => journal.toFailure(error)));
  const view = (pick: (output: Evaluated) => unknown) => ({
    ok: !failure,
    durationMs,
    outputs: Object.fromEntries([...outputs].map(([name, output]) => [name, pick(output)])),
    steps,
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
  throw new InstallError(
    failure,
    result,
    journal.safeCause(first instanceof SlipwayError ? first.cause : first),
  );
}

function summarise(failures: readonly Failure[]): Failure | undefined {
  const messages = failures.map((failure) => failure.message);
  return failures[0] && { code: failures[0].code, message: messages.join('\n') };
}
