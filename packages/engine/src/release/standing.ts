import {
  deployedIn,
  droppedValues,
  givenValues,
  presentIn,
  readsFiles,
  type HelmRelease,
  type Revision,
} from '#helm';
import { chartsOfKeptData, findDowngrade } from './downgrade.ts';
import type { ReleaseState } from './plan-release.ts';
import type { Notes, Release } from './release.ts';
import type { ChartSource } from './source.ts';
import { transformsAsNoted } from './transformed.ts';

/** The revision that the step's may be the same as: the deployed one, unless an attempt at another has followed it. */
export function baseIn(
  history: readonly Revision[],
  { repair }: Notes,
): { base?: Revision | undefined; isInRepair: boolean } {
  const [latest, deployed] = [history.at(-1), deployedIn(history)];
  const isInRepair = latest !== deployed && repair !== undefined && (latest?.number ?? 0) <= repair;
  return { base: latest === deployed || isInRepair ? deployed : undefined, isInRepair };
}

/** Whether the record shows, without a rendering, that `base` was made from just this chart and these values. */
export async function isAsNoted(
  base: Revision,
  digest: string,
  source: ChartSource,
  release: Release,
): Promise<boolean> {
  const notes = await release.notes();
  const { revision, repair, deployedAt, transformed } = notes;
  const isThatOne =
    (deployedAt !== undefined && deployedAt === base.release.info.last_deployed) ||
    (base.number === (deployedAt === undefined ? revision : repair) && release.isAuthorOf(base));
  const mayDiffer =
    source.options.refresh === true ||
    source.chart.flags.some(readsFiles) ||
    release.context.rotate === 'all';
  if (notes.digest !== digest || !isThatOne || mayDiffer) return false;
  return !source.transform || transformsAsNoted(transformed, source, base.release);
}

/** Whose the release is, and what the step would take from it. `next` is known once the chart has been rendered. */
export async function standingOf(
  source: ChartSource,
  history: readonly Revision[],
  { isSame, next }: { isSame: boolean; next?: HelmRelease | undefined },
  release: Release,
): Promise<Omit<ReleaseState, 'needsRepair'>> {
  const [present, deployed] = [presentIn(history), deployedIn(history)];
  const theirs = present && !release.isOwned(present) ? (deployed ?? present).release : undefined;
  const hasPast = !isSame && (present ?? (await chartsOfKeptData(release)).length > 0);
  const wanted = hasPast ? await source.chart.id() : undefined;
  return {
    isDeployed: deployed !== undefined,
    isSame,
    sharers: present ? release.otherOwners(present) : [],
    theirs: theirs && {
      chart: { name: theirs.chart.metadata.name, version: theirs.chart.metadata.version },
      wanted,
      isOrphaned: present !== undefined && release.orphanLabel in present.labels,
      dropped: isSame ? [] : findDropped(theirs, next, source),
    },
    downgrade: wanted && (await findDowngrade(wanted, history, release)),
  };
}

function findDropped(stored: HelmRelease, next: HelmRelease | undefined, { chart }: ChartSource): string[] {
  // Only Helm can tell which values such flags give.
  const isUnread = chart.flags.some((flag) => readsFiles(flag) || /^--set-(json|literal)$/.test(flag.name));
  if (!next && isUnread) return [];
  return droppedValues(
    stored.config,
    [...givenValues(chart), next?.config ?? {}],
    (next ?? stored).chart.values,
  );
}
