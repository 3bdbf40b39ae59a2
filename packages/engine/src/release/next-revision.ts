import { isSlipwayError, listSome } from '#core';
import type { KubeObject } from '#kube';
import {
  deployedIn,
  editRelease,
  renderingOf,
  warningsOfValues,
  withFields,
  type Field,
  type HelmRelease,
  type Revision,
} from '#helm';
import { CertainRefusal } from '../objects/tentative-refusal.ts';
import { carryOver } from './carry-over.ts';
import { crdsToCome, digestOfFiles, NO_CRDS, proposeCrds, unchangedCrds, type CrdChanges } from './crds.ts';
import type { Notes, Release } from './release.ts';
import { ASKS_CLUSTER, type ChartSource } from './source.ts';
import { transformedNotes } from './transformed.ts';

/** The revision that the step's chart and values give, as the step has edited it. */
export interface NextRevision {
  readonly next: HelmRelease;
  readonly crds: CrdChanges;
  readonly notes: Pick<Notes, 'transformed' | 'crdFiles'>;
  /** Generated values that cannot be carried over. */
  readonly lost: readonly Field[];
  /** It replaces certificates that no longer serve. */
  readonly renews: boolean;
  readonly warnings: readonly string[];
  /** A second rendering of the same values, with the same edits. */
  another(this: void): Promise<HelmRelease>;
}

export async function renderNext(
  source: ChartSource,
  history: readonly Revision[],
  release: Release,
): Promise<NextRevision> {
  const { context } = release;
  const { chart, options, renderer } = source;
  const [notes, files, latest] = [await release.notes(), await source.crdFiles(), history.at(-1)];
  const after = deployedIn(history) && latest?.number;
  const render = (toCome: readonly KubeObject[]) =>
    source.render({ after, toCome }).catch((error: unknown) => blame(error, source));

  // Only a rendering tells which subcharts are on, so the first is made as if all were.
  const known =
    notes.crdFiles?.[0] === digestOfFiles(files) ? await unchangedCrds(notes, options, context) : undefined;
  const first = await render(known ? [] : await crdsToCome(files, options, context));
  const enabled = await renderer.enabledAmong(files, first.release);
  const crdFiles = files.length > 0 ? ([digestOfFiles(files), digestOfFiles(enabled)] as const) : undefined;
  const isKnown = known && notes.crdFiles?.[1] === crdFiles?.[1];
  const crds = isKnown ? known : enabled.length > 0 ? await proposeCrds(enabled, options, context) : NO_CRDS;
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
  const renewed = carried?.renewed.map(({ object, path }) => `${path} of ${object}`) ?? [];
  return {
    next: withFields(carried?.next ?? edited, { version: (latest?.number ?? 0) + 1 }),
    crds,
    notes: { crdFiles, transformed: source.transform && transformedNotes(objects, results, source) },
    lost: carried?.lost ?? [],
    renews: renewed.length > 0,
    warnings: [
      ...rendered.warnings,
      ...(await warningsOfValues(chart, objects, context.masking)),
      ...(renewed.length > 0
        ? [
            `the chart's certificates are renewed, since they expire soon or are for other names: ${listSome(renewed, 5)}`,
          ]
        : []),
    ],
    another,
  };
}

/** No change to the cluster can mend a chart that asks nothing of it. */
async function blame(error: unknown, { chart }: ChartSource): Promise<never> {
  const isTheCharts =
    isSlipwayError(error) && error.code === 'INVALID_MANIFEST' && !(await chart.mayMention(ASKS_CLUSTER));
  throw isTheCharts ? new CertainRefusal(error.code, error.message) : error;
}
