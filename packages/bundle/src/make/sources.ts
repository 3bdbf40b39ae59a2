import { sep } from 'node:path';
import { cachedPath, type Pin } from '#engine';
import { chartMetadataOf } from '#helm';
import { PLACES, type Item } from '../file/manifest.ts';
import { memberWith, type Member } from '../file/tar.ts';
import type { Pinned } from '../survey/pin.ts';

/** What the lock pins, laid out as the cache is. */
export async function packSources({
  lock,
  contents,
  tools,
}: Pinned): Promise<{ members: Member[]; items: Item[] }> {
  const packed = tools.filter(({ isForTrial }) => !isForTrial);
  const ofTools = new Map(
    packed.map(({ tool: { name, version }, sha256 }) => [
      `${name} ${version} ${sha256}`,
      { type: 'tool', name, version, sha256 } as const,
    ]),
  );
  // The lock also has the tools of other platforms.
  const pins = lock.sources.filter(({ sha256 }) => contents.has(sha256));
  return {
    members: membersOf([...contents, ...packed.map(({ sha256, bytes }) => [sha256, bytes] as const)]),
    items: [
      ...(await Promise.all(pins.map((pin) => toItem(pin, contents.get(pin.sha256))))),
      ...ofTools.values(),
    ],
  };
}

/** This machine's tools, which stand in as a bundle for another platform is tried. */
export function toolsForTrial({ tools }: Pinned): Member[] {
  return membersOf(tools.filter(({ isForTrial }) => isForTrial).map(({ sha256, bytes }) => [sha256, bytes]));
}

function membersOf(contents: readonly (readonly [sha256: string, bytes: Buffer])[]): Member[] {
  return [...new Map(contents)].map(([sha256, bytes]) =>
    memberWith(cachedPath(PLACES.sources, sha256).replaceAll(sep, '/'), bytes),
  );
}

async function toItem(pin: Pin, bytes: Buffer | undefined): Promise<Item> {
  const { sha256 } = pin;
  if ('kustomization' in pin) return { type: 'kustomization', name: pin.kustomization, sha256 };
  const { version, annotations = {} } = (bytes && (await chartMetadataOf(bytes))) ?? {};
  const licence = annotations['artifacthub.io/license'] ?? annotations.licenses;
  const name = 'url' in pin ? pin.url : [pin.repo ?? [], pin.chart].flat().join('/');
  return { type: version === undefined ? 'url' : 'chart', name, version, sha256, licence };
}
