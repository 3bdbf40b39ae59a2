import { posix } from 'node:path';

/** Podman reads `+ ( ) |` as a regular expression does. Docker does so only with a `|` beside a wildcard. */
export type Dialect = 'docker' | 'podman';

/** One line of a `.dockerignore`. */
export interface Pattern {
  /** It starts with `!`. */
  readonly isException: boolean;
  /** Whether it names this very path. */
  matches(this: void, path: string): boolean;
  /** False only if it names nothing in this folder. */
  mayMatchIn(this: void, folder: string): boolean;
}

const MEMBER = String.raw`(?:\\.|[^\\\]-])`;
/** A wildcard, a class by the rules of Go's `filepath.Match`, an escape, or one character. */
const TOKEN = new RegExp(String.raw`\*\*/?|\[(?:\^|(?!\^))(?:${MEMBER}(?:-${MEMBER})?)+\]|\\.|.`, 'gsu');
/** The engines put these into a regular expression as they are, where they mean something else. */
const UNCERTAIN = /^\\[\p{L}\p{N}]$|^\^$|^\[.*(?:[*?]|\[:|\\[\p{L}\p{N}])/su;

/** Nothing for a comment or an empty line. It throws a `SyntaxError` for a line that the engines refuse. */
export function parsePattern(line: string, dialect: Dialect): Pattern | undefined {
  if (line.startsWith('#') || trim(line) === '') return undefined;
  if (trim(line) === '!') throw new SyntaxError('no pattern follows the "!"');
  // The engines tidy a line twice, so `/!a` is an exception too.
  const tidied = tidy(tidy(line));
  const isException = tidied.startsWith('!');
  const text = tidied.slice(isException ? 1 : 0);
  const tokens: string[] = text.match(TOKEN) ?? [];
  if (tokens.includes('[')) throw new SyntaxError('a "[" starts no valid class of characters');
  if (tokens.includes('\\')) throw new SyntaxError('it ends in a backslash');

  const expression = expressionOf(tokens, dialect);
  // In doubt a file counts as sent: a needless build does less harm than a missed one.
  if (!expression) return { isException, matches: () => isException, mayMatchIn: () => isException };
  const start = text.includes('|') ? '' : text.replace(/[*?[\\(+].*/s, '');
  const depth = /\*\*|[[|+]/.test(text) ? Infinity : text.split('/').length;
  return {
    isException,
    matches: (path) => expression.test(path),
    mayMatchIn: (folder) =>
      folder.split('/').length < depth && (start.startsWith(`${folder}/`) || `${folder}/`.startsWith(start)),
  };
}

/** Without needless spaces, dots and slashes. */
function tidy(line: string): string {
  const [, sign = '', path = ''] = /^(!?)(.*)/s.exec(trim(line)) ?? [];
  return sign + posix.normalize(trim(path)).replaceAll(/^\/|\/$/g, '');
}

/** To Go, a byte order mark is no space. */
function trim(text: string): string {
  return text.replace(/^[^\S\ufeff]+/, '').trimEnd();
}

function expressionOf(tokens: readonly string[], dialect: Dialect): RegExp | undefined {
  const isLiteral = (token: string) => !/^[*?[\]\\]/.test(token);
  // Docker compares these as text. So `**.log` matches any name that ends so, and a `^` is itself.
  if (dialect === 'docker' && tokens.slice(1).every(isLiteral) && tokens[0] === '**')
    return new RegExp(`${tokens.slice(1).map(literal).join('')}$`, 'u');
  const plain = tokens[0] === '**/' ? tokens.slice(1) : tokens.at(-1) === '**' ? tokens.slice(0, -1) : tokens;
  const isText = dialect === 'docker' && plain.every(isLiteral);
  const hasRepetition = /\{\d+(,\d*)?\}/.test(tokens.join(''));
  if (!isText && (hasRepetition || tokens.some((token) => UNCERTAIN.test(token)))) return undefined;
  const operators = dialect === 'podman' ? ['+', '(', ')', '|'] : isText ? [] : ['|'];

  const parts = tokens.map((token, at) => {
    if (token.startsWith('**')) return at === tokens.length - 1 ? '.*' : '(?:.*/)?';
    if (token === '*') return '[^/]*';
    if (token === '?') return '[^/]';
    if (token.startsWith('[')) return token.replaceAll(/\\(.)/gsu, (_, sign: string) => literal(sign));
    return operators.includes(token) ? token : literal(token.replace(/^\\/, ''));
  });
  try {
    return new RegExp(`^${parts.join('')}$`, 'su');
  } catch {
    if (dialect === 'podman') return undefined;
    throw new SyntaxError('a range of characters runs backwards');
  }
}

function literal(sign: string): string {
  return `\\u{${(sign.codePointAt(0) ?? 0).toString(16)}}`;
}
