import { groupBy } from '#core';
import type { LogLine } from './lines.ts';

/** Words that name a cause. */
const CAUSE =
  /denied|forbidden|unauthori[sz]ed|not (set|found|known|defined|allowed|permitted|supported|recogni[sz]ed|match|exist|valid|empty|writable|resolve|be )|no such|unknown|unrecogni[sz]ed|unsupported|unexpected|invalid|illegal|malformed|missing|required|requires|must (be|not|have|set|provide|specify)|refus|timed? ?out|deadline|unreachable|already (in use|exists)|read-only|no space|too (many|low|short|long|small|large|old)|at least|mismatch|incompatible|expired|x509|authentication|no matches for|bad address|unbound variable|\bE(ACCES|ADDR|CONN|NOENT|NOTFOUND|PERM|ROFS)|can(no|')t |could ?n[o']t |unable to|is a directory|\d Killed|segmentation fault|no longer|removed in/i;
const FAILURE = /\b(error|fail(ed|ure|s)?|fatal|panic|abort(ed|ing)?|exception)\b|\w(Error|Exception)\b/i;
/** What a program says last, whatever the cause was. */
const FAREWELL =
  /^\W*(\w+ ){0,3}(exit(ing|ed)?( with.*| status.*| code.*)?|shutting down|shut down|terminat(ing|ed)|aborting|giving up|stopping|stopped|(start-?up|run|initiali[sz]ation) failed|failed to start)\W*$|(see|check) (the )?(logs?|above|errors?|\S+\.log\b)|for (more )?(details|help|information|usage)|exiting due to/i;
const HARMLESS =
  /deprecat|\b(0|no) errors?\b|errors?[=:] ?(0|null|nil|none)\b|ignor(ed|ing)|falling back|using (the )?default|skipping/i;
const WAITING =
  /\bwait(ing)? (for|on|until)|not (yet )?(ready|available|up)|not \w+ yet|retrying|(tr(y|ying|ied)|check(ing)?) again|will (retry|reconnect)|\b(attempt|retry) #?\d/i;
/** What a program says as it gets on, and as it tidies up after a failure. */
const PROGRESS =
  /\b(start(ed|ing)|listening|serving|ready|running|connected|load(ed|ing)|initiali[sz](ed|ing)|continuing)\b/i;
const TIDYING = /\b(stop|shut|clos|exit|terminat|destroy|clean|drain|flush|abort)/i;

const WEIGHTS = { fatal: 6, error: 4, warning: 1, info: -2 };
/** A line that weighs this much speaks of trouble. */
const TROUBLE = 3;
/** A program that writes on after so long has not ended for what it said before. */
const SURVIVAL_MS = 3000;
/** A line that is written so often comes from a loop. */
const LOOP = 3;
const LONGEST_SEQUEL = 3;

export type TellingLine = LogLine & { readonly isTrouble: boolean };

/** The lines that speak of trouble or of a wait, the most telling first. A repeated line is given once. */
export function tellingLines(lines: readonly LogLine[]): TellingLine[] {
  const weighed = lines.map((line, index) => ({
    ...withSequel(line, lines.slice(index + 1, index + 1 + LONGEST_SEQUEL)),
    weight: weigh(line),
    index,
  }));
  const telling = weighed.filter(({ weight, text }) => weight >= TROUBLE || isWait(text));
  const repeats = [...groupBy(telling, ({ text }) => text.replaceAll(/\d+/g, '0')).values()];
  // A loop that has ended, and given way to another, is a wait that the program has got past.
  const loopStart = Math.max(...repeats.map((same) => (same.length >= LOOP ? same[0].index : -1)));
  return repeats
    .filter(
      (same) => same.length === 1 || (same.at(-1) ?? same[0]).index >= loopStart || same[0].level === 'fatal',
    )
    .flatMap((same) => same.slice(-1))
    .toSorted((a, b) => b.weight - a.weight || b.index - a.index)
    .map(({ text, level, weight }) => ({ text, level, isTrouble: weight >= TROUBLE }));
}

/** As `tellingLines`, for a program that has ended by itself. What it has survived gives way to what it said last. */
export function linesBeforeExit(lines: readonly LogLine[]): TellingLine[] {
  const end = lines.findLastIndex(({ text }) => !isFarewell(text));
  const last = lines[end];
  if (!last || (PROGRESS.test(last.text) && isCalm(last))) return tellingLines(lines);
  const goesOn = lines.findLastIndex((line, index) => index < end && isSignOfLife(line, lines[index - 1]));
  const isAfterPause = (last.time ?? 0) - (lines[end - 1]?.time ?? Infinity) >= SURVIVAL_MS;
  // A wait that runs out says nothing new.
  const start = isAfterPause && !/timed? ?out|deadline|gave up|giving up/i.test(last.text) ? end : goesOn + 1;
  const [late, survived] = [tellingLines(lines.slice(start)), tellingLines(lines.slice(0, start))];
  const [first] = late;
  // A failure that names no cause may still follow from what went wrong before.
  const isVague = first !== undefined && !CAUSE.test(first.text);
  const kept = survived.filter(
    ({ level, text }) => isVague || level === 'fatal' || text.startsWith('Caused by'),
  );
  return [...late, ...kept.filter(({ text }) => !late.some((one) => one.text === text))];
}

/** Whether a line speaks of neither trouble nor a wait. */
export function isCalm(line: LogLine): boolean {
  return weigh(line) < TROUBLE && !isWait(line.text);
}

/** It reports a failure with its cause, and the program does not mean to try again. */
export function isError(line: LogLine): boolean {
  return weigh(line) > WEIGHTS.error + 1 && !isWait(line.text) && !/already exists/i.test(line.text);
}

export function isWait(text: string): boolean {
  return WAITING.test(text);
}

/** It says that the program ends, and not why. */
export function isFarewell(text: string): boolean {
  return FAREWELL.test(text) && !CAUSE.test(text);
}

function isSignOfLife(line: LogLine, before: LogLine | undefined): boolean {
  const { text, time = 0 } = line;
  if (!isCalm(line) || FAILURE.test(text) || TIDYING.test(text)) return false;
  return PROGRESS.test(text) || time - (before?.time ?? Infinity) >= SURVIVAL_MS;
}

function weigh({ text, level }: LogLine): number {
  // The last cause of a chain of exceptions is its root.
  const isRoot = text.startsWith('Caused by');
  const base = isRoot ? WEIGHTS.fatal + 1 : level ? WEIGHTS[level] : FAILURE.test(text) ? WEIGHTS.error : 1;
  return (
    base +
    (CAUSE.test(text) ? 3 : 0) -
    (isFarewell(text) ? 5 : 0) -
    (HARMLESS.test(text) && level !== 'fatal' ? 3 : 0)
  );
}

/** A message may go on in the next line, as after a colon, or in PostgreSQL's DETAIL. */
function withSequel(line: LogLine, after: readonly LogLine[]): LogLine {
  const [next] = after;
  // Where a log has levels, the lines without one belong to the message above. They matter if that names no cause.
  if ((line.level === 'error' || line.level === 'fatal') && !CAUSE.test(line.text) && next && !next.level) {
    const end = after.findIndex(({ level }) => level);
    const rest = after.slice(0, end < 0 ? undefined : end).filter(({ text }) => /\w/.test(text));
    return { ...line, text: [line, ...rest].map(({ text }) => text).join(' ') };
  }
  const goesOn =
    next &&
    (line.text.endsWith(':') ||
      /^(\S+ )?(DETAIL|HINT|Reason):|^([-*]|(\w+ ){0,3}\[\d+\]( of \[\d+\])?:) /.test(next.text));
  return goesOn ? { ...line, text: `${line.text} ${next.text}` } : line;
}
