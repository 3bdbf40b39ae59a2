import { leavesOf } from './plain-data.ts';

export const MASK = '[redacted]';

/** Shorter text turns up by chance, and masking it would garble every message. */
const SHORTEST_SECRET = 4;
/** What is merely derived from a secret is often a plain word, such as "done". */
const SHORTEST_DERIVED = 8;
const LONGEST_CLIPPED = 500;

/** The secrets that one run has seen, so that free text can be scrubbed of them. */
export class Secrets {
  readonly #forms = new Set<string>();
  #longestFirst: string[] | undefined;

  add(value: unknown): void {
    this.#addLeaves(value, SHORTEST_SECRET);
  }

  addDerived(value: unknown): void {
    this.#addLeaves(value, SHORTEST_DERIVED);
  }

  scrub(text: string): string {
    this.#longestFirst ??= [...this.#forms].toSorted((a, b) => b.length - a.length);
    // Splitting keeps one secret from matching inside the mask of another.
    let pieces = [text];
    for (const form of this.#longestFirst) {
      if (text.includes(form)) pieces = pieces.flatMap((piece) => piece.split(form));
    }
    return pieces.map((piece) => (piece.includes('…') ? this.#maskClipped(piece) : piece)).join(MASK);
  }

  /** Text that was shortened before it got here may end in the first part of a secret. */
  #maskClipped(text: string): string {
    return text
      .split('…')
      .map((before, index, all) => {
        if (index === all.length - 1) return before;
        for (
          let start = Math.max(before.length - LONGEST_CLIPPED, 0);
          start <= before.length - SHORTEST_SECRET;
          start++
        ) {
          const tail = before.slice(start);
          if (this.#longestFirst?.some((form) => form.startsWith(tail))) return before.slice(0, start) + MASK;
        }
        return before;
      })
      .join('…');
  }

  occurIn(value: unknown): boolean {
    if (this.#forms.size === 0) return false;
    return leavesOf(value).some((leaf) => typeof leaf === 'string' && this.scrub(leaf) !== leaf);
  }

  /** The secrets that these values hold, each in the form that it has there. */
  within(values: readonly unknown[]): string[] {
    const texts = values.map((value) =>
      typeof value === 'string' || typeof value === 'number' ? `${value}` : '',
    );
    return [...this.#forms].filter((form) => texts.some((text) => text.includes(form)));
  }

  #addLeaves(value: unknown, shortest: number): void {
    for (const leaf of leavesOf(value)) {
      if (typeof leaf !== 'string' && typeof leaf !== 'number') continue;
      const secret = String(leaf);
      if (secret.trim().length < shortest || secret === 'true' || secret === 'false') continue;
      for (const form of formsOf(secret)) this.#forms.add(form);
      this.#longestFirst = undefined;
    }
  }
}

function formsOf(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1);
  // Go's JSON encoder, in Helm and the API server, escapes more than ours.
  const escapedByGo = escaped.replaceAll(/[&<>\u2028\u2029]/g, (sign) => `\\u${hexOf(sign, 4)}`);
  // Logs arrive a line at a time, so the long lines of a key or a certificate count on their own.
  const lines = secret.split(/\r?\n/).filter((line) => line.trim().length >= 32);
  return [
    secret,
    secret.trim(),
    Buffer.from(secret).toString('base64'),
    ...embeddedBase64(secret),
    ...[escaped, escapedByGo, quotedByGo(secret)].flatMap((form) => [
      form,
      JSON.stringify(form).slice(1, -1),
    ]),
    encodeURIComponent(Buffer.from(secret).toString()),
    ...lines.map((line) => line.trim()),
  ];
}

const GO_ESCAPES: Readonly<Record<string, string>> = {
  '"': '"',
  '\\': '\\',
  '\u0007': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
};

/** Go's `%q`, with which the API server and Helm quote a value that they refuse. */
function quotedByGo(secret: string): string {
  return secret.replaceAll(/(?! )["\\\p{C}\p{Z}]/gu, (sign) => {
    if (GO_ESCAPES[sign]) return `\\${GO_ESCAPES[sign]}`;
    if (sign < '\u0080') return `\\x${hexOf(sign, 2)}`;
    return sign.length === 1 ? `\\u${hexOf(sign, 4)}` : `\\U${hexOf(sign, 8)}`;
  });
}

function hexOf(sign: string, digits: number): string {
  return (sign.codePointAt(0) ?? 0).toString(16).padStart(digits, '0');
}

/** Inside longer text, as in "user:password", a secret has one of three encodings, by where it starts. */
function embeddedBase64(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const cores = [0, 1, 2].map((skipped) =>
    bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3)),
  );
  return cores.filter((core) => core.length >= 6).map((core) => core.toString('base64'));
}
