/** What a generated line has before and after its generated part. */
type Frame = readonly [before: string, after: string];

/** A new part, and the old one that takes its place. */
export type Part = readonly [fresh: string, old: string];

export interface Match {
  /** The text, with the old part in each generated line for which one was found. */
  readonly lines: readonly string[];
  /** The indexes of the other generated lines. */
  readonly unmatched: readonly number[];
  readonly parts: readonly Part[];
}

const BINARY = /[^\t\n\r -\uffff]/;

/** A hash has a new salt each time, and yet must follow its password. */
export const BCRYPT = /\$2[aby]\$\d\d\$[./A-Za-z\d]{53}/g;

export function matchWhole(text: string, old: string | undefined): Match {
  return old === undefined
    ? { lines: [text], unmatched: [0], parts: [] }
    : { lines: [old], unmatched: [], parts: [[text, old]] };
}

/** Another draw of a text shows which parts of which lines are generated. The rest may have changed since `old`. */
export function matchLines(text: string, other: string, old: string | undefined): Match {
  const [lines, others] = [text.split('\n'), other.split('\n')];
  if (others.length !== lines.length || BINARY.test(text + other)) return matchWhole(text, old);
  const olds = old?.split('\n') ?? [];
  const [unmatched, parts] = [[] as number[], [] as [string, string][]];
  const matched = lines.map((line, index) => {
    if (line === others[index] || line.match(BCRYPT)) return line;
    const frame = frameOf([line, others[index] ?? '']);
    const part = findPart(frame, olds, olds.length === lines.length ? olds[index] : undefined);
    if (part === undefined) unmatched.push(index);
    else parts.push([line.slice(frame[0].length, line.length - frame[1].length), part]);
    return part === undefined ? line : frame[0] + part + frame[1];
  });
  return { lines: matched, unmatched, parts };
}

/** What all these texts start and end with. Two random words may share a letter, so it ends between words. */
function frameOf([text = '', ...others]: readonly string[]): Frame {
  const most = Math.min(text.length, ...others.map(({ length }) => length));
  let [start, end] = [0, 0];
  while (start < most && others.every((other) => other[start] === text[start])) start += 1;
  while (start + end < most && others.every((other) => other.at(-1 - end) === text.at(-1 - end))) end += 1;
  while (start > 0 && /[a-z\d]/i.test(text[start - 1] ?? '')) start -= 1;
  while (end > 0 && /[a-z\d=]/i.test(text.at(-end) ?? '')) end -= 1;
  return [text.slice(0, start), text.slice(text.length - end)];
}

/** What stood in a frame before: in the same line, or else after the same word, if only one line has that. */
function findPart(
  [before, after]: Frame,
  olds: readonly string[],
  same: string | undefined,
): string | undefined {
  if (
    same !== undefined &&
    same.length > before.length + after.length &&
    same.startsWith(before) &&
    same.endsWith(after)
  )
    return same.slice(before.length, same.length - after.length);
  const word = /[\w.-]+\W*$/.exec(before.slice(-200))?.[0];
  const parts = olds.flatMap((line) => (word ? line.split(word).slice(1) : []));
  const [part] = parts;
  if (part === undefined || parts.length > 1) return undefined;
  const end = after ? part.indexOf(after.charAt(0)) : part.length;
  return end > 0 ? part.slice(0, end) : undefined;
}
