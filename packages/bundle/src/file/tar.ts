import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Header, Pax } from 'tar';
import { SlipwayError } from '#core';
import type { Span } from './manifest.ts';

/** A file of an archive, or a folder if its name ends in a slash. Its content is in memory, or at a path. */
export interface Member {
  readonly name: string;
  readonly size: number;
  readonly content: Buffer | string;
  readonly isExecutable?: boolean;
}

const BLOCK = 512;
const END = Buffer.alloc(2 * BLOCK);

export function memberWith(name: string, content: Buffer | string): Member {
  return { name, size: Buffer.byteLength(content), content: Buffer.from(content) };
}

export async function memberAt(name: string, path: string): Promise<Member> {
  const { size, mode } = await stat(path);
  return { name, size, content: path, isExecutable: (mode & 0o100) > 0 };
}

export function bytesOf({ content }: Pick<Member, 'content'>): AsyncIterable<Buffer> | Buffer[] {
  return typeof content === 'string' ? createReadStream(content, { highWaterMark: 2 ** 20 }) : [content];
}

export async function digestOf(member: Pick<Member, 'content'>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of bytesOf(member)) hash.update(chunk);
  return hash.digest('hex');
}

/** An archive with no times and no owners, so that the same members give the same bytes. */
export async function* tarOf(members: readonly Member[]): AsyncGenerator<Buffer> {
  for (const member of members) {
    yield headerOf(member);
    let size = 0;
    for await (const chunk of bytesOf(member)) {
      size += chunk.length;
      yield chunk;
    }
    if (size !== member.size)
      throw new SlipwayError('MISSING_FILE', `${member.name} has changed while it was being packed.`);
    yield Buffer.alloc(paddingOf(size));
  }
  yield END;
}

/** Where `tarOf` will put the content of each member, and how long the archive will be. */
export function layOut(members: readonly Member[]): { spans: Map<Member, Span>; size: number } {
  const spans = new Map<Member, Span>();
  let end = 0;
  for (const member of members) {
    const [start, { size }] = [end + headerOf(member).length, member];
    spans.set(member, { start, size });
    end = start + size + paddingOf(size);
  }
  return { spans, size: end + END.length };
}

function headerOf({ name: path, size, isExecutable }: Member): Buffer {
  const block = Buffer.alloc(BLOCK);
  const type = path.endsWith('/') ? 'Directory' : 'File';
  const mode = isExecutable || type === 'Directory' ? 0o755 : 0o644;
  const header = new Header({ path, size, mode, type, uid: 0, gid: 0, mtime: new Date(0) });
  return header.encode(block) ? Buffer.concat([new Pax({ path, size }).encode(), block]) : block;
}

function paddingOf(size: number): number {
  return (BLOCK - (size % BLOCK)) % BLOCK;
}
