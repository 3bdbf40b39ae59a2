import { mapLeaves } from '../plain-data.ts';
import type { Resolved } from './input.ts';
import { makeOutput, type Output } from './output.ts';

type Printable = string | number | boolean | bigint;

/** Joins an object or a list of outputs into one output of their values. */
export function all<T extends object | []>(outputs: T): Output<Resolved<T>> {
  return makeOutput({ from: 'all', input: mapLeaves(outputs, (leaf) => leaf) });
}

/** Builds a string from outputs: ``text`https://${address}` ``. It refuses `undefined`. */
export function text(
  literals: TemplateStringsArray,
  ...parts: readonly (Printable | Output<Printable>)[]
): Output<string> {
  return makeOutput({ from: 'text', input: parts, literals });
}

/** Marks a value as secret. It is masked wherever Slipway prints, as is all that is derived from it. */
export function sensitive<T>(value: T): Output<Resolved<T>> {
  return makeOutput({ from: 'sensitive', input: mapLeaves(value, (leaf) => leaf) });
}
