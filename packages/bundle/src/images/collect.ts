import { mkdir, open, readFile, realpath, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { extract } from 'tar';
import { CommandError, installableTool, lastLines, SlipwayError, type ExecResult, type Tool } from '#core';
import { engineTool } from '#steps';
import { digestOf, memberAt, memberWith, type Member } from '../file/tar.ts';

export const CRANE = installableTool('crane');

export interface Collecting {
  /** Where the blobs are kept. */
  readonly folder: string;
  /** Such as `linux/amd64`. */
  readonly platform: string;
  exec(this: void, tool: Tool, args: readonly string[]): Promise<ExecResult>;
}

export interface CollectedImage {
  readonly reference: string;
  readonly mediaType: string;
  /** Its manifest, its configuration and its layers, each named as in an OCI layout. */
  readonly blobs: readonly [Member, Member, ...Member[]];
}

interface Descriptor {
  readonly mediaType: string;
  readonly digest: string;
}

const OCI = 'application/vnd.oci.image';
const BLOBS = 'blobs/sha256/';
const COMPRESSIONS: Readonly<Record<string, string>> = { '1f8b': '+gzip', '28b5': '+zstd' };

export async function blobWith(content: unknown): Promise<Member> {
  const bytes = Buffer.from(JSON.stringify(content));
  return memberWith(BLOBS + (await digestOf({ content: bytes })), bytes);
}

export const digestOfBlob = ({ name }: Member): string => name.replace(BLOBS, 'sha256:');

/** Takes an image from the container engine if that has it, as `docker run` would, and else from its registry. */
export async function collectImage(reference: string, collecting: Collecting): Promise<CollectedImage> {
  await mkdir(join(collecting.folder, BLOBS), { recursive: true });
  const collect = (await isInEngine(reference, collecting)) ? fromEngine : fromRegistry;
  const image = await collect(reference, collecting);
  const { architecture } = await configurationOf(image);
  if (architecture && architecture !== archOf(collecting))
    throw new SlipwayError(
      'DOWNLOAD_FAILED',
      `it is built for ${architecture}, and not for ${archOf(collecting)}.`,
    );
  return image;
}

export async function configurationOf({ blobs: [, { content }] }: CollectedImage) {
  return JSON.parse(String(typeof content === 'string' ? await readFile(content) : content)) as {
    architecture?: string;
    config?: { Labels?: Record<string, string> | null };
  };
}

function archOf({ platform }: Pick<Collecting, 'platform'>): string | undefined {
  return platform.split('/')[1];
}

async function isInEngine(reference: string, { exec, platform }: Collecting): Promise<boolean> {
  const asking = exec(engineTool(), ['image', 'inspect', '--format={{.Architecture}}', '--', reference]);
  return asking.then(
    ({ stdout }) => stdout.trim() === archOf({ platform }),
    () => false,
  );
}

/** Every engine's archive has a manifest.json, and only some have an OCI layout. */
async function fromEngine(reference: string, { folder, exec }: Collecting): Promise<CollectedImage> {
  const [file, cwd] = [join(folder, 'saved.tar'), join(folder, 'saved')];
  await exec(engineTool(), ['save', `--output=${file}`, '--', reference]);
  await mkdir(cwd);
  // In step with the disk, so that no more than a chunk is in memory.
  extract({ file, cwd, sync: true, preserveOwner: false, maxReadSize: 2 ** 20 });
  await rm(file);

  const [saved] = await readJson<[{ Config: string; Layers: string[] }]>(join(cwd, 'manifest.json'));
  const paths = await Promise.all([saved.Config, ...saved.Layers].map((path) => realpath(join(cwd, path))));
  const kept = new Map<string, Member>();
  for (const path of new Set(paths)) {
    const name = BLOBS + (await digestOf({ content: path }));
    await rename(path, join(folder, name));
    kept.set(path, await blobIn(folder, name));
  }
  await rm(cwd, { recursive: true });

  const [config, ...layers] = paths.map((path) => kept.get(path)) as [Member, ...Member[]];
  const describe = (blob: Member, mediaType: string) => ({
    mediaType,
    digest: digestOfBlob(blob),
    size: blob.size,
  });
  const mediaType = `${OCI}.manifest.v1+json`;
  const own = await blobWith({
    schemaVersion: 2,
    mediaType,
    config: describe(config, `${OCI}.config.v1+json`),
    layers: await Promise.all(
      layers.map(async (layer) =>
        describe(layer, `${OCI}.layer.v1.tar${await compressionOf(join(folder, layer.name))}`),
      ),
    ),
  });
  return { reference, mediaType, blobs: [own, config, ...layers] };
}

/** crane adds to a layout, and fetches no blob that is there. */
async function fromRegistry(
  reference: string,
  { folder, platform, exec }: Collecting,
): Promise<CollectedImage> {
  await exec(CRANE, ['pull', '--format=oci', `--platform=${platform}`, '--', reference, folder]).catch(
    (error: unknown) => {
      if (!(error instanceof CommandError)) throw error;
      throw new SlipwayError('DOWNLOAD_FAILED', `it cannot be pulled: ${lastLines(error.stderr, 1)}`);
    },
  );
  const { manifests } = await readJson<{ manifests: Descriptor[] }>(join(folder, 'index.json'));
  const own = manifests.at(-1) as Descriptor;
  const nameOf = ({ digest }: Descriptor) => digest.replace('sha256:', BLOBS);
  const { config, layers } = await readJson<{ config: Descriptor; layers: Descriptor[] }>(
    join(folder, nameOf(own)),
  );
  const blobs = await Promise.all([own, config, ...layers].map((one) => blobIn(folder, nameOf(one))));
  return { reference, mediaType: own.mediaType, blobs: blobs as [Member, Member] };
}

async function blobIn(folder: string, name: string): Promise<Member> {
  return { ...(await memberAt(name, join(folder, name))), isExecutable: false };
}

async function compressionOf(path: string): Promise<string> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2)).finally(() => file.close());
  return COMPRESSIONS[buffer.toString('hex')] ?? '';
}

async function readJson<T>(path: string): Promise<T> {
  return JSON.parse(await readFile(path, 'utf8')) as T;
}
