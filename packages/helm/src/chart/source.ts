import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { SlipwayError, systemCodeOf } from '#core';
import { assertDigest, assertNoPage, fileError, isUrl, type ChartSource, type RemoteSource } from '#kube';
import type { Host } from '../program/host.ts';
import { argsFor, isOn, parseFlags } from '../program/args.ts';
import type { HelmChartOptions } from './options.ts';
import { verifyArchive } from './provenance.ts';

type Source = Pick<HelmChartOptions, 'chart' | 'repo' | 'version' | 'sha256' | 'credentials' | 'args'>;

/** Whether the source holds several versions of the chart. */
export function isVersioned({ chart, repo }: Source): boolean {
  return repo !== undefined || chart.startsWith('oci://');
}

/** A plugin of Helm's may add a scheme, such as `s3://`. */
export function isLocal(source: Source): boolean {
  return !isVersioned(source) && !/^[\w+]+:\/\//.test(source.chart);
}

export async function checkLocalChart(chart: string, cwd: string): Promise<void> {
  const path = resolve(cwd, chart);
  const found = await stat(path).catch((error: unknown) => {
    const { code, message } = fileError(error, path, chart);
    const looksLikeName = systemCodeOf(error) === 'ENOENT' && /^[\w-]+(\/[\w-]+)?$/.test(chart);
    throw new SlipwayError(
      code,
      `the chart ${message}${looksLikeName ? ' For a chart in a repository, give its URL as "repo".' : ''}`,
    );
  });
  if (found.isDirectory() && !(await readdir(path)).includes('Chart.yaml')) {
    throw new SlipwayError('MISSING_FILE', `the folder "${chart}" has no Chart.yaml.`);
  }
}

/** Nothing, for a chart on this machine. */
export function remoteSourceOf(options: Source): RemoteSource | undefined {
  const { chart, repo, version, sha256, credentials } = options;
  if (isLocal(options)) return undefined;
  const args = argsFor(
    ['connecting', 'pulling'],
    Array.isArray(options.args) ? parseFlags(options.args) : [],
  );
  return !isVersioned(options) && isUrl(chart)
    ? { type: 'url', url: chart, sha256, credentials, args }
    : { type: 'chart', chart, repo, version, sha256, credentials, args };
}

/** Brings the chart to a local path, once, so that every later command and retry sees the same one. */
export async function fetchChart(
  options: Source,
  more: Pick<ChartSource, 'installed' | 'mayBeCached'>,
  host: Host,
): Promise<string> {
  const { chart, sha256, args } = options;
  const source = remoteSourceOf(options);
  if (source) {
    const bytes = await host.fetch(source.type === 'chart' ? { ...source, ...more } : source);
    assertNoPage(bytes, chart);
    const archive = join(host.makeFolder(), 'chart.tgz');
    await writeFile(archive, bytes);
    return archive;
  }
  const path = resolve(host.cwd, chart);
  if (isOn('--verify', parseFlags(args))) await verifyArchive(path, args, host);
  if (sha256 === undefined) return path;
  if ((await stat(path)).isDirectory())
    throw new SlipwayError('INVALID_OPTION', `option "sha256" pins an archive, but "${chart}" is a folder.`);
  assertDigest(await readFile(path), sha256, `the chart "${chart}"`);
  return path;
}
