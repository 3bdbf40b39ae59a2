import { leavesOf, slipBetween } from '#core';
import { REFERENCE, type Variables } from './variables.ts';

/** What was parsed from one text, with its variables filled in. */
export interface Filled {
  readonly content: unknown;
  readonly source: string;
  readonly usedVariables: readonly string[];
}

/**
 * A sentence for each reference that stays as text, although it is one slip away from a variable. Scripts and
 * configuration files have references of their own, so being left over is not enough.
 */
export function findMisspeltVariables(filled: readonly Filled[], variables: Variables): string[] {
  const used = new Set(filled.flatMap(({ usedVariables }) => usedVariables));
  const values = Object.values(variables).join('\n');
  const [found, setElsewhere] = [new Map<string, string>(), new Set<string>()];
  for (const { content, source } of filled)
    for (const text of leavesOf(content).filter((leaf) => typeof leaf === 'string'))
      for (const [reference, braced, bare = ''] of text.matchAll(REFERENCE)) {
        const name = braced ?? bare;
        if (found.has(name) || Object.hasOwn(variables, name) || values.includes(reference)) continue;
        const isAlone = text === reference;
        const given = Object.keys(variables).find((one) => isMeant(one, name, used.has(one), isAlone));
        if (given === undefined) continue;
        if (!isAlone && (setElsewhere.has(name) || isSetElsewhere(name, filled))) setElsewhere.add(name);
        else found.set(name, `${source} has ${reference}, but the variable is named "${given}".`);
      }
  return [...found.values()];
}

/** `HOSTS` may well stand beside a `HOST` that is used, and nginx's `$host` beside any. */
function isMeant(variable: string, name: string, isUsed: boolean, isAlone: boolean): boolean {
  const slip = slipBetween(variable, name);
  const isProgramsOwn = !isAlone && !/[A-Z]/.test(name) && /[A-Z]/.test(variable);
  return !isProgramsOwn && (isUsed ? slip === 'swap' : slip !== undefined);
}

/** Whether a script or a container may get a value for it: the name stands somewhere, and not just to be given itself. */
function isSetElsewhere(name: string, filled: readonly Filled[]): boolean {
  const text = JSON.stringify(filled.map(({ content }) => content)).replaceAll(/\\[nrt]/g, ' ');
  const references = new RegExp(`(\\b${name}\\W+(value\\W+)?)?\\$\\{?${name}\\b`, 'g');
  return new RegExp(`\\b${name}\\b`).test(text.replaceAll(references, ''));
}
