import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN, eventsIn, planFile } from '../support/command.ts';
import { chartFiles, writeFiles } from '../support/files.ts';
import { deployment } from '../support/objects.ts';
import { projectWithTarball } from '../support/package.ts';

/** More paths of `node` to try beside this one, separated by colons. */
const NODES = [process.execPath, ...(process.env.SLIPWAY_TEST_NODES?.split(':') ?? [])];

const PLAN = planFile(`const app = helmChart('app', { chart: './chart' });
const ready = waitFor('ready', { resource: 'deployment/web', after: [app], until: (web) => web.status?.readyReplicas });
export default plan('outside', { steps: [], outputs: { ready } });`);

test.for(NODES)('the packed package installs a chart on the sandbox, under %s', async (node) => {
  const { project, home, manifest } = await projectWithTarball();
  expect(JSON.stringify(manifest)).not.toContain('workspace:');
  writeFiles(project, { 'plan.ts': PLAN });
  writeFiles(join(project, 'chart'), chartFiles({ 'web.yaml': deployment('web') }));
  const { stdout } = await execa(
    node,
    [join(home, manifest.bin.slipway), 'up', 'plan.ts', '--sandbox', '--json'],
    { cwd: project },
  );
  expect(eventsIn(stdout).at(-1)).toMatchObject({ ok: true, outputs: { ready: 1 } });
});

test('its types work from outside, and another copy of the command hands over to it', async () => {
  const { project, home, manifest } = await projectWithTarball();
  const compilerOptions = {
    module: 'nodenext',
    strict: true,
    noEmit: true,
    types: ['node'],
    typeRoots: [resolve('node_modules/@types')],
  };
  writeFiles(project, {
    'plan.mts': `${PLAN}\n// @ts-expect-error\nhelmChart('bad', { chart: ready });\n`,
    'tsconfig.json': { compilerOptions },
  });
  expect((await execa(resolve('node_modules/.bin/tsc'), { cwd: project, reject: false })).stdout).toBe('');

  writeFiles(home, { 'package.json': { ...manifest, version: '9.9.9' } });
  expect((await execa(process.execPath, [BIN, 'up', 'plan.mts', '--version'], { cwd: project })).stdout).toBe(
    '9.9.9',
  );
});

test('init writes a plan whose test and types pass, and overwrites nothing', async () => {
  const { project, home, manifest } = await projectWithTarball();
  symlinkSync(resolve('node_modules/vitest'), join(project, 'node_modules/vitest'));
  const init = () =>
    execa(process.execPath, [join(home, manifest.bin.slipway), 'init'], { cwd: project, reject: false });
  expect((await init()).stdout).toContain('Wrote plan.ts\nWrote plan.test.ts\n');
  expect(await init()).toMatchObject({
    exitCode: 2,
    stderr: 'plan.ts exists already, and nothing is overwritten.',
  });
  const { stdout } = await execa(resolve('node_modules/.bin/vitest'), ['run'], {
    cwd: project,
    env: { NO_COLOR: '1' },
  });
  expect(stdout).toMatch(/Tests +2 passed/);
  symlinkSync(resolve('node_modules/@types/node'), join(project, 'node_modules/@types/node'));
  expect((await execa(resolve('node_modules/.bin/tsc'), { cwd: project, reject: false })).stdout).toBe('');
});

test.for([
  { where: 'alone', outer: {}, settings: './settings.ts' },
  {
    where: 'in a project with paths',
    outer: {
      'tsconfig.json': {
        compilerOptions: {
          module: 'preserve',
          skipLibCheck: true,
          types: ['node'],
          paths: { '@settings': ['./app/settings.ts'] },
        },
        include: ['src'],
      },
    },
    settings: '@settings',
  },
])(
  'beside a plan that is $where, init writes a test and a config that checks both',
  async ({ outer, settings }) => {
    const { project, home, manifest } = await projectWithTarball();
    for (const name of ['vitest', '@types/node'])
      symlinkSync(resolve('node_modules', name), join(project, 'node_modules', name));
    const cwd = join(project, 'app');
    const plan = `import { plan } from 'slipway';\nimport { name } from '${settings}';\nexport default plan(name, { steps: [] });\n`;
    writeFiles(project, { ...outer, 'app/plan.ts': plan, 'app/settings.ts': "export const name = 'mine';" });
    const command = (...args) =>
      execa(process.execPath, [join(home, manifest.bin.slipway), ...args], { cwd });
    const compile = async () =>
      (await execa(resolve('node_modules/.bin/tsc'), { cwd, reject: false })).stdout;

    expect((await command('init')).stdout).toMatch(/^Wrote plan.test.ts\nWrote tsconfig.json\n\n/);
    expect(readFileSync(join(cwd, 'plan.ts'), 'utf8')).toBe(plan);
    expect(readFileSync(join(cwd, 'plan.test.ts'), 'utf8')).toContain('sandbox.checkLifeCycle(installer');
    await command('graph', 'plan.ts');
    expect(await compile()).toBe('');
    writeFiles(cwd, { 'settings.ts': 'export const name = 1;' });
    expect(await compile()).toContain('plan.ts(3,');
  },
);
