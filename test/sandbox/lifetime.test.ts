import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { startSandbox } from '#sandbox';
import { isRunning, planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { configMap, GATED, object, webhookConfiguration } from '../support/objects.ts';

async function childrenOf(pid) {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=']);
  return stdout
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, parent]) => parent === String(pid))
    .map(([child]) => child);
}

test('a sandbox leaves no process and no folder, even when its owner is killed', async () => {
  const TMPDIR = folderWith();
  const cwd = folderWith({
    'plan.ts': planFile(
      "export default plan('p', { steps: [shell('s', { run: (_, { $ }) => $`touch up; sleep 600` })] });",
    ),
  });
  const owner = slipway(['up', 'plan.ts', '--sandbox'], { cwd, env: { TMPDIR } });
  await expect.poll(() => existsSync(join(cwd, 'up'))).toBe(true);
  const children = await childrenOf(owner.pid);
  expect(children.length).toBeGreaterThanOrEqual(5);
  expect(readdirSync(TMPDIR)).not.toEqual([]);

  owner.kill('SIGKILL');
  await expect
    .poll(async () => [readdirSync(TMPDIR), (await Promise.all(children.map(isRunning))).includes(true)])
    .toEqual([[], false]);
});

test('a script that runs a plan prints nothing, and ends by itself with nothing left', async () => {
  const TMPDIR = folderWith();
  const [sdk, steps] = ['index', 'steps'].map((name) => pathToFileURL(resolve(`dist/src/${name}.js`)).href);
  const script = `import { plan, run } from '${sdk}';
    import { helmChart, waitFor } from '${steps}';
    const shop = helmChart('shop', { chart: 'examples/quickstart/charts/shop', values: { databaseUrl: 'x' }, transform() {} });
    await run(plan('p', { steps: [shop, waitFor('w', { resource: 'deploy/shop' })] }), { sandbox: true });
    process.on('exit', () => console.log('ended'));`;
  const { all } = await execa(process.execPath, ['--input-type=module'], {
    input: script,
    env: { TMPDIR },
    all: true,
  });
  expect([all, readdirSync(TMPDIR)]).toEqual(['ended', []]);
});

test('sandboxes run side by side; webhooks are not called by default, and no dial leaves the sandbox', async () => {
  const dialled = [];
  const sandboxes = await Promise.all([
    startSandbox(),
    startSandbox({ webhooks: true, dial: (host) => void dialled.push(host) }),
  ]);
  onTestFinished(() => Promise.all(sandboxes.map(({ stop }) => stop())));
  const [plain, calling] = sandboxes;
  const services = [];
  for (const { kube } of sandboxes) {
    services.push(await kube.create(object('v1', 'Service', 'gate', { spec: { ports: [{ port: 443 }] } })));
    await kube.create(webhookConfiguration('default', { service: { namespace: 'default', name: 'gate' } }));
  }
  const probe = ({ kube }) =>
    kube.apply(configMap('c', {}, GATED), { dryRun: true }).then(() => 'accepted', String);
  await expect.poll(() => probe(calling)).toMatch(/failed calling webhook.*connection refused/);
  expect(dialled).toContain(services[1].spec.clusterIP);
  expect(await probe(plain)).toBe('accepted');
});

test('a component that cannot start is named, with its last words', async () => {
  const program = join(folderWith({ broken: '#!/bin/sh\necho "bad flag" >&2\nexit 2\n' }), 'broken');
  await expect(startSandbox({ tool: () => program })).rejects.toThrow("The sandbox's etcd stopped: bad flag");
});
