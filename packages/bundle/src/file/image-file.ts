import { createReadStream, statSync } from 'node:fs';
import { TRAILER_BYTES } from './launcher.ts';
import type { PackedImages, Span } from './manifest.ts';

/** A bundle's images, which are read in place and never unpacked. */
export interface ImageFile extends PackedImages {
  read(this: void, span: Span): AsyncIterable<Buffer>;
}

export function imageFileOf(path: string, packed: PackedImages): ImageFile {
  const offset = statSync(path).size - TRAILER_BYTES - packed.size;
  const read = ({ start, size }: Span) =>
    createReadStream(path, { start: offset + start, end: offset + start + size - 1, highWaterMark: 2 ** 18 });
  return { ...packed, read };
}
