import { isContainer, keyOf, readLive } from '#kube';
import { chartsIn, isLower, type ChartId, type Revision } from '#helm';
import type { Release } from './release.ts';

export interface Downgrade {
  readonly chart: string;
  readonly from: string;
  readonly to: string;
  /** The release is gone, and its data was kept. */
  readonly isRemoved: boolean;
}

/** Whether `wanted` is lower than a version that the release has, or that its kept data was left by. */
export async function findDowngrade(
  wanted: ChartId,
  history: readonly Revision[],
  release: Release,
): Promise<Downgrade | undefined> {
  const present = chartsIn(history);
  const isRemoved = present.length === 0;
  for (const { name, version } of isRemoved ? await chartsOfKeptData(release) : present)
    if (name === wanted.name && (await isLower(wanted.version, version)))
      return { chart: name, from: version, to: wanted.version, isRemoved };
  return undefined;
}

/** Notes in the step's entry what a release that is about to go has run. The entry lasts as long as anything is kept. */
export async function rememberCharts(history: readonly Revision[], release: Release): Promise<void> {
  const charts = chartsIn(history).map((chart) => ({ release: keyOf(release.ref), ...chart }));
  if (charts.length === 0) return;
  await forgetCharts(release);
  const { id: step, record } = release.context;
  const { entries } = await record.open();
  entries.describe({ step, charts: [...(entries.get(step)?.charts ?? []), ...charts] });
}

/** Once the release is back, its own history tells. */
export async function forgetCharts({ ref, context }: Release): Promise<void> {
  const { entries } = await context.record.open();
  for (const { step, charts } of entries.all) {
    const others = charts?.filter(({ release }) => release !== keyOf(ref));
    if (others) entries.describe({ step, charts: others.length > 0 ? others : undefined });
  }
}

export async function chartsOfKeptData({ ref, context }: Release): Promise<ChartId[]> {
  const entries = await context.record.peek();
  for (const { step, charts = [] } of entries.all) {
    const own = charts.filter(({ release }) => release === keyOf(ref));
    const kept = entries
      .resourcesOf(step)
      .filter((one) => /^(release|hook|claim)$/.test(one.origin) && !isContainer(one));
    for (const resource of own.length > 0 ? kept : []) {
      // What cannot be read may still be there.
      const live = await readLive(context.kube.quietly(), resource).catch(() => {
        context.signal.throwIfAborted();
        return null;
      });
      if (live !== undefined && !live?.metadata.deletionTimestamp) return own;
    }
  }
  return [];
}
