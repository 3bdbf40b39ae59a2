import { forAuthor } from '#core';
import { deployedIn, hooksFor } from '#helm';
import { HookRunner } from './hook-runner.ts';
import { hookOwnership } from './hooks.ts';
import type { Release } from './release.ts';

/** Runs the chart's tests, unless the deployed revision has passed them. How they end is stored as `helm test` does. */
export async function testRelease(release: Release): Promise<void> {
  const { context } = release;
  const deployed = deployedIn(await release.history());
  const tests = deployed ? hooksFor('test', deployed.release) : [];
  if (!deployed || tests.length === 0)
    return context.warn(forAuthor('option "test" is set, but the chart has no tests'));
  if (tests.every(({ last_run: run }) => run?.phase === 'Succeeded')) return;

  const setting = { ...(await hookOwnership(deployed.release, release)), isOwn: release.isOwned(deployed) };
  const runner = new HookRunner(deployed.release, setting, release);
  const store = () => deployed.amend(context.kube, { hooks: runner.hooks });
  await runner.run('test').catch(async (error: unknown) => {
    // The test's failure is the one to tell of.
    await store().catch(() => {});
    throw error;
  });
  await store();
  context.progress('its tests pass');
}
