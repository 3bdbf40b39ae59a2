/** A step's time. It stands still while the step is in the queue. */
export class Deadline {
  readonly #expire: () => void;
  #remainingMs = 0;
  #running: { since: number; timer: NodeJS.Timeout } | undefined;

  constructor(expire: () => void) {
    this.#expire = expire;
  }

  get remainingMs(): number {
    return Math.max(0, this.#remainingMs - (this.#running ? performance.now() - this.#running.since : 0));
  }

  start(ms: number): void {
    this.pause();
    this.#remainingMs = ms;
    this.resume();
  }

  pause(): void {
    this.#remainingMs = this.remainingMs;
    clearTimeout(this.#running?.timer);
    this.#running = undefined;
  }

  resume(): void {
    this.#running ??= { since: performance.now(), timer: setTimeout(this.#expire, this.#remainingMs) };
  }
}
