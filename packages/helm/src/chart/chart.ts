import { readFile } from 'node:fs/promises';
import { isPlainObject } from '#core';
import { parseLeavingText } from '#kube';
import { isOn, parseFlags, readsFiles, type Flag } from '../program/args.ts';
import type { Host } from '../program/host.ts';
import type { ChartId } from '../release/history.ts';
import { readChartTexts, type ChartTexts } from './chart-texts.ts';
import { withDependencies } from './dependencies.ts';
import { digestOfChart, mayMention } from './files.ts';
import type { HelmChartOptions } from './options.ts';
import { fetchChart, isVersioned } from './source.ts';
import { ChartSizeError } from './unpack.ts';
import { readValues, type Decrypted } from './values.ts';
import { kindOfVersion, tagOf } from './versions.ts';

/** Which version to fetch, where the options name none. */
export interface VersionChoice {
  /** The chart of the deployed revision. */
  readonly installed?: ChartId | undefined;
  readonly upgrade?: boolean;
}

/** A chart at a local path, with its values: all that Helm needs to render it. */
export class Chart {
  readonly options: HelmChartOptions;
  readonly flags: readonly Flag[];
  readonly path: string;
  /** The text of each values file, and then the values. */
  readonly values: readonly string[];
  readonly decrypted: Decrypted;
  readonly #mentions = new Map<RegExp, Promise<boolean>>();
  #texts: Promise<ChartTexts> | undefined;
  /** Set while the archive may be the cache's copy of something that has been published again. */
  #unconfirmed: { readonly installed: string | undefined } | undefined;

  constructor(options: HelmChartOptions, path: string, values: readonly string[], decrypted: Decrypted) {
    this.options = options;
    this.flags = parseFlags(options.args);
    this.path = path;
    this.values = values;
    this.decrypted = decrypted;
  }

  static async fetch(options: HelmChartOptions, choice: VersionChoice, host: Host): Promise<Chart> {
    const upgrade = options.upgrade ?? choice.upgrade === true;
    const installed = upgrade ? undefined : installedVersion(options, choice.installed);
    // Where a release is deployed, the run may well leave it as it is. If not, `confirmed` asks.
    const mayBeCached =
      choice.installed !== undefined &&
      isVersioned(options) &&
      kindOfVersion({ ...options, installed }) === 'release' &&
      options.refresh !== true &&
      !upgrade;
    const decrypted: Decrypted = new Map();
    const [values, fetched] = await Promise.all([
      readValues(options, host, decrypted),
      fetchChart(options, { installed, mayBeCached }, host),
    ]);
    const updates = isOn('--dependency-update', parseFlags(options.args));
    const path = updates ? await withDependencies(fetched, host) : fetched;
    const chart = new Chart(options, path, values, decrypted);
    if (mayBeCached) chart.#unconfirmed = { installed };
    // This refuses one that is too large. A deployed chart is unpacked only once it has changed.
    if (!choice.installed) await chart.id();
    return chart;
  }

  /** The chart as its repository has it now: this one, unless it is from the cache and has been published again. */
  async confirmed(host: Host): Promise<Chart> {
    if (!this.#unconfirmed) return this;
    const path = await fetchChart(this.options, this.#unconfirmed, host);
    const [cached, current] = await Promise.all([readFile(this.path), readFile(path)]);
    if (!cached.equals(current)) return new Chart(this.options, path, this.values, this.decrypted);
    this.#unconfirmed = undefined;
    return this;
  }

  /** Of its files and its values, and of whatever else decides what it installs. */
  digest(extras: readonly unknown[]): Promise<string> {
    return digestOfChart(this.path, [this.values, ...extras]);
  }

  texts(): Promise<ChartTexts> {
    return (this.#texts ??= readChartTexts(this.path));
  }

  /** Nothing, for a chart that cannot be read. Helm says what is wrong with that, unless it is too large. */
  async id(): Promise<ChartId | undefined> {
    const read = async () =>
      parseLeavingText((await this.texts()).files.get('Chart.yaml') ?? '', 'Chart.yaml');
    const [metadata] = await read().catch((error: unknown) => {
      if (error instanceof ChartSizeError) throw error;
      return [];
    });
    const { name, version } = isPlainObject(metadata) ? metadata : {};
    return typeof name === 'string' && typeof version === 'string' ? { name, version } : undefined;
  }

  /** False where neither the chart nor its values have such text. */
  async mayMention(pattern: RegExp): Promise<boolean> {
    const texts = [...this.values, ...(this.options.args ?? [])];
    if (this.flags.some(readsFiles) || texts.some((text) => pattern.test(text))) return true;
    const answer = this.#mentions.get(pattern) ?? mayMention(this.path, pattern);
    this.#mentions.set(pattern, answer);
    return answer;
  }
}

/** Running a plan again must not move a release to whatever has been published since. */
function installedVersion(options: HelmChartOptions, installed: ChartId | undefined): string | undefined {
  const isTagged = tagOf(options.chart) !== undefined;
  const isSameChart = installed?.name === options.chart.split('/').at(-1);
  return isVersioned(options) && !isTagged && isSameChart ? installed?.version : undefined;
}
