import { isPlainObject } from '#core';
import { isSecret, withEncodedData, type KubeObject } from '#kube';
import type { Rendering } from '../release/manifest.ts';

export interface Field {
  /** `Kind/name`, or empty for the notes. */
  readonly object: string;
  readonly path: string;
  readonly text: string;
  readonly isInSecret: boolean;
}

/** Every string and number of a rendering, under a key that is the same in each rendering of the chart. */
export function fieldsOf({ objects, notes }: Rendering): Map<string, Field> {
  const fields = new Map<string, Field>([
    ['', { object: '', path: 'notes', text: notes, isInSecret: false }],
  ]);
  for (const object of objects) mapFields(object, (key, field) => void fields.set(key, field));
  return fields;
}

/** The object with the strings that `replace` gives. Where it gives none at all, it is the very same. */
export function mapFields(
  given: KubeObject,
  replace: (key: string, field: Field) => string | undefined,
): KubeObject {
  const [object, isInSecret] = [`${given.kind}/${given.metadata.name}`, isSecret(given)];
  let isChanged = false;
  const visit = (value: unknown, path: string): unknown => {
    if (Array.isArray(value)) {
      const names = value.map((item: unknown, index) =>
        isPlainObject(item) && typeof item.name === 'string' ? item.name : index,
      );
      return names.map((name, index) =>
        visit(value[index], `${path}[${names.indexOf(name) === index ? name : index}]`),
      );
    }
    if (isPlainObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, child]) => [key, visit(child, path ? `${path}.${key}` : key)]),
      );
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const text = replace(`${object} ${path}`, { object, path, text: String(value), isInSecret });
    isChanged ||= text !== undefined;
    return text === undefined ? value : typeof value === 'number' ? Number(text) : text;
  };
  const mapped = visit(isInSecret ? withEncodedData(given) : given, '');
  return isChanged ? (mapped as KubeObject) : given;
}

export function isEncoded({ isInSecret, path }: Field): boolean {
  return isInSecret && path.startsWith('data.');
}

/** Latin-1 keeps every byte of a Secret's value. */
export function plainTextOf(field: Field): string {
  return isEncoded(field) ? Buffer.from(field.text, 'base64').toString('latin1') : field.text;
}

/** `other` under the names of `rendering`, since a name may be made from the very values that differ. */
export function alignedWith(rendering: Rendering, other: Rendering): Rendering {
  const kindsOf = ({ objects }: Rendering) => objects.map(({ kind }) => kind).join();
  if (kindsOf(rendering) !== kindsOf(other)) return other;
  const objects = other.objects.map((object, index) => ({
    ...object,
    metadata: { ...object.metadata, name: rendering.objects[index]?.metadata.name ?? '' },
  }));
  return { ...other, objects };
}

/** The parts of `text` that `other` lacks: of each line, all between what the two start and end with. */
export function partsThatDiffer(text: string, other: string): string[] {
  const [lines, others] = [text.split('\n'), other.split('\n')];
  const shared = new Set(others);
  const unmatched = new Set(lines);
  const rivals = others.filter((line) => !unmatched.has(line));
  return lines
    .filter((line) => !shared.has(line))
    .map((line, index, all) => {
      const rival = all.length === rivals.length ? (rivals[index] ?? '') : '';
      const most = Math.min(line.length, rival.length);
      let [start, end] = [0, 0];
      while (start < most && line[start] === rival[start]) start += 1;
      while (start + end < most && line.at(-1 - end) === rival.at(-1 - end)) end += 1;
      return line.slice(start, line.length - end);
    });
}

/** The keys of all maps in a rendering. A value can become one, by a template's design or by a colon in it. */
export function keysIn({ objects }: Rendering): Set<string> {
  const below = (value: unknown): string[] =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, child]) => [
          ...(Array.isArray(value) ? [] : [key]),
          ...below(child),
        ])
      : [];
  return new Set(objects.flatMap(below));
}
