import { posix } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { listSome, messageOf, SlipwayError, systemCodeOf } from '#core';

/** Which file of an archive is the program. */
export interface ProgramPlace {
  readonly name: string;
  /** Default: the one file of that name, in any folder. */
  readonly path?: string | undefined;
}

interface Listing {
  readonly paths: readonly string[];
  readonly wanted: ReadonlyMap<string, Uint8Array>;
}

const LARGEST_UNPACKED_BYTES = 2 ** 30;
const TOO_LARGE = 'it unpacks to more than 1 GiB';
/** ELF, the three forms of Mach-O, Windows and a script. */
const PROGRAM = /^(7f454c46|cffaedfe|cafebab[ef]|4d5a|2321)/;

/** Takes a program out of a download, in memory, so that no path in an archive leads anywhere. The bytes tell the format. */
export async function unpackProgram(
  download: Buffer,
  place: ProgramPlace,
  subject: string,
): Promise<Uint8Array> {
  const { name, path } = place;
  const refuse = (fault: string) => new SlipwayError('MISSING_TOOL', `${subject} ${fault}.`);
  const unreadable = (error: unknown): never => {
    const isLarge = systemCodeOf(error) === 'ERR_BUFFER_TOO_LARGE';
    throw refuse(`cannot be unpacked: ${isLarge ? TOO_LARGE : messageOf(error)}`);
  };
  const bytes = startOf(download).startsWith('1f8b')
    ? await promisify(gunzip)(download, { maxOutputLength: LARGEST_UNPACKED_BYTES }).catch(unreadable)
    : download;
  const list = startOf(bytes) === '504b0304' ? listZip : isTar(bytes) ? listTar : undefined;
  if (!list) {
    if (!PROGRAM.test(startOf(bytes)))
      throw refuse('is no program, and no .gz, .tar, .tar.gz or .zip of one');
    if (path !== undefined) throw refuse(`is a program and no archive, so it has no "${path}"`);
    return bytes;
  }

  const isWanted = (member: string) =>
    path === undefined ? [name, `${name}.exe`].includes(posix.basename(member)) : member === plain(path);
  const { paths, wanted } = await list(bytes, isWanted).catch(unreadable);
  const [program, other] = wanted.values();
  const all = (members: Iterable<string>) =>
    listSome(
      [...members].map((one) => JSON.stringify(one)),
      8,
    );
  if (other) throw refuse(`has several files named "${name}": ${all(wanted.keys())}. Choose one with "path"`);
  if (program) return program;
  // The likely ones come first.
  const files = [...new Set([...paths.filter((one) => posix.basename(one).includes(name)), ...paths])];
  throw refuse(
    `has no file "${path ?? name}". It has ${all(files) || 'no files'}. Name the program with "path"`,
  );
}

async function listTar(bytes: Buffer, isWanted: (path: string) => boolean): Promise<Listing> {
  const { Parser } = await import('tar');
  const [paths, wanted] = [[] as string[], new Map<string, Uint8Array>()];
  await new Promise((resolve, reject) => {
    const parser = new Parser({
      strict: true,
      onReadEntry(entry) {
        const [path, isFile, chunks] = [plain(entry.path), entry.type === 'File', [] as Buffer[]];
        if (isFile) paths.push(path);
        if (isFile && isWanted(path))
          entry
            .on('end', () => wanted.set(path, Buffer.concat(chunks)))
            .on('data', (chunk: Buffer) => chunks.push(chunk));
        else entry.resume();
      },
    });
    parser.on('error', reject).on('end', resolve).end(bytes);
  });
  return { paths, wanted };
}

async function listZip(bytes: Buffer, isWanted: (path: string) => boolean): Promise<Listing> {
  const { unzipSync } = await import('fflate');
  const paths: string[] = [];
  const files = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (/[/\\]$/.test(name)) return false;
      paths.push(plain(name));
      if (!isWanted(plain(name))) return false;
      if (originalSize > LARGEST_UNPACKED_BYTES) throw new Error(TOO_LARGE);
      return true;
    },
  });
  return { paths, wanted: new Map(Object.entries(files).map(([name, content]) => [plain(name), content])) };
}

function startOf(bytes: Buffer): string {
  return bytes.toString('hex', 0, 4);
}

function isTar(bytes: Buffer): boolean {
  return bytes.toString('latin1', 257, 262) === 'ustar';
}

/** `tar -C folder .` writes `./flux`, and PowerShell writes backslashes. */
function plain(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/'));
}
