import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { useCluster } from '../support/cluster.ts';
import { slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { entriesOf, restore } from '../support/recordings.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { serve } from '../support/servers.ts';

// The recordings are what ae60c4c wrote for the plans beside them. They must never be written anew.
const RECORDED = 'test/recordings/ae60c4c';
const SECRETS = { TOKEN: 'token-0ld-4711', ADMIN_KEY: 'admin-key-0815', LICENCE: 'licence-1234-abcd' };

const fresh = useCluster();

/** A copy of a recorded folder, and the command for its plan. Each call has an empty cache. */
function projectOf(name, kubeconfig) {
  const cwd = folderWith();
  cpSync(join(RECORDED, name), cwd, { recursive: true });
  const run = ([command, ...flags], secrets = {}) => {
    const inputs = Object.entries(secrets).map(([key, value]) => [`SLIPWAY_INPUT_${key}`, value]);
    const env = { KUBECONFIG: kubeconfig, SLIPWAY_SOURCE_CACHE: folderWith(), ...Object.fromEntries(inputs) };
    return slipway([command, 'plan.mjs', ...flags], { cwd, env, all: true });
  };
  const ok = async (...args) => {
    const { exitCode, all, stdout } = await run(...args);
    if (exitCode !== 0) throw new Error(all);
    return stdout;
  };
  return { cwd, run, ok };
}

test('an install of ae60c4c is unchanged by the first run, and can be upgraded and removed', async () => {
  const { kube, kubeconfig } = await ownSandbox();
  const { cwd, run, ok } = projectOf('shop', kubeconfig);
  const inShop = { namespace: 'shop' };
  const calls = () =>
    existsSync(join(cwd, 'calls.log')) ? readFileSync(join(cwd, 'calls.log'), 'utf8') : '';
  const history = async () => JSON.parse(await ok(['history', '--json']));
  const state = async () =>
    (await Promise.all(['cm', 'secrets', 'deploy', 'jobs'].map((kind) => kube.list(kind, inShop))))
      .flat()
      .filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt')
      .map(({ metadata: { name, uid, generation }, data }) => ({ name, uid, generation, data }));
  await restore(kube, `${RECORDED}/shop/cluster.json`);
  const [before, oldRecord, oldRuns] = [await state(), await entriesOf(kube, 'shop'), await history()];
  expect(oldRuns.map(({ actor, ok, changeCount }) => [actor, ok, changeCount])).toEqual([
    ['sandbox-admin (ada@laptop)', true, 10],
    ['sandbox-admin (ada@laptop)', true, 1],
  ]);

  const renewed = { ...SECRETS, TOKEN: 'token-n3w-9922' };
  const expectMasked = async () => {
    const { all } = await run(['diff'], renewed);
    expect(all).toContain('https://app:[redacted]@db');
    expect(all).not.toContain(SECRETS.TOKEN);
  };
  await expectMasked();
  expect(await entriesOf(kube, 'shop')).toEqual(oldRecord);

  expect(await ok(['up'], SECRETS)).toContain('colour: blue');
  expect([await state(), calls(), await history()]).toEqual([before, '', oldRuns]);
  expect(await ok(['output', 'greet', '--reveal'])).toBe('hello');
  await expectMasked();

  const record = await entriesOf(kube, 'shop');
  const text = Object.values(record).join();
  const oldDigests = Object.values(oldRecord)
    .join()
    .match(/(?<!"salt":")(?<=["\s])([\da-f]{16,64}(?=\\?")|[\da-f]{8}(?=:))|(?<="fields":")[^"]{8}/g);
  expect(oldDigests.length).toBeGreaterThan(20);
  const gone = [...oldDigests, SECRETS.TOKEN, btoa(SECRETS.TOKEN), SECRETS.LICENCE];
  expect(gone.filter((one) => text.includes(one))).toEqual([]);

  await ok(['up', '--input', 'colour=green'], SECRETS);
  expect([(await kube.get('cm/app', inShop)).data.colour, calls()]).toEqual(['green', '']);
  expect(await history()).toEqual([...oldRuns, expect.objectContaining({ ok: true, changeCount: 1 })]);

  await ok(['down', '--yes', '--purge']);
  expect(calls()).toBe(`undo account ${SECRETS.ADMIN_KEY} 42\n`);
  expect((await state()).map(({ name, data }) => [name, data])).toEqual([
    ['theirs', { token: btoa('their-own-token') }],
  ]);
});

test('a lock file of ae60c4c holds with --frozen, and stays as it is', async () => {
  const { kubeconfig, kube } = fresh();
  const { cwd, run, ok } = projectOf('pinned', kubeconfig);
  const served = join(cwd, 'served');
  const answer = (request, response) => {
    const path = join(served, request.url.replace(/\?.*/, ''));
    return existsSync(path) ? response.end(readFileSync(path)) : response.writeHead(404).end();
  };
  await serve(answer, { port: 24_817 });
  const lock = readFileSync(join(cwd, 'slipway.lock'), 'utf8');

  for (const name of ['plain', 'query', 'base']) {
    const file = `${name}.yaml`;
    const pinned = readFileSync(join(served, file));
    writeFiles(served, { [file]: configMap(name, { version: 'later' }) });
    expect((await run(['render', '--frozen'])).all).toMatch(/has changed: its SHA-256 is/);
    writeFiles(served, { [file]: pinned });
  }

  const index = parse(readFileSync(join(served, 'index.yaml'), 'utf8'));
  index.entries.demo.unshift({ ...index.entries.demo[0], version: '1.1.0', urls: ['absent.tgz'] });
  writeFiles(served, { 'index.yaml': index });
  await ok(['up', '--frozen']);
  const maps = await kube.list('cm', { namespace: 'pinned' });
  expect(maps.filter(({ data }) => data.version === 'pinned').map(({ metadata }) => metadata.name)).toEqual([
    'app',
    'k-base',
    'plain',
    'query',
  ]);
  expect(await ok(['lock'])).toContain('Nothing has moved.');
  expect(readFileSync(join(cwd, 'slipway.lock'), 'utf8')).toBe(lock);
});
