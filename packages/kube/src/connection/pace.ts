import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { hasStatus } from './api-error.ts';

export const IN_FLIGHT = { most: 32, least: 2 };

/**
 * Bounds the requests in flight to one server. A 429 halves the bound, and each success raises it by one.
 * A refused request also keeps its place for as long as the server asked, or the next in line would take it.
 */
export class Pace {
  readonly #limit = pLimit(IN_FLIGHT.most);
  #cuts = 0;

  run<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      void this.#limit(async () => {
        const cutsBefore = this.#cuts;
        try {
          resolve(await request());
          if (this.#limit.concurrency < IN_FLIGHT.most) this.#limit.concurrency += 1;
        } catch (error) {
          reject(error);
          if (!hasStatus(error, 429)) return;
          // Requests that were in flight together tell of one overload.
          if (cutsBefore === this.#cuts) this.#cut();
          await sleep(error.retryAfterMs, undefined, { signal, ref: false }).catch(() => {});
        }
      });
    });
  }

  #cut(): void {
    this.#cuts += 1;
    this.#limit.concurrency = Math.max(IN_FLIGHT.least, this.#limit.concurrency >> 1);
  }
}
