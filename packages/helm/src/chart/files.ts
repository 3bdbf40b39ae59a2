import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { MAX_NESTING } from '#core';
import { LARGEST_SOURCE_BYTES } from '#kube';
import { readHelmignore } from './helmignore.ts';
import { ChartSizeError, LARGEST_CHART_BYTES } from './unpack.ts';

export async function digestOfChart(chart: string, extras: unknown): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(extras));
  for await (const { name, content } of filesOf(chart))
    hash.update(`\0${name}\0${content.length}\0`).update(content);
  return hash.digest('hex');
}

/** False where no file of the chart has such text, which spares a rendering. */
export async function mayMention(chart: string, pattern: RegExp): Promise<boolean> {
  for await (const { name, content } of filesOf(chart)) {
    if (!/^$|\.tgz$/.test(name)) {
      if (pattern.test(content.toString())) return true;
      continue;
    }
    try {
      const text = gunzipSync(content, { maxOutputLength: LARGEST_SOURCE_BYTES }).toString('latin1');
      if (pattern.test(text) || text.includes('.tgz\0')) return true;
    } catch {
      // Helm says what is wrong with it.
      return true;
    }
  }
  return false;
}

/** The files that Helm reads, in order. An archive is one file, with an empty name. */
export async function* filesOf(chart: string): AsyncGenerator<{ name: string; content: Buffer }> {
  const isIgnored = await readHelmignore(chart);
  let bytes = 0;
  // A chart has hundreds of small files, and a trip to the thread pool takes longer than reading one.
  function* below(name: string, depth: number): Generator<{ name: string; content: Buffer }> {
    const path = join(chart, name);
    const found = statOf(path);
    if (found && isIgnored(name, found.isDirectory())) return;
    if (found?.isFile() && (bytes += found.size) > LARGEST_CHART_BYTES) throw new ChartSizeError();
    if (found?.isFile()) yield { name, content: readFileSync(path) };
    if (!found?.isDirectory() || depth > MAX_NESTING) return;
    const children = readdirSync(path).filter((child) => child !== '.git' && child !== 'node_modules');
    for (const child of children.toSorted()) yield* below(name ? `${name}/${child}` : child, depth + 1);
  }
  yield* below('', 0);
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // Helm follows links, and reports one that is broken or leads in a circle.
    return undefined;
  }
}
