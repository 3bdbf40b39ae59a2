import { mkdir, mkdtemp, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import type { Program } from '#bundle';
import { cacheFolder, findTool, withPrefix } from '#core';
import { NODE, RELEASES, type Host, type Release } from './catalogue.ts';
import { installFromMakers } from './from-makers.ts';

interface Wish {
  readonly platform: Host;
  /** This machine's programs will do, where they can be moved. */
  readonly mayBeLocal: boolean;
  readonly signal: AbortSignal;
  say(this: void, line: string): void;
}

/** How a program of Linux or macOS starts, as opposed to a version manager's script. */
const MACHINE_CODE = /^(7f454c46|cffaedfe|cafebabe)$/;
/** Those of glibc, and the two that the Node from its makers needs too. */
const COMMON_LIBRARY = /^(linux-vdso|ld-linux[\w-]*|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s))\.so\./;
const FOLDER = 'for-bundles';
const VERSION_ARGS: Readonly<Record<string, string[]>> = {
  helm: ['version', '--short'],
  kubectl: ['version', '--client'],
  crane: ['version'],
  sops: ['--version', '--disable-version-check'],
};

/** The programs among `names` that Slipway has a release of. Others, such as Docker, cannot be packed. */
export async function programsFor(names: readonly string[], wish: Wish): Promise<Program[]> {
  const programs: Program[] = [];
  for (const name of names) {
    const release = [NODE, ...RELEASES].find((one) => Object.hasOwn(one.programs, name));
    if (!release) continue;
    const local = wish.mayBeLocal ? await findMovable(name) : undefined;
    const found = local ?? { version: release.version, path: await fetchOnce(release, name, wish) };
    programs.push({ name, licence: release.licence ?? 'Apache-2.0', ...found });
  }
  return programs;
}

async function findMovable(name: string): Promise<{ path: string; version: string } | undefined> {
  if (name === 'node') {
    // Debian's, Homebrew's and conda's builds keep most of Node in libraries.
    const isShared = Object.entries(process.config.variables).some(
      ([key, on]) => key.startsWith('node_shared') && String(on) === 'true',
    );
    const isMovable = !isShared && (await needsOnlyCommonLibraries(process.execPath));
    return isMovable ? { path: process.execPath, version: process.versions.node } : undefined;
  }
  try {
    const path = await realpath(findTool(name));
    const file = await open(path);
    const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
    // snap and mise link each of their programs to themselves.
    if (!MACHINE_CODE.test(buffer.toString('hex')) || !basename(path).startsWith(name.replace(/\d$/, '')))
      return undefined;
    if (!(await needsOnlyCommonLibraries(path))) return undefined;
    const { stdout } = await execa(path, VERSION_ARGS[name.replace(/\d$/, '')] ?? ['--version'], {
      timeout: 30_000,
    });
    const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? 'unknown';
    return { path, version };
  } catch {
    return undefined;
  }
}

/** Node 25 and later also need libatomic, and whatever is built on Alpine needs musl. */
async function needsOnlyCommonLibraries(path: string): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  const { stdout, exitCode } = await execa('ldd', [path], { reject: false, env: { LD_PRELOAD: '' } });
  return exitCode !== undefined && uncommonLibrariesIn(stdout).length === 0;
}

/** From what `ldd` prints, which for a static program is nothing. */
export function uncommonLibrariesIn(listing: string): string[] {
  const names = [...listing.matchAll(/^\s*(?:\S*\/)?([^\s/]+\.so[.\d]*)\s/gm)].map(([, name = '']) => name);
  return names.filter((name) => !COMMON_LIBRARY.test(name));
}

export function clearFetchedPrograms(): Promise<void> {
  return rm(join(cacheFolder(), FOLDER), { recursive: true, force: true });
}

async function fetchOnce(release: Release, name: string, { platform, signal, say }: Wish): Promise<string> {
  const title = `${release.name} ${release.version} for ${platform.os}-${platform.arch}`;
  const folder = join(
    cacheFolder(),
    FOLDER,
    `${release.name}-${release.version}-${platform.os}-${platform.arch}`,
  );
  const path = join(folder, release.programs[name] ?? name);
  if (await stat(path).catch(() => false)) return path;

  say(`Fetching ${title} from its makers`);
  await mkdir(folder, { recursive: true });
  const draft = await mkdtemp(join(folder, 'draft-'));
  try {
    await installFromMakers(release, draft, signal, platform);
    for (const program of Object.values(release.programs))
      await rename(join(draft, 'bin', program), join(folder, program));
    return path;
  } catch (error) {
    throw withPrefix(`Cannot fetch ${title}`, error);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
