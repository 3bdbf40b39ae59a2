import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { launcherFor, type Platform } from './launcher.ts';
import { counted, progressBar } from './progress.ts';
import { bytesOf, digestOf, layOut, memberAt, tarOf, type Member } from './tar.ts';

interface Writing {
  readonly platform: Platform;
  /** An empty folder to write in. */
  readonly stage: string;
  readonly signal?: AbortSignal | undefined;
  readonly progress: (line: string) => void;
}

/** A bundle is its launcher, its runtime as a .tar.gz, its images as a .tar, and the digest of those three. */
export async function writeBundle(
  runtime: readonly Member[],
  images: readonly Member[],
  { platform, stage, signal, progress }: Writing,
): Promise<{ file: string; size: number; sha256: string }> {
  const [archive, draft] = [join(stage, 'runtime.tar.gz'), join(stage, 'bundle')];
  const imageBytes = images.length > 0 ? layOut(images).size : 0;
  const count = progressBar('Writing', layOut(runtime).size + imageBytes, progress);
  // A low level, since Node and Helm are large and the author waits.
  await pipeline(
    counted(tarOf(runtime), count),
    createGzip({ level: 4, chunkSize: 2 ** 20 }),
    createWriteStream(archive),
    { signal },
  );
  const packed = await memberAt('runtime', archive);
  const launcher = launcherFor(platform, { size: packed.size, sha256: await digestOf(packed) }, imageBytes);

  const hash = createHash('sha256');
  async function* whole() {
    for (const part of [[launcher], bytesOf(packed), imageBytes > 0 ? counted(tarOf(images), count) : []])
      for await (const chunk of part) {
        hash.update(chunk);
        yield chunk;
      }
    const trailer = Buffer.from(`${hash.copy().digest('hex')}\n`);
    hash.update(trailer);
    yield trailer;
  }
  const file = createWriteStream(draft, { mode: 0o755 });
  await pipeline(whole, file, { signal });
  return { file: draft, size: file.bytesWritten, sha256: hash.digest('hex') };
}
