import { didYouMean, SlipwayError, toArray, type Node } from '#core';
import type { StepContext } from '../step/context.ts';

export const NO_KEYS: readonly string[] = [];

/** What each step is to generate anew. Both an id and a key may hold dots, so the longest id that fits is taken. */
export function findRotations(
  wanted: string | readonly string[] | undefined,
  running: readonly Node[],
  all: readonly Node[],
): Map<string, StepContext['rotate']> {
  const rotations = new Map<string, StepContext['rotate']>();
  for (const name of toArray(wanted)) {
    const refuse = (fault: string) =>
      new SlipwayError('INVALID_OPTION', `Run: option "rotate" names "${name}", but ${fault}`);
    const able = all
      .filter(({ step }) => 'rotates' in step.definition && step.definition.rotates === true)
      .map(({ step }) => step.id);
    const [id] = able
      .filter((one) => `${name}.`.startsWith(`${one}.`))
      .toSorted((a, b) => b.length - a.length);
    if (id === undefined)
      throw refuse(
        `no step of that id generates a secret.${didYouMean(name, able) || ` These do: ${able.join(', ') || 'none'}.`}`,
      );
    if (!running.some(({ step }) => step.id === id)) throw refuse('--only leaves that step out.');
    const earlier = rotations.get(id) ?? NO_KEYS;
    rotations.set(id, name === id || earlier === 'all' ? 'all' : [...earlier, name.slice(id.length + 1)]);
  }
  return rotations;
}
