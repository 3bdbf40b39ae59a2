import { writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { forAuthor, messageOf, SlipwayError } from '#core';
import { type KubeObject, type SourcedObject } from '#kube';
import type { Chart } from '../chart/chart.ts';
import { isEnabledIn, type CrdFile } from '../chart/crd-files.ts';
import { placesOfSecrets, valuesArgs } from '../chart/values-args.ts';
import { readValues, type ValuesOptions } from '../chart/values.ts';
import { argsFor, isOn } from '../program/args.ts';
import { runHelm } from '../program/helm.ts';
import type { RenderHost } from '../program/host.ts';
import { warningIn } from '../program/warnings.ts';
import type { HelmRelease } from '../release/format.ts';
import { parseRendered, renderingOf } from '../release/manifest.ts';
import { hasExponent } from '../numbers/large-numbers.ts';
import { hasLargeNumbers, withDigits, withOwnTemplates } from '../numbers/with-digits.ts';
import { allFilesOf } from '../chart/all-files.ts';
import { objectsIn, subjectOf, type ObjectEdits } from './answers.ts';
import { interestsIn } from './interests.ts';
import { noteReads, type NotedReads } from './noted-reads.ts';
import { isCurrent, withClusterView, type Reads, type ViewOptions } from './cluster-view.ts';
import { concealing, type Conceal } from './derived-secrets.ts';
import { assertChartSeparated } from '../release/separators.ts';

/** What a rendering is for. */
export interface Target extends ObjectEdits {
  /** The revision before, for an upgrade. */
  readonly after?: number | undefined;
  /** The CRDs that are created first. */
  readonly toCome: readonly KubeObject[];
}

/** The next revision as Helm would make it. */
export interface Rendered {
  readonly target: Target;
  readonly release: HelmRelease;
  readonly warnings: readonly string[];
  readonly reads: Reads;
  readonly conceal: Conceal;
  /** What `another` has rendered. */
  second?: HelmRelease;
}

/** Has Helm render one chart for one release, and masks what that makes of secrets. */
export class Renderer {
  readonly #name: string;
  readonly #chart: Chart;
  readonly #host: RenderHost;
  /** The places of the values that hold secrets. */
  readonly #secretAt: readonly number[];

  constructor(name: string, chart: Chart, host: RenderHost) {
    for (const { secrets } of chart.decrypted.values()) host.masking.give(secrets);
    this.#name = name;
    this.#chart = chart;
    this.#host = host;
    this.#secretAt = placesOfSecrets(chart.values, host.masking.given);
  }

  get hasSecrets(): boolean {
    return this.#secretAt.length > 0;
  }

  /** Renders against the cluster, with its capabilities and with `lookup`. */
  async render(target: Target): Promise<Rendered> {
    const [host, reads, warnings] = [this.#host, noReads(), new Set<string>()];
    const onStderr = (line: string) => void warnings.add(warningIn(line) ?? '');
    const { value: release, conceal } = await concealing(
      {
        real: () => this.#dryRun(target, this.#chart.options, {}, reads, onStderr),
        other: (options, replace) => this.#dryRun(target, options, { replace }, noReads()),
        renderingOf,
        lookedUp: () => reads.secrets,
        release: this.#name,
      },
      this.#chart.options,
      host,
    );
    assertChartSeparated(release.manifest ?? '');
    for (const hook of release.hooks ?? []) assertChartSeparated(hook.manifest, hook.path);
    return { target, release, warnings: [...warnings].filter(Boolean), reads, conceal };
  }

  /** A second rendering of the same values, which shows what the chart generates. It is made once. */
  async another(first: Rendered): Promise<HelmRelease> {
    if (first.second) return first.second;
    first.second = await this.#dryRun(first.target, this.#chart.options, {}, noReads());
    first.conceal(renderingOf(first.second));
    return first.second;
  }

  /** Whether the cluster, with these edits, still is as Helm has read it. */
  isCurrent({ reads }: Rendered, target: Target): Promise<boolean> {
    return isCurrent(reads, target, this.#host);
  }

  /** The objects that a rendering has looked up by name. */
  foundBy({ reads }: Rendered): KubeObject[] {
    return [...reads.answers].flatMap(([path, answer]) => {
      const subject = subjectOf(path);
      return subject?.name === undefined ? [] : objectsIn(answer, subject);
    });
  }

  /** What the record is to keep of a rendering's reads. `objects` are the release's own. */
  async note({ reads, target }: Rendered, objects: readonly KubeObject[], salt: string): Promise<NotedReads> {
    const { values, options, flags } = this.#chart;
    const texts = (await allFilesOf(this.#chart)).map(([, text]) => text);
    const interests = interestsIn([...texts, ...values, ...(options.args ?? [])]);
    const noted = noteReads(reads.answers, objects, interests, {
      name: this.#name,
      namespace: this.#host.namespace,
      salt,
    });
    const names = JSON.stringify([Object.keys(noted.answers ?? {}), noted.apis, noted.own, noted.lacked]);
    const hasSecret = placesOfSecrets([names], this.#host.masking.given).length > 0;
    const isUncheckable = hasSecret || isOn('--enable-dns', flags);
    return { ...(!hasSecret && noted), ...(isUncheckable && { isUncheckable }), after: target.after };
  }

  /** Whether a revision that Helm itself has rendered may have a number with an exponent. */
  async mayLackDigits(stored: HelmRelease): Promise<boolean> {
    return hasExponent(textOf(stored)) || hasLargeNumbers(this.#chart);
  }

  /** Renders with no cluster: the objects and the hooks. */
  async template(args: readonly string[] = []): Promise<SourcedObject[]> {
    const render = async (options: ValuesOptions) => {
      const manifest = await this.#template(options, args);
      assertChartSeparated(manifest);
      return parseRendered(manifest).flatMap(({ objects }) => objects);
    };
    const ways = {
      real: () => render(this.#chart.options),
      other: render,
      renderingOf: (items: SourcedObject[]) => ({ objects: items.map(({ object }) => object), notes: '' }),
      lookedUp: () => [],
      release: this.#name,
    };
    return (await concealing(ways, this.#chart.options, this.#host)).value;
  }

  /** Of these files, those whose subcharts are on in a release. */
  async enabledAmong(files: readonly CrdFile[], release: HelmRelease): Promise<CrdFile[]> {
    const enabled = files.filter((file) => isEnabledIn(release, file));
    if (!enabled.some(({ isNested }) => isNested)) return enabled;
    const all = await this.#template(this.#chart.options, ['--include-crds']).catch(() => {
      // The chart renders only against a cluster, and a CRD too many does less harm than one too few.
      this.#host.signal.throwIfAborted();
    });
    return enabled.filter(({ isNested, content }) => !isNested || (all?.includes(String(content)) ?? true));
  }

  async #template(options: ValuesOptions, more: readonly string[]): Promise<string> {
    const { args, input } = await this.#argsFor(options);
    const offline = argsFor(['offline'], this.#chart.flags);
    const run = (path: string) =>
      runHelm(this.#host, ['template', this.#name, path, ...args, ...offline, ...more], { input });
    return withDigits(this.#chart, { run, textOf: String }, this.#host).catch((error: unknown) => {
      if (!/chart requires kubeVersion/.test(messageOf(error))) throw error;
      const hint = `With no cluster to ask, Helm guesses the version. ${forAuthor(`Set args: ['--kube-version=…'].`)}`;
      throw new SlipwayError('INVALID_OPTION', `${messageOf(error)}\n${hint}`);
    });
  }

  async #dryRun(
    { after, ...edits }: Target,
    options: ValuesOptions,
    view: ViewOptions,
    reads: Reads,
    onStderr?: (line: string) => void,
  ): Promise<HelmRelease> {
    const { args, input } = await this.#argsFor(options);
    const verb = after === undefined ? ['install'] : ['upgrade', '--reset-values'];
    const storage = await this.#storageWith(after);
    const run = async (path: string) => {
      const command = [...verb, this.#name, path, ...args, '--dry-run=server', '--output=json'];
      const output = await withClusterView(this.#host, { ...view, ...edits }, reads, (env) =>
        runHelm(this.#host, command, { input, onStderr, env: { ...env, ...storage } }),
      );
      // Some versions print a line or two before it.
      return JSON.parse(output.slice(Math.max(output.search(/^\{/m), 0))) as HelmRelease;
    };
    return withOwnTemplates(await withDigits(this.#chart, { run, textOf }, this.#host), this.#chart);
  }

  /**
   * With its storage in memory, Helm renders and checks nothing else: not whether the kinds are served, whose the
   * objects are, or what state the release is in. Of the revision before, a template sees only the number.
   */
  async #storageWith(after: number | undefined): Promise<Record<string, string>> {
    const { namespace, makeFolder } = this.#host;
    const chart = { metadata: { name: this.#name, version: '0.0.0' } };
    const before = { name: this.#name, namespace, version: after, info: { status: 'deployed' }, chart };
    const path = join(makeFolder(), 'releases.json');
    await writeFile(path, JSON.stringify(after === undefined ? [] : [before]));
    // Helm splits this at colons, so a drive's letter must go.
    return { HELM_DRIVER: 'memory', HELM_MEMORY_DRIVER_DATA: path.slice(parse(path).root.length - 1) };
  }

  async #argsFor(options: ValuesOptions) {
    const { flags, values, decrypted } = this.#chart;
    // Dummy values reveal the secret's shape, so they go by standard input too.
    const texts = options === this.#chart.options ? values : await readValues(options, this.#host, decrypted);
    const { args, input } = await valuesArgs(texts, this.#secretAt, this.#host);
    const rendering = flags.filter(({ name }) => name !== '--dependency-update');
    return { args: [...argsFor(['rendering'], rendering), ...args], input };
  }
}

function textOf({ manifest, hooks = [], info }: HelmRelease): string {
  return [manifest, ...hooks.map((hook) => hook.manifest), info.notes].join('\n');
}

function noReads(): Reads {
  return { secrets: [], answers: new Map() };
}
