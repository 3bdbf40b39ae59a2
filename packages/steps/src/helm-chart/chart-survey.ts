import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_NESTING } from '#core';
import { readHelmignore } from './helmignore.ts';

export interface ChartSurvey {
  /** Of the chart's archive or folder, and of what it is installed with. */
  readonly digest: string;
  /** False where its files show that it has no `crds/`, which spares asking Helm. */
  readonly mayHaveCrds: boolean;
}

export async function surveyChart(chart: string, extras: unknown): Promise<ChartSurvey> {
  let mayHaveCrds = false;
  const hash = createHash('sha256').update(JSON.stringify(extras));
  const isIgnored = await readHelmignore(chart);
  const add = async (name: string, depth: number): Promise<void> => {
    const path = join(chart, name);
    // Helm follows links, and reports one that is broken or leads in a circle.
    const found = await stat(path).catch(() => undefined);
    if (found && isIgnored(name, found.isDirectory())) return;
    mayHaveCrds ||= found?.isFile() === true && /^$|(^|\/)crds\/|\.tgz$/.test(name);
    if (found?.isFile()) hash.update(`\0${name}\0${found.size}\0`).update(await readFile(path));
    if (!found?.isDirectory() || depth > MAX_NESTING) return;
    const children = (await readdir(path)).filter((child) => child !== '.git' && child !== 'node_modules');
    for (const child of children.toSorted()) await add(name ? `${name}/${child}` : child, depth + 1);
  };
  await add('', 0);
  return { digest: hash.digest('hex'), mayHaveCrds };
}
