import { Dictionary } from './dictionary.ts';
import { SHORTEST_SECRET, withSingleSpaces } from './forms.ts';

/** A part of a text, from its first code unit to the one after its last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Match extends Span {
  /** The form that stands there, but for white space. */
  readonly form: string;
}

/** Where Slipway, Go's YAML parser and Node's console say that they have left text out. */
const CUT = /…|\.\.\.(?=`)|['"`]\.\.\. (?=\d+ more character)/g;
/** What a secret may have before such a cut, and after it. Messages are no longer. */
const LONGEST_HEAD = 10_000;
const LONGEST_TAIL = 500;

/** Finds the forms of secrets in text: whole, indented or folded, or cut short. */
export class Finder {
  readonly #forms = new Dictionary();
  readonly #counts: (form: string) => boolean;
  #hasSpaces = false;
  /** The ends of the forms, backwards. Few texts need them, so they are only added then. */
  readonly #tails = new Dictionary();
  readonly #withoutTail: string[] = [];
  readonly #formOfTail = new Map<string, string>();

  /** A form is passed over for as long as `counts` is false of it. */
  constructor(counts: (form: string) => boolean) {
    this.#counts = counts;
  }

  add(form: string): void {
    this.#forms.add(form);
    this.#withoutTail.push(form);
    this.#hasSpaces ||= form.includes(' ');
  }

  /** A space in a form stands for any white space, since YAML indents a text's lines and folds the long ones. */
  matchesIn(text: string): Match[] {
    const matches = this.#exactIn(text);
    if (!this.#hasSpaces || !/[^\S ]| {2}/.test(text)) return matches;
    const spaced = this.#exactIn(withSingleSpaces(text)).filter(({ form }) => /^\S+ .*\S$/.test(form));
    if (spaced.length === 0) return matches;
    const places = placesIn(text);
    return matches.concat(
      spaced.map(({ form, start, end }) => ({
        form,
        start: places[start] ?? 0,
        end: (places[end - 1] ?? 0) + 1,
      })),
    );
  }

  /** Text that was shortened before it got here may have a part of a secret on either side of the cut. */
  clippedIn(text: string): Span[] {
    const spans: Span[] = [];
    let from = 0;
    for (const { 0: sign, index } of text.matchAll(CUT)) {
      const start = this.#startOfHead(text, Math.max(from, index - LONGEST_HEAD), index);
      if (index - start >= SHORTEST_SECRET) spans.push({ start, end: index });
      from = index + sign.length;
      const length = sign === '…' ? this.#lengthOfTail(text.slice(from, from + LONGEST_TAIL)) : 0;
      if (length > 0) spans.push({ start: from, end: from + length });
    }
    return spans;
  }

  /** How much of `text` cannot become part of a secret, whatever follows. Each line of a secret is a form of its own. */
  settledIn(text: string): number {
    let settled = this.#startOfHead(text, text.lastIndexOf('\n') + 1, text.length);
    if (settled === text.length) return settled;
    for (const { start, end } of this.matchesIn(text).toSorted((a, b) => b.start - a.start))
      if (start < settled && settled < end) settled = start;
    return settled;
  }

  #exactIn(text: string): Match[] {
    const matches: Match[] = [];
    this.#forms.search(text, (form, start) => {
      if (this.#counts(form)) matches.push({ form, start, end: start + form.length });
    });
    return matches;
  }

  /** The first place from which all up to `end` is the start of a form, or else `end`. */
  #startOfHead(text: string, from: number, end: number): number {
    let start = Math.max(from, end - this.#forms.longest);
    while (start < end && !this.#forms.hasStart(text.slice(start, end), this.#counts)) start += 1;
    return start;
  }

  /** How much of the start of `text` is the end of a form. */
  #lengthOfTail(text: string): number {
    if (text.length < SHORTEST_SECRET) return 0;
    for (const form of this.#withoutTail.splice(0)) {
      const tail = backwards(form.slice(-LONGEST_TAIL));
      this.#tails.add(tail);
      this.#formOfTail.set(tail, form);
    }
    const counts = (tail: string) => this.#counts(this.#formOfTail.get(tail) ?? '');
    const reversed = backwards(text);
    for (let length = text.length; length >= SHORTEST_SECRET; length--)
      if (this.#tails.hasStart(reversed.slice(-length), counts)) return length;
    return 0;
  }
}

/** For each code unit of `withSingleSpaces(text)`, its place in `text`. */
function placesIn(text: string): Uint32Array {
  const places = new Uint32Array(text.length);
  let [length, at] = [0, 0];
  for (const { 0: gap, index } of text.matchAll(/\s{2,}/g)) {
    while (at <= index) places[length++] = at++;
    at = index + gap.length;
  }
  while (at < text.length) places[length++] = at++;
  return places;
}

function backwards(text: string): string {
  return text.split('').toReversed().join('');
}
