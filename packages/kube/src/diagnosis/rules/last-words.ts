import { gist, quote, type Case } from '../case/case.ts';
import type { Container } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import { isFarewell } from '../logs/decisive.ts';
import type { LogLine } from '../logs/lines.ts';
import { QUIET_MS } from '../logs/progress.ts';
import { endOf, linesOfRun, tellingOf } from '../wiring/runs.ts';

/** The runtime reads standard output and standard error apart, so lines this close may be in any order. */
const SAME_MOMENT = { ms: 20, lines: 3 };

/** The line of its log that matters, to end a sentence with. Without one, the last line is the best there is. */
export function saying(pod: Pod, container: Container, known: Case): string {
  const ended = endOf(container, known);
  const [first, second] = tellingOf(pod, container, known);
  const run = linesOfRun(pod, container, known);
  const lines = run.map(({ text }) => text);
  if (!first?.isTrouble) {
    // A program that still gets on has a new last line at each look, and none of them says why.
    const last = (ended && longestOfLast(run)) ?? lines.findLast((text) => !isFarewell(text)) ?? lines.at(-1);
    const isQuiet = known.secondsSince(run.at(-1)?.time) * 1000 > QUIET_MS;
    const isStuck = ended ?? (isQuiet || last === lines.at(-2) || last === first?.text);
    const text = quote(ended?.message, 200) || (isStuck && last && gist(last, 200)) || first?.text;
    return text ? `. Its log says: ${quote(text, 260)}` : '';
  }
  // A short error mostly leaves it to the line before to say which file or setting it is about.
  const before = lines[lines.lastIndexOf(first.text) - 1];
  const other =
    second?.isTrouble && !first.text.includes(second.text)
      ? `also: ${gist(second.text, 140)}`
      : before && before !== first.text && /[/=]/.test(before) && `before that: ${gist(before, 140)}`;
  return `. Its log says: ${gist(first.text, 260)}${other && first.text.length < 160 ? `; ${other}` : ''}`;
}

/** Of the lines that may each have been the last, a complaint is mostly the longest. */
function longestOfLast(run: readonly LogLine[]): string | undefined {
  const end = run.at(-1)?.time ?? Infinity;
  const last = run
    .slice(-SAME_MOMENT.lines)
    .filter(({ text, level, time = 0 }) => end - time <= SAME_MOMENT.ms && !level && !isFarewell(text));
  return last.toSorted((a, b) => a.text.length - b.text.length).at(-1)?.text;
}
