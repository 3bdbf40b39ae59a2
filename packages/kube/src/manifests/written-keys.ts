import type yaml from 'js-yaml';
import { isPlainObject } from '#core';

const WATCHED = new Set<unknown>(['apiVersion', 'kind', 'metadata', 'items']);
const COLON = /\s*:/y;

interface Key {
  readonly name: unknown;
  /** Within its document, from 0. */
  readonly line: number;
}

/** Follows the parser, whose result no longer shows that a key was repeated. */
export class WrittenKeys {
  readonly #open: (Key[] | undefined)[] = [];
  readonly #ofMaps = new WeakMap<object, readonly Key[]>();

  notice(event: yaml.EventType, { result, input, position, line }: yaml.State): void {
    if (event === 'open') return void this.#open.push(undefined);
    const keys = this.#open.pop();
    if (keys && isPlainObject(result)) this.#ofMaps.set(result, keys);
    if (!WATCHED.has(result) || this.#open.length === 0) return;
    COLON.lastIndex = position;
    if (COLON.test(input)) (this.#open[this.#open.length - 1] ??= []).push({ name: result, line });
  }

  /** Where a second object starts within `value`, or within an item of that list. */
  findSecondObject(value: unknown, isItem = false): { line: number; isItem: boolean } | undefined {
    if (!isPlainObject(value)) return undefined;
    const keys = this.#ofMaps.get(value) ?? [];
    const times = (name: string) => keys.filter((key) => key.name === name).length;
    // A list has items, and needs no metadata.
    const hasTwoBodies =
      times('metadata') > 1 || times('items') > 1 || (times('items') > 0 && times('metadata') > 0);
    const repeated = keys.find((key, index) => keys.findIndex(({ name }) => name === key.name) < index);
    if (repeated && times('kind') > 1 && hasTwoBodies) return { line: repeated.line, isItem };
    const items = String(value.kind).endsWith('List') && Array.isArray(value.items) ? value.items : [];
    return items.map((item) => this.findSecondObject(item, true)).find(Boolean);
  }
}
