import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { hasStatus } from './api-error.ts';

export const IN_FLIGHT = { most: 32, nearby: 12, least: 2 };
/** A server that has answered this fast has no delay to hide, and each further connection only costs a handshake. */
const NEARBY_MS = 5;
/** After so many requests, those handshakes pay for themselves. */
const SHORT_RUN = 200;

/**
 * Bounds the requests in flight to one server. A 429 halves the bound, and each success raises it by one.
 * A refused request also keeps its place for as long as the server asked, or the next in line would take it.
 */
export class Pace {
  readonly #limit = pLimit(IN_FLIGHT.most);
  #cuts = 0;
  #answered = 0;
  #isNearby = false;

  run<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      void this.#limit(async () => {
        const [cutsBefore, startedAt] = [this.#cuts, performance.now()];
        try {
          resolve(await request());
          this.#isNearby ||= performance.now() - startedAt < NEARBY_MS;
          const most = ++this.#answered < SHORT_RUN && this.#isNearby ? IN_FLIGHT.nearby : IN_FLIGHT.most;
          this.#limit.concurrency = Math.min(most, this.#limit.concurrency + 1);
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
