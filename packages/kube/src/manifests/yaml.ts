import yaml from 'js-yaml';
import { isPlainObject, MAX_NESTING, messageOf, SlipwayError } from '#core';

/** Aliases can make a few lines stand for billions of values. */
const MOST_VALUES = 5_000_000;

const scalar = (tag: string, read: (text: string) => unknown) =>
  new yaml.Type(`tag:yaml.org,2002:${tag}`, {
    kind: 'scalar',
    resolve: (text: string | null) => read(text ?? '') !== undefined,
    construct: (text: string | null) => read(text ?? ''),
  });

const NULL = scalar('null', (text) => (/^(~|null|Null|NULL|)$/.test(text) ? null : undefined));
const MERGE = scalar('merge', (text) => (text === '<<' ? text : undefined));

/** YAML as kubectl reads it: 1.1's booleans and octals, without its dates and base-60 numbers. */
const KUBECTL_SCHEMA = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [
    NULL,
    scalar('bool', readBoolean),
    scalar('int', readInteger),
    scalar('float', readFloat),
    MERGE,
  ],
  explicit: [
    scalar('binary', (text) => Buffer.from(text, 'base64').toString()),
    scalar('timestamp', (text) => text),
  ],
});

// With `json`, a repeated key replaces the earlier one, as in kubectl.
const LOAD_OPTIONS = { schema: KUBECTL_SCHEMA, json: true, maxDepth: MAX_NESTING };

export interface YamlDocument {
  readonly text: string;
  /** The line of the whole text on which this one starts, from 1. */
  readonly line: number;
}

/** Splits at `---` lines before parsing, as kubectl does, so that each object knows its line. */
export function splitDocuments(text: string): YamlDocument[] {
  let line = 1;
  return text
    .replace(/^\uFEFF/, '')
    .split(/(?<=^|\n)---[ \t]*(?:#[^\n]*)?\r?(?:\n|$)/)
    .map((part) => {
      const document = { text: part, line };
      line += part.split('\n').length;
      return document;
    });
}

/** The values in one document: none if it is empty. `source` names the text in errors. */
export function parseDocument({ text, line }: YamlDocument, source: string): unknown[] {
  try {
    const budget = { values: MOST_VALUES };
    return yaml
      .loadAll(text, null, LOAD_OPTIONS)
      .filter((value) => value !== null && value !== undefined)
      .map((value) => expandAliases(value, budget, 0));
  } catch (error) {
    // The full message quotes the lines around the fault, which may hold a secret.
    const isSyntax = error instanceof yaml.YAMLException;
    const at = line + (isSyntax ? error.mark.line : 0);
    throw new SlipwayError(
      'INVALID_MANIFEST',
      `${source}, line ${at}: ${isSyntax ? error.reason + pasteHint(text) : messageOf(error)}`,
    );
  }
}

export function parseYaml(text: string, source: string): unknown[] {
  return splitDocuments(text).flatMap((document) => parseDocument(document, source));
}

/** A map whose own scalars are as they were written, so that `007` and `1.10` lose nothing. What is nested is read as usual. */
export function parseLeavingText(text: string, source: string): unknown[] {
  const documents = parseYaml(text, source);
  const [first] = documents;
  if (documents.length !== 1 || !isPlainObject(first)) return documents;
  const written = (yaml.loadAll(text, null, { schema: TEXT_SCHEMA, json: true }).find(Boolean) ??
    {}) as Record<string, unknown>;
  const keys = Object.keys(written);
  const nested = (key: string) => (Object.hasOwn(first, key) ? first[key] : written[key]);
  return [
    Object.fromEntries(
      keys.map((key) => [key, typeof written[key] === 'string' ? written[key] : nested(key)]),
    ),
  ];
}

const TEXT_SCHEMA = yaml.FAILSAFE_SCHEMA.extend({ implicit: [NULL, MERGE] });

/** YAML that kubectl, Helm and kind read back as exactly `value`. */
export function toYaml(value: unknown): string {
  const plain: unknown = JSON.parse(JSON.stringify(value));
  return yaml.dump(plain, { schema: WRITING_SCHEMA, noRefs: true, lineWidth: -1, quotingType: '"' });
}

// A string is quoted when any implicit type would claim it, so this adds kubectl's numbers to the stock ones.
const WRITING_SCHEMA = yaml.DEFAULT_SCHEMA.extend({
  implicit: [scalar('kubectl-number', (text) => readInteger(text) ?? readFloat(text))],
});

/** What comes along when YAML is copied from a page, and is hard to see in an editor. */
function pasteHint(text: string): string {
  if (/^```/m.test(text)) return '. It has a Markdown fence (```)';
  return text.includes('\u00a0') ? '. It has a non-breaking space, which YAML does not count as a space' : '';
}

function readBoolean(text: string): boolean | undefined {
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  return /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text) ? false : undefined;
}

function readInteger(text: string): number | undefined {
  if (!/^[-+\d]/.test(text)) return undefined;
  const match = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i.exec(text.replaceAll('_', ''));
  if (!match) return undefined;
  const [, sign, digits = ''] = match;
  const size = Number(/^0\d/.test(digits) ? `0o${digits}` : digits);
  return sign === '-' && size > 0 ? -size : size;
}

function readFloat(text: string): number | undefined {
  const digits = /^[-+\d]/.test(text) ? text.replaceAll('_', '') : text;
  if (!/^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(digits)) return undefined;
  return Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

/** Gives each use of an anchor a copy of its own, so that changing one changes no other. */
function expandAliases(value: unknown, budget: { values: number }, depth: number): unknown {
  if (--budget.values < 0) throw new Error(`its aliases expand to more than ${MOST_VALUES} values`);
  if (depth > MAX_NESTING) throw new Error(`it is nested more than ${MAX_NESTING} levels deep`);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => expandAliases(item, budget, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, expandAliases(item, budget, depth + 1)]),
  );
}
