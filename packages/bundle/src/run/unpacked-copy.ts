import { createReadStream, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { posix, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SlipwayError, type Awaitable } from '#core';
import { cachedPath } from '#engine';
import { LAUNCHER_BYTES, TRAILER_BYTES } from '../file/launcher.ts';
import { PLACES, type Manifest } from '../file/manifest.ts';
import { digestOf } from '../file/tar.ts';

/** The launcher has found the copy whole. This watches it from then on, since a run may take hours. */
export class UnpackedCopy {
  readonly #file: string;
  readonly #folder: string;
  readonly #imageBytes: number;
  readonly #digests: ReadonlyMap<string, string | undefined>;
  readonly #sealedAt: number;
  /** The ctime at which each file that was written later had the right digest. */
  readonly #checkedAt = new Map<string, number>();
  #restored = 0;
  #mending: Promise<void> = Promise.resolve();

  constructor(file: string, folder: string, manifest: Manifest) {
    this.#file = file;
    this.#folder = folder;
    this.#imageBytes = manifest.images?.size ?? 0;
    this.#digests = digestsOf(manifest);
    this.#sealedAt = statSync(`${folder}.seal`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  /** Runs a step's work on a whole copy. One that `reads` files must also find it whole afterwards. */
  readonly guard = async <T>(work: () => Awaitable<T>, reads: boolean): Promise<T> => {
    await this.#mend();
    const before = this.#restored;
    try {
      return await work();
    } finally {
      if (reads) await this.#mend(before);
    }
  };

  /** A failure lasts, since another step may reuse what was read. */
  #mend(expected?: number): Promise<void> {
    return (this.#mending = this.#mending.then(async () => {
      const missing = await this.#findMissing();
      if (missing.length > 0) await this.#restore(missing);
      if (expected !== undefined && expected !== this.#restored)
        throw this.#damaged('a file was deleted while a step was reading');
    }));
  }

  /** A file that has changed is not put back, since the plan may have meant that. */
  async #findMissing(): Promise<string[]> {
    const missing: string[] = [];
    for (const [name, sha256] of this.#digests) {
      const content = join(this.#folder, name);
      const writtenAt = statSync(content, { throwIfNoEntry: false })?.ctimeMs;
      if (writtenAt === undefined) missing.push(name);
      else if (writtenAt > this.#sealedAt && writtenAt !== this.#checkedAt.get(name)) {
        if ((await digestOf({ content })) !== sha256) throw this.#damaged(`${name} has changed`);
        this.#checkedAt.set(name, writtenAt);
      }
    }
    return missing;
  }

  async #restore(names: readonly string[]): Promise<void> {
    this.#restored += 1;
    const [{ extract }, wanted] = [await import('tar'), new Set(names)];
    const unpack = async () => {
      const end = statSync(this.#file).size - TRAILER_BYTES - this.#imageBytes - 1;
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await pipeline(
        createReadStream(this.#file, { start: LAUNCHER_BYTES, end }),
        extract({
          cwd: this.#folder,
          filter: (name) => wanted.has(name),
          preserveOwner: false,
          noMtime: true,
        }),
      );
    };
    // The bundle's file may have gone too. What counts is the result.
    await unpack().catch(() => {});
    const [lost] = await this.#findMissing();
    if (lost !== undefined) throw this.#damaged(`${lost} is missing`);
  }

  #damaged(fault: string): SlipwayError {
    return new SlipwayError(
      'MISSING_FILE',
      `the bundle's copy in ${this.#folder} was damaged during the run: ${fault}. Run it again, and it unpacks anew.`,
    );
  }
}

/** By the name in the archive. */
function digestsOf({ contents, cwd }: Manifest): Map<string, string | undefined> {
  return new Map(
    contents.flatMap(({ type, name, sha256 }) => {
      if (type === 'package' || type === 'image') return [];
      if (type === 'code') return [[name, sha256] as const];
      if (type === 'program') return [[`${PLACES.programs}/${name}`, sha256] as const];
      const path =
        type === 'file' ? posix.join(PLACES.files, cwd, name) : cachedPath(PLACES.sources, sha256 ?? '');
      return [[path, sha256] as const];
    }),
  );
}
