import { createHash } from 'node:crypto';
import { keyDigest } from './keyed-digest.ts';

/**
 * A later run is not told the secret that it replaces, and must still hide it. A fingerprint lets it know the line
 * again, and where in it the secret stands, without holding any of the text: `hash:start:length`.
 */
export function fingerprintsOf(line: string, secrets: readonly string[]): string[] {
  return secrets.map((secret) => `${hashOf(line)}:${line.indexOf(secret)}:${secret.length}`);
}

/** A fingerprint as the record stores it. */
export function keyFingerprint(fingerprint: string, salt: string): string {
  return fingerprint.replace(/^[^:]+/, (hash) => keyDigest(hash, salt));
}

export class Fingerprints {
  readonly #spans = new Map<string, Set<string>>();
  readonly #salts = new Set<string>();

  get size(): number {
    return this.#spans.size;
  }

  add(fingerprint: string): void {
    const [hash = '', ...span] = fingerprint.split(':');
    const [, salt] = hash.split('.');
    if (salt) this.#salts.add(salt);
    this.#spans.set(hash, (this.#spans.get(hash) ?? new Set<string>()).add(span.join(':')));
  }

  secretsIn(line: string): string[] {
    const hash = hashOf(line);
    const hashes = [hash, ...[...this.#salts].map((salt) => keyDigest(hash, salt))];
    const spans = hashes.flatMap((one) => [...(this.#spans.get(one) ?? [])]);
    return spans.map((span) => {
      const [start = 0, length = 0] = span.split(':').map(Number);
      return line.slice(start, start + length);
    });
  }
}

function hashOf(line: string): string {
  return createHash('sha256').update(line).digest('hex').slice(0, 8);
}
