import { createHash } from 'node:crypto';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SlipwayError } from '#core';
import { download, PROGRAM_LIMITS, unpackProgram } from '#kube';
import { exe, thisHost, type Artifact, type Host, type Release } from './catalogue.ts';

/** Downloads a release into `prefix/bin`, checked against the checksums that its makers publish. */
export async function installFromMakers(
  release: Release,
  prefix: string,
  signal: AbortSignal,
  host: Host = thisHost(),
): Promise<void> {
  if (!release.systems.includes(host.os)) {
    throw new SlipwayError('MISSING_TOOL', `${release.name} has no download for ${host.os}.`);
  }
  await mkdir(join(prefix, 'bin'), { recursive: true });
  for (const program of Object.values(release.programs)) {
    const artifact = release.artifact(program, host);
    const { url, member: path } = artifact;
    const bytes = await downloadChecked(artifact, signal);
    const target = join(prefix, 'bin', exe(program, host));
    await writeFile(
      target,
      path ? await unpackProgram(bytes, { name: program, path }, basename(url)) : bytes,
    );
    await chmod(target, 0o755);
  }
}

async function downloadChecked({ url, checksumUrl }: Artifact, signal: AbortSignal): Promise<Buffer> {
  // A list has a line for each file, and a file of its own may hold the sum alone.
  const sums = String(await download(mirrored(checksumUrl), { signal }))
    .trim()
    .split('\n');
  const expected = sums
    .map((line) => line.trim().split(/\s+\*?/))
    .find(([, name]) => !name || basename(name) === basename(url))?.[0];
  const bytes = await download(mirrored(url), { signal }, PROGRAM_LIMITS);
  const bits = checksumUrl.endsWith('.sha512') ? 512 : 256;
  const actual = createHash(`sha${bits}`).update(bytes).digest('hex');
  if (actual === expected?.toLowerCase()) return bytes;
  throw new SlipwayError(
    'DOWNLOAD_FAILED',
    `${basename(url)} has the SHA-${bits} ${actual}, but ${expected ?? 'none'} is published. It was not installed.`,
  );
}

/** A mirror serves each file at its own address, followed by the makers' host and path. */
function mirrored(url: string): string {
  const mirror = process.env.SLIPWAY_MIRROR;
  return mirror ? url.replace('https://', () => `${mirror.replace(/\/+$/, '')}/`) : url;
}
