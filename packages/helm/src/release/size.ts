import { gzipSync } from 'node:zlib';
import { SlipwayError } from '#core';
import type { HelmRelease } from './format.ts';
import { parseRendered } from './manifest.ts';

/** A revision is stored compressed, and in base64, in an object that holds this much. */
export const MOST_STORED_BYTES = 2 ** 20;

export function tooLarge({ chart, config, manifest = '', hooks = [] }: HelmRelease): SlipwayError {
  const files = [...(chart.files ?? []), ...(chart.templates ?? [])].map(({ name, data }) => ({
    name,
    bytes: Buffer.byteLength(data ?? '', 'base64'),
    packed: packedSize(data ?? ''),
  }));
  const texts = [manifest, ...hooks.map((hook) => hook.manifest)]
    .flatMap((text) => parseRendered(text))
    .flatMap(({ text, objects: [first] }) =>
      first ? [{ name: `the output of ${first.source}`, text }] : [],
    );
  const others = [...texts, { name: 'the values', text: JSON.stringify(config ?? {}) }].map(
    ({ name, text }) => ({
      name,
      bytes: Buffer.byteLength(text),
      packed: packedSize(text),
    }),
  );
  const ranked = [...files, ...others].toSorted((a, b) => b.packed - a.packed);
  const largest = ranked
    .slice(0, 3)
    .filter(({ packed }) => packed * 20 >= (ranked[0]?.packed ?? 0))
    .map(({ name, bytes }) => `${name} (${describeSize(bytes)})`);
  const named = `${largest.length > 1 ? 'parts are' : 'part is'} ${largest.join(', ')}`;
  return new SlipwayError(
    'INVALID_OBJECT',
    `the release exceeds the 1 MiB in which Helm stores it, with every file of the chart. Its largest ${named}. List the files that no template needs in the chart's .helmignore.`,
  );
}

function packedSize(text: string): number {
  return gzipSync(text).length;
}

function describeSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
