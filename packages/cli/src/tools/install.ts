import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, realpath, rename, rm, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import which from 'which';
import { cacheFolder, exec, toolFolder, withPrefix, withTimeLimit, Workspace } from '#core';
import type { Release } from './catalogue.ts';
import { installFromMakers, PROGRAM_LIMITS } from './from-makers.ts';

const SUFFIX = process.platform === 'win32' ? '.exe' : '';

/** Puts a release in the cache, unless it is there. A program appears whole or not at all. */
export async function installRelease(
  release: Release,
  signal: AbortSignal,
  say: (line: string) => void,
): Promise<void> {
  const title = `${release.name} ${release.version}`;
  const stem = `${release.name}-${release.version}-`;
  if (await isInstalled(release, stem)) return say(`${title} is in the cache`);

  // A folder of its own, so that two installs at once cannot spoil each other.
  const prefix = join(cacheFolder(), 'packages', stem + randomUUID().slice(0, 8));
  const conda = findConda();
  say(`Installing ${title} ${conda ? `with ${basename(conda)}` : 'from its makers'}`);
  try {
    const install = (limit: AbortSignal) =>
      conda ? installWithConda(conda, release, prefix, limit) : installFromMakers(release, prefix, limit);
    await withTimeLimit(PROGRAM_LIMITS.ms, install, signal);
  } catch (error) {
    await rm(prefix, { recursive: true, force: true });
    throw withPrefix(`Cannot install ${title}`, error);
  }
  for (const [name, program] of Object.entries(release.programs))
    await publish(join(prefix, 'bin', program + SUFFIX), name + SUFFIX);
}

async function isInstalled({ programs }: Release, stem: string): Promise<boolean> {
  const links = Object.keys(programs).map((name) => join(toolFolder(), name + SUFFIX));
  if (!links.every((link) => existsSync(link))) return false;
  return (await Promise.all(links.map((link) => realpath(link)))).every((path) => path.includes(stem));
}

/** Someone who names a mirror wants it used. */
function findConda(): string | undefined {
  if (process.env.SLIPWAY_MIRROR || process.platform === 'win32') return undefined;
  return ['micromamba', 'mamba', 'conda']
    .map((name) => which.sync(name, { nothrow: true }))
    .find((path) => path !== null);
}

async function installWithConda(
  conda: string,
  { condaPackage, version }: Release,
  prefix: string,
  signal: AbortSignal,
) {
  const workspace = new Workspace(5000);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  try {
    await exec(
      conda,
      ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, `${condaPackage}=${version}`],
      { workspace, signal },
    );
  } finally {
    await workspace.close();
  }
}

async function publish(program: string, name: string): Promise<void> {
  await mkdir(toolFolder(), { recursive: true });
  const draft = join(toolFolder(), `.${randomUUID()}`);
  // Windows lets few users make links.
  await (process.platform === 'win32' ? copyFile : symlink)(program, draft);
  await rename(draft, join(toolFolder(), name));
}
