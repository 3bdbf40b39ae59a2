import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SlipwayError, type Plan } from '#core';
import type { Bundled } from '#engine';
import { imageFileOf } from '../file/image-file.ts';
import { PLACES, type Manifest } from '../file/manifest.ts';
import { digestOf } from '../file/tar.ts';
import { UnpackedCopy } from './unpacked-copy.ts';
import { pushPlan, withImages } from './with-images.ts';

/** The compiled code asks this global where one of its files is now, in place of `import.meta`. */
export const PLACE_OF_MODULE = 'slipway.placeOfModule';

type Loader = (this: void) => Promise<{ plan: Plan; folder: string; bundle: Bundled }>;

/** A bundle that has been unpacked. */
export interface OpenBundle {
  readonly manifest: Manifest;
  /** Where it has been unpacked. */
  readonly folder: string;
  /** The plan, with the steps that deliver its images. */
  readonly load: Loader;
  /** The plan alone, to be compared with its source. */
  readonly loadAsWritten: Loader;
  /** A plan that only pushes the images. */
  readonly loadPush: Loader;
}

export function openBundle(
  file: string,
  folder: string,
  importPlan: () => Promise<{ default: Plan | Promise<Plan> }>,
): OpenBundle {
  const manifest = JSON.parse(readFileSync(join(folder, PLACES.manifest), 'utf8')) as Manifest;
  const { name, lock, results, images } = manifest;
  const [path, cwd] = [resolve(file), join(folder, PLACES.files, manifest.cwd)];
  const loadAsWritten: Loader = async () => {
    const { guard } = new UnpackedCopy(path, folder, manifest);
    Reflect.set(globalThis, Symbol.for(PLACE_OF_MODULE), (fromCwd: string) => {
      const filename = resolve(cwd, fromCwd);
      return { filename, dirname: dirname(filename), url: pathToFileURL(filename).href };
    });
    const digest = () => digestOf({ content: path });
    const prerequisites = Object.fromEntries(
      Object.entries(manifest.prerequisites ?? {}).map(([key, one]) => [
        key,
        { ...one, cwd: resolve(cwd, one.cwd) },
      ]),
    );
    const bundle = { lock, results, prerequisites, guard, digest, folder: join(folder, PLACES.sources) };
    return { plan: await (await importPlan()).default, folder: cwd, bundle };
  };
  const load: Loader = async () => {
    const loaded = await loadAsWritten();
    if (!images) return loaded;
    const { plan, ...forImages } = await withImages(loaded.plan, imageFileOf(path, images));
    return { ...loaded, plan, bundle: { ...loaded.bundle, ...forImages } };
  };
  const loadPush: Loader = async () => {
    if (!images) throw new SlipwayError('INVALID_OPTION', 'This bundle holds no images.');
    return { plan: pushPlan(name, imageFileOf(path, images)), folder: cwd, bundle: {} };
  };
  return { manifest, folder, load, loadAsWritten, loadPush };
}
