import { SlipwayError } from '#core';

const BLANK_LINE = /^[^\S\n]*(?:#[^\n]*)?(?:\n|$)/;
const NAME = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*/;
const QUOTED = /^(?:"((?:[^"\\]|\\[^])*)"|'([^']*)')/;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\', $: '$' };

/**
 * Reads a .env file. The usual parsers skip a line that they do not understand, and cut a password at its "#".
 * No message quotes a line, which may hold a secret.
 */
export function parseDotEnv(text: string, source: string): [string, string][] {
  const entries: [string, string][] = [];
  const whole = text.replaceAll(/\r\n?/g, '\n');
  let rest = whole;
  const refuse = (fault: string) =>
    new SlipwayError(
      'INVALID_INPUT',
      `${source}, line ${whole.slice(0, whole.length - rest.length).split('\n').length}: ${fault}.`,
    );
  const take = (pattern: RegExp) => {
    const match = pattern.exec(rest);
    rest = rest.slice(match?.[0].length ?? 0);
    return match;
  };

  while (rest !== '') {
    if (take(BLANK_LINE)) continue;
    const name = take(NAME)?.[1];
    if (name === undefined)
      throw refuse(
        `expected NAME=value${/^[^\n=]*\u00a0/.test(rest) ? ', but it has a non-breaking space' : ''}`,
      );
    if (/^[“”‘’]/.test(rest)) throw refuse(`the value of ${name} is in curly quotes. Use straight ones`);
    if (!/^["']/.test(rest)) {
      entries.push([name, (take(/^.*/)?.[0] ?? '').replace(/^#\s.*|\s#.*/, '').trim()]);
      continue;
    }
    const [, double, single] = take(QUOTED) ?? [];
    if ((double ?? single) === undefined) throw refuse(`the quote around the value of ${name} is not closed`);
    if (!take(/^[ \t]*(?:#.*)?(?=\n|$)/)) throw refuse(`there is text after the quoted value of ${name}`);
    entries.push([
      name,
      single ?? double?.replaceAll(/\\([^])/g, (escape, letter: string) => ESCAPES[letter] ?? escape) ?? '',
    ]);
  }
  return entries;
}
