/** One line of a container's log. */
export interface LogEntry {
  /** When it was printed, in nanoseconds since 1970. Nothing for a line that the kubelet has added. */
  readonly time: bigint | undefined;
  readonly text: string;
}

/** In characters. The rest of a longer line is left out, since a line is held whole so that it can be masked. */
export const LONGEST_LOG_LINE = 4 * 2 ** 20;

/** The kubelet passes on the offset that the container runtime has written, which is the node's own. */
const TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d) /;

/** The lines of a log that was asked for with `timestamps`. If `chunks` throws, an unfinished line is left out. */
export async function* entriesOf(chunks: AsyncIterable<string>): AsyncGenerator<LogEntry> {
  let [line, ending] = ['', '\n'];
  let time: bigint | undefined;
  const finish = (): LogEntry => {
    // A progress bar ends its lines with a carriage return, and only the first of them has a timestamp.
    const stamp = ending === '\n' ? TIMESTAMP.exec(line) : null;
    if (ending === '\n') time = stamp ? timeOf(stamp) : undefined;
    const text = line.length > LONGEST_LOG_LINE ? `${line.slice(0, LONGEST_LOG_LINE)}…` : line;
    return { time, text: text.slice(stamp?.[0].length) };
  };
  for await (const chunk of chunks)
    for (const piece of chunk.split(/([\r\n])/)) {
      if (piece === '\r' || piece === '\n') {
        if (line !== '' || ending === '\n') yield finish();
        [line, ending] = ['', piece];
      } else if (line.length <= LONGEST_LOG_LINE) line += piece;
    }
  if (line !== '') yield finish();
}

/** One line of a log that was asked for with `timestamps`, with its text just as it was printed. */
export function entryOf(line: string): LogEntry {
  const stamp = TIMESTAMP.exec(line);
  return { time: stamp ? timeOf(stamp) : undefined, text: line.slice(stamp?.[0].length) };
}

/**
 * How far a log has been read. The API goes back only to a whole second, several lines may have one time, and those of
 * standard output and standard error may be slightly out of order.
 */
export class LogPosition {
  /** The latest time of any line so far. */
  #newest = 0n;
  /** The last lines, as far as they have one time. */
  #last: { readonly time: bigint; readonly first: string; count: number } | undefined;
  /** How many of those have come again. Nothing once the log has got past them. */
  #repeated: number | undefined;

  /** For a new connection: its `sinceTime`, if a line has been read. */
  rewind(): string | undefined {
    if (!this.#last) return undefined;
    this.#repeated = 0;
    return new Date(Number(this.#last.time / 1_000_000n)).toISOString().replace(/\.\d+/, '');
  }

  /** Whether the line is new. */
  advance({ time, text }: LogEntry): boolean {
    if (time === undefined) return true;
    const last = this.#last;
    if (last && this.#repeated !== undefined && time <= this.#newest) {
      if (time === last.time && (this.#repeated > 0 || text === last.first)) this.#repeated += 1;
      if (this.#repeated === last.count) this.#repeated = undefined;
      return false;
    }
    this.#repeated = undefined;
    if (time > this.#newest) this.#newest = time;
    if (last?.time === time) last.count += 1;
    else this.#last = { time, first: text, count: 1 };
    return true;
  }
}

function timeOf([, seconds, fraction = '', offset]: RegExpExecArray): bigint | undefined {
  const ms = Date.parse(`${seconds}${offset}`);
  return Number.isNaN(ms) ? undefined : BigInt(ms) * 1_000_000n + BigInt(fraction.padEnd(9, '0'));
}
