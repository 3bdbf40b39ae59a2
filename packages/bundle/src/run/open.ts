import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plan } from '#core';
import type { Bundled } from '#engine';
import { PLACES, type Manifest } from '../file/manifest.ts';
import { imageFileOf } from './image-file.ts';
import { UnpackedCopy } from './unpacked-copy.ts';
import { withImages } from './with-images.ts';

/** The compiled code asks this global where one of its files is now, in place of `import.meta`. */
export const PLACE_OF_MODULE = 'slipway.placeOfModule';

/** A bundle that has been unpacked. */
export interface OpenBundle {
  readonly manifest: Manifest;
  /** Where it has been unpacked. */
  readonly folder: string;
  load(this: void): Promise<{ plan: Plan; folder: string; bundle: Bundled }>;
}

export function openBundle(
  file: string,
  folder: string,
  importPlan: () => Promise<{ default: Plan | Promise<Plan> }>,
): OpenBundle {
  const manifest = JSON.parse(readFileSync(join(folder, PLACES.manifest), 'utf8')) as Manifest;
  const { lock, results, images } = manifest;
  const [path, cwd] = [resolve(file), join(folder, PLACES.files, manifest.cwd)];
  const load = async () => {
    const { guard } = new UnpackedCopy(path, folder, manifest);
    Reflect.set(globalThis, Symbol.for(PLACE_OF_MODULE), (fromCwd: string) => {
      const filename = resolve(cwd, fromCwd);
      return { filename, dirname: dirname(filename), url: pathToFileURL(filename).href };
    });
    const own = await (await importPlan()).default;
    const { plan, relocation } = images
      ? await withImages(own, imageFileOf(path, images))
      : { plan: own, relocation: undefined };
    return {
      plan,
      folder: cwd,
      bundle: { lock, results, relocation, guard, folder: join(folder, PLACES.sources) },
    };
  };
  return { manifest, folder, load };
}
