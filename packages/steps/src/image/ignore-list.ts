import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from 'slipway/define';
import { parsePattern, type Dialect, type Pattern } from './ignore-patterns.ts';

/** What the digest must know of the engine, to leave out the same files. */
export interface IgnoreReader {
  readonly dialect: Dialect;
  /** Docker's older builder does not read `Dockerfile.dockerignore`. It is asked only where that exists. */
  readsOwnList(this: void): Promise<boolean>;
}

/** What the patterns say of a file or a folder, given what they have said of the folders above it. */
export interface Verdict {
  readonly isSent: boolean;
  /** For each pattern, whether it names the path or a folder above it. */
  readonly named: readonly boolean[];
  /** The same as Docker's walk remembers it, which passes over a pattern that cannot change the answer. */
  readonly noted: readonly boolean[];
}

export const ROOT: Verdict = { isSent: true, named: [], noted: [] };

/** The patterns of the one file that the engine reads. A Dockerfile's own takes the place of the context's. */
export async function readIgnoreList(
  { context, dockerfile }: { context: string; dockerfile: string },
  { dialect, readsOwnList }: IgnoreReader,
): Promise<Pattern[]> {
  const [own, shared] = [`${dockerfile}.dockerignore`, join(context, '.dockerignore')];
  const podmans = [`${dockerfile}.containerignore`, join(context, '.containerignore')];
  for (const path of [own, ...(dialect === 'podman' ? podmans : []), shared]) {
    const text = await readFile(path, 'utf8').catch(() => undefined);
    if (text !== undefined && (path !== own || (await readsOwnList())))
      return parseIgnoreList(text, dialect, path);
  }
  return [];
}

export function parseIgnoreList(text: string, dialect: Dialect, file: string): Pattern[] {
  const lines = (dialect === 'docker' ? text.replace(/^\ufeff/, '') : text).split('\n');
  return lines.flatMap((line, at) => {
    try {
      return parsePattern(line, dialect) ?? [];
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      throw new SlipwayError('INVALID_OPTION', `line ${at + 1} of ${file} is no pattern: ${error.message}.`);
    }
  });
}

/** The last pattern that matches decides. A path counts as sent if it is by either of the two readings. */
export function judge(patterns: readonly Pattern[], path: string, parent: Verdict): Verdict {
  const [named, noted]: [boolean[], boolean[]] = [[], []];
  let [isSent, isSentByWalk] = [true, true];
  for (const [at, { isException, matches }] of patterns.entries()) {
    const isOwn = matches(path);
    named[at] = parent.named[at] === true || isOwn;
    noted[at] = parent.noted[at] === true || (isOwn && isException !== isSentByWalk);
    if (named[at]) isSent = isException;
    if (noted[at]) isSentByWalk = isException;
  }
  return { isSent: isSent || isSentByWalk, named, noted };
}

/** An ignored folder is opened only for an exception. It may be large, or not be readable. */
export function mayHoldSent(
  patterns: readonly Pattern[],
  folder: string,
  { isSent, named }: Verdict,
): boolean {
  return isSent || patterns.some((one, at) => one.isException && (named[at] || one.mayMatchIn(folder)));
}
