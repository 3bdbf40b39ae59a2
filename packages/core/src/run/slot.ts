import type { LimitFunction } from 'p-limit';
import { onAbort } from './signals.ts';

/** One step's claim on the run's concurrency. It is given up for as long as the step only waits. */
export class Slot {
  readonly #limit: LimitFunction;
  #claim: { granted: Promise<void>; release: () => void } | undefined;

  constructor(limit: LimitFunction) {
    this.#limit = limit;
  }

  get mustQueue(): boolean {
    return !this.#claim && this.#limit.activeCount >= this.#limit.concurrency;
  }

  /** Resolves when the slot is held, or no longer wanted. */
  async acquire(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const { granted } = (this.#claim ??= this.#enqueue());
    const stopListening = onAbort(signal, () => this.release());
    await granted;
    stopListening();
    signal.throwIfAborted();
  }

  release(): void {
    this.#claim?.release();
    this.#claim = undefined;
  }

  #enqueue() {
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const granted = new Promise<void>((grant) => {
      void released.then(grant);
      void this.#limit(() => {
        grant();
        return released;
      });
    });
    return { granted, release };
  }
}
