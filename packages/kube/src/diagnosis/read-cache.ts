import { DeadlineError, withTimeLimit } from '#core';
import type { Kube } from '../client/kube.ts';

/** Of what is not watched, an answer is good for this long. */
export const FRESH_MS = 2500;

interface Cached {
  readonly value: Promise<unknown>;
  readonly until: number;
}

/** Makes each read once for as long as its answer is good. One that is refused, slow or broken answers with nothing. */
export class ReadCache {
  /** How many reads have come too late to count. */
  lateReads = 0;
  /** The next look is the last. */
  isRefreshed = false;
  readonly limitMs: number;
  readonly #kube: Kube;
  readonly #signal: AbortSignal;
  readonly #cache = new Map<string, Cached>();

  constructor(kube: Kube, signal: AbortSignal, limitMs: number) {
    this.#kube = kube;
    this.#signal = signal;
    this.limitMs = limitMs;
  }

  /** Forgets what may be out of date. */
  refresh(): void {
    for (const [key, { until }] of this.#cache) if (until !== Infinity) this.#cache.delete(key);
    this.isRefreshed = true;
  }

  once<T>(
    key: string,
    lifeMs: number,
    read: (kube: Kube, limit: AbortSignal) => Promise<T>,
    limitMs = this.limitMs,
  ): Promise<T | undefined> {
    const cached = this.#cache.get(key);
    if (cached && cached.until > performance.now()) return cached.value as Promise<T | undefined>;
    const attempt = (limit: AbortSignal) => read(this.#kube.withSignal(limit), limit);
    const value = withTimeLimit(limitMs, attempt, this.#signal).catch((error: unknown) => {
      if (error instanceof DeadlineError) this.lateReads += 1;
      if (lifeMs === Infinity)
        this.#cache.set(key, { value: Promise.resolve(undefined), until: performance.now() + FRESH_MS });
      return undefined;
    });
    this.#cache.set(key, { value, until: performance.now() + Math.max(lifeMs, limitMs) });
    return value;
  }
}
