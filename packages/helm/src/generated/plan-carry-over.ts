import type { KubeObject } from '#kube';
import { hasPem, pemOf, servesAs } from './certificates.ts';
import type { Rendering } from '../release/manifest.ts';
import { fieldsOf, isEncoded, mapFields, plainTextOf, type Field } from '../render/differences.ts';
import { matchLines, matchWhole, type Part } from './generated-lines.ts';
import { carryHashes } from './hashes.ts';
import { generatedIn } from './generated-values.ts';

export interface CarryOver {
  /** An object of the rendering, with the values that it had before. */
  readonly apply: (object: KubeObject) => KubeObject;
  readonly applyToText: (text: string) => string;
  readonly carried: readonly Field[];
  /** Generated anew all the same, since nothing shows what stood in their place. */
  readonly lost: readonly Field[];
  /** Certificates and keys that are generated anew, since the old ones no longer serve. */
  readonly renewed: readonly Field[];
}

interface Generated {
  readonly key: string;
  readonly field: Field;
  readonly text: string;
  readonly other: string;
  readonly old: string | undefined;
}

/** A shorter value may occur elsewhere by chance. */
const SHORTEST_COPY = 6;
const DIGEST = /\b[\da-f]{40,}\b/;

/**
 * Gives what a chart generates in each rendering the value that it had in `previous`. Another rendering of the
 * same values shows which parts those are.
 */
export function planCarryOver(
  next: Rendering,
  another: Rendering,
  previous: readonly KubeObject[],
  { now, values }: { readonly now: number; readonly values?: unknown },
): CarryOver {
  const generated = findGenerated(next, another, previous);
  const renews = renewsCertificates(generated, now);
  const matches = generated
    .filter(({ text }) => !(renews && hasPem(text)))
    .map((one) => ({
      ...one,
      ...(pemOf(one.text) ? matchWhole(one.text, one.old) : matchLines(one.text, one.other, one.old)),
    }));
  const parts = new Map(matches.flatMap((one) => one.parts));
  const copies = [...parts].filter(([fresh]) => fresh.length >= SHORTEST_COPY);
  const applyToText = replacing([
    ...copies,
    ...copies.map(([fresh, old]) => [encode(fresh), encode(old)] as const),
    ...carryHashes(generated, copies, values),
  ]);

  const texts = new Map<string, string>();
  const [carried, lost] = [[] as Field[], [] as Field[]];
  for (const { key, field, text, old, lines, unmatched } of matches) {
    const mended = lines.map(applyToText);
    const fresh = unmatched.filter((index) => mended[index] === lines[index]);
    texts.set(key, mended.join('\n'));
    if (texts.get(key) !== text) carried.push(field);
    const dropsOld = old?.split('\n').some((line) => !mended.includes(line));
    // A digest that is new may be that of the password which has just been put aside.
    const isDerived = parts.size > 0 && fresh.some((index) => DIGEST.test(lines[index] ?? ''));
    if (fresh.length > 0 && (dropsOld ?? isDerived)) lost.push(field);
  }

  const apply = (object: KubeObject) =>
    mapFields(object, (key, field) => {
      const text = texts.get(key) ?? applyToText(plainTextOf(field));
      if (text === plainTextOf(field)) return undefined;
      return isEncoded(field) ? encode(text) : text;
    });
  const renewed = generated.flatMap(({ field, text, old }) => (renews && old && hasPem(text) ? field : []));
  return { apply, applyToText, carried, lost, renewed };
}

function findGenerated(next: Rendering, another: Rendering, previous: readonly KubeObject[]): Generated[] {
  const olds = fieldsOf({ objects: previous, notes: '' });
  return generatedIn(next, another).map(({ key, field, other }) => {
    const old = olds.get(key);
    return { key, field, text: plainTextOf(field), other, old: old && plainTextOf(old) };
  });
}

/** A key, its certificate and a `caBundle` must fit each other, so they all stay or are all renewed. */
function renewsCertificates(generated: readonly Generated[], now: number): boolean {
  const all = generated
    .filter(({ text }) => hasPem(text))
    .map(({ text, old = '' }) => [pemOf(old), pemOf(text)]);
  const hasKeysAlone = all.every(([, fresh]) => fresh && !fresh.includes('CERTIFICATE'));
  return !hasKeysAlone && !all.every(([old, fresh]) => old && fresh && servesAs(old, fresh, now));
}

function replacing(pairs: readonly Part[]): (text: string) => string {
  return (text) => pairs.reduce((result, [fresh, old]) => result.replaceAll(fresh, () => old), text);
}

function encode(text: string): string {
  return Buffer.from(text, 'latin1').toString('base64');
}
