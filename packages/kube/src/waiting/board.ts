import { listSome, SlipwayError } from '#core';
import type { Waiter } from '../diagnosis/waiter.ts';
import { describeRef, isCrd, type ObjectRef } from '../objects/object.ts';
import type { Readiness } from '../readiness/status/verdict.ts';
import type { Silent } from './await-controllers.ts';

/** The verdicts so far, told as one line of progress. */
export class Board {
  /** The custom resources that are taken as ready for want of any sign, by key. */
  readonly silent = new Map<string, Silent>();
  readonly #context: Waiter;
  readonly #total: number;
  readonly #verdicts = new Map<string, Readiness>();
  readonly #crds = new Set<string>();
  readonly #unready = new Map<string, { ref: ObjectRef; line: string }>();

  constructor(context: Waiter, total: number) {
    this.#context = context;
    this.#total = total;
  }

  unready(): ObjectRef[] {
    return [...this.#unready.values()].map(({ ref }) => ref);
  }

  /** Returns whether all of these are ready. */
  post(entries: readonly { ref: ObjectRef; verdict: Readiness; key: string }[]): boolean {
    for (const { ref, verdict, key } of entries) {
      if (this.#verdicts.get(key) === verdict) continue;
      const line = `${describeRef(ref)}: ${verdict.message}`;
      this.#verdicts.set(key, verdict);
      if (isCrd(ref)) this.#crds.add(key);
      if (verdict.state === 'ready') this.#unready.delete(key);
      else this.#unready.set(key, { ref, line });
      if (verdict.state === 'failed') throw new SlipwayError('NOT_READY', line);
      if (verdict.warning) this.#context.warn(line);
    }
    const unready = [...this.#unready.values()];
    // CRDs get ready within moments of each other, and a line for each would bury the rest.
    const crds =
      this.#crds.size > 1 && unready.some(({ ref }) => isCrd(ref))
        ? [`waiting for ${this.#crds.size} CRDs to be established`]
        : [];
    const others = unready.filter(({ ref }) => crds.length === 0 || !isCrd(ref));
    const waiting = [...crds, ...others.map(({ line }) => line).toSorted()];
    if (waiting.length > 0 && this.#verdicts.size === this.#total)
      this.#context.progress(listSome(waiting, 3, '; '));
    return entries.every(({ verdict }) => verdict.state === 'ready');
  }
}
