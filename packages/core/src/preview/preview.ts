import { Activity } from '../engine/activity.ts';
import { outcomeFor, readMemo, type Memo } from '../engine/memo.ts';
import { conditionsHold, prepareStep, resolveTarget, type PreparedStep } from '../engine/prepare-step.ts';
import type { Session } from '../engine/session.ts';
import { usesToolsInPreviews, vendorToolsOf } from '../engine/validate-step.ts';
import { messageOf } from '../errors.ts';
import { Evaluator, known, unknownUntil, type Evaluated } from '../output/evaluate.ts';
import { stepsBehind } from '../output/output.ts';
import type { Node } from '../plan/node.ts';
import type { VendorTool } from '../process/vendor-tool.ts';
import type { RunnerContext } from '../step/context.ts';
import type { StepSpec } from '../step/spec.ts';
import { abandonOnAbort, withTimeLimit } from '../time/signals.ts';

/** A cluster that is down must not hold up a preview, which can do without it. */
const READ_LIMIT_MS = 5000;

/** A step as far as it is known without running anything. */
export interface ResolvedStep extends PreparedStep {
  readonly holds: boolean | 'unknown';
  /** Its value is a placeholder where the cluster does not exist yet. */
  readonly target: Evaluated | undefined;
}

/** What a step yields now, or that it has not been installed, or why there is no telling. */
export type Reading = Evaluated | 'absent' | { readonly problem: string | undefined };

type Placement = Pick<ResolvedStep, 'namespace' | 'target' | 'timeoutMs'>;

interface PreviewOptions {
  /** Results that a run has come to already. */
  readonly results?: ReadonlyMap<StepSpec, Evaluated>;
  /** Look at each step whatever its `when` says. */
  readonly ignoreConditions?: boolean;
  /** Take the recorded result of a step that can be undone, although the next run would repeat the step. */
  readonly recallResults?: boolean;
  /** Read no cluster. Only an output that needs none is then known. */
  readonly withoutClusters?: boolean;
  readonly readLimitMs?: number;
  /** Report nothing, since the steps will speak for themselves. */
  readonly isSilent?: boolean;
  /** Whether what a step reads now may be different in its turn. Its output is then not known. */
  readonly isStale?: (node: Node) => Promise<boolean>;
}

/** Looks at a plan without changing anything. It calls `read`, never `apply`, and only for outputs that are used. */
export class Preview {
  readonly nodes: readonly Node[];
  readonly session: Session;
  readonly evaluator: Evaluator;
  readonly #options: PreviewOptions;
  readonly #byStep: ReadonlyMap<StepSpec, Node>;
  readonly #readings = new Map<Node, Promise<Reading>>();
  readonly #reasons = new Map<Node, string | undefined>();

  constructor(nodes: readonly Node[], session: Session, options: PreviewOptions = {}) {
    this.nodes = nodes;
    this.session = session;
    this.#options = options;
    this.#byStep = new Map(nodes.map((node) => [node.step, node]));
    this.evaluator = new Evaluator((step) => options.results?.get(step) ?? this.#outputOf(step), session);
  }

  /** A new preview of the same plan, with further options. */
  with(options: PreviewOptions): Preview {
    return new Preview(this.nodes, this.session, { ...this.#options, ...options });
  }

  holds(node: Node): Promise<boolean | 'unknown'> {
    return this.#options.ignoreConditions ? Promise.resolve(true) : conditionsHold(node, this.evaluator);
  }

  /** Resolves to nothing for a step that is skipped. */
  async consider(node: Node, { withCluster = true } = {}): Promise<ResolvedStep | undefined> {
    const holds = await this.holds(node);
    if (!holds) return undefined;
    const prepared = await prepareStep(node, this.evaluator, this.session);
    const target = withCluster ? await resolveTarget(node, this.evaluator) : known(undefined);
    return { ...prepared, holds, target };
  }

  read(node: Node): Promise<Reading> {
    const reading =
      this.#readings.get(node) ?? this.#look(node).catch((error: unknown) => ({ problem: messageOf(error) }));
    this.#readings.set(node, reading);
    return reading;
  }

  /** What `read` found missing, or what the step last reported as its progress while that found it absent. */
  whyAbsent(node: Node): string | undefined {
    return this.#reasons.get(node);
  }

  /** Whether something that `value` is made from has not been installed. */
  async restsOnAbsence(value: unknown): Promise<boolean> {
    const nodes = stepsBehind(value).flatMap((step) => this.#byStep.get(step) ?? []);
    return (await Promise.all(nodes.map((node) => this.read(node)))).includes('absent');
  }

  /** The result that the record holds for a step, if it was for these options. */
  async recall(node: Node, { target, options, namespace }: ResolvedStep): Promise<Memo['outcome']> {
    const { platform, secrets, halted } = this.session;
    const look = (limit: AbortSignal) => abandonOnAbort(platform.recall(node, target), limit);
    const text = await withTimeLimit(this.#options.readLimitMs ?? READ_LIMIT_MS, look, halted);
    const memo = text === undefined ? undefined : readMemo(text, secrets);
    return outcomeFor(memo, options.values, namespace);
  }

  async withContext<T>(
    step: StepSpec | Pick<StepSpec, 'id' | 'name' | 'definition' | 'scopes' | 'common'>,
    { namespace, target, timeoutMs, options }: Placement & Partial<ResolvedStep>,
    work: (context: RunnerContext) => Promise<T>,
  ): Promise<{ value: T; marked: boolean }> {
    this.session.halted.throwIfAborted();
    const activity = new Activity(step, this.session, this.#options);
    try {
      const tools = 'own' in step && options ? this.#toolsOf(step, options) : [];
      // A download has a time limit of its own.
      if (tools.length > 0) await activity.waits.race(activity.tools.add(tools));
      activity.startClock(timeoutMs);
      const placement = { namespace, options, target: target?.unknown ? { value: undefined } : target };
      const value = await activity.waits.race(work(activity.context('wait', placement)));
      return { value, marked: activity.markedSensitive };
    } finally {
      activity.end();
    }
  }

  #toolsOf(step: StepSpec, options: ResolvedStep['options']): VendorTool[] {
    if (!usesToolsInPreviews(step.definition)) return [];
    try {
      return vendorToolsOf(step, options, this.session);
    } catch (error) {
      // A placeholder may stand where the step expects a list.
      if (options.unknown) return [];
      throw error;
    }
  }

  async #outputOf(step: StepSpec): Promise<Evaluated> {
    const node = this.#byStep.get(step);
    const reading = node ? await this.read(node) : 'absent';
    if (!node || reading === 'absent') return unknownUntil([step]);
    if (!('problem' in reading)) {
      const isStale = (await this.#options.isStale?.(node)) && (await this.holds(node));
      return isStale ? unknownUntil([step]) : reading;
    }
    if (reading.problem !== undefined && !this.#options.isSilent && !this.#options.withoutClusters)
      this.session.emit({ type: 'warning', id: step.id, message: `could not be read: ${reading.problem}` });
    return unknownUntil([step]);
  }

  async #look(node: Node): Promise<Reading> {
    const { step } = node;
    const definition = this.session.substitute(step.definition);
    const noTelling = { problem: undefined };
    const holds = await this.holds(node);
    if (!holds) return known(undefined);
    const isUndoable = definition.destroy !== undefined && definition.cluster !== 'provides';
    const mayBeRecorded = step.common.once === true || (this.#options.recallResults === true && isUndoable);
    if (holds === 'unknown' || !(definition.read ?? mayBeRecorded)) return noTelling;

    const { withoutClusters = false } = this.#options;
    if (withoutClusters && (definition.cluster === 'provides' || !definition.read)) return noTelling;
    const resolved = await this.consider(node, { withCluster: !withoutClusters });
    if (!resolved) return known(undefined);
    const { options, target } = resolved;
    if (target?.unknown) return (await this.restsOnAbsence(node.cluster)) ? 'absent' : noTelling;
    if (options.unknown) return (await this.restsOnAbsence(step.own)) ? 'absent' : noTelling;
    const recalled = mayBeRecorded && !withoutClusters && (await this.recall(node, resolved));
    if (recalled) return known(recalled.value, recalled.sensitive);

    const timeoutMs = this.#options.readLimitMs ?? READ_LIMIT_MS;
    const read = async (context: RunnerContext) => {
      const found = await definition.read?.(options.values, context);
      if (found === 'absent') this.#reasons.set(node, context.lastProgress());
      if (typeof found === 'object') this.#reasons.set(node, found.missing);
      return found;
    };
    const { value: reading, marked } = await this.withContext(step, { ...resolved, timeoutMs }, read);
    if (typeof reading !== 'object') return reading === 'absent' ? reading : noTelling;
    if (definition.cluster === 'provides') this.session.platform.announce(reading.output);
    return known(reading.output, marked || (options.sensitive.size > 0 && !definition.publicResult));
  }
}
