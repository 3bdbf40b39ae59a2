import { deployedIn, hooksFor, type ChartId } from '#helm';
import { findDrift } from '../release/drift.ts';
import { proposeParts } from '../release/propose.ts';
import { Release } from '../release/release.ts';
import { ChartSource } from '../release/source.ts';
import { describeDrift } from '../release/verify.ts';
import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import type { Health } from './health.ts';

/** The tests that the step asks for, unless the deployed revision has passed them. */
export async function findFailedTest(
  desired: DesiredRelease,
  context: FullContext,
): Promise<Health | undefined> {
  const deployed = desired.test && deployedIn(await new Release(desired.name, context).history());
  const tests = deployed ? hooksFor('test', deployed.release) : [];
  const failed = tests.find(({ last_run: run }) => run?.phase === 'Failed');
  if (failed) return { state: 'failed', message: `its test ${failed.name} has failed` };
  const isOpen = tests.some(({ last_run: run }) => run?.phase !== 'Succeeded');
  return isOpen ? { state: 'pending', message: 'its tests have not passed yet' } : undefined;
}

/** How a release differs from the plan, as far as that shows without a rendering, and so without Helm. */
export async function findStoredDifference(
  desired: DesiredRelease,
  context: FullContext,
  { hasPlaceholders, mayFetch }: { hasPlaceholders: boolean; mayFetch: boolean },
): Promise<string | undefined> {
  const release = new Release(desired.name, context);
  const [history, { digest }] = [await release.history(), await release.notes()];
  const deployed = deployedIn(history)?.release;
  if (!deployed) return undefined;
  const { objects, isOwn } = await proposeParts(deployed, history, desired, release);
  const jobsHaveRun = desired.wait === false || digest === undefined;
  const drifted = isOwn ? (await findDrift(objects, { jobsHaveRun }, context)).drifted : [];
  if (drifted.length > 0) return describeDrift(drifted);

  const open = () => ChartSource.open(desired, deployed.chart.metadata, {}, context).catch(() => undefined);
  const source = mayFetch ? await open() : undefined;
  const [wanted, name] = [await source?.chart.id(), (id: ChartId) => `${id.name} ${id.version}`];
  if (wanted && name(wanted) !== name(deployed.chart.metadata))
    return `it has the chart ${name(deployed.chart.metadata)}, and the plan has ${name(wanted)}`;
  const hasChanged = source && !hasPlaceholders && digest !== undefined && digest !== (await source.digest());
  return hasChanged ? 'its chart or its values have changed' : undefined;
}
