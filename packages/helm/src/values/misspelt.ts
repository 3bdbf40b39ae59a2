import { isPlainObject, leavesOf, slipBetween } from '#core';
import { namesIn, type KeyTree, type KnownValues } from './known-values.ts';

/** Two paths in the values. */
export interface Misspelling {
  readonly given: readonly string[];
  readonly meant: readonly string[];
}

/**
 * The keys that a chart has no word of, and that are one slip away from a key that its templates read there.
 * Charts take many values that they do not list, so being unknown is not enough.
 */
export function findMisspelt(documents: readonly unknown[], known: KnownValues): Misspelling[] {
  // A value may be a template itself, and read another.
  const templates = leavesOf(documents).filter((leaf) => typeof leaf === 'string' && leaf.includes('{{'));
  const usedByValues = new Set(namesIn(templates.join('\n')));

  const below = (values: unknown, tree: KeyTree, path: readonly string[]): Misspelling[] => {
    if (!isPlainObject(values)) return [];
    return Object.entries(values).flatMap(([key, value]) => {
      const child = tree.get(key);
      if (child) return known.freeForm.has(key) ? [] : below(value, child, [...path, key]);
      // `null` is how a take-over drops a key that the release has.
      if (value === null || known.mentioned.has(key) || usedByValues.has(key)) return [];
      const meant = [...tree.keys()].find((other) => known.read.has(other) && slipBetween(key, other));
      // Who gives both has something else in mind, such as an anchor, or another version of the chart.
      if (meant === undefined || Object.hasOwn(values, meant)) return [];
      return [{ given: [...path, key], meant: [...path, meant] }];
    });
  };
  const found = documents.flatMap((values) => below(values, known.tree, []));
  return [...new Map(found.map((one) => [JSON.stringify(one.given), one])).values()];
}
