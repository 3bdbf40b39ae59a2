import { gunzipSync } from 'node:zlib';
import { LARGEST_SOURCE_BYTES } from '#kube';

export type Files = (readonly [name: string, content: Buffer])[];

/** An archive's files, without the folder that holds them all. */
export async function unpack(archive: Buffer): Promise<Files> {
  const { Parser } = await import('tar');
  const tar = gunzipSync(archive, { maxOutputLength: LARGEST_SOURCE_BYTES });
  const files: Files = [];
  await new Promise((resolve, reject) => {
    const parser = new Parser({
      onReadEntry(entry) {
        const chunks: Buffer[] = [];
        entry.on('end', () => files.push([entry.path.replace(/^[^/]*\//, ''), Buffer.concat(chunks)]));
        entry.on('data', (chunk: Buffer) => chunks.push(chunk));
      },
    });
    parser.on('end', resolve).on('error', reject).end(tar);
  });
  return files;
}
