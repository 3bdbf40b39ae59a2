import { describeError, withPrefix, type SlipwayError } from '../errors.ts';
import { diagnosesIn, formatDetails } from '../events/diagnosis.ts';
import type { StepResult } from '../events/result.ts';
import { Evaluator, known, type Evaluated } from '../output/evaluate.ts';
import { stepsBehind } from '../output/output.ts';
import { toArray } from '../plain-data.ts';
import { nearest, type Node, toPlannedStep } from '../plan/node.ts';
import { optionsOf, productOf } from '../plan/plan.ts';
import { type StepSpec, describeStep } from '../step/spec.ts';
import { abandonOnAbort, withTimeLimit } from '../time/signals.ts';
import { executeStep, type Outcome, type Role } from './execute-step.ts';
import type { Journal } from './journal.ts';
import { toNodes, type RemovalStep } from './removal-step.ts';
import { schedule } from './schedule.ts';
import type { Session } from './session.ts';

const VERBS = {
  step: 'failed',
  again: 'failed',
  removal: 'could not be removed',
  aside: 'could not be pruned',
  orphan: 'could not be orphaned',
};

/** A run under way, and what it has come to so far. */
export class Run {
  /** The whole plan, whatever part of it runs. */
  readonly nodes: readonly Node[];
  readonly session: Session;
  readonly evaluator: Evaluator;
  readonly results = new Map<StepSpec, Evaluated>();
  /** The steps whose results were read from the cluster, since they do not run. */
  readonly onlyRead = new Set<StepSpec>();
  readonly outputs = new Map<string, Evaluated>();
  /** In the order that they happened. */
  readonly errors: unknown[] = [];
  notes: Evaluated | undefined;
  steps: readonly StepResult[] = [];
  readonly journal: Journal;

  constructor(nodes: readonly Node[], session: Session, journal: Journal) {
    this.nodes = nodes;
    this.session = session;
    this.journal = journal;
    this.evaluator = new Evaluator((step) => this.results.get(step) ?? known(undefined), session);
  }

  hasRun(step: StepSpec): boolean {
    return this.results.has(step) && !this.onlyRead.has(step);
  }

  install(nodes: readonly Node[]): Promise<void> {
    this.session.platform.begin({
      nodes,
      results: this.results,
      aside: (work, verb) => this.#execute(toNodes([work]), 'aside', verb),
    });
    return this.#execute(nodes, 'step');
  }

  /** Gives steps that are ready another turn, in their order. Only one that fails is reported as finished again. */
  async repeat(nodes: readonly Node[]): Promise<void> {
    const { session, evaluator } = this;
    const scheduled = new Set(nodes);
    const onSettled = ({ step }: Node, outcome: Outcome) => {
      if ('result' in outcome) {
        this.results.set(step, outcome.result);
        evaluator.forget(step);
      }
      if (!('error' in outcome)) return;
      const result = toStepResult(step, outcome, this.journal);
      this.errors.push(explainFailure(step, VERBS.again, outcome.error, result));
      this.steps = this.steps.map((one) => (one.id === step.id ? result : one));
      session.emit({ type: 'finished', ...result });
    };
    await schedule(nodes, {
      needsOf: (node) => nearest(node.needs, (need) => scheduled.has(need)),
      execute: (node) => executeStep(node, evaluator, session, 'again'),
      onSettled,
      halted: session.halted,
      refusalOf: () => undefined,
    });
    if (this.errors.length === 0 && session.halted.aborted) this.errors.push(session.halted.reason);
    if (this.errors.length === 0) await this.collectOutputs();
  }

  /** Runs removal steps as the run's steps, or `aside` from steps that have finished. With `orphan`, they only let go. */
  perform(removals: readonly RemovalStep[], { aside = false, orphan = false } = {}): Promise<void> {
    return this.#execute(toNodes(removals), aside ? 'aside' : 'removal', orphan ? VERBS.orphan : undefined);
  }

  async collectOutputs(): Promise<void> {
    const { outputs, notes } = optionsOf(this.session.plan);
    for (const [name, output] of Object.entries(outputs ?? {})) {
      const evaluated = await this.#collect(`Output "${name}"`, output);
      if (evaluated) this.outputs.set(name, evaluated);
    }
    // Notes tell how to use an install, which one that has failed is not ready for.
    const parts =
      notes === undefined || this.errors.length > 0
        ? undefined
        : await this.#collect('The notes', toArray(notes));
    const join = (texts: unknown) =>
      (texts as unknown[]).filter((text) => typeof text === 'string').join('\n');
    this.notes = parts && { ...parts, value: join(parts.value), shown: join(parts.shown) };
  }

  async #collect(label: string, output: unknown): Promise<Evaluated | undefined> {
    if (!stepsBehind(output).every((step) => this.results.has(step))) return undefined;
    const { settings, halted } = this.session;
    const evaluate = (signal: AbortSignal) => abandonOnAbort(this.evaluator.evaluate(output), signal, 100);
    return withTimeLimit(settings.timeoutMs, evaluate, halted).catch(
      (error: unknown) => void this.errors.push(withPrefix(label, error)),
    );
  }

  async #execute(nodes: readonly Node[], role: Role, verb = VERBS[role]): Promise<void> {
    const { session } = this;
    const { plan, settings, halted } = session;
    const emit = role === 'aside' ? undefined : session.emit;
    const action = role === 'step' ? (settings.action?.name ?? 'up') : 'down';
    const { version } = productOf(plan);
    const scheduled = settings.withDependencies ? undefined : new Set(nodes);
    const needsOf = (node: Node) =>
      scheduled ? nearest(node.needs, (need) => scheduled.has(need)) : node.needs;
    emit?.({
      type: 'plan',
      action,
      name: plan.name,
      instance: settings.instance,
      ...(version !== undefined && role === 'step' && { version }),
      ...(verb === VERBS.orphan && { orphan: true }),
      steps: nodes.map((node) => toPlannedStep({ ...node, needs: needsOf(node) })),
    });

    const finished = new Map<Node, StepResult>();
    const onSettled = (node: Node, outcome: Outcome) => {
      const { step } = node;
      const result = toStepResult(step, outcome, this.journal);
      if ('result' in outcome) this.results.set(step, outcome.result);
      if ('error' in outcome) this.errors.push(explainFailure(step, verb, outcome.error, result));
      finished.set(node, result);
      emit?.({ type: 'finished', ...result });
    };
    const execute = (node: Node) => executeStep(node, this.evaluator, session, role);
    await schedule(nodes, {
      needsOf,
      execute,
      onSettled,
      halted,
      refusalOf: (node) => session.refusals.get(node),
    });
    if (role !== 'aside') this.steps = nodes.flatMap((node) => finished.get(node) ?? []);
    if (this.errors.length === 0 && nodes.some(({ step }) => !this.results.has(step)))
      this.errors.push(halted.reason);
  }
}

function toStepResult({ id, definition }: StepSpec, outcome: Outcome, journal: Journal): StepResult {
  const result = { id, kind: definition.kind, status: outcome.status, durationMs: outcome.durationMs };
  if (outcome.status !== 'failed') return result;
  const diagnoses = diagnosesIn(outcome.error) ?? outcome.diagnoses;
  const [diagnosis, ...otherDiagnoses] = diagnoses.map((one) => journal.toSafeDiagnosis(one));
  const { code, message } = journal.toFailure(outcome.error);
  return {
    ...result,
    error: { code, message: diagnosis ? `${diagnosis.summary}\n${message}` : message },
    ...(diagnosis && { diagnosis }),
    ...(otherDiagnoses.length > 0 && { otherDiagnoses }),
  };
}

/** The message holds the evidence too, since it is all that a script's uncaught error shows. */
function explainFailure(
  step: StepSpec,
  verb: string,
  error: unknown,
  { diagnosis, otherDiagnoses }: StepResult,
): SlipwayError {
  const lead = `${describeStep(step)} ${verb}`;
  const failure = withPrefix(lead, error);
  if (!diagnosis) return failure;
  const symptom = describeError(error).replaceAll('\n', '\n  ');
  failure.message = `${lead}: ${diagnosis.summary}\n${formatDetails(diagnosis, otherDiagnoses)}\n  The step's own error: ${symptom}`;
  return failure;
}
