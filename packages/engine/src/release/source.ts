import { isDeepStrictEqual } from 'node:util';
import { keyDigest, toArray } from '#core';
import {
  isUrl,
  placeOffline,
  transformObject,
  type KubeObject,
  type SourcedObject,
  type Transform,
} from '#kube';
import {
  Chart,
  crdFilesOf,
  crdsIn,
  eventsOf,
  findMisspellings,
  isLocal,
  isOn,
  parseFlags,
  Renderer,
  type ChartId,
  type CrdFile,
  type Rendered,
} from '#helm';
import { notice } from '../objects/load.ts';
import { refuseMisspelt } from '../objects/misspelt.ts';
import { restarterFor } from '../objects/restarts.ts';
import { runEditsOf, type RunEdits } from '../objects/run-edits.ts';
import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';

/** A chart without these renders the same in any cluster. */
export const ASKS_CLUSTER = /\blookup\b|\.APIVersions/;

/** What one proposal leaves for the next of the same step, so that a run fetches and renders a chart once. */
export interface ChartMemory {
  fetched?: { readonly installed: ChartId | undefined; readonly chart: Promise<Chart> };
  rendered?: Rendered;
}

/** A step's chart, fetched, and what the step changes in its objects. */
export class ChartSource {
  readonly options: DesiredRelease;
  readonly chart: Chart;
  readonly renderer: Renderer;
  /** It has `restartOn` in it, since both are compared from run to run by what they do. */
  readonly transform: Transform | undefined;
  readonly #runEdits: RunEdits | undefined;
  readonly #memory: ChartMemory;
  readonly #context: FullContext;

  private constructor(
    options: DesiredRelease,
    chart: Chart,
    edits: { transform: Transform | undefined; ofRun: RunEdits | undefined },
    memory: ChartMemory,
    context: FullContext,
  ) {
    this.options = { ...options, adopt: options.adopt ?? context.adopt };
    this.chart = chart;
    this.renderer = new Renderer(options.name, chart, context);
    this.transform = edits.transform;
    this.#runEdits = edits.ofRun;
    this.#memory = memory;
    this.#context = context;
  }

  static async open(
    options: DesiredRelease,
    installed: ChartId | undefined,
    memory: ChartMemory,
    context: FullContext,
  ) {
    const same = installed && { name: installed.name, version: installed.version };
    if (!memory.fetched || !isDeepStrictEqual(memory.fetched.installed, same)) {
      memory.fetched = {
        installed: same,
        chart: Chart.fetch(options, { installed, upgrade: context.upgrade }, context),
      };
      memory.rendered = undefined;
    }
    const chart = await memory.fetched.chart;
    const edits = { transform: await withRestarts(options, context), ofRun: await runEditsOf(context) };
    return new ChartSource(options, chart, edits, memory, context);
  }

  /** Of all that a revision is made from, for the record. */
  async digest(): Promise<string> {
    const { args, crds, ignoreFields } = this.options;
    const extras = [args, crds, ignoreFields, this.transform !== undefined, ...(this.#runEdits?.keys ?? [])];
    return keyDigest(await this.chart.digest(extras), (await this.#context.record.peek()).salt);
  }

  /** Helm says what is wrong with a chart that cannot be read. */
  async crdFiles(): Promise<CrdFile[]> {
    return this.options.crds === 'skip' ? [] : this.chart.texts().then(crdFilesOf, () => []);
  }

  /** Renders the next revision, unless an earlier proposal has, for the same cluster. */
  async render(target: Rendered['target']): Promise<Rendered> {
    const known = this.#memory.rendered;
    const isUsable =
      known !== undefined &&
      known.target.after === target.after &&
      (!(await this.chart.mayMention(ASKS_CLUSTER)) || (await this.renderer.isCurrent(known, target)));
    return (this.#memory.rendered = isUsable ? known : await this.renderer.render(target));
  }

  /** Throws for a value or a variable that is one slip away from the name that is read. */
  checkSpelling(): Promise<void> {
    return refuseMisspelt(() => findMisspellings(this.chart, this.renderer, this.#context), this.#context);
  }

  /** What the step makes of one of the chart's objects or hooks. `onTransformed` sees it before a bundle's images are put in. */
  async edit(item: SourcedObject, onTransformed?: (object: KubeObject) => void): Promise<KubeObject[]> {
    return (await transformObject(item, this.transform)).map(({ object }) => {
      if (this.transform) notice(object, this.#context);
      onTransformed?.(object);
      const events = eventsOf(object);
      const neverRuns = !this.options.test && events.length > 0 && events.every((event) => event === 'test');
      return this.#runEdits?.apply(object, { neverRuns }) ?? object;
    });
  }

  get edits(): boolean {
    return this.transform !== undefined || this.#runEdits !== undefined;
  }
}

/** Whether fetching it may need the network. */
export function isRemote(options: DesiredRelease): boolean {
  const updates = isOn('--dependency-update', parseFlags(options.args));
  return !isLocal(options) || toArray(options.valuesFiles).some(isUrl) || updates;
}

/** The chart's CRDs, objects and hooks, rendered with no cluster. */
export async function renderRelease(
  options: DesiredRelease,
  context: FullContext,
  memory: ChartMemory = {},
): Promise<KubeObject[]> {
  const source = await ChartSource.open(options, undefined, memory, context);
  const files = await source.crdFiles();
  const flags = [...(files.length > 0 ? ['--include-crds'] : []), ...(options.test ? [] : ['--skip-tests'])];
  const crds = new Set(files.flatMap(crdsIn).map(({ object }) => `${object.kind}/${object.metadata.name}`));
  const objects: KubeObject[] = [];
  for (const item of await source.renderer.template(flags)) {
    const isFromCrds = crds.has(`${item.object.kind}/${item.object.metadata.name}`);
    objects.push(...(isFromCrds ? [item.object] : await source.edit(item)));
  }
  return placeOffline(objects, context.namespace);
}

async function withRestarts(
  { restartOn, transform }: DesiredRelease,
  context: FullContext,
): Promise<Transform | undefined> {
  if (restartOn === undefined || restartOn === false) return transform;
  const restarting = await restarterFor(restartOn, context);
  return async (object) => {
    const made = await transform?.(object);
    return made === null || made === false ? null : restarting((made as KubeObject | undefined) ?? object);
  };
}
