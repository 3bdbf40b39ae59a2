import { isCalm } from './decisive.ts';
import type { LogLine } from './lines.ts';

/** A log without a new line for so long has gone quiet, unless its lines have always been further apart. */
export const QUIET_MS = 10_000;
/** The lines of a program's first moment show no progress. */
const START_MS = 1000;
/** A server logs the probe's own requests, each with a new port or duration. */
const REQUEST =
  /\b(GET|HEAD|POST) +"?\/|method\W+(GET|HEAD)\b|kube-probe|\b(url|response):|\s40[0-5]\s.*\/|\/\S*\s40[0-5]\b|status\W+40[0-5]\b/;

/** The line that shows that a program was still getting on at this time. A repeat, an error or a wait does not. */
export function advanceAt(lines: readonly LogLine[], time: number): LogLine | undefined {
  const own = lines.filter((line) => line.time !== undefined && line.time < time && !isRequest(line.text));
  const seen = new Set<string>();
  const news = own.filter(({ text }) => !seen.has(text) && seen.add(text));
  const times = news.map((line) => line.time ?? 0);
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const longestPause = Math.max(0, ...times.map((one, index) => one - (times[index - 1] ?? one)));
  const isRecent = last - first > START_MS && time - last < Math.max(QUIET_MS, 1.5 * longestPause);
  const latest = own.slice(-2).filter((line) => (line.time ?? 0) - first > START_MS);
  return isRecent && latest.every(isCalm) ? news.at(-1) : undefined;
}

export function isRequest(text: string): boolean {
  return REQUEST.test(text);
}
