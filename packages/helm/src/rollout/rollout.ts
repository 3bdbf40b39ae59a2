import { keyDigest, type ExecOptions } from '#core';
import type { HelmChartOptions } from '../chart/options.ts';
import { keyFrom } from '../chart/seal.ts';
import { isVersioned } from '../chart/source.ts';
import { mayMention, type ChartSurvey } from '../chart/survey.ts';
import { placesOfSecrets, valuesArgs, type ValuesArgs } from '../chart/values-args.ts';
import { readValues, type Decrypted } from '../chart/values.ts';
import { argsFor, parseFlags, readsFiles, updatesDependencies, type Flag } from '../program/args.ts';
import { parseJson } from '../program/helm.ts';
import { withPostRenderer, type HelmExtras } from '../program/post-renderer.ts';
import { checkRendering } from '../program/separators.ts';
import { change } from '../release/change.ts';
import type { Notes, Release } from '../release/release.ts';
import { storable } from '../release/size.ts';
import { operationAfter } from '../release/stall.ts';
import { deployedIn, type HelmRelease, type Revision } from '../release/storage.ts';
import { capabilitiesOf } from './capabilities.ts';
import { Drafts, plainObjectsIn, renderingOf } from './drafts.ts';
import { makeEditing, withRestarts, type Editing, type Yielding } from './edits.ts';
import { gatherParts } from './gather.ts';
import { LookedUpSecrets } from './looked-up-secrets.ts';
import { withWrappedLookups } from './lookup-calls.ts';
import { transformedNotes, transformsAsNoted } from './transformed.ts';

interface Parts extends ChartSurvey {
  readonly chart: string;
  readonly values: readonly string[];
  /** The places of the values that hold secrets. */
  readonly secretAt: readonly number[];
  readonly decrypted: Decrypted;
  readonly history?: readonly Revision[];
  readonly lookedUp?: LookedUpSecrets;
}

/** A chart, fetched, with its values: all that Helm needs to try or to make a revision. */
export class Rollout {
  readonly release: Release;
  readonly options: HelmChartOptions;
  readonly chart: string;
  readonly digest: string;
  readonly mayHaveCrds: boolean;
  readonly drafts: Drafts;
  readonly values: readonly string[];
  readonly #flags: readonly Flag[];
  readonly #parts: Parts;
  readonly #lookedUp: LookedUpSecrets;
  #valuesArgs: Promise<ValuesArgs> | undefined;
  #tried:
    | { readonly base: number | undefined; readonly made: HelmRelease; readonly editing: Editing | undefined }
    | undefined;

  constructor(release: Release, options: HelmChartOptions, parts: Parts) {
    this.release = release;
    this.options = options;
    this.chart = parts.chart;
    this.digest = parts.digest;
    this.mayHaveCrds = parts.mayHaveCrds;
    // A chart that was pulled has been verified by then, and comes without its provenance file.
    const isSpent = (flag: Flag) =>
      (flag.name === '--verify' && isVersioned(options)) || updatesDependencies(flag);
    this.#flags = parseFlags(options.args).filter((flag) => !isSpent(flag));
    this.values = parts.values;
    this.#parts = parts;
    this.drafts = new Drafts(parts.history ? this.#waysToDraft(parts.history) : [], options, release);
    this.#lookedUp =
      parts.lookedUp ?? new LookedUpSecrets(parts, (copy) => this.#renderCopy(copy), release.context);
  }

  static async prepare(
    release: Release,
    options: HelmChartOptions,
    history: readonly Revision[],
    { writes = false } = {},
  ): Promise<Rollout> {
    const parts = await gatherParts(release, options, history);
    const { masking } = release.context;
    for (const { secrets } of parts.decrypted.values()) masking.give(secrets);
    const secretAt = placesOfSecrets(parts.values, masking.given);
    const restarting = await withRestarts(options, release.context, { writes });
    const { hasCluster, record } = release.context;
    const digest = hasCluster ? keyDigest(parts.digest, (await record.peek()).salt) : parts.digest;
    return new Rollout(release, restarting, { ...parts, digest, secretAt, history });
  }

  /** Where the values hold secrets: the key for what the chart renders, wherever Slipway stores that. */
  get key(): string | undefined {
    return this.#parts.secretAt.length > 0 ? keyFrom(this.values) : undefined;
  }

  /** The same rollout, of a chart that prints what a revision has stored. That has been transformed already. */
  ofStored({ chart, secretValues }: { chart: string; secretValues: readonly string[] }): Rollout {
    const args = this.#flags.filter(({ name }) => name !== '--verify').flatMap(({ words }) => words);
    const options = { ...this.options, transform: undefined, args };
    return new Rollout(this.release, options, {
      chart,
      values: [...this.values, ...secretValues],
      secretAt: [...this.#parts.secretAt, ...secretValues.map((_, index) => this.values.length + index)],
      decrypted: this.#parts.decrypted,
      digest: this.digest,
      mayHaveCrds: false,
      lookedUp: this.#lookedUp,
    });
  }

  /** False where neither the chart nor its values have such text. */
  async mayMention(pattern: RegExp): Promise<boolean> {
    const texts = [...this.values, ...(this.options.args ?? [])];
    return (
      this.#flags.some(readsFiles) ||
      texts.some((text) => pattern.test(text)) ||
      mayMention(this.chart, pattern)
    );
  }

  /** Renders on this machine, for the step's cluster if there is one. */
  async template(args: readonly string[]): Promise<string> {
    const manifest = await this.#template(this.options, args).catch(async (error: unknown) => {
      await this.drafts.conceal();
      throw error;
    });
    checkRendering(this.values, { manifest });
    return manifest;
  }

  async #template(options: HelmChartOptions, args: readonly string[]): Promise<string> {
    const { helm, context } = this.release;
    const { args: subject, input } = await this.#subjectArgs(options);
    const cluster = context.hasCluster ? await capabilitiesOf(context) : argsFor('offline', this.#flags);
    return helm.run(['template', ...subject, ...argsFor('template', this.#flags), ...cluster, ...args], {
      input,
    });
  }

  /** Against the cluster if that works, since `lookup` may decide what a chart renders. */
  #waysToDraft(history: readonly Revision[]) {
    const { helm, context } = this.release;
    const onServer = async (options: HelmChartOptions) => {
      const { args, input } = await this.#argsFor(history, options);
      return renderingOf(await helm.json([...args, '--dry-run=server'], { input }));
    };
    const here = async (options: HelmChartOptions) => ({
      objects: plainObjectsIn(await this.#template(options, [])),
      notes: '',
    });
    return context.hasCluster ? [onServer, here] : [here];
  }

  /** Renders against the cluster, with a copy of the chart whose `lookup` is wrapped if one is given. */
  async #renderCopy(copy: string | undefined) {
    const { helm, name, context } = this.release;
    const { history = [], secretAt } = this.#parts;
    const texts = copy ? this.values.map(withWrappedLookups) : this.values;
    const { args, input } = await valuesArgs(texts, secretAt, context);
    const command = [...this.#verbFor(history), name, copy ?? this.chart, ...args, '--dry-run=server'];
    const more = [...(copy ? ['--verify=false'] : []), ...(this.options.adopt ? ['--take-ownership'] : [])];
    return renderingOf(await helm.json([...command, ...more], { input }));
  }

  /** The revision that Helm would make. It changes nothing, and failed attempts do not change the answer. */
  async tryOut(history: readonly Revision[]): Promise<HelmRelease> {
    const base = deployedIn(history)?.number;
    if (this.#tried && this.#tried.base === base) return this.#tried.made;
    const { made, editing } = await this.#run(history, false, (args, given) =>
      this.release.helm.json([...args, '--dry-run=server'], given),
    );
    checkRendering(this.values, made);
    this.#tried = { base, made: storable(made), editing };
    return made;
  }

  /** What the record is to keep of the `transform`, as `tryOut` has run it. */
  triedTransform(): Notes['transformed'] {
    const editing = this.#tried?.editing;
    return editing && this.options.transform && transformedNotes(editing, this.key);
  }

  deploy(history: readonly Revision[], more: readonly string[], yielding: Yielding) {
    const wait = this.options.wait === 'helm' ? ['--wait'] : [];
    const operation = operationAfter(history);
    return this.#run(history, yielding, async (args, given) =>
      parseJson<HelmRelease>(
        await change(this.release, operation, [...args, ...more, ...wait, '--output=json'], given),
      ),
    );
  }

  /** Whether Helm will apply a first revision server-side. */
  async isServerSide(): Promise<boolean> {
    const isOff = this.#flags.some(({ words }) => words[0] === '--server-side=false');
    return !isOff && (await this.release.helm.major()) >= 4;
  }

  /** Whether the record shows, without Helm's help, that `latest` was made from just this. */
  async isAsNoted(latest: Revision, notes: Notes): Promise<boolean> {
    const { revision, repair, deployedAt, transformed } = notes;
    const isThatOne =
      (deployedAt !== undefined && deployedAt === latest.release.info.last_deployed) ||
      (latest.number === (deployedAt === undefined ? revision : repair) && this.release.isAuthorOf(latest));
    const mayDiffer = this.options.refresh === true || this.#flags.some(readsFiles);
    if (notes.digest !== this.digest || !isThatOne || mayDiffer) return false;
    const { transform } = this.options;
    return !transform || transformsAsNoted(transform, transformed, keyFrom(this.values), latest.release);
  }

  async #run(
    history: readonly Revision[],
    yielding: Yielding,
    command: (args: readonly string[], given: Pick<ExecOptions, 'env' | 'input'>) => Promise<HelmRelease>,
  ): Promise<{ made: HelmRelease; editing: Editing | undefined }> {
    const { options, release } = this;
    const { args, input } = await this.#argsFor(history, options);
    await this.drafts.conceal();
    await this.#lookedUp.learn();
    const relocation = await release.context.relocation();
    const isEdited = yielding || options.transform || options.ignoreFields?.length || relocation;
    const editing = isEdited ? makeEditing(options, release.context, yielding, relocation) : undefined;
    const run = (extras: HelmExtras) => command([...args, ...extras.args], { env: extras.env, input });
    const made = await (editing
      ? withPostRenderer(editing.edit, release.helm, release.context, run)
      : command(args, { input }));
    if (release.context.masking.given.length > 0) await this.drafts.conceal(renderingOf(made));
    this.#lookedUp.conceal(() => renderingOf(made));
    return { made, editing };
  }

  async #argsFor(history: readonly Revision[], options: HelmChartOptions): Promise<ValuesArgs> {
    const { args, input } = await this.#subjectArgs(options);
    return {
      args: [...this.#verbFor(history), ...args, ...(options.adopt ? ['--take-ownership'] : [])],
      input,
    };
  }

  #verbFor(history: readonly Revision[]): string[] {
    const flags = this.#flags;
    if (!deployedIn(history))
      return ['install', ...(history.length > 0 ? ['--replace'] : []), ...argsFor('install', flags)];
    // Without it, an upgrade that is given no values keeps those of the last one.
    const reset = flags.some(({ name }) => name.includes('reuse-values')) ? [] : ['--reset-values'];
    return ['upgrade', ...reset, ...argsFor('upgrade', flags)];
  }

  async #subjectArgs(options: HelmChartOptions): Promise<ValuesArgs> {
    const { name, context } = this.release;
    const { secretAt, decrypted } = this.#parts;
    // A stand-in gives its secret away, so it takes the same way.
    const { args, input } = await (options === this.options
      ? (this.#valuesArgs ??= valuesArgs(this.values, secretAt, context))
      : valuesArgs(await readValues(options, context, decrypted), secretAt, context));
    return { args: [name, this.chart, ...args], input };
  }
}
