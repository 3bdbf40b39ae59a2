import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { CommandError, count as countOf, formatDuration, SlipwayError } from '#core';
import type { StepContext } from '#engine';
import type { ImageFile } from '../file/image-file.ts';
import type { PackedImage } from '../file/manifest.ts';
import { counted, progressBar } from '../file/progress.ts';
import { partsOf, placeOf, repositoryOf } from '../images/place.ts';
import { configForLogin, craneFor, HINTS, RegistryError, type Crane } from './crane.ts';
import type { Destination } from './destination.ts';

/** crane would try for minutes to reach a registry whose packets are dropped. */
const ANSWER_LIMIT_MS = 30_000;

/** A registry, and a bundle's images in it. */
export class Registry {
  readonly #file: ImageFile;
  readonly #destination: Destination;
  readonly #context: StepContext;
  /** The logins to try. The one that has last worked is first. */
  #cranes: readonly Crane[];

  private constructor(file: ImageFile, destination: Destination, cranes: Crane[], context: StepContext) {
    [this.#file, this.#destination, this.#cranes, this.#context] = [file, destination, cranes, context];
  }

  /** `others` are the contents of config.json files to fall back on. */
  static async open(
    file: ImageFile,
    destination: Destination,
    others: readonly string[],
    context: StepContext,
  ) {
    const configs = [await configForLogin(destination, context), ...others];
    const cranes = configs.map((config) => craneFor(destination, config, context));
    return new Registry(file, destination, cranes, context);
  }

  /** The images that it lacks, and those that it has under another tag. Where it will not tell, pushing says why. */
  async survey(): Promise<{ missing: PackedImage[]; untagged: PackedImage[] }> {
    this.#context.progress(`asking ${this.#destination.registry} which images it has`);
    const [missing, untagged]: [PackedImage[], PackedImage[]] = [[], []];
    for (const image of this.#file.images) {
      const { byDigest, byTag } = this.#namesOf(image);
      if (byTag && (await this.#digestOf(byTag)) === image.digest) continue;
      if ((await this.#digestOf(byDigest)) !== image.digest) missing.push(image);
      else if (byTag) untagged.push(image);
    }
    return { missing, untagged };
  }

  /** Pushes what it lacks. crane leaves out the layers that are there. */
  async fill(): Promise<void> {
    const [{ registry }, { images }] = [this.#destination, this.#file];
    const { missing, untagged } = await this.survey();
    if (missing.length > 0) await this.#push(missing);
    for (const image of [...missing, ...untagged]) await this.#tag(image);
    this.#context.progress(`${countOf(missing.length, 'image')} of ${images.length} pushed to ${registry}`);
  }

  /** Its `lasting` tag never moves, so a registry's garbage collection spares an image that an older version needs. */
  #namesOf({ reference, digest }: PackedImage) {
    const [repository, { tag }] = [repositoryOf(reference, this.#destination), partsOf(reference)];
    // Of several images with one tag, the one without a digest keeps it, or else the first.
    const heir = this.#file.images.find((other) => other.reference.split('@')[0] === reference.split('@')[0]);
    return {
      byDigest: `${repository}@${digest}`,
      byTag: tag && heir?.reference === reference ? `${repository}:${tag}` : undefined,
      lasting: `${repository}:slipway-${digest.replace('sha256:', '').slice(0, 16)}`,
    };
  }

  async #crane(args: readonly string[], signal?: AbortSignal): Promise<string> {
    for (const [index, crane] of this.#cranes.entries())
      try {
        const answer = await crane(args, signal);
        this.#cranes = [crane, ...this.#cranes.toSpliced(index, 1)];
        return answer;
      } catch (error) {
        const mayTryNext = error instanceof RegistryError && error.fault === 'denied';
        if (!mayTryNext || index === this.#cranes.length - 1) throw error;
      }
    throw new Error('There is no login to try.');
  }

  #digestOf(name: string): Promise<string | undefined> {
    const signal = AbortSignal.timeout(ANSWER_LIMIT_MS);
    return this.#crane(['digest', name], signal).catch((error: unknown) => {
      if (signal.aborted && !this.#context.signal.aborted)
        throw new SlipwayError(
          'UNREACHABLE',
          `${this.#destination.registry} has not answered for ${formatDuration(ANSWER_LIMIT_MS)}.`,
        );
      if (!(error instanceof RegistryError)) throw error;
      return undefined;
    });
  }

  /** Pods go by the digest, so a registry whose tags cannot be moved serves them all the same. Those of a split reference may not. */
  async #tag(image: PackedImage): Promise<void> {
    const { byDigest, byTag } = this.#namesOf(image);
    if (!byTag) return;
    await this.#crane(['tag', byDigest, partsOf(byTag).tag ?? '']).catch((error: unknown) => {
      if (!(error instanceof RegistryError)) throw error;
      const fault = `the tag ${byTag} could not be moved to ${image.digest}: ${error.message}`;
      if (!this.#file.split.includes(image.reference)) return this.#context.warn(fault);
      throw new CommandError(
        `${fault}\nPods may go by that tag, and would not get this image. Delete the tag, or pass --registry with another path.`,
        error.stderr,
      );
    });
  }

  async #push(images: readonly PackedImage[]): Promise<void> {
    const sizeOf = ({ blobs }: PackedImage) =>
      blobs.reduce((sum, blob) => sum + (this.#file.spans[blob]?.size ?? 0), 0);
    const total = images.reduce((sum, image) => sum + sizeOf(image), 0);
    const count = progressBar('pushing', total, this.#context.progress);
    let unsent = 0;
    const server = serve(this.#file, (bytes) => {
      count(Math.min(bytes, unsent));
      unsent = Math.max(0, unsent - bytes);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const source = `127.0.0.1:${(server.address() as AddressInfo).port}/bundle`;
    try {
      for (const image of images) {
        unsent = sizeOf(image);
        await this.#crane(['copy', `${source}@${image.digest}`, this.#namesOf(image).lasting]).catch(
          (error: unknown) => {
            throw error instanceof RegistryError ? this.#explain(error, image) : error;
          },
        );
        count(unsent);
        this.#context.log(`pushed ${placeOf(image, this.#destination)}`);
      }
    } finally {
      server.close().closeAllConnections();
    }
  }

  #explain({ message, stderr, fault }: RegistryError, { reference }: PackedImage): CommandError {
    const { registry = '', isFlat, login } = this.#destination;
    // Docker Hub denies a nested path as it does a stranger.
    const mayBeNested = !isFlat && (fault === 'nested' || (fault === 'denied' && login));
    const faults = [
      ...(fault && fault !== 'nested' ? [fault] : []),
      ...(mayBeNested ? ['nested' as const] : []),
    ];
    const hints = faults.map((one) => `\n${HINTS[one](registry)}`).join('');
    return new CommandError(`cannot push ${reference} to ${registry}: ${message}${hints}`, stderr);
  }
}

/** As much of a registry as crane needs to copy from, so that the images take no room on the disk. */
function serve({ spans, mediaTypes, read }: ImageFile, count: (bytes: number) => void): Server {
  return createServer(({ url = '', method }, response) => {
    const digest = /\/(sha256:\w+)$/.exec(url)?.[1] ?? '';
    const span = spans[digest];
    if (!span) return void response.writeHead(url === '/v2/' ? 200 : 404).end();
    response.writeHead(200, {
      'content-type': mediaTypes[digest] ?? 'application/octet-stream',
      'content-length': span.size,
      'docker-content-digest': digest,
    });
    // crane reports a transfer that breaks.
    pipeline(method === 'HEAD' ? [] : counted(read(span), count), response).catch(() => {});
  });
}
