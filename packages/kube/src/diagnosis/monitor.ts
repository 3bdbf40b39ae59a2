import { setTimeout as sleep } from 'node:timers/promises';
import { abandonOnAbort, onAbort, sharedController, withTimeLimit, type Diagnosis } from '#core';
import type { Finding } from './case/case.ts';
import type { Evidence, Suspects } from './case/evidence.ts';
import { hintForReader } from './case/customer-hints.ts';
import { collect, depthFor } from './collect.ts';
import { diagnose } from './diagnose.ts';
import { Patience } from './patience.ts';
import { Reader } from './reader.ts';
import { saveEvidence } from './save.ts';
import type { Waiter } from './waiter.ts';

/** Most waits are over before this, and cost the API server nothing more. */
const FIRST_LOOK_MS = 1000;
/** A change in the cluster brings a look at once. The ticks are for what only time changes, and slow down when all is still. */
const TICK_MS = { lively: 1000, still: 4000 };
const STILL_AFTER_MS = 10_000;
const DEBOUNCE_MS = 100;
/** A look costs in step with the objects that it takes in, so the rest after it does too. */
const REST_MS = { forEachObject: 15, longest: 10_000 };
const LAST_LOOK_LIMIT_MS = 12_000;

export interface Watching {
  readonly suspects: () => Suspects;
  /** Look from the start, because the evidence may be deleted within moments, as a failed hook is. */
  readonly prompt?: boolean | undefined;
  /** How long the wait usually takes, where looking would only slow the server down. */
  readonly firstLookMs?: number | undefined;
  /** The step only waits for these objects, and another may yet mend them. */
  readonly onlooker?: boolean;
}

/**
 * Runs `work`, and meanwhile reports what its suspects are stuck on. It ends the step when that cannot
 * heal, or has not while the run stood still. When `work` fails it takes a last look, and saves the evidence.
 */
export async function diagnosing<T>(context: Waiter, watching: Watching, work: () => Promise<T>): Promise<T> {
  const monitor = new Monitor(context, watching);
  try {
    const result = await work();
    // The work may end in the very moment in which the step is given up. The step fails, so its cause must stand.
    if (monitor.hasGivenUp) context.signal.throwIfAborted();
    monitor.stop();
    context.suspect([]);
    return result;
  } catch (error) {
    monitor.stop();
    const isCancelled =
      context.signal.aborted && (context.signal.reason as { code?: string }).code !== 'TIMEOUT';
    if (!isCancelled) await monitor.lookLast();
    throw error;
  } finally {
    monitor.close();
  }
}

class Monitor {
  hasGivenUp = false;
  readonly #context: Waiter;
  readonly #watching: Watching;
  /** The reader outlives the step's signal, for the last look. */
  readonly #lifetime = sharedController();
  readonly #stopping = new AbortController();
  readonly #patience = new Patience();
  readonly #reader: Reader;
  #wake = new AbortController();
  #findings: readonly Finding[] = [];
  /** The evidence behind `#findings`. */
  #evidence: Evidence | undefined;
  #suspectCount = Infinity;
  #changedAt = performance.now();
  #wasThin = false;

  constructor(context: Waiter, watching: Watching) {
    this.#context = context;
    this.#watching = watching;
    this.#reader = new Reader(context, this.#lifetime.signal, {
      onChange: () => {
        this.#changedAt = performance.now();
        // Without a reason, each call would build an exception.
        this.#wake.abort('changed');
      },
    });
    onAbort(this.#stopping.signal, () => this.#wake.abort());
    // A fault in a rule must not fail an install that is going well.
    this.#run().catch((error: unknown) => context.warn(`diagnosis has stopped: ${String(error)}`));
  }

  /** It does not wait for a look that is under way, whose result is dropped. */
  stop(): void {
    this.#stopping.abort();
    this.#context.pulse('working');
  }

  close(): void {
    this.#lifetime.abort();
  }

  async lookLast(): Promise<void> {
    const suspects = this.#watching.suspects();
    if (!hasAny(suspects) && !this.hasGivenUp) return this.#context.suspect([]);
    this.#reader.refresh();
    const look = (limit: AbortSignal) => abandonOnAbort(this.#collect(suspects), limit);
    try {
      const { evidence, isThin } = await withTimeLimit(LAST_LOOK_LIMIT_MS, look);
      const { findings } = diagnose(evidence, this.#context);
      // What has been rolled back or cleaned up meanwhile is best explained by what was seen before.
      const gain = weightOf(findings) - weightOf(this.#findings);
      const isTrusted = !isThin || !this.#evidence || addsEvidence(findings, this.#findings);
      if (gain > 0 || (gain === 0 && isTrusted)) this.#publish(findings, evidence);
    } catch {
      // The last suspicion stands.
    }
    await saveEvidence(this.#context, this.#reader, suspects, this.#evidence);
  }

  async #run(): Promise<void> {
    const { signal: stopping } = this.#stopping;
    const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => {});
    const { prompt, firstLookMs = FIRST_LOOK_MS } = this.#watching;
    await pause(prompt ? DEBOUNCE_MS : firstLookMs, stopping);
    while (!stopping.aborted && !this.#context.signal.aborted) {
      const { signal: woken } = (this.#wake = new AbortController());
      const suspects = this.#watching.suspects();
      await this.#look(suspects);
      const restMs = Math.min((this.#evidence?.objects.length ?? 0) * REST_MS.forEachObject, REST_MS.longest);
      const resting = pause(restMs, stopping);
      if (!stopping.aborted) await pause(hasAny(suspects) ? this.#tickMs(restMs) : DEBOUNCE_MS, woken);
      await Promise.all([resting, pause(DEBOUNCE_MS, stopping)]);
    }
  }

  #tickMs(restMs: number): number {
    const isStill = performance.now() - this.#changedAt > STILL_AFTER_MS;
    return isStill ? Math.max(TICK_MS.still, 2 * restMs) : TICK_MS.lively;
  }

  /** Evidence is thin where a read has come too late. */
  async #collect(suspects: Suspects): Promise<{ evidence: Evidence; isThin: boolean }> {
    const { lateReads } = this.#reader;
    const evidence = await collect(this.#reader, suspects, depthFor(this.#context));
    return { evidence, isThin: this.#reader.lateReads > lateReads };
  }

  async #look(suspects: Suspects): Promise<void> {
    const context = this.#context;
    const { evidence, isThin } = await this.#collect(suspects);
    // One slow moment must not pass for a change of cause. Where every look is thin, that is all there is.
    const isPassing = isThin && !this.#wasThin;
    this.#wasThin = isThin;
    if (isPassing || this.#stopping.signal.aborted || context.signal.aborted) return;
    const { findings, isAtWork } = diagnose(evidence, context);
    // That something does not exist yet is no news while waiting: the step's progress says so.
    this.#publish(
      findings.filter(({ cause }) => cause !== 'never-appeared'),
      evidence,
    );

    const now = performance.now();
    const suspectCount = suspects.objects?.length ?? 0;
    const hasMoved = this.#patience.note(findings, now) || suspectCount < this.#suspectCount;
    this.#suspectCount = suspectCount;
    const isBusy =
      this.#patience.isReallyAtWork(isAtWork, now) || (!hasAny(suspects) && !this.#watching.onlooker);
    const pulse = context.pulse(hasMoved ? 'moved' : isBusy ? 'working' : 'idle');
    const reason = this.#patience.reasonToGiveUp(findings, pulse, now, this.#watching.onlooker);
    if (!reason) return;
    this.hasGivenUp = true;
    context.giveUp(reason);
  }

  #publish(findings: readonly Finding[], evidence: Evidence): void {
    [this.#findings, this.#evidence] = [findings, evidence];
    this.#context.suspect(findings.map(toDiagnosis));
  }
}

export function toDiagnosis({ cause, object, summary, evidence, hint, isOwn }: Finding): Diagnosis {
  // A vendor has written its own hints for whoever runs the plan.
  return { cause, object, summary, evidence, hint: isOwn ? hint : hintForReader(cause, hint) };
}

function weightOf([first]: readonly Finding[]): number {
  if (!first) return 0;
  return first.outlook === 'slow' ? 1 : 2;
}

/** The same finding with more behind it, such as a log that was still empty, counts even from a thin look. */
function addsEvidence([found]: readonly Finding[], [before]: readonly Finding[]): boolean {
  return found !== undefined && found.key === before?.key && found.evidence.length > before.evidence.length;
}

function hasAny({ objects = [], silent = [], hook, obstacle, absent }: Suspects): boolean {
  return objects.length + silent.length > 0 || Boolean(hook ?? obstacle ?? absent);
}
