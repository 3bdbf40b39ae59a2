import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { chartRepository } from '../support/repository.ts';

test('lock --check says how the file is stale, asks no repository and writes nothing', async () => {
  const { url, publish, put, stop } = await chartRepository();
  await publish('1.0.0', { 'a.yaml': configMap('a') });
  put({ 'a.yaml': configMap('a') });
  const [cwd, cache] = [folderWith(), folderWith()];
  const write = (range, manifest, name = 'shop') =>
    writeFileSync(
      join(cwd, 'my plan.ts'),
      planFile(`export default plan('${name}', { steps: [
        helmChart('demo', { repo: '${url}', chart: 'demo', version: '${range}' }),
        kubectlApply('url', { from: '${url}/${manifest}' }),
      ] });`),
    );
  const check = (...flags) =>
    slipway(['lock', 'my plan.ts', '--check', ...flags], { cwd, env: { SLIPWAY_SOURCE_CACHE: cache } });
  const REMEDY = String.raw`Run "slipway lock my\ plan.ts", and commit the file.`;

  write('^1', 'a.yaml');
  expect(await check()).toMatchObject({ exitCode: 1, stderr: `slipway.lock is missing. ${REMEDY}` });
  expect(readdirSync(cwd)).toEqual(['my plan.ts']);
  await slipway(['lock', 'my plan.ts'], { cwd, reject: true });
  const locked = readFileSync(join(cwd, 'slipway.lock'), 'utf8');
  await publish('1.1.0', { 'a.yaml': configMap('a') });
  expect(await check()).toMatchObject({ exitCode: 0, stdout: 'slipway.lock is up to date.' });

  stop();
  write('^2', 'b.yaml');
  const { exitCode, stdout, stderr } = await check();
  expect([exitCode, stderr]).toEqual([1, `slipway.lock is stale. ${REMEDY}`]);
  expect(stdout.replaceAll(/ +/g, ' ').split('\n')).toEqual([
    `unused ${url}/a.yaml`,
    `missing ${url}/b.yaml`,
    `changed the chart "demo" of ${url} ^1 -> ^2`,
  ]);
  write('^1', 'a.yaml', 'other');
  expect((await check()).stderr).toContain('slipway.lock lacks the plan "other".');
  expect((await check('--upgrade')).exitCode).toBe(2);
  expect([readFileSync(join(cwd, 'slipway.lock'), 'utf8'), readdirSync(cache)]).toEqual([locked, []]);
});
