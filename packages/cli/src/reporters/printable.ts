import { stripVTControlCharacters } from 'node:util';

/** Control characters, and those that reorder text. */
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a cluster or a child process, made unable to move the cursor, retitle a window or hide itself. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(/\r\n?|[\u2028\u2029]/g, '\n')
    .replaceAll('\t', '  ')
    .replaceAll(UNSAFE, (character) => (character === '\n' ? character : '\ufffd'));
}

export function oneLine(text: string): string {
  return printable(text)
    .trim()
    .replaceAll(/\s*\n\s*/g, ' ');
}

/** JSON whose text is safe on a terminal too. `JSON.stringify` escapes only the first 32 characters. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value).replaceAll(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
