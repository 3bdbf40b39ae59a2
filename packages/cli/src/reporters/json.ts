import type { Reporter } from '#sdk';
import { printableJson } from './printable.ts';
import type { ReporterOptions } from './streams.ts';

/** One event a line. The last is the result. */
export function jsonReporter({ output = process.stdout }: Pick<ReporterOptions, 'output'> = {}): Reporter {
  return (event) => void output.write(`${printableJson(event)}\n`);
}
