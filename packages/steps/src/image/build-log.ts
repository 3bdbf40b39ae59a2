import { stripVTControlCharacters } from 'node:util';
import { clip } from '../shared/phrases.ts';

/** How Docker's older builder, Podman and BuildKit announce an instruction. BuildKit numbers all its lines. */
const INSTRUCTION =
  /^(?:Step \d+\/\d+ : |(?:\[\d+\/\d+\] )?STEP \d+(?:\/\d+)?: |#(\d+) \[[^\]]*\d+\/\d+\] )(.*)/;
const BUILDKIT_LINE = /^#(\d+) (?:\d+\.\d+ )?(.*)/;
const NOISE =
  /^\s*$|^ ?--+> |^Removing intermediate container|^Sending build context|^sha256:\w+$|^DEPRECATED: The legacy|^ {12}(Install the buildx|https:\/\/docs\.docker)/;
const TROUBLE = /\b(error|fatal|failed|cannot|not found|denied|undefined|panic|exception)\b|ERR!/i;
const SHOWN = { last: 12, earlier: 8 };

export function instructionIn(line: string): string | undefined {
  return INSTRUCTION.exec(line)?.[2];
}

/** Of a failed build's output: the instruction that failed, the first errors that it printed, and its last lines. */
export function explainBuild(output: readonly string[]): string {
  const lines = output.map((line) => stripVTControlCharacters(line).trimEnd());
  const failedStage = lines.map((line) => /^#(\d+) ERROR/.exec(line)?.[1]).find(Boolean);
  // BuildKit runs stages side by side.
  const own = failedStage ? lines.filter((line) => line.startsWith(`#${failedStage} `)) : lines;
  const start = failedStage ? 0 : own.findLastIndex(instructionIn);
  const instruction = instructionIn(own[start] ?? '');
  const printed = own
    .slice(instruction ? start : 0)
    .filter((line) => !instructionIn(line))
    .map((line) => BUILDKIT_LINE.exec(line)?.[2] ?? line)
    .filter((line) => !NOISE.test(line));

  const before = printed.slice(0, -SHOWN.last);
  const earlier = before.filter((line) => TROUBLE.test(line)).slice(0, SHOWN.earlier);
  const shown = [...earlier, ...(before.length > earlier.length ? ['…'] : []), ...printed.slice(-SHOWN.last)];
  return [
    `the build failed${instruction ? ` at: ${clip(instruction, 200)}` : ':'}`,
    ...shown.map((line) => `  | ${clip(line, 500)}`),
  ].join('\n');
}
