import { stripVTControlCharacters } from 'node:util';

/** Control characters, and those that reorder text. */
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** The start of what a runner of GitHub Actions obeys: `::name::` at the start of a line, and `##[name]` anywhere. */
const WORKFLOW_COMMAND = /:(?=:[a-z-]+(::|\s))(?<=^\s*:)|##(?=\[)/gim;

export function isOnGitHubActions(): boolean {
  return process.env.GITHUB_ACTIONS === 'true';
}

/** Text from a cluster or a child process, made unable to move the cursor, retitle a window, hide itself or command a runner. */
export function printable(text: string): string {
  const shown = stripVTControlCharacters(text)
    .replaceAll(/\r\n?|[\u2028\u2029]/g, '\n')
    .replaceAll('\t', '  ')
    .replaceAll(UNSAFE, (character) => (character === '\n' ? character : '\ufffd'));
  // A `stop-commands` would not do: it has no order with the other stream, and would spoil standard output.
  return isOnGitHubActions() ? shown.replaceAll(WORKFLOW_COMMAND, '$& ') : shown;
}

export function oneLine(text: string): string {
  return printable(text)
    .trim()
    .replaceAll(/\s*\n\s*/g, ' ');
}

/** JSON whose text is safe on a terminal and in a runner's log too. `JSON.stringify` escapes only the first 32 characters. */
export function printableJson(value: unknown): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value)
    .replaceAll(UNSAFE, escape)
    .replaceAll(/(?<=##)\[/g, escape);
}
