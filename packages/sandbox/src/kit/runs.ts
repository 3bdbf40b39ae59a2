import { SlipwayError } from '#core';

/** The runs on one sandbox. They are where the test is waiting, so they bring it what its handlers throw. */
export class Runs {
  readonly #underWay = new Map<AbortController, Promise<unknown>>();
  #unreported: { readonly error: unknown } | undefined;
  #isClosed = false;

  /** Later errors are dropped until the first is reported, since a handler that throws is soon called again. */
  readonly interrupt = (error: unknown): void => {
    this.#unreported ??= { error };
    for (const run of this.#underWay.keys()) run.abort();
  };

  /** A handler's error takes the place of the work's own outcome. */
  async conduct<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new SlipwayError('NO_CLUSTER', 'This sandbox has been stopped.');
    this.#report();
    const run = new AbortController();
    const outcome = work(run.signal);
    this.#underWay.set(run, outcome);
    return outcome.finally(() => {
      this.#underWay.delete(run);
      this.#report();
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const run of this.#underWay.keys()) run.abort();
    await Promise.allSettled(this.#underWay.values());
    this.#report();
  }

  #report(): void {
    const unreported = this.#unreported;
    this.#unreported = undefined;
    if (unreported) throw unreported.error;
  }
}
