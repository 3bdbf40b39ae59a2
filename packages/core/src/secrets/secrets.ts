import { isPlainObject, leavesOf } from '../plain-data.ts';
import { Finder, type Span } from './finder.ts';
import { Fingerprints, fingerprintsOf } from './fingerprints.ts';
import { formsOf, plainFormsOf, SHORTEST_SECRET, withSingleSpaces } from './forms.ts';
import { isWord, Names } from './names.ts';

export const MASK = '[redacted]';

/** What is merely derived from a secret is often a plain word, such as "done". */
const SHORTEST_DERIVED = 8;

/** The secrets that one run has seen, so that free text can be scrubbed of them. */
export class Secrets {
  readonly names = new Names();
  /** Each secret, and from which length on its lines count. */
  readonly #added = new Map<string, number>();
  readonly #finder = new Finder((form) => !this.isDisclosed(form));
  readonly #given = new Set<unknown>();
  /** Each text that is no secret and each of its lines, with that text. */
  readonly #disclosed = new Map<unknown, string>();
  readonly #earlier = new Fingerprints();

  add(value: unknown): void {
    this.#addLeaves(value, SHORTEST_SECRET);
  }

  /** What the user has called a secret. No `disclose` undoes that. */
  addGiven(value: unknown): void {
    for (const leaf of leavesOf(value)) this.#given.add(leaf);
    this.add(value);
  }

  addDerived(value: unknown): void {
    this.#addLeaves(value, SHORTEST_DERIVED);
  }

  /** Declares that a text is no secret, although a Secret holds it. */
  disclose(text: string): void {
    for (const form of [...plainFormsOf(text), withSingleSpaces(text.trim())])
      this.#disclosed.set(form, text);
  }

  isDisclosed(value: unknown): boolean {
    const text = this.#disclosed.get(value);
    return text !== undefined && !this.#given.has(text) && !this.#given.has(value);
  }

  /** Takes the fingerprints that earlier runs have recorded, for `recognise`. */
  expect(fingerprints: readonly string[]): void {
    for (const fingerprint of fingerprints) this.#earlier.add(fingerprint);
  }

  get expectsAny(): boolean {
    return this.#earlier.size > 0;
  }

  /** Learns the secrets of earlier runs that `value` still holds. */
  recognise(value: unknown): void {
    if (this.expectsAny) this.add(linesOf(value).flatMap((line) => this.#earlier.secretsIn(line)));
  }

  /** A fingerprint for each secret in each line of `value`. */
  fingerprint(value: unknown): string[] {
    if (this.#added.size === 0) return [];
    return linesOf(value).flatMap((line) => fingerprintsOf(line, this.within([line])));
  }

  scrub(text: string): string {
    let [scrubbed, at] = ['', 0];
    // Secrets that overlap get one mask.
    for (const { start, end } of this.#spansIn(text).toSorted((a, b) => a.start - b.start)) {
      if (start >= at) scrubbed += text.slice(at, start) + MASK;
      at = Math.max(at, end);
    }
    return scrubbed + text.slice(at);
  }

  /** Of a text that comes in chunks: how much of it can be scrubbed now, since no secret goes on beyond that. */
  settledIn(text: string): number {
    return this.#finder.settledIn(text);
  }

  /** A copy of plain data, scrubbed. `field` is the key under which it stands. */
  scrubData(value: unknown, field = ''): unknown {
    if (Array.isArray(value)) return value.map((item) => this.scrubData(item, field));
    if (isPlainObject(value)) {
      // A secret that is a plain word, such as "password", may be any field's name by chance.
      const scrubKey = (key: string) =>
        this.scrub(key) === key || this.within([key]).every((form) => /^[a-z]+$/.test(form))
          ? key
          : this.scrub(key);
      return Object.fromEntries(
        Object.entries(value).map(([key, part]) => [scrubKey(key), this.scrubData(part, key)]),
      );
    }
    if (typeof value !== 'string') return value;
    const isName = this.names.isIn(field, value) && this.within([value]).every(isWord);
    return isName ? value : this.scrub(value);
  }

  #spansIn(text: string): Span[] {
    if (this.#added.size === 0) return [];
    const whole = this.#finder
      .matchesIn(text)
      .filter(({ form, start, end }) => !(isWord(form) && this.names.covers(text, start, end)));
    return [...whole, ...this.#finder.clippedIn(text)];
  }

  occurIn(value: unknown): boolean {
    if (this.#added.size === 0) return false;
    return leavesOf(value).some((leaf) => typeof leaf === 'string' && this.#spansIn(leaf).length > 0);
  }

  /** The secrets that these values hold, each in the form that it has there. */
  within(values: readonly unknown[]): string[] {
    const texts = values.map((value) =>
      typeof value === 'string' || typeof value === 'number' ? `${value}` : '',
    );
    const found = texts.flatMap((text) =>
      this.#finder.matchesIn(text).map(({ start, end }) => text.slice(start, end)),
    );
    return [...new Set(found)];
  }

  #addLeaves(value: unknown, shortest: number): void {
    for (const leaf of leavesOf(value)) {
      if (typeof leaf !== 'string' && typeof leaf !== 'number') continue;
      const secret = String(leaf);
      if (secret.trim().length < shortest || secret === 'true' || secret === 'false') continue;
      if ((this.#added.get(secret) ?? Infinity) <= shortest) continue;
      this.#added.set(secret, shortest);
      for (const form of formsOf(secret, shortest)) this.#finder.add(form);
    }
  }
}

function linesOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(linesOf);
  // A chart can make a key of a secret too.
  if (isPlainObject(value)) return Object.entries(value).flatMap(([key, part]) => [key, ...linesOf(part)]);
  return typeof value === 'string' || typeof value === 'number' ? String(value).split('\n') : [];
}
