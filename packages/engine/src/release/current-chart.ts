import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import { proposeRelease, type ReleaseChange } from './propose.ts';
import type { ChartMemory } from './source.ts';

/**
 * Proposes a release from the chart that its repository has now. The cache's copy may show that the release stays as
 * it is, and then nothing is asked. It decides nothing else, since the version may have been published again.
 */
export async function proposeCurrentRelease(
  desired: DesiredRelease,
  memory: ChartMemory,
  context: FullContext,
  how: Parameters<typeof proposeRelease>[3],
): Promise<ReleaseChange> {
  const propose = () => proposeRelease(desired, memory, context, how);
  let change: ReleaseChange;
  try {
    change = await propose();
  } catch (error) {
    if (await replaceOutdated(memory, context).catch(() => false)) return propose();
    throw error;
  }
  const stays = !change.refusal && (change.action === 'leave' || change.action === 'repair');
  // With placeholders, it is not known yet whether the release changes.
  if (stays || how?.hasPlaceholders) return change;
  const replacing = replaceOutdated(memory, context);
  // A refusal says more than that the repository is down.
  return (await (change.refusal ? replacing.catch(() => false) : replacing)) ? propose() : change;
}

async function replaceOutdated(memory: ChartMemory, context: FullContext): Promise<boolean> {
  const { fetched } = memory;
  if (!fetched) return false;
  const chart = await fetched.chart;
  const current = await chart.confirmed(context);
  if (current === chart) return false;
  memory.fetched = { ...fetched, chart: Promise.resolve(current) };
  memory.rendered = undefined;
  return true;
}
