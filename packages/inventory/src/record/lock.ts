import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { sharedController, SlipwayError, withTimeLimit } from '#core';
import { hasStatus, notYet, type BuiltIn, type Kube } from '#kube';
import type { Install } from '../ownership/install.ts';
import { LEASE_SECONDS, leaseOf, leaseTime } from './lease.ts';

const RENEW_MS = 2500;
/** What is left of the Lease after this is for the run's children and requests to stop in. */
const TRUST_MS = LEASE_SECONDS * 1000 - 5500;

/**
 * A Lease that this run holds. While it cannot be renewed, writes wait, since another run may be about to take
 * it over. Once that is seen to have happened, the lock is lost.
 */
export class Lock {
  readonly #kube: Kube;
  readonly #install: Install;
  readonly #holder: string;
  readonly #onLost: (error: SlipwayError) => void;
  readonly #held = sharedController();
  #term = sharedController();
  #renewed = sharedController();
  /** On the wall clock, which unlike the monotonic one runs on while a laptop sleeps. */
  #trustedUntil = 0;
  #mayBeDeleted = false;
  #lapse: NodeJS.Timeout | undefined;

  constructor(
    kube: Kube,
    install: Install,
    { holder, at }: { holder: string; at: number },
    onLost: (error: SlipwayError) => void,
  ) {
    this.#kube = kube;
    this.#install = install;
    this.#holder = holder;
    this.#onLost = onLost;
    this.#trust(at);
    void this.#keepRenewing();
  }

  /** Resolves when it is safe to write, to a signal that aborts when that is no longer so. */
  async confirm(): Promise<AbortSignal> {
    for (;;) {
      this.#held.signal.throwIfAborted();
      if (Date.now() < this.#trustedUntil && !this.#term.signal.aborted) return this.#term.signal;
      await once(this.#renewed.signal, 'abort');
    }
  }

  /** Stops renewing, and leaves the Lease to go with its namespace. */
  abandon(reason: Error = new SlipwayError('LOCK_LOST', 'The lock has been given up.')): void {
    clearTimeout(this.#lapse);
    for (const controller of [this.#held, this.#term, this.#renewed]) controller.abort(reason);
  }

  /** Its namespace is about to be deleted, so a Lease that is gone no longer means a lock that is lost. */
  expectDeletion(): void {
    this.#mayBeDeleted = true;
  }

  /** A Lease that cannot be deleted runs out by itself. Until then it would hold up the next run. */
  async release(limitMs = LEASE_SECONDS * 1000): Promise<void> {
    if (this.#held.signal.aborted) return;
    this.abandon();
    const remove = async (signal: AbortSignal) => {
      const kube = this.#kube.withSignal(signal);
      const { uid, resourceVersion } = (await this.#renew(kube)).metadata;
      // A renewal that was on its way may still land in between.
      if (!(await kube.delete(leaseOf(this.#install), { uid, resourceVersion }))) await remove(signal);
    };
    await withTimeLimit(limitMs, remove).catch(() => {});
  }

  async #keepRenewing(): Promise<void> {
    const { signal } = this.#held;
    let pauseMs = RENEW_MS;
    while (await sleep(pauseMs, true, { signal }).catch(() => false)) {
      const at = Date.now();
      try {
        await withTimeLimit(RENEW_MS * 2, (limit) => this.#renew(this.#kube.withSignal(limit)), signal).catch(
          (error: unknown) => {
            if (!this.#mayBeDeleted || !hasStatus(error, 404)) throw error;
          },
        );
        if (!signal.aborted) this.#trust(at);
        pauseMs = RENEW_MS;
      } catch (error) {
        if (hasStatus(error, 404, 422)) return this.#lose(error.status === 404);
        pauseMs = 250;
      }
    }
  }

  /** The test makes it safe to repeat, and fails once the Lease has another holder. */
  async #renew(kube: Kube): Promise<BuiltIn<'Lease'>> {
    const patch = [
      { op: 'test', path: '/spec/holderIdentity', value: this.#holder },
      { op: 'add', path: '/spec/renewTime', value: leaseTime() },
    ];
    return (await kube.patch(leaseOf(this.#install), patch, { type: 'json' })) as BuiltIn<'Lease'>;
  }

  #trust(since: number): void {
    this.#trustedUntil = since + TRUST_MS;
    if (this.#term.signal.aborted) this.#term = sharedController();
    clearTimeout(this.#lapse);
    const lapse = () => this.#term.abort(notYet('the lock could not be renewed in time', 'LOCK_LOST'));
    this.#lapse = setTimeout(lapse, this.#trustedUntil - Date.now());
    this.#renewed.abort();
    this.#renewed = sharedController();
  }

  #lose(wasDeleted: boolean): void {
    if (this.#held.signal.aborted) return;
    const cause = wasDeleted ? 'its Lease was deleted' : 'another run has taken it over';
    const error = new SlipwayError(
      'LOCK_LOST',
      `This run has lost the lock on "${this.#install.instance}", since ${cause}. It has stopped writing, and is safe to run again.`,
    );
    this.#onLost(error);
    this.abandon(error);
  }
}
