import { randomUUID } from 'node:crypto';
import { isPlainObject } from '#core';

/** Values for `$NAME` and `${NAME}`. Only these names are replaced. */
export type Variables = Readonly<Record<string, string | number | boolean>>;

/** `$NAME` or `${NAME}`. */
export const REFERENCE = /\$(?:\{(\w+)\}|(\w+))/g;

/** Those of the variables that a text refers to. */
export function variablesUsedIn(text: string, variables: Variables): string[] {
  const names = new Set([...text.matchAll(REFERENCE)].map(([, braced, bare]) => braced ?? bare));
  return Object.keys(variables).filter((name) => names.has(name));
}

/**
 * Puts a harmless word in the place of each variable, so that the text is parsed before any value is in it.
 * `fill` then puts the values into what was parsed, where none can change the structure.
 */
export function withStandIns(
  text: string,
  variables: Variables = {},
): { text: string; fill: (parsed: unknown) => unknown } {
  const stem = `v${randomUUID().replaceAll('-', '')}`;
  const uses: (string | number | boolean)[] = [];
  const marked = text.replaceAll(
    REFERENCE,
    (whole, braced: string | undefined, bare: string | undefined, at: number) => {
      const name = braced ?? bare ?? '';
      const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
      if (value === undefined) return whole;
      // In quotes it is text, whatever its type.
      return `${stem}i${uses.push(/["']/.test(text.charAt(at - 1)) ? String(value) : value) - 1}x`;
    },
  );
  if (uses.length === 0) return { text, fill: (parsed) => parsed };

  const [standIn, alone] = [new RegExp(`${stem}i(\\d+)x`, 'g'), new RegExp(`^${stem}i(\\d+)x$`)];
  const inText = (part: string) =>
    part.replaceAll(standIn, (_whole, index: string) => String(uses[Number(index)]));
  const fill = (parsed: unknown): unknown => {
    if (typeof parsed === 'string') return uses[Number(alone.exec(parsed)?.[1])] ?? inText(parsed);
    if (Array.isArray(parsed)) return parsed.map(fill);
    if (!isPlainObject(parsed)) return parsed;
    return Object.fromEntries(Object.entries(parsed).map(([key, value]) => [inText(key), fill(value)]));
  };
  return { text: marked, fill };
}
