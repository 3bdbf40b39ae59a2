import { isSecret, type KubeObject } from '#kube';
import { fieldsOf, mapFields, type Field, type Rendering } from './differences.ts';

export interface CarryOver {
  /** An object of the rendering, with the values that it had before. */
  readonly apply: (object: KubeObject) => KubeObject;
  readonly applyToText: (text: string) => string;
  readonly carried: readonly Field[];
  /** Generated anew all the same, since nothing shows what stood in their place. */
  readonly lost: readonly Field[];
}

/** What a generated line has before and after its generated part. */
type Frame = readonly [before: string, after: string];

/** A shorter value may occur elsewhere by chance. */
const SHORTEST_COPY = 6;
const PEM = /-----BEGIN [A-Z ]+-----/;
const BINARY = /[^\t\n\r -\uffff]/;
const HASH = /\$2[aby]\$|\b[\da-f]{40,}\b/;

/**
 * Gives what a chart generates in each rendering the value that it had in `previous`. Two other renderings of the
 * same values show which parts those are. Certificates are renewed, since a `caBundle` must fit them.
 */
export function planCarryOver(
  next: Rendering,
  drafts: readonly [Rendering, Rendering],
  previous: readonly KubeObject[],
): CarryOver {
  const [one, other, old] = [
    fieldsOf(drafts[0]),
    fieldsOf(drafts[1]),
    fieldsOf({ objects: previous, notes: '' }),
  ];
  // Annotations that change each time are there to roll the pods.
  const generated = [...fieldsOf(next)].filter(
    ([key, { object, path }]) =>
      object && !/(^|\.)metadata\./.test(path) && one.get(key)?.text !== other.get(key)?.text,
  );
  const renewsPem = generated.some(([, field]) => /BEGIN CERTIFICATE/.test(inAnyForm(field)));
  const lasting = generated.filter(([, field]) => !(renewsPem && PEM.test(inAnyForm(field))));

  const copies = new Map<string, string>();
  const matches = lasting.map(([key, field]) => {
    const [before, ...samples] = [old, one, other]
      .map((fields) => fields.get(key))
      .map((found) => found && plain(found));
    return { key, field, before, ...match(plain(field), samples as string[], before, copies) };
  });
  const applyToText = replacing(copies);

  const texts = new Map<string, string>();
  const [carried, lost] = [[] as Field[], [] as Field[]];
  for (const { key, field, before, lines, unmatched } of matches) {
    const mended = lines.map((line, index) => (unmatched.includes(index) ? applyToText(line) : line));
    const fresh = unmatched.filter((index) => mended[index] === lines[index]);
    const text = mended.join('\n');
    texts.set(key, text);
    if (text !== plain(field)) carried.push(field);
    const dropsOld = before?.split('\n').some((line) => !mended.includes(line));
    // A hash that is new may be that of the password which has just been put aside.
    const isDerived = copies.size > 0 && fresh.some((index) => HASH.test(lines[index] ?? ''));
    if (fresh.length > 0 && (dropsOld ?? isDerived)) lost.push(field);
  }

  const apply = (object: KubeObject) =>
    mapFields(object, (key, field) => {
      const text = texts.get(key) ?? applyToText(plain(field));
      if (text === plain(field)) return undefined;
      return isEncoded(field) ? Buffer.from(text, 'latin1').toString('base64') : text;
    });
  return { apply, applyToText, carried, lost };
}

/** Finds the old line for each generated one, and adds what differs between the two to `copies`. */
function match(
  text: string,
  [first = '', second = '']: readonly string[],
  before: string | undefined,
  copies: Map<string, string>,
): { lines: string[]; unmatched: number[] } {
  const [lines, ones, others] = [text.split('\n'), first.split('\n'), second.split('\n')];
  // A private key, or random bytes, have no lines to go by.
  const hasLines =
    ones.length === lines.length && others.length === lines.length && !BINARY.test(first + second);
  if (!hasLines || text.startsWith('-----BEGIN')) {
    if (before !== undefined) copies.set(text, before);
    return { lines: [before ?? text], unmatched: before === undefined ? [0] : [] };
  }
  const olds = before?.split('\n') ?? [];
  const unmatched: number[] = [];
  const matched = lines.map((line, index) => {
    if (ones[index] === others[index]) return line;
    const frame = frameOf([line, ones[index] ?? '', others[index] ?? '']);
    const part = findPart(frame, olds, olds.length === lines.length ? olds[index] : undefined);
    if (part === undefined) return (unmatched.push(index), line);
    copies.set(line.slice(frame[0].length, line.length - frame[1].length), part);
    return frame[0] + part + frame[1];
  });
  return { lines: matched, unmatched };
}

/** What all these texts start and end with. Two random words may share a letter, so it ends between words. */
function frameOf([text = '', ...others]: readonly string[]): Frame {
  const most = Math.min(text.length, ...others.map(({ length }) => length));
  let [start, end] = [0, 0];
  while (start < most && others.every((other) => other[start] === text[start])) start += 1;
  while (start + end < most && others.every((other) => other.at(-1 - end) === text.at(-1 - end))) end += 1;
  while (start > 0 && /[a-z\d]/i.test(text[start - 1] ?? '')) start -= 1;
  while (end > 0 && /[a-z\d=]/i.test(text.at(-end) ?? '')) end -= 1;
  return [text.slice(0, start), text.slice(text.length - end)];
}

/** What stood in a frame before: in the same line, or else after the same word, if only one line has that. */
function findPart(
  [before, after]: Frame,
  olds: readonly string[],
  same: string | undefined,
): string | undefined {
  if (
    same !== undefined &&
    same.length > before.length + after.length &&
    same.startsWith(before) &&
    same.endsWith(after)
  )
    return same.slice(before.length, same.length - after.length);
  const word = /[\w.-]+\W*$/.exec(before.slice(-200))?.[0];
  const parts = olds.flatMap((line) => (word ? line.split(word).slice(1) : []));
  const [part] = parts;
  if (part === undefined || parts.length > 1) return undefined;
  const end = after ? part.indexOf(after.charAt(0)) : part.length;
  return end > 0 ? part.slice(0, end) : undefined;
}

function replacing(copies: ReadonlyMap<string, string>): (text: string) => string {
  const encode = (text: string) => Buffer.from(text, 'latin1').toString('base64');
  const pairs = [...copies]
    .filter(([fresh]) => fresh.length >= SHORTEST_COPY)
    .flatMap(([fresh, old]): [string, string][] => [
      [fresh, old],
      [encode(fresh), encode(old)],
    ]);
  return (text) => pairs.reduce((result, [fresh, old]) => result.replaceAll(fresh, () => old), text);
}

function isEncoded({ isInSecret, path }: Field): boolean {
  return isInSecret && path.startsWith('data.');
}

/** Latin-1 keeps every byte. */
function plain(field: Field): string {
  return isEncoded(field) ? Buffer.from(field.text, 'base64').toString('latin1') : field.text;
}

function inAnyForm({ text }: Field): string {
  return `${text}\n${Buffer.from(text, 'base64').toString('latin1')}`;
}

export function hasSameData(secret: KubeObject, live: KubeObject): boolean {
  const had = fieldsOf({ objects: [live], notes: '' });
  return (
    isSecret(secret) &&
    [...fieldsOf({ objects: [secret], notes: '' })].every(
      ([key, field]) => !isEncoded(field) || had.get(key)?.text === field.text,
    )
  );
}
