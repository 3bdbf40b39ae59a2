import { formatDuration, type Pulse } from '#core';
import type { Finding } from './case.ts';

/** What looks hopeless must still do so a moment later: watches of two kinds are not in step. */
const CONFIRMATION_MS = 1500;
const RESTART_MS = 3000;

/** Decides when a stuck step is not worth waiting for. It has no clock of its own. */
export class Patience {
  readonly #seen = new Map<string, { since: number; attempts: number | undefined; triedAt: number }>();
  readonly #everSeen = new Set<string>();
  #atWorkSince: number | undefined;
  #hasCrashed = false;

  /** Returns whether any of these is news. A crash loop that crashes again is not. */
  note(findings: readonly Finding[], now: number): boolean {
    const known = this.#everSeen.size;
    this.#hasCrashed ||= findings.some(({ attempts }) => attempts !== undefined);
    for (const key of this.#seen.keys()) if (!findings.some((one) => one.key === key)) this.#seen.delete(key);
    for (const { key, attempts } of findings) {
      const before = this.#seen.get(key) ?? { since: now, attempts, triedAt: now };
      this.#seen.set(key, {
        ...before,
        attempts,
        triedAt: attempts === before.attempts ? before.triedAt : now,
      });
      this.#everSeen.add(key);
    }
    return this.#everSeen.size > known;
  }

  /** A crash loop looks like a fresh start for a moment at each restart, and that is no sign of life. */
  isReallyAtWork(seemsAtWork: boolean, now: number): boolean {
    this.#atWorkSince = seemsAtWork ? (this.#atWorkSince ?? now) : undefined;
    return this.#atWorkSince !== undefined && (!this.#hasCrashed || now - this.#atWorkSince > RESTART_MS);
  }

  /** The reason to give up now, if there is one. An `onlooker` waits for objects that another step may yet mend. */
  reasonToGiveUp(
    findings: readonly Finding[],
    { quietMs, patienceMs, othersActive }: Pulse,
    now: number,
    onlooker = false,
  ): string | undefined {
    for (const { key, outlook, attempts } of findings) {
      const { since = now, triedAt = now } = this.#seen.get(key) ?? {};
      if (outlook === 'slow' || now - since < CONFIRMATION_MS) continue;
      if (outlook === 'hopeless' && !(onlooker && othersActive)) return 'gave up, since this cannot heal';
      // The kubelet may back off for minutes, and must get one more try after the last thing that could have helped.
      const hasTriedSince = attempts === undefined || triedAt >= now - quietMs - CONFIRMATION_MS;
      if (quietMs > 0 && quietMs >= patienceMs && hasTriedSince)
        return `gave up, since nothing had moved for ${formatDuration(patienceMs)}`;
    }
    return undefined;
  }
}
