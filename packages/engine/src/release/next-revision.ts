import { isSlipwayError, listSome, SlipwayError } from '#core';
import type { KubeObject } from '#kube';
import {
  deployedIn,
  editRelease,
  hookObjectsOf,
  objectsOf,
  renderingOf,
  withFields,
  type Field,
  type HelmRelease,
  type Revision,
} from '#helm';
import { CertainRefusal } from '../objects/tentative-refusal.ts';
import { carryOver } from './carry-over.ts';
import { crdsToCome, digestOfFiles, NO_CRDS, proposeCrds, unchangedCrds, type CrdChanges } from './crds.ts';
import { plannedFor } from './reads.ts';
import type { Notes, Release } from './release.ts';
import { ASKS_CLUSTER, type ChartSource } from './source.ts';
import { transformedNotes } from './transformed.ts';

/** The revision that the step's chart and values give, as the step has edited it. */
export interface NextRevision {
  readonly next: HelmRelease;
  readonly crds: CrdChanges;
  readonly notes: Pick<Notes, 'transformed' | 'crdFiles' | 'reads'>;
  /** Generated values that cannot be carried over. */
  readonly lost: readonly Field[];
  /** The objects that the chart has looked up by name. */
  readonly found: readonly KubeObject[];
  /** It replaces certificates that no longer serve. */
  readonly renews: boolean;
  readonly warnings: readonly string[];
  /** A second rendering of the same values, with the same edits. */
  another(this: void): Promise<HelmRelease>;
}

/** A chart that reads the cluster has failed to render. */
export class MayLackObject extends SlipwayError {}

/** What a template sees of the release's past: the revision before, and which of its own objects are not there yet. */
export interface Occasion {
  readonly after?: number | undefined;
  readonly hidden?: readonly string[] | undefined;
}

/** `occasion` is that of the next revision, unless an earlier one is rendered again. */
export async function renderNext(
  source: ChartSource,
  history: readonly Revision[],
  release: Release,
  occasion: Occasion = { after: deployedIn(history) && history.at(-1)?.number },
): Promise<NextRevision> {
  const { context } = release;
  const { chart, options, renderer } = source;
  const [notes, files, latest] = [await release.notes(), await source.crdFiles(), history.at(-1)];
  const { planned, hidden = [] } = (await chart.mayMention(ASKS_CLUSTER)) ? await plannedFor(context) : {};
  const target = { after: occasion.after, planned, hidden: [...hidden, ...(occasion.hidden ?? [])] };
  const render = (toCome: readonly KubeObject[]) =>
    source.render({ ...target, toCome }).catch((error: unknown) => blame(error, source));

  // Only a rendering tells which subcharts are on, so the first is made as if all were.
  const known =
    notes.crdFiles?.[0] === digestOfFiles(files) ? await unchangedCrds(notes, options, context) : undefined;
  const first = await render(known ? [] : await crdsToCome(files, options, context));
  const enabled = await renderer.enabledAmong(files, first.release);
  const crdFiles = files.length > 0 ? ([digestOfFiles(files), digestOfFiles(enabled)] as const) : undefined;
  const isKnown = known && notes.crdFiles?.[1] === crdFiles?.[1];
  const crds = isKnown
    ? known
    : enabled.length > 0
      ? await proposeCrds(enabled, options, context, first.release)
      : NO_CRDS;
  const isAsAssumed = isKnown || (!known && enabled.length === files.length);
  const rendered = isAsAssumed ? first : await render(await crdsToCome(enabled, options, context));

  const results: KubeObject[] = [];
  const edit = async (one: HelmRelease, onTransformed?: (object: KubeObject) => void) =>
    source.edits ? editRelease(one, (item) => source.edit(item, onTransformed)) : one;
  const edited = await edit(rendered.release, (object) => results.push(object));
  const another = async () => edit(await renderer.another(rendered));
  const carried =
    context.rotate === 'all' ? undefined : await carryOver(edited, another, { history, source, release });

  const { objects } = renderingOf(rendered.release);
  const reads = await renderer.note(
    rendered,
    await ownObjectsOf(edited, release),
    (await context.record.peek()).salt,
  );
  const renewed = carried?.renewed.map(({ object, path }) => `${path} of ${object}`) ?? [];
  return {
    next: withFields(carried?.next ?? edited, { version: (latest?.number ?? 0) + 1 }),
    crds,
    notes: { crdFiles, reads, transformed: source.transform && transformedNotes(objects, results, source) },
    lost: carried?.lost ?? [],
    found: renderer.foundBy(rendered),
    renews: renewed.length > 0,
    warnings: [
      ...rendered.warnings,
      ...(renewed.length > 0
        ? [
            `the chart's certificates are renewed, since they expire soon or are for other names: ${listSome(renewed, 5)}`,
          ]
        : []),
    ],
    another,
  };
}

/** For a rendering that is only a trial. */
export function unlessChartFails(error: unknown): undefined {
  if (!(error instanceof MayLackObject || error instanceof CertainRefusal)) throw error;
}

/** A release's objects and hooks, each in its namespace. */
export async function ownObjectsOf(stored: HelmRelease, release: Release): Promise<KubeObject[]> {
  const placed = await release.place([...objectsOf(stored), ...hookObjectsOf(stored.hooks)]);
  return placed.map(({ object }) => object);
}

/** No change to the cluster can mend a chart that asks nothing of it. */
async function blame(error: unknown, { chart }: ChartSource): Promise<never> {
  if (!isSlipwayError(error) || error.code !== 'INVALID_MANIFEST') throw error;
  const Blamed = (await chart.mayMention(ASKS_CLUSTER)) ? MayLackObject : CertainRefusal;
  throw new Blamed(error.code, error.message);
}
