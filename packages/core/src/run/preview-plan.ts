import { messageOf, SlipwayError, withPrefix } from '../errors.ts';
import { Evaluator, known, unknownUntil, type Evaluated } from '../output/evaluate.ts';
import { stepsBehind } from '../output/output.ts';
import { mapLeaves } from '../plain-data.ts';
import type { Node } from '../plan/graph.ts';
import type { Plan } from '../plan/plan.ts';
import { describeStep, type StepSpec } from '../plan/step.ts';
import { Activity, type Placement } from './activity.ts';
import type { BaseContext } from './context.ts';
import { Journal } from './journal.ts';
import type { Platform } from './platform.ts';
import { checkedGraph, preflightSteps } from './preflight.ts';
import { conditionsHold, prepareStep, resolveTarget } from './prepare-step.ts';
import { Session } from './session.ts';
import { settingsFrom, type BaseRunOptions } from './settings.ts';
import { abandonOnAbort } from './signals.ts';

/** What one step would apply. */
export interface RenderedStep<Item = object> {
  readonly id: string;
  readonly kind: string;
  readonly objects: readonly Item[];
  /** What is uncertain, or why there are no objects. */
  readonly notes: readonly string[];
}

/** A cluster that is down must not hold up a preview, which can do without it. */
const READ_LIMIT_MS = 5000;

/** Renders every step that can be rendered. It calls `read`, never `apply`, and only for outputs that are used. */
export async function previewPlan(
  plan: Plan<unknown>,
  { reveal, ...options }: BaseRunOptions & { reveal?: boolean },
  platform: Platform,
): Promise<RenderedStep[]> {
  const journal = new Journal(options.onEvent);
  const nodes = await checkedGraph(plan, options, platform);
  const { secrets, emit } = journal;
  const settings = settingsFrom({ gracePeriod: 0, ...options }, plan.name);
  const session = new Session({ plan, settings, secrets, emit, report: undefined }, platform);
  if (options.signal) session.obey(options.signal);
  try {
    const rendered = await new Preview(nodes, session).renderAll();
    const scrub = (leaf: unknown) => (typeof leaf === 'string' ? secrets.scrub(leaf) : leaf);
    return rendered.map((step) => ({
      ...step,
      notes: step.notes.map((note) => secrets.scrub(note)),
      objects: reveal ? step.objects : (mapLeaves(step.objects, scrub) as object[]),
    }));
  } catch (error) {
    const { code, message } = journal.toFailure(error);
    throw new SlipwayError(code, message);
  } finally {
    await session.close();
  }
}

class Preview {
  readonly #nodes: ReadonlyMap<StepSpec, Node>;
  readonly #session: Session;
  readonly #evaluator: Evaluator;

  constructor(nodes: readonly Node[], session: Session) {
    this.#nodes = new Map(nodes.map((node) => [node.step, node]));
    this.#session = session;
    this.#evaluator = new Evaluator((step) => this.#read(step), session.secrets);
  }

  async renderAll(): Promise<RenderedStep[]> {
    const nodes = [...this.#nodes.values()];
    this.#session.platform.check(nodes);
    await preflightSteps(nodes, this.#evaluator, this.#session, isRenderable);

    const rendered: RenderedStep[] = [];
    for (const node of nodes.filter(isRenderable)) {
      const { id, definition } = node.step;
      try {
        const rendering = abandonOnAbort(this.#render(node), this.#session.halted);
        rendered.push({ id, kind: definition.kind, ...(await rendering) });
      } catch (error) {
        throw withPrefix(describeStep(node.step), error);
      }
    }
    return rendered;
  }

  async #render(node: Node): Promise<Pick<RenderedStep, 'objects' | 'notes'>> {
    const { step } = node;
    const holds = await conditionsHold(node, this.#evaluator);
    if (!holds) return { objects: [], notes: ['Skipped: its "when" is false.'] };
    const notes =
      holds === 'unknown' ? [`May be skipped: its "when" is ${knownAfter(node.conditions)}.`] : [];

    const { options, namespace, timeoutMs } = await prepareStep(node, this.#evaluator, this.#session);
    // Rendering is local, so its context has no cluster.
    const placement = { namespace, target: { value: undefined } };
    try {
      const render = async (context: BaseContext) =>
        (await step.definition.render?.(options.values, context)) ?? [];
      const { value: objects } = await this.#withContext(step, placement, timeoutMs, render);
      return { objects, notes: options.unknown ? [...notes, 'Some values are placeholders.'] : notes };
    } catch (error) {
      if (!options.unknown) throw error;
      const note = `Not rendered: its options are ${knownAfter(step.own)}. With placeholders: ${messageOf(error)}`;
      return { objects: [], notes: [...notes, note] };
    }
  }

  async #read(step: StepSpec): Promise<Evaluated> {
    const unknown = unknownUntil([step]);
    const node = this.#nodes.get(step);
    const holds = node && (await conditionsHold(node, this.#evaluator));
    if (holds === false) return known(undefined);
    const { definition } = step;
    if (!node || holds === 'unknown' || !definition.read) return unknown;

    const { options, namespace } = await prepareStep(node, this.#evaluator, this.#session);
    const target = await resolveTarget(node, this.#evaluator);
    if (options.unknown || target?.unknown) return unknown;
    try {
      const read = async (context: BaseContext) => definition.read?.(options.values, context);
      const { value: reading, marked } = await this.#withContext(
        step,
        { namespace, target },
        READ_LIMIT_MS,
        read,
      );
      if (typeof reading !== 'object') return unknown;
      if (definition.cluster === 'provides') this.#session.platform.announce(reading.output);
      return known(reading.output, marked || (options.sensitive.size > 0 && !definition.publicResult));
    } catch (error) {
      this.#session.emit({ type: 'warning', id: step.id, message: `could not be read: ${messageOf(error)}` });
      return unknown;
    }
  }

  async #withContext<T>(
    step: StepSpec,
    placement: Placement,
    timeoutMs: number,
    work: (context: BaseContext) => Promise<T>,
  ): Promise<{ value: T; marked: boolean }> {
    const activity = new Activity(step, this.#session);
    activity.startClock(timeoutMs);
    try {
      const value = await abandonOnAbort(work(activity.context('wait', placement)), activity.waitSignal);
      return { value, marked: activity.markedSensitive };
    } finally {
      activity.end();
    }
  }
}

function isRenderable(node: Node): boolean {
  return node.step.definition.render !== undefined;
}

function knownAfter(value: unknown): string {
  const ids = stepsBehind(value).map((step) => step.id);
  return `known only after ${ids.join(', ')}`;
}
