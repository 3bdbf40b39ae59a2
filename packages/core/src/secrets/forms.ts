import { inspect } from 'node:util';

/** Shorter text turns up by chance, and masking it would garble every message. */
export const SHORTEST_SECRET = 4;

const LONGEST_QUOTED = 2 ** 16;

/** From this length on, no line is in another text by chance. */
const UNIQUE_LINE = 32;

/** The lines that a secret file or script has in common with many others, and that say nothing. */
const COMMON_LINES = [
  /^[\s\p{P}|>]*$/u,
  /^(- )?"?[\w.-]+"?: *([[{|>]-?|\[\]|\{\}|true|false|null|""|\d{1,3})?,?$/,
  /^(- )?"?(apiVersion|kind|name|namespace|cluster|server|current-context)"?: "?[\w./:-]+"?,?$/,
  /^(else|then|done|esac|exit|true|false|null)$/,
];

/** The ways in which a program commonly spells a text that it quotes. */
export function formsOf(secret: string, shortestLine: number): Set<string> {
  // A large or a binary file would cost much time and memory in each form, and no message quotes one.
  const spell = (text: string) =>
    text.length > LONGEST_QUOTED || text.includes('\uFFFD') ? [text, inJson(text)] : escapedFormsOf(text);
  return new Set([
    ...plainFormsOf(secret, shortestLine).flatMap(spell),
    Buffer.from(secret).toString('base64'),
    ...embeddedBase64(secret),
    // Helm's schema errors group the digits of a number.
    ...(/^\d{4,15}$/.test(secret) ? [secret.replaceAll(/\B(?=(\d{3})+$)/g, ',')] : []),
  ]);
}

/** A text as it is, on one line, and by its lines, since a log arrives a line at a time. */
export function plainFormsOf(secret: string, shortestLine = SHORTEST_SECRET): string[] {
  if (!/\s/.test(secret)) return [secret];
  const trimmed = secret.trim();
  const lines = /[\r\n]/.test(trimmed) ? trimmed.split(/[\r\n]+/).map((line) => line.trim()) : [];
  return [
    ...new Set([secret, trimmed, ...lines.filter((line) => line.length >= shortestLine && !isCommon(line))]),
  ];
}

export function withSingleSpaces(text: string): string {
  return text.replaceAll(/\s+/g, ' ');
}

function isCommon(line: string): boolean {
  return line.length < UNIQUE_LINE && COMMON_LINES.some((pattern) => pattern.test(line));
}

function escapedFormsOf(text: string): string[] {
  if (/^[\w.-]*$/.test(text)) return [text];
  const json = inJson(text);
  const go = quotedByGo(text);
  const url = encodeURIComponent(Buffer.from(text).toString());
  // Helm's schema errors and Python put a text between single quotes.
  const singleQuoted = go.replaceAll(/\\[\\"]|'/g, (sign) => ({ '\\"': '"', "'": "\\'" })[sign] ?? sign);
  const quoted = [
    json,
    // Go's JSON encoder, in Helm and the API server, escapes more than ours, and Python's does too.
    json.replaceAll(/[&<>\u2028\u2029]/g, asUnicodeEscape),
    json.replaceAll(/[\u007f-\uffff]/g, asUnicodeEscape),
    go,
    singleQuoted,
  ];
  const inYaml = [text, text.replaceAll("'", "''"), go];
  return [
    text,
    ...quoted,
    ...quoted.map(inJson),
    ...inYaml.map((form) => withSingleSpaces(form.trim())),
    text.replaceAll("'", "''"),
    // Node's console takes whichever quotes it need not escape.
    inspect(text, { breakLength: Infinity, maxStringLength: null }).slice(1, -1),
    // A shell's trace.
    text.replaceAll("'", "'\\''"),
    ...HTML_QUOTES.map((quotes) => text.replaceAll(/[&<>"']/g, (sign) => quotes[sign] ?? sign)),
    url,
    url.replaceAll('%20', '+').replaceAll(/[!'()*]/g, (sign) => `%${hexOf(sign, 2).toUpperCase()}`),
  ];
}

/** As Go, most of JavaScript, and Python escape HTML. */
const HTML_QUOTES: readonly Readonly<Record<string, string>>[] = [
  ['&#34;', '&#39;'],
  ['&quot;', '&#39;'],
  ['&quot;', '&#x27;'],
].map(([double = '', single = '']) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': double, "'": single }));

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function asUnicodeEscape(sign: string): string {
  return `\\u${hexOf(sign, 4)}`;
}

const GO_ESCAPES: Readonly<Record<string, string>> = {
  '"': '"',
  '\\': '\\',
  '\u0007': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
};

/** Go's `%q`, with which the API server and Helm quote a value that they refuse. */
function quotedByGo(secret: string): string {
  return secret.replaceAll(/(?! )["\\\p{C}\p{Z}]/gu, (sign) => {
    if (GO_ESCAPES[sign]) return `\\${GO_ESCAPES[sign]}`;
    if (sign < '\u0080') return `\\x${hexOf(sign, 2)}`;
    return sign.length === 1 ? `\\u${hexOf(sign, 4)}` : `\\U${hexOf(sign, 8)}`;
  });
}

function hexOf(sign: string, digits: number): string {
  return (sign.codePointAt(0) ?? 0).toString(16).padStart(digits, '0');
}

/** Inside longer text, as in "user:password", a secret has one of three encodings, by where it starts. */
function embeddedBase64(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const cores = [0, 1, 2].map((skipped) =>
    bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3)),
  );
  return cores.filter((core) => core.length >= 6).map((core) => core.toString('base64'));
}
