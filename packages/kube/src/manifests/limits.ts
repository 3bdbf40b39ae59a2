import { MAX_NESTING } from '#core';

export const LARGEST_SOURCE_BYTES = 64 * 2 ** 20;
export const MOST_LINES = 2_000_000;
/** Keys count as values. */
const MOST_VALUES = 2_000_000;
/** The parser copies these itself, for each `<<` of a document. */
export const MOST_MERGED_KEYS = 1_000_000;

const TOO_MANY = `more than ${MOST_VALUES / 1e6} million keys and values`;

/** What one source may still hold, over all its documents. A few lines can stand for gigabytes. */
export class Allowance {
  #written = MOST_VALUES;
  #expanded = MOST_VALUES;
  #characters = LARGEST_SOURCE_BYTES;

  /** Counts a key or a value as it is parsed, before a dense text has filled the memory. */
  countWritten(): void {
    if (--this.#written < 0) throw new Error(`it has ${TOO_MANY}`);
  }

  /** Counts `value` as it will be once each alias is a copy, without making any. */
  countExpanded(value: unknown, depth = 0): void {
    if (depth > MAX_NESTING) throw new Error(`it is nested more than ${MAX_NESTING} levels deep`);
    if (--this.#expanded < 0) throw new Error(`its aliases expand to ${TOO_MANY}`);
    if (typeof value === 'string' && (this.#characters -= value.length) < 0)
      throw new Error(`its aliases expand to more than ${LARGEST_SOURCE_BYTES / 2 ** 20} MiB`);
    if (typeof value !== 'object' || value === null) return;
    if (!Array.isArray(value)) for (const key of Object.keys(value)) this.countExpanded(key, depth + 1);
    for (const item of Object.values(value)) this.countExpanded(item, depth + 1);
  }
}
