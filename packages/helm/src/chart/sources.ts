import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { sourcesAt, type Source } from '#kube';
import { isOn, parseFlags, readsFiles, valueOf } from '../program/args.ts';
import { localDependenciesOf } from './dependencies.ts';
import type { HelmChartOptions } from './options.ts';
import { remoteSourceOf } from './source.ts';
import { filesOf } from './files.ts';

/** The chart and the files of values that a step reads. */
export async function sourcesOfChart(options: HelmChartOptions, cwd: string): Promise<Source[]> {
  const flags = Array.isArray(options.args) ? parseFlags(options.args) : [];
  const inFlags = flags.filter(readsFiles).flatMap(({ name, words }) => {
    const given = (words[1] ?? words.join().replace(/^(-f|[^=]*)=?/, '')).split(',');
    return name === '--set-file' ? given.map((pair) => pair.replace(/^[^=]*=/, '')) : given;
  });
  const remote = remoteSourceOf(options);
  const chart = remote
    ? [remote]
    : sourcesAt(await filesIn(options.chart, cwd, isOn('--dependency-update', flags)));
  // A remote chart is verified as it is packed, and then held to its digest.
  const keyrings = flags.filter(({ name }) => name === '--keyring').map(valueOf);
  const forVerifying = !remote && isOn('--verify', flags) ? [`${options.chart}.prov`, ...keyrings] : [];
  return [
    ...chart,
    ...sourcesAt(forVerifying),
    ...sourcesAt(options.valuesFiles),
    ...sourcesAt(inFlags).filter(({ type }) => type === 'file'),
  ];
}

/** What Helm reads of a folder, which leaves out what its .helmignore lists. */
async function filesIn(chart: string, cwd: string, withDependencies: boolean): Promise<string[]> {
  const folders = new Set([resolve(cwd, chart)]);
  if (!(await stat(resolve(cwd, chart)).catch(() => undefined))?.isDirectory()) return [chart];
  const files: string[] = [];
  for (const folder of folders) {
    for await (const { name } of filesOf(folder)) files.push(join(folder, name));
    for (const source of withDependencies ? (await localDependenciesOf(folder)).values() : [])
      folders.add(source);
  }
  return files;
}
