import { sep } from 'node:path';
import { cachedPath, type Pin } from '#engine';
import { chartMetadataOf } from '#helm';
import { PLACES, type Item } from '../file/manifest.ts';
import { memberWith, type Member } from '../file/tar.ts';
import type { Pinned } from '../survey/pin.ts';

/** What the lock pins, laid out as the cache is. */
export async function packSources({ lock, contents }: Pinned): Promise<{ members: Member[]; items: Item[] }> {
  const members = [...contents].map(([sha256, bytes]) =>
    memberWith(cachedPath(PLACES.sources, sha256).replaceAll(sep, '/'), bytes),
  );
  return {
    members,
    items: await Promise.all(lock.sources.map((pin) => toItem(pin, contents.get(pin.sha256)))),
  };
}

async function toItem(pin: Pin, bytes: Buffer | undefined): Promise<Item> {
  const { sha256 } = pin;
  if ('kustomization' in pin) return { type: 'kustomization', name: pin.kustomization, sha256 };
  const { version, annotations = {} } = (bytes && (await chartMetadataOf(bytes))) ?? {};
  const licence = annotations['artifacthub.io/license'] ?? annotations.licenses;
  const name = 'url' in pin ? pin.url : [pin.repo ?? [], pin.chart].flat().join('/');
  return { type: version === undefined ? 'url' : 'chart', name, version, sha256, licence };
}
