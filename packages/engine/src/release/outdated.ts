import {
  hasReads,
  identityOf,
  reallyDiffers,
  renderingOf,
  withFields,
  type HelmRelease,
  type NotedReads,
  type Revision,
} from '#helm';
import { ownObjectsOf, renderNext, unlessChartFails, type Occasion } from './next-revision.ts';
import { changedReadsOf } from './reads.ts';
import type { Release } from './release.ts';
import type { ChartSource } from './source.ts';

const READS_CLUSTER = /\blookup\b|\.Capabilities\b/;
const READS_CLOCK = /\bnow\b/;

/** A step's chart, and the release that it is for. */
export interface Subject {
  readonly source: ChartSource;
  readonly history: readonly Revision[];
  readonly release: Release;
}

/**
 * Whether a revision of the step's chart and values still is what they give, and if so, which reads that rests on.
 * `noted` are its own, unless Helm or an older Slipway has made it. Helm runs only if they have changed, or are not known.
 */
export async function checkRendering(
  base: Revision,
  noted: NotedReads | undefined,
  { source, history, release }: Subject,
): Promise<NotedReads | 'outdated'> {
  const { chart, renderer } = source;
  const mayDiffer = noted
    ? hasReads(noted) && (noted.isUncheckable || (await changedReadsOf(noted, release)).length > 0)
    : (await chart.mayMention(READS_CLUSTER)) || (await renderer.mayLackDigits(base.release));
  if (!mayDiffer) return noted ?? {};

  // As an upgrade, and with its own objects in place, a chart may render otherwise for those reasons alone.
  const occasion = noted ? { after: noted.after, hidden: noted.lacked } : await guessOccasion(base, release);
  const again = await renderNext(source, history, release, occasion).catch(unlessChartFails);
  if (!again) return 'outdated';
  // An older Slipway left hooks out of `transform`, which is no reason to run them again.
  const gistOf = (one: HelmRelease) =>
    renderingOf(!noted && source.edits ? withFields(one, { hooks: [] }) : one);
  const another = async () => gistOf(await again.another());
  const differs = await reallyDiffers(gistOf(base.release), gistOf(again.next), another, {
    readsClock: await chart.mayMention(READS_CLOCK),
  });
  return differs ? 'outdated' : (again.notes.reads ?? {});
}

async function guessOccasion({ number, release: stored }: Revision, release: Release): Promise<Occasion> {
  return number > 1
    ? { after: number - 1 }
    : { hidden: (await ownObjectsOf(stored, release)).map(identityOf) };
}
