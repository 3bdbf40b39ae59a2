import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { eventsIn, planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';

const projectWith = (body) =>
  folderWith({
    'plan.ts':
      planFile(`const say = task('say', { with: sensitive('kite-' + 'Zq7'), async run(secret) { ${body} } });
export default plan('p', { steps: [say] });`),
  });

test.concurrent('the command masks what a task prints, even after the run', async ({ expect }) => {
  const cwd = projectWith(`console.log({ secret }); process.on('exit', () => console.warn('bye', secret));`);
  const { stdout, stderr } = await slipway(['up', 'plan.ts', '--json'], { cwd });
  expect(stderr).toBe("{ secret: '[redacted]' }\nbye [redacted]");
  expect(eventsIn(stdout).at(-1)).toMatchObject({ type: 'result', ok: true });
});

test.concurrent('and an error that nothing catches', async ({ expect }) => {
  const cwd = projectWith(`Promise.reject(new Error('bad ' + secret)); await new Promise(() => {});`);
  const { exitCode, stderr } = await slipway(['up', 'plan.ts'], { cwd });
  expect([exitCode, stderr.split('\n')[0]]).toEqual([1, 'Error: bad [redacted]']);
});

test.concurrent('only its owner can read the cache of compiled plans, even one that was open', async ({
  expect,
}) => {
  const [fresh, old] = [folderWith(), folderWith({ 'plans/earlier.mjs': '' })];
  chmodSync(join(old, 'plans'), 0o755);
  for (const cache of [fresh, old]) {
    await slipway(['graph', 'plan.ts'], { cwd: projectWith(''), env: { SLIPWAY_CACHE: cache } });
    expect(statSync(join(cache, 'plans')).mode & 0o777).toBe(0o700);
    expect(readdirSync(join(cache, 'plans')).join()).toContain('-plan.');
  }
});
