import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { CommandError, formatDuration, lastLines, SlipwayError } from '#core';
import type { StepContext } from '#engine';
import type { PackedImage } from '../file/manifest.ts';
import { counted, progressBar } from '../file/progress.ts';
import { CRANE } from '../images/collect.ts';
import { placeOf } from '../images/place.ts';
import type { ImageFile } from './image-file.ts';

/** crane would try for minutes to reach a registry whose packets are dropped. */
const ANSWER_LIMIT_MS = 30_000;

/** Where the registry will not tell, an image counts as missing, and pushing it says why. */
export async function missingFromRegistry(
  { images }: ImageFile,
  registry: string,
  { exec, progress, signal: ofStep }: StepContext,
): Promise<PackedImage[]> {
  progress(`asking ${registry} which images it has`);
  const missing: PackedImage[] = [];
  for (const image of images) {
    const signal = AbortSignal.timeout(ANSWER_LIMIT_MS);
    const found = await exec(CRANE, ['digest', destinationOf(image, registry)], { signal }).catch(
      (error: unknown) => {
        if (signal.aborted && !ofStep.aborted)
          throw new SlipwayError(
            'UNREACHABLE',
            `${registry} has not answered for ${formatDuration(ANSWER_LIMIT_MS)}.`,
          );
        if (!(error instanceof CommandError)) throw error;
      },
    );
    if (found?.stdout.trim() !== image.digest) missing.push(image);
  }
  return missing;
}

/** crane knows the user's logins, and leaves out the layers that the registry has. */
export async function push(
  images: readonly PackedImage[],
  file: ImageFile,
  registry: string,
  context: StepContext,
): Promise<void> {
  const sizeOf = ({ blobs }: PackedImage) =>
    blobs.reduce((sum, blob) => sum + (file.spans[blob]?.size ?? 0), 0);
  const total = images.reduce((sum, image) => sum + sizeOf(image), 0);
  const count = progressBar('pushing', total, context.progress);
  let unsent = 0;
  const server = serve(file, (bytes) => {
    count(Math.min(bytes, unsent));
    unsent = Math.max(0, unsent - bytes);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const source = `127.0.0.1:${(server.address() as AddressInfo).port}/bundle`;
  try {
    for (const image of images) {
      unsent = sizeOf(image);
      const args = ['copy', `${source}@${image.digest}`, destinationOf(image, registry)];
      await context.exec(CRANE, args).catch((error: unknown) => {
        throw error instanceof CommandError ? explain(error, image, registry) : error;
      });
      count(unsent);
    }
  } finally {
    server.close().closeAllConnections();
  }
}

/** With its tag where it has one, so that a registry does not take it for garbage. */
function destinationOf(image: PackedImage, registry: string): string {
  return placeOf(image, registry).replace(/(:[^/@]*)@.*/, '$1');
}

function explain({ stderr }: CommandError, { reference }: PackedImage, registry: string): CommandError {
  const hint = /UNAUTHORIZED|DENIED|\b40[13] /.test(stderr)
    ? ` Log in with "docker login ${registry.replace(/\/.*/, '')}", or set DOCKER_CONFIG to a folder with a config.json.`
    : '';
  return new CommandError(`cannot push ${reference} to ${registry}: ${lastLines(stderr, 1)}${hint}`, stderr);
}

/** As much of a registry as crane needs to copy from, so that the images take no room on the disk. */
function serve({ spans, images, read }: ImageFile, count: (bytes: number) => void): Server {
  return createServer(({ url = '', method }, response) => {
    const digest = /\/(sha256:\w+)$/.exec(url)?.[1] ?? '';
    const span = spans[digest];
    if (!span) return void response.writeHead(url === '/v2/' ? 200 : 404).end();
    response.writeHead(200, {
      'content-type':
        images.find((image) => image.digest === digest)?.mediaType ?? 'application/octet-stream',
      'content-length': span.size,
      'docker-content-digest': digest,
    });
    // crane reports a transfer that breaks.
    pipeline(method === 'HEAD' ? [] : counted(read(span), count), response).catch(() => {});
  });
}
