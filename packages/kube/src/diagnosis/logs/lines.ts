import { stripVTControlCharacters } from 'node:util';

export type Level = 'fatal' | 'error' | 'warning' | 'info';

/** One line of a log, without its time, its level and its place in the source. */
export interface LogLine {
  readonly text: string;
  /** Nothing where the line names none. */
  readonly level: Level | undefined;
  /** When it was written, in milliseconds since 1970, if that is known. */
  readonly time?: number | undefined;
}

/** No rule needs more of a line, and a pattern must not meet a megabyte. */
const LONGEST_LINE = 2000;

const LEVELS: readonly (readonly [RegExp, Level])[] = [
  [/^(f|fatal|ftl|panic|dpanic|crit|critical|emerg|emergency|alert|60)$/i, 'fatal'],
  [/^(e|err|erro|error|eror|severe|50)$/i, 'error'],
  [/^(w|wrn|warn|warning|40)$/i, 'warning'],
  [/^(i|d|inf|info|information|notice|note|log|dbg|debug|trace|ok|[123]0)$/i, 'info'],
];

const TIME = /\[?(\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d([.,]\d+)?( ?(Z|UTC|[+-]\d\d:?\d\d))?\]?/;
const KLOG = /^([IWEF])\d{4} [\d:.]+ +\d+ [^\]]+\] (.*)/;
const LEVEL_WORD =
  /(?:^|[\s[(|])(FATAL|FTL|PANIC|CRIT(?:ICAL)?|EMERG|SEVERE|ERROR|ERRO?|WARN(?:ING)?|WRN|INFO|INF|NOTICE|LOG|DEBUG|DBG|TRACE)\b[\])|:]*|(?:^|\[)((?:[Ff]atal|[Pp]anic|crit|emerg|[Ee]rror|[Ww]arn(?:ing)?|info|notice|debug|ok|OK)) ?[\]:]/;
const MESSAGE_FIELDS = [
  'msg',
  'message',
  '@message',
  'event',
  'error',
  'err',
  '@error',
  'exception',
  'reason',
  'cause',
  'detail',
  'attr',
];
const LEVEL_FIELDS = ['level', '@level', 'lvl', 'severity', 'log.level', 'levelname', 's'];
/** What says nothing of the fault. */
const OTHER_FIELDS =
  /^@?(t|ts|time|timestamp|v|c|id|ctx|pid|hostname|caller|source|file|func|line|logger|module|thread.*|stack.*|errorVerbose|reconcileID)$/i;

/** The frames of Java, Node, Go, Python, Ruby and .NET, and the lines around them. */
const FRAME =
  /^\s+(at |from |File "|\.\.\. \d+ |\/\S+\.go:\d+|[\^~]+\s*$|\d+: +0x)|^(goroutine \d+|created by |Traceback \(|Stack ?trace:?$|Node\.js v\d|exit status \d|During handling of|The above exception)|^[\w./*()-]+\((0x[^)]*|\{.*|\.\.\.)?\)$/;
const USAGE = /^\s*(usage( of \S+)?|synopsis|available commands|(global )?flags|options):/i;

/** The lines of a log that say something: none of a stack trace or a usage text. */
export function readLines(log: string, times: readonly number[] = []): LogLine[] {
  const lines: LogLine[] = [];
  let [isUsage, isPython] = [false, false];
  const all = stripVTControlCharacters(log).split(/\r?\n/);
  for (const [index, raw] of all.entries()) {
    const line = raw.slice(0, LONGEST_LINE).trimEnd();
    const isIndented = /^\s/.test(line);
    isPython = line.startsWith('Traceback') || (isPython && isIndented);
    if (line === '' || isPython || FRAME.test(line)) continue;
    const parsed = parse(line.trim());
    // Some programs give the error after the usage, at the margin.
    isUsage =
      USAGE.test(line) ||
      (isUsage && (isIndented || (!parsed.level && !/error|unknown|invalid/i.test(line))));
    // Masking may have joined the lines of a secret, so the times are counted from the end.
    if (!isUsage && parsed.text !== '') lines.push({ ...parsed, time: times.at(index - all.length) });
  }
  return lines;
}

function parse(line: string): LogLine {
  const fields = jsonFields(line) ?? logfmtFields(line);
  if (fields) return fromFields(fields);
  const [, letter, message] = KLOG.exec(line) ?? [];
  if (letter && message) return { level: levelOf(letter), text: message.replaceAll('\\"', '"') };
  const untimed = line.replace(new RegExp(`^(.{0,24}?)${TIME.source}\\s*`), '').trim();
  const found = LEVEL_WORD.exec(untimed.slice(0, 80));
  if (!found) return { level: undefined, text: untimed };
  const text = untimed.slice(found.index + found[0].length).replace(/^[\s:|-]+/, '');
  return { level: levelOf(found[1] ?? found[2]), text: text.replaceAll('\\"', '"') };
}

function jsonFields(line: string): Record<string, unknown> | undefined {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

function logfmtFields(line: string): Record<string, string> | undefined {
  if (!/(^|\s)(level|lvl)=/.test(line) || !/^[\w.]+=/.test(line)) return undefined;
  // Programs that do not escape their quotes are common, so a value ends where the next field starts.
  const pairs = line.matchAll(/([\w.]+)=(?:"(.*?)(?<!\\)"(?=\s+[\w.]+=|$)|(\S*))/g);
  return Object.fromEntries(
    [...pairs].map(([, key = '', quoted, bare]) => [key, quoted?.replaceAll('\\"', '"') ?? bare ?? '']),
  );
}

function fromFields(fields: Record<string, unknown>): LogLine {
  const textOf = (value: unknown): string =>
    typeof value === 'object' && value !== null
      ? Object.entries(value)
          .flatMap(([key, part]) => (OTHER_FIELDS.test(key) ? [] : textOf(part)))
          .join(': ')
      : String(value);
  const said = MESSAGE_FIELDS.flatMap((key) => (fields[key] ? textOf(fields[key]) : []));
  const more = Object.entries(fields)
    .filter(([key]) => ![...MESSAGE_FIELDS, ...LEVEL_FIELDS].includes(key) && !OTHER_FIELDS.test(key))
    .map(([key, value]) => `${key}=${textOf(value)}`);
  const level = LEVEL_FIELDS.map((key) => fields[key]).find(Boolean);
  return { level: levelOf(textOf(level ?? '')), text: [said.join(': '), ...more].join(' ').trim() };
}

function levelOf(word: string | undefined): Level | undefined {
  return LEVELS.find(([pattern]) => pattern.test(word ?? ''))?.[1];
}
