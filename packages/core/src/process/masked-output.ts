import { isUtf8 } from 'node:buffer';
import type { Secrets } from '../secrets/secrets.ts';

type Callback = (error?: Error | null) => void;

/** The secrets of the runs under way. A write does not say which run it comes from, so each counts for all. */
const runs = new Set<Secrets>();
let streams: MaskedStream[] = [];
let isOwnOutput = false;
let isForGood = false;

/**
 * Masks these secrets in all that the process writes to standard output and error, as a task does with `console.log`.
 * Returns the way to end that. The streams are as they were once no run is left.
 */
export function maskOutput(secrets: Secrets): () => void {
  if (runs.size === 0) {
    streams = [new MaskedStream(process.stdout), new MaskedStream(process.stderr)];
    process.on('exit', flushOutput);
  }
  runs.add(secrets);
  return () => {
    if (!isForGood && runs.size > 1) return void runs.delete(secrets);
    flushOutput();
    if (isForGood) return;
    runs.delete(secrets);
    for (const stream of streams.splice(0)) stream.restore();
    process.off('exit', flushOutput);
  };
}

/** For a process that is Slipway's own: what a task has left running stays masked after its run. */
export function keepOutputMasked(): void {
  isForGood = true;
}

/** For text that is safe already. Masking it again would hit the names in it, and break JSON. */
export function asOwnOutput<T>(print: () => T): T {
  const before = isOwnOutput;
  isOwnOutput = true;
  try {
    return print();
  } finally {
    isOwnOutput = before;
  }
}

function flushOutput(): void {
  for (const stream of streams) stream.flush();
}

class MaskedStream {
  readonly #stream: NodeJS.WriteStream;
  readonly #original: PropertyDescriptor | undefined;
  readonly #write: (chunk: Uint8Array | string, ...rest: unknown[]) => boolean;
  /** The end of an unfinished line, which the next write may turn into a secret. */
  #held: Buffer = Buffer.alloc(0);
  #isRestored = false;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#original = Object.getOwnPropertyDescriptor(stream, 'write');
    this.#write = stream.write.bind(stream) as (chunk: unknown, ...rest: unknown[]) => boolean;
    stream.write = this.#masked;
  }

  flush(): void {
    if (this.#held.length === 0) return;
    const encoding = encodingOf(this.#held);
    const text = scrub(this.#held.toString(encoding));
    this.#held = Buffer.alloc(0);
    this.#write(encoding === 'utf8' ? text : Buffer.from(text, encoding));
  }

  restore(): void {
    this.#isRestored = true;
    // Someone who has wrapped it since still calls ours, which then only passes on.
    if (this.#stream.write !== this.#masked) return;
    if (this.#original) Object.defineProperty(this.#stream, 'write', this.#original);
    else Reflect.deleteProperty(this.#stream, 'write');
  }

  readonly #masked = (chunk: Uint8Array | string, ...rest: unknown[]): boolean => {
    const isText = typeof chunk === 'string';
    if (isOwnOutput || this.#isRestored || !(isText || chunk instanceof Uint8Array) || chunk.length === 0)
      return this.#write(chunk, ...rest);
    const given = typeof rest[0] === 'string' ? (rest[0] as BufferEncoding) : undefined;
    const bytes = Buffer.concat([this.#held, isText ? Buffer.from(chunk, given) : chunk]);
    const whole = bytes.subarray(0, bytes.length - unfinishedBytesOf(bytes));
    const encoding = encodingOf(whole);
    const text = whole.toString(encoding);
    const settled = text.slice(0, settledIn(text));
    this.#held = bytes.subarray(Buffer.byteLength(settled, encoding));
    const shown = scrub(settled);
    const done = rest.find((one): one is Callback => typeof one === 'function');
    return this.#write(encoding === 'utf8' ? shown : Buffer.from(shown, encoding), done);
  };
}

function scrub(text: string): string {
  return [...runs].reduce((rest, secrets) => secrets.scrub(rest), text);
}

function settledIn(text: string): number {
  return Math.min(...[...runs].map((secrets) => secrets.settledIn(text)));
}

/** Latin-1 brings any bytes back as they were. */
function encodingOf(bytes: Buffer): 'utf8' | 'latin1' {
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}

/** How many bytes at the end are only the start of a character. */
function unfinishedBytesOf(bytes: Buffer): number {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    const byte = bytes.at(-count) ?? 0;
    if (byte < 0x80) return 0;
    if (byte >= 0xc0) return count < Math.clz32(~(byte << 24)) ? count : 0;
  }
  return 0;
}
