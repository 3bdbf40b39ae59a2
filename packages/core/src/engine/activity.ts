import { format } from 'node:util';
import { messageOf } from '../errors.ts';
import type { Diagnosis } from '../events/diagnosis.ts';
import { exec } from '../process/exec.ts';
import type { RunnerContext } from '../step/context.ts';
import type { StepSpec } from '../step/spec.ts';
import { withBackoff } from '../time/backoff.ts';
import { formatDuration } from '../time/duration.ts';
import { DeadlineError } from '../time/signals.ts';
import { Cancellation } from './cancellation.ts';
import { Deadline } from './deadline.ts';
import type { Target } from './open-platform.ts';
import type { Cancellable, Session } from './session.ts';
import { Slot } from './slot.ts';
import { StepTools } from './step-tools.ts';
import type { StepOptions } from './validate-step.ts';

/** Where a step runs. */
export interface Placement {
  readonly namespace: string;
  readonly target: Target;
  readonly options?: Pick<StepOptions, 'secrets'> | undefined;
}

type Actor = Pick<StepSpec, 'id' | 'name' | 'definition' | 'scopes' | 'common'>;

/** One step while it is under way: its time, its slot, its two signals, and the contexts made of them. */
export class Activity implements Cancellable {
  /** Cancelled at the deadline, and a grace period after the run is aborted. */
  readonly work = new Cancellation();
  /** Cancelled with `work`, and as soon as the run halts. */
  readonly waits = new Cancellation();
  readonly tools: StepTools;
  lastProgress: string | undefined;
  markedSensitive = false;
  /** Its action has succeeded, and only readiness is left. */
  hasActed = false;
  diagnoses: readonly Diagnosis[] = [];
  isAtWork: boolean;
  patienceMs = Infinity;
  readonly #step: Actor;
  readonly #session: Session;
  readonly #isSilent: boolean;
  readonly #slot: Slot;
  readonly #deadline = new Deadline(() =>
    this.cancelWork(new DeadlineError(`timed out after ${formatDuration(this.#timeoutMs)}`)),
  );
  readonly #warnings = new Set<string>();
  #isQueued = false;
  #timeoutMs = 0;
  #openWaits = 0;
  #ended = false;

  /** A silent one reports nothing, as a look at a step that is still to run must not. */
  constructor(step: Actor, session: Session, { isSilent = false } = {}) {
    this.#isSilent = isSilent;
    this.#step = step;
    this.#session = session;
    this.tools = new StepTools(step.id, session);
    this.#slot = new Slot(session.limit);
    this.isAtWork = !step.definition.passive;
    session.active.add(this);
    session.noteMovement();
  }

  get mustQueue(): boolean {
    return this.#slot.mustQueue;
  }

  startClock(timeoutMs: number): void {
    this.#timeoutMs = timeoutMs;
    this.#deadline.start(timeoutMs);
  }

  stopClock(): void {
    this.#deadline.pause();
  }

  async takeSlot(): Promise<void> {
    this.waits.throwIfCancelled();
    this.#deadline.pause();
    this.#isQueued = true;
    await this.#slot.acquire();
    this.#isQueued = false;
    if (!this.#ended) this.#deadline.resume();
    this.waits.throwIfCancelled();
  }

  releaseSlot(): void {
    this.#slot.release();
  }

  reportRetry(attempt: number, message: string): void {
    this.lastProgress = `attempt ${attempt} failed: ${message}`;
    if (!this.#ended) this.#session.emit({ type: 'retry', id: this.#step.id, attempt, message });
  }

  cancelWaits(reason: Error): void {
    this.waits.cancel(reason);
    if (this.#isQueued) this.#slot.release();
  }

  cancelWork(reason: Error): void {
    this.cancelWaits(reason);
    this.work.cancel(reason);
  }

  end(): void {
    this.#ended = true;
    this.#deadline.pause();
    this.#slot.release();
    this.#session.active.delete(this);
    this.#session.noteMovement();
    // Whatever the step left running ends with it.
    this.cancelWork(STEP_ENDED);
  }

  /** A context for work that holds the slot, or for a wait that does not. */
  context(mode: 'work' | 'wait', placement: Placement): RunnerContext {
    const session = this.#session;
    const { id, name } = this.#step;
    const { cwd, instance } = session.settings;
    const own = mode === 'work' ? this.work : this.waits;
    const { workspace } = session;

    const context: RunnerContext = {
      signal: own.signal,
      id,
      name,
      instance,
      cwd,
      namespace: placement.namespace,
      remainingMs: () => this.#deadline.remainingMs,
      log: (message) => this.#say('log', message),
      warn: (message) => {
        if (!this.#warnings.has(message)) this.#say('warning', message);
        this.#warnings.add(message);
      },
      progress: (message) => {
        if (message !== this.lastProgress) this.#say('progress', message);
        this.lastProgress = message;
      },
      lastProgress: () => this.lastProgress,
      removed: (object) => session.emit({ type: 'removed', id, object }),
      kept: (object, reason) => session.emit({ type: 'kept', id, object, reason }),
      conceal: (value) => session.secrets.add(value),
      markSensitive: () => {
        this.markedSensitive = true;
      },
      suspect: (diagnoses) => this.#suspect(diagnoses),
      pulse: (state) => {
        if (state === 'moved' || this.isAtWork) session.noteMovement();
        this.isAtWork = state !== 'idle';
        return {
          quietMs: session.quietMs(),
          patienceMs: this.patienceMs,
          othersActive: session.active.size > 1,
        };
      },
      giveUp: (reason) => this.cancelWork(new DeadlineError(reason)),
      saveEvidence: session.report && ((path, content) => session.report?.saveEvidence(id, path, content)),
      wait: async (work) =>
        mode === 'wait'
          ? work(extended)
          : this.#withoutSlot(async () => work(this.context('wait', placement))),
      retry: (action, { if: mayPass, pauseMs = 100 }) =>
        withBackoff(
          async (attempt) => {
            if (attempt > 1 && mode === 'work') await this.takeSlot();
            return action();
          },
          {
            signal: this.waits.signal,
            firstPauseMs: pauseMs,
            longestPauseMs: pauseMs * 20,
            retryIf: (error) => {
              if (own.reason || !mayPass(error)) return false;
              context.progress(messageOf(error));
              if (mode === 'work') this.releaseSlot();
              return true;
            },
          },
        ),
      addTools: (tools) => this.tools.add(tools),
      tool: (tool) => this.tools.pathOf(tool),
      exec: async (tool, args, options) =>
        exec(this.tools.pathOf(tool), args, {
          cwd,
          ...options,
          workspace,
          signal: options?.signal ? AbortSignal.any([own.signal, options.signal]) : own.signal,
        }),
      supervise: (child) => workspace.supervise(child, own.signal),
      makeFolder: () => workspace.makeFolder(),
      defer: (cleanUp) => session.defer(cleanUp),
      lasting: (key, open) => session.lasting.open(id, key, open),
    };
    const extended = session.platform.extend(
      context,
      placement.target,
      this.#step,
      placement.options?.secrets ?? [],
    );
    return extended;
  }

  async #withoutSlot<T>(work: () => Promise<T>): Promise<T> {
    this.#openWaits += 1;
    this.releaseSlot();
    try {
      return await work();
    } finally {
      this.#openWaits -= 1;
      if (this.#openWaits === 0 && !this.work.reason) await this.takeSlot();
    }
  }

  #suspect(diagnoses: readonly Diagnosis[]): void {
    // A count of tries in a quoted log is no news.
    const gist = (list: readonly Diagnosis[]) =>
      list.map(({ summary }) => summary.replaceAll(/\d+/g, '0')).join();
    const isNews = gist(diagnoses) !== gist(this.diagnoses);
    this.diagnoses = diagnoses;
    if (isNews && !this.#ended) this.#session.emit({ type: 'diagnosis', id: this.#step.id, diagnoses });
  }

  #say(type: 'log' | 'warning' | 'progress', message: unknown): void {
    if (!this.#ended && !this.#isSilent)
      this.#session.emit({ type, id: this.#step.id, message: format('%s', message) });
  }
}

const STEP_ENDED = new Error('The step has ended.');
