import pLimit, { type LimitFunction } from 'p-limit';
import { SlipwayError } from '../errors.ts';
import type { Untimed } from '../events/events.ts';
import { InputValues } from '../inputs/input-values.ts';
import type { Evaluated } from '../output/evaluate.ts';
import type { Awaitable } from '../plain-data.ts';
import type { Node } from '../plan/node.ts';
import type { Plan } from '../plan/plan.ts';
import { findTool, toolName, type Tool } from '../process/tools.ts';
import { isVendorTool } from '../process/vendor-tool.ts';
import { Workspace } from '../process/workspace.ts';
import type { Report } from '../report/report.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { AnyDefinition } from '../step/definition.ts';
import { onAbort } from '../time/signals.ts';
import type { Journal } from './journal.ts';
import { LastingThings } from './lasting.ts';
import type { OpenPlatform } from './open-platform.ts';
import { settingsFrom, type BaseRunOptions, type Settings } from './settings.ts';

/** Helm needs a moment after SIGTERM to mark its release as failed. */
const CHILD_PATIENCE_MS = 5000;

/**
 * The key under which a step hands its own run to a plan that it runs. As a symbol, it is no option of a user's. That
 * plan shares the run's secrets, and takes no inputs from the environment, which are meant for the run.
 */
export const WITHIN = Symbol.for('slipway.within');

export function outerRunOf(options: object): Session | undefined {
  return (options as { readonly [WITHIN]?: Session })[WITHIN];
}

/** A step under way, as the session sees it. */
export interface Cancellable {
  readonly isAtWork: boolean;
  cancelWaits(reason: Error): void;
  cancelWork(reason: Error): void;
}

/** The part of a platform that a session is made with. */
export interface SessionOpener {
  /** The definition to run in place of a step's own. */
  substitute(definition: AnyDefinition): AnyDefinition;
  open(session: Session): OpenPlatform;
}

/** All that the steps of one run share. Nothing is shared between runs. */
export class Session {
  readonly plan: Plan<unknown>;
  readonly settings: Settings;
  /** The run in one of whose steps this one takes place. */
  readonly outer: Session | undefined;
  readonly secrets: Secrets;
  readonly emit: (event: Untimed) => void;
  readonly report: Report | undefined;
  readonly inputs: InputValues;
  readonly limit: LimitFunction;
  readonly workspace = new Workspace(CHILD_PATIENCE_MS);
  readonly platform: OpenPlatform;
  readonly substitute: SessionOpener['substitute'];
  readonly lasting = new LastingThings(this);
  readonly active = new Set<Cancellable>();
  /** The steps that are known not to work, before they have started. */
  readonly refusals = new Map<Node, Error>();
  readonly #halt = new AbortController();
  readonly #cleanUps: (() => Awaitable<void>)[] = [];
  readonly #tools = new Map<string, string>();
  /** The caller or a lost lock has ended the run, as opposed to a step's failure. */
  isAborted = false;
  /** What `installed()` yields, once the platform has read it. */
  installed: Evaluated | undefined;
  #closed = false;
  #lastMovement = performance.now();

  constructor(plan: Plan<unknown>, options: BaseRunOptions, journal: Journal, platform: SessionOpener) {
    this.plan = plan;
    this.settings = settingsFrom(options, plan);
    this.outer = outerRunOf(options);
    this.secrets = journal.secrets;
    this.emit = journal.emit;
    this.report = journal.report;
    this.inputs = new InputValues(this.secrets, this.settings.action?.inputs);
    this.limit = pLimit(this.settings.concurrency);
    this.substitute = (definition) => platform.substitute(definition);
    this.platform = platform.open(this);
    if (options.signal) this.#obey(options.signal);
  }

  /** Aborts once nothing new may start. */
  get halted(): AbortSignal {
    return this.#halt.signal;
  }

  /** Starts nothing new and cancels waits. Writes under way finish. */
  halt(reason: Error): void {
    if (this.halted.aborted) return;
    this.#halt.abort(reason);
    for (const step of this.active) step.cancelWaits(reason);
  }

  /** Halts, and cancels writes under way too. */
  stop(reason: Error): void {
    this.isAborted = true;
    this.halt(reason);
    for (const step of this.active) step.cancelWork(reason);
  }

  /** Halts when `signal` aborts, and cancels writes too after the grace period. */
  #obey(signal: AbortSignal): void {
    let timer: NodeJS.Timeout | undefined;
    const stopListening = onAbort(signal, () => {
      const reason = new SlipwayError('ABORTED', 'The run was aborted.');
      this.isAborted = true;
      this.halt(reason);
      timer = setTimeout(() => this.stop(reason), this.settings.gracePeriodMs);
    });
    this.defer(() => {
      stopListening();
      clearTimeout(timer);
    });
  }

  noteMovement(): void {
    this.#lastMovement = performance.now();
  }

  /** A step that is slow may be the very thing that a stuck one waits for, so it keeps the run from being quiet. */
  quietMs(): number {
    for (const step of this.active) if (step.isAtWork) return 0;
    return performance.now() - this.#lastMovement;
  }

  /** The programs that have been looked for, and found. */
  get toolsUsed(): string[] {
    return [...this.#tools.keys()];
  }

  tool(tool: Tool): string {
    // A program of the same name that has been found must not pass for it.
    if (isVendorTool(tool)) return findTool(tool);
    const path = this.#tools.get(toolName(tool)) ?? findTool(tool, this.settings.tools);
    this.#tools.set(toolName(tool), path);
    return path;
  }

  defer(cleanUp: () => Awaitable<void>): void {
    // A step that was abandoned can outlive the run.
    if (this.#closed)
      void Promise.resolve()
        .then(cleanUp)
        .catch(() => {});
    else this.#cleanUps.push(cleanUp);
  }

  /** Runs every clean-up, newest first, and returns the errors of those that failed. */
  async close(): Promise<unknown[]> {
    this.#closed = true;
    const errors: unknown[] = [];
    // No child may still be writing once a clean-up has given up the lock.
    await this.workspace.stopChildren();
    for (const cleanUp of [...this.#cleanUps.toReversed(), () => this.workspace.close()]) {
      try {
        await cleanUp();
      } catch (error) {
        errors.push(error);
      }
    }
    return errors;
  }
}
