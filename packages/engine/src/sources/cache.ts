import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { cacheFolder } from '#core';
import type { Provenance } from '#helm';

/** A source's bytes. */
export interface Content {
  readonly bytes: Buffer;
  readonly sha256: string;
  /** A chart's. */
  readonly version?: string | undefined;
  /** Of a chart that has been verified. */
  readonly provenance?: Provenance | undefined;
}

/** Its name is the format's version. */
const LAYOUT = 'v1';

export function sourceCacheFolder(): string {
  return resolve(process.env.SLIPWAY_SOURCE_CACHE || join(cacheFolder(), 'sources'));
}

export function sha256Of(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Nothing, where no folder has just these bytes. A damaged file is replaced by the next download. */
export async function readCached(sha256: string, folders: readonly string[]): Promise<Buffer | undefined> {
  for (const folder of folders) {
    const bytes = await readFile(cachedPath(folder, sha256)).catch(() => undefined);
    if (bytes && sha256Of(bytes) === sha256) return bytes;
  }
  return undefined;
}

export async function isDamaged(sha256: string): Promise<boolean> {
  const bytes = await readFile(cachedPath(sourceCacheFolder(), sha256)).catch(() => undefined);
  return bytes !== undefined && sha256Of(bytes) !== sha256;
}

export function cachedPath(folder: string, sha256: string): string {
  return join(folder, LAYOUT, 'sha256', sha256);
}

/** The content that `name` was last cached with. */
export async function readCachedAs(name: string): Promise<Content | undefined> {
  const [sha256 = '', version] = (await readFile(namePath(name), 'utf8').catch(() => '')).split(' ');
  const bytes = /^[\da-f]{64}$/.test(sha256) && (await readCached(sha256, [sourceCacheFolder()]));
  return bytes ? { bytes, sha256, version } : undefined;
}

/** It proves nothing until it has been checked. */
export async function readProvenance(sha256: string): Promise<Provenance | undefined> {
  const [name, text] = (await readFile(provenancePath(sha256), 'utf8').catch(() => '')).split(/\n(.*)/s);
  return name && text ? { name, text } : undefined;
}

/** A run does not need its cache, so one that cannot be written is no error. */
export async function writeCached(
  { bytes, sha256, version, provenance }: Content,
  name?: string,
): Promise<void> {
  try {
    await publish(cachedPath(sourceCacheFolder(), sha256), bytes);
    if (provenance) await publish(provenancePath(sha256), `${provenance.name}\n${provenance.text}`);
    if (name !== undefined) await publish(namePath(name), [sha256, version].join(' ').trim());
  } catch {
    // The name must not go on standing for what its repository has replaced.
    const isOutdated = name !== undefined && (await readCachedAs(name))?.sha256 !== sha256;
    if (isOutdated) await rm(namePath(name), { force: true }).catch(() => {});
  }
}

export async function measureCache(): Promise<{ sources: number; bytes: number }> {
  const folder = dirname(cachedPath(sourceCacheFolder(), 'any'));
  const names = await readdir(folder).catch(() => []);
  const files = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => ({ size: 0 }))));
  return { sources: files.length, bytes: files.reduce((sum, { size }) => sum + size, 0) };
}

/** The folder itself may be the user's own, so only what Slipway has put in it goes. */
export async function clearCache(): Promise<void> {
  for (const part of ['names', 'provenance', 'sha256'])
    await rm(join(sourceCacheFolder(), LAYOUT, part), { recursive: true, force: true, maxRetries: 3 });
}

function provenancePath(sha256: string): string {
  return join(sourceCacheFolder(), LAYOUT, 'provenance', sha256);
}

function namePath(name: string): string {
  return join(sourceCacheFolder(), LAYOUT, 'names', sha256Of(name));
}

/** Runs that write at once, or are killed, leave no part of a file under its name. */
async function publish(path: string, content: Buffer | string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, content, { mode: 0o600 });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
