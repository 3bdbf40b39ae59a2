import { randomUUID } from 'node:crypto';
import { link, mkdir, readdir, rename, rm, stat, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import {
  cacheFolder,
  lastLines,
  messageOf,
  SlipwayError,
  toolFolder,
  withPrefix,
  withTimeLimit,
} from '#core';
import { PROGRAM_LIMITS } from '#kube';
import { exe, thisHost, type Host, type Release } from './catalogue.ts';
import { findConda, installFromConda } from './from-conda.ts';
import { installFromMakers } from './from-makers.ts';

interface Source {
  /** Completes "Installing it …". */
  readonly phrase: string;
  readonly install: typeof installFromConda;
}

/** Puts a release in the cache, unless it is there. A program appears whole or not at all. */
export async function installRelease(
  release: Release,
  signal: AbortSignal,
  say: (line: string) => void,
  host = thisHost(),
): Promise<void> {
  const title = `${release.name} ${release.version}`;
  const stem = `${release.name}-${release.version}-`;
  if (await isInstalled(release, stem, host)) return say(`${title} is in the cache`);

  const installFrom = async ([source, ...others]: readonly Source[]): Promise<string> => {
    if (!source)
      throw new SlipwayError('MISSING_TOOL', `${title} has no build for ${host.os} on ${host.arch}.`);
    // A folder of its own, so that two installs at once cannot spoil each other.
    const prefix = join(packagesFolder(), stem + randomUUID().slice(0, 8));
    say(`Installing ${title} ${source.phrase}`);
    try {
      await withTimeLimit(PROGRAM_LIMITS.ms, (limit) => source.install(release, prefix, limit, host), signal);
      return prefix;
    } catch (error) {
      await rm(prefix, { recursive: true, force: true });
      if (signal.aborted || others.length === 0) throw withPrefix(`Cannot install ${title}`, error);
      say(`That failed: ${lastLines(messageOf(error), 3)}`);
      return installFrom(others);
    }
  };
  const prefix = await installFrom(sourcesOf(release, host));
  for (const [name, program] of Object.entries(release.programs))
    await publish(join(prefix, 'bin', exe(program, host)), exe(name, host), host);
}

/** In the order in which to try them. conda-forge lacks some packages, above all for arm64. */
function sourcesOf({ condaPackage, systems }: Release, { os, arch }: Host): Source[] {
  const conda = findConda();
  const fromConda = { phrase: `with ${basename(conda ?? 'micromamba')}`, install: installFromConda };
  const fromMakers = { phrase: 'from its makers', install: installFromMakers };
  if (!systems.includes(os)) return condaPackage && os === 'darwin' && arch === 'arm64' ? [fromConda] : [];
  // Someone who names a mirror wants it used. On Windows, conda puts programs in other folders.
  const prefersConda = conda && condaPackage && !process.env.SLIPWAY_MIRROR && os !== 'windows';
  return prefersConda ? [fromConda, fromMakers] : [fromMakers];
}

/** Whether each of its programs in the cache is the very file of a package of this version. */
async function isInstalled({ programs }: Release, stem: string, host: Host): Promise<boolean> {
  const packages = (await readdir(packagesFolder()).catch(() => [])).filter((name) => name.startsWith(stem));
  const fileOf = async (path: string) => (await stat(path, { bigint: true }).catch(() => undefined))?.ino;
  for (const [name, program] of Object.entries(programs)) {
    const published = await fileOf(join(toolFolder(), exe(name, host)));
    const files = packages.map((one) => fileOf(join(packagesFolder(), one, 'bin', exe(program, host))));
    if (published === undefined || !(await Promise.all(files)).includes(published)) return false;
  }
  return true;
}

async function publish(program: string, name: string, { os }: Host): Promise<void> {
  await mkdir(toolFolder(), { recursive: true });
  const draft = join(toolFolder(), `.${randomUUID()}`);
  // Windows lets few users make symbolic links.
  await (os === 'windows' ? link : symlink)(program, draft);
  await rename(draft, join(toolFolder(), name));
}

function packagesFolder(): string {
  return join(cacheFolder(), 'packages');
}
