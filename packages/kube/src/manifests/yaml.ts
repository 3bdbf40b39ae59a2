import yaml from 'js-yaml';
import { isPlainObject, mapLeaves, MAX_NESTING, messageOf, SlipwayError } from '#core';
import { Allowance, MOST_LINES, MOST_MERGED_KEYS } from './limits.ts';
import { MergedObjectsError } from './merged-objects.ts';
import { KUBECTL_SCHEMA, TEXT_SCHEMA, WRITING_SCHEMA } from './schemas.ts';
import { explainSyntax, type YamlDocument } from './syntax-errors.ts';
import { WrittenKeys } from './written-keys.ts';

// With `json`, a repeated key replaces the earlier one, as in kubectl.
const LOAD_OPTIONS = { json: true, maxDepth: MAX_NESTING, maxTotalMergeKeys: MOST_MERGED_KEYS };

// The dashes come before the look behind, which would otherwise be tried at each character.
const SEPARATOR = /---(?<=(?:^|\n)---)[ \t]*(?:#[^\n]*)?\r?(?:\n|$)/;

/** `objects` is `typed`, and refuses two objects that are written as one. */
type Reading = 'objects' | 'typed' | 'as written';

/** Splits at `---` lines before parsing, as kubectl does, so that each object knows its line. */
export function splitDocuments(text: string): YamlDocument[] {
  let line = 1;
  return text
    .replace(/^\uFEFF/, '')
    .split(SEPARATOR)
    .map((part) => {
      const document = { text: part, line };
      line += countLines(part);
      return document;
    });
}

/** Each value of a whole source, with the line on which its document starts. `source` names the text in errors. */
export function parseWithLines(
  text: string,
  source: string,
  reading: Reading = 'typed',
): { value: unknown; line: number }[] {
  if (countLines(text) > MOST_LINES)
    throw new SlipwayError('INVALID_MANIFEST', `${source} has more than ${MOST_LINES / 1e6} million lines.`);
  const allowance = new Allowance();
  return splitDocuments(text).flatMap((document) =>
    parseDocument(document, source, allowance, reading).map((value) => ({ value, line: document.line })),
  );
}

export function parseYaml(text: string, source: string): unknown[] {
  return parseWithLines(text, source).map(({ value }) => value);
}

/** The values in one document: none if it is empty. */
export function parseDocument(
  { text, line }: YamlDocument,
  source: string,
  allowance = new Allowance(),
  reading: Reading = 'typed',
): unknown[] {
  const schema = reading === 'as written' ? TEXT_SCHEMA : KUBECTL_SCHEMA;
  const [count, keys] = [counter(allowance), reading === 'objects' ? new WrittenKeys() : undefined];
  const listener: typeof count = (event, state) => {
    count(event, state);
    keys?.notice(event, state);
  };
  try {
    const values = yaml
      .loadAll(text, null, { ...LOAD_OPTIONS, schema, listener })
      .filter((value) => value !== null && value !== undefined);
    for (const value of values) allowance.countExpanded(value);
    const second = values.map((value) => keys?.findSecondObject(value)).find(Boolean);
    if (second) throw new MergedObjectsError(source, line + second.line, second.isItem);
    // Each use of an anchor gets a copy of its own, so that changing one changes no other.
    return values.map((value) => mapLeaves(value, (leaf) => leaf));
  } catch (error) {
    if (error instanceof MergedObjectsError) throw error;
    const isSyntax = error instanceof yaml.YAMLException;
    const at = line + (isSyntax ? error.mark.line : 0);
    const fault = isSyntax ? explainSyntax(error.reason, { text, line }, at) : messageOf(error);
    throw new SlipwayError('INVALID_MANIFEST', `${source}, line ${at}: ${fault}.`);
  }
}

/** Throws only for two objects that are written as one. Any other fault is for whoever reads the text to report. */
export function assertSeparated(document: YamlDocument, source: string): void {
  if (!mayRepeatKind(document.text)) return;
  try {
    parseDocument(document, source, new Allowance(), 'objects');
  } catch (error) {
    if (error instanceof MergedObjectsError) throw error;
  }
}

/** A map whose own scalars are as they were written, so that `007` and `1.10` lose nothing. What is nested is read as usual. */
export function parseLeavingText(text: string, source: string): unknown[] {
  const documents = parseYaml(text, source);
  const [first] = documents;
  if (documents.length !== 1 || !isPlainObject(first)) return documents;
  const written = parseWithLines(text, source, 'as written')[0]?.value as Record<string, unknown>;
  const keys = Object.keys(written);
  const nested = (key: string) => (Object.hasOwn(first, key) ? first[key] : written[key]);
  return [
    Object.fromEntries(
      keys.map((key) => [key, typeof written[key] === 'string' ? written[key] : nested(key)]),
    ),
  ];
}

/** YAML that kubectl, Helm and kind read back as exactly `value`. */
export function toYaml(value: unknown): string {
  const plain: unknown = JSON.parse(JSON.stringify(value));
  return yaml.dump(plain, { schema: WRITING_SCHEMA, noRefs: true, lineWidth: -1, quotingType: '"' });
}

/** The parser reports a value twice where it first took it for a key. */
function counter(allowance: Allowance): (event: yaml.EventType, state: yaml.State) => void {
  let justClosed: { result: unknown } | undefined;
  return (event, { result }) => {
    if (event === 'close' && (!justClosed || justClosed.result !== result)) allowance.countWritten();
    justClosed = event === 'close' ? { result } : undefined;
  };
}

/** A chart's CRDs may be megabytes, and are spared the parser: in a block, only the outermost `kind` counts. */
function mayRepeatKind(text: string): boolean {
  const isPlainBlock = /^kind: (?!.*List)/m.test(text);
  return (text.match(isPlainBlock ? /^["']?kind\b/gm : /\bkind\b/g)?.length ?? 0) > 1;
}

function countLines(text: string): number {
  const breaks = /\r\n?|\n/g;
  let lines = 1;
  while (lines <= MOST_LINES && breaks.test(text)) lines++;
  return lines;
}
