import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { LOGIN } from '../support/registry.ts';
import { chartRepository } from '../support/repository.ts';
import { serve } from '../support/servers.ts';

const cluster = useCluster();
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

/** A plan's folder and a repository, with a cache of their own. `REPO` in the steps is the repository's URL. */
async function project(steps, { before = '', more = '', login } = {}) {
  const subject = cluster();
  const repository = await chartRepository({ login });
  await repository.publish('1.0.0');
  repository.put({ 'a.yaml': configMap('a', { k: '1' }) });
  const [cwd, cache] = [folderWith(), folderWith()];
  const write = (list) =>
    writeFiles(cwd, {
      'plan.ts': planFile(`import { defineStep, input } from 'slipway';
        const REPO = '${repository.url}';
        const given = (fallback) => ({ '~standard': { version: 1, vendor: 'test', validate: (value = fallback) => ({ value }) } });
        ${before}
        export default plan('${subject.namespace}', { namespace: '${subject.namespace}', steps: [${list}], ${more} });`),
    });
  write(steps);
  const env = { SLIPWAY_SOURCE_CACHE: cache };
  const run = (command, ...flags) =>
    slipway([command, 'plan.ts', ...flags], {
      cwd,
      all: true,
      env: { ...env, ...(command !== 'lock' && { KUBECONFIG: subject.kubeconfig }) },
    });
  return {
    ...subject,
    repository,
    cwd,
    cache,
    write,
    run,
    async ok(...args) {
      const { exitCode, all } = await run(...args);
      if (exitCode !== 0) throw new Error(all);
      return all;
    },
    clear: () => slipway(['cache', 'clear'], { env, reject: true }),
    lockText: () => readFileSync(join(cwd, 'slipway.lock'), 'utf8'),
    version: async (name = 'app') => (await subject.kube.get(`cm/${name}`)).data.version,
  };
}

const RANGED = `helmChart('app', { repo: REPO, chart: 'demo', version: '^1' })`;
const FROM_URL = "kubectlApply('a', { from: `${REPO}/a.yaml` })";

test('lock pins what any condition or preset reaches, with no cluster, and names what it cannot know', async () => {
  const { ok, repository, lockText, namespace } = await project(
    `${FROM_URL},
     helmChart('off', { repo: REPO, chart: 'demo', version: '1.0.0', when: false }),
     helmChart('app', { repo: REPO, chart: 'demo', version: input('version', given('^1')) }),
     own('own', { url: REPO + '/own.txt?ref=v1' }),
     kubectlApply('late', { from: task('find', { run: () => REPO + '/a.yaml' }) })`,
    {
      before: `const own = defineStep({ kind: 'own', sources: ({ url }) => [{ type: 'url', url }], apply() {} });`,
      more: `presets: { next: { version: '^2' } }`,
    },
  );
  repository.put({ 'own.txt': 'abc' });
  for (const version of ['1.1.0', '2.0.0']) await repository.publish(version);

  expect(await ok('lock')).toMatch(/pins 5 sources\.\nlate: not pinned: a source is known only after find/);
  const { format, plans } = parse(lockText());
  const { url } = repository;
  expect([format, plans[namespace].sources.map(({ sha256: _sha256, ...rest }) => rest)]).toEqual([
    1,
    [
      { url: `${url}/a.yaml` },
      { url: `${url}/own.txt?ref=v1` },
      { chart: 'demo', repo: url, range: '1.0.0', version: '1.0.0' },
      { chart: 'demo', repo: url, range: '^1', version: '1.1.0' },
      { chart: 'demo', repo: url, range: '^2', version: '2.0.0' },
    ],
  ]);
  expect(plans[namespace].sources[1].sha256).toBe(
    'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
  );

  const first = lockText();
  expect(await ok('lock')).toContain('Nothing has moved.');
  expect(lockText()).toBe(first);
});

test('up follows the lock file until lock --upgrade moves it within its range', async () => {
  const { ok, repository, version, clear } = await project(RANGED);
  await ok('lock');
  for (const next of ['1.2.0', '2.0.0']) await repository.publish(next);
  await clear();
  await ok('up', '--upgrade');
  expect(await version()).toBe('1.0.0');

  expect(await ok('lock', '--upgrade')).toMatch(/^moved +the chart "demo" \^1 of \S+ +1\.0\.0 -> 1\.2\.0$/m);
  await ok('up', '--frozen');
  expect(await version()).toBe('1.2.0');
});

test('content that has changed is refused by name, before any change', async () => {
  const first = `kubectlApply('first', { objects: [${JSON.stringify(configMap('first'))}] })`;
  const { ok, run, repository, clear, names } = await project(`${first}, ${RANGED}, ${FROM_URL}`);
  await ok('lock');
  await clear();
  repository.put({ 'a.yaml': configMap('a', { k: '2' }) });
  await repository.publish('1.0.0', { 'b.yaml': configMap('b') });
  const { exitCode, all } = await run('up');
  expect([exitCode, await names('cm')]).toEqual([1, []]);
  expect(all).toMatch(/"a".*a\.yaml has changed.*\n.*"app".*the chart "demo" \^1 of \S+ has changed/);
});

test('--frozen refuses a source that the lock file lacks', async () => {
  const { ok, run, write, names } = await project(RANGED);
  await ok('lock');
  write(`${RANGED}, ${FROM_URL}`);
  const { exitCode, all } = await run('up', '--frozen');
  expect([exitCode, all, await names('cm')]).toEqual([
    2,
    expect.stringContaining('a.yaml is not in slipway.lock'),
    [],
  ]);
  await ok('up');
});

test('a locked plan installs with its repository down, from a cache that is checked', async () => {
  const { ok, run, repository, cache, version } = await project(`${RANGED}, ${FROM_URL}`);
  await ok('lock');
  const folder = join(cache, 'v1/sha256');
  const damage = () => readdirSync(folder).forEach((name) => writeFileSync(join(folder, name), 'cut off'));
  damage();
  const { exitCode, all } = await run('up', '--offline');
  expect([exitCode, all]).toEqual([
    3,
    expect.stringContaining('is damaged in the cache, and --offline is set'),
  ]);

  await ok('render');
  repository.stop();
  await ok('up');
  await ok('up', '--offline');
  expect(await version()).toBe('1.0.0');
});

test('with no lock file, a run fetches an index once, and the next asks for nothing', async () => {
  const steps = ['a', 'b', 'c'].map(
    (id) => `helmChart('${id}', { repo: REPO, chart: 'demo', version: '1.0.0' })`,
  );
  const { ok, repository, cwd } = await project(steps.join());
  await ok('up');
  expect(repository.requests.splice(0)).toEqual(['/index.yaml', '/demo-1.0.0.tgz']);
  await ok('up');
  expect([repository.requests, existsSync(join(cwd, 'slipway.lock'))]).toEqual([[], false]);
});

test('runs that fill one cache at once leave it whole, and clearing it leaves other files', async () => {
  const { ok, cache, clear } = await project(`${RANGED}, ${FROM_URL}`);
  await Promise.all([ok('lock'), ok('lock'), ok('lock')]);
  await ok('render', '--offline', '--frozen');
  writeFiles(cache, { 'mine.txt': 'kept' });
  expect((await clear()).stdout).toMatch(/^Deleted 2 sources/);
  expect(readdirSync(cache, { recursive: true }).toSorted()).toEqual(['mine.txt', 'v1']);
});

test('no login reaches the lock file', async () => {
  const { ok, lockText } = await project(
    `helmChart('app', { repo: REPO, chart: 'demo', credentials: ${JSON.stringify(LOGIN)} }),
     kubectlApply('a', { from: REPO.replace('//', '//shipper:open%20sesame@') + '/a.yaml' })`,
    { login: LOGIN },
  );
  expect(await ok('lock')).toMatch(/pins 1 source\.\na: not pinned: a source's address holds a secret/);
  expect(lockText()).not.toMatch(/shipper|sesame/);
});

/** A server whose manifest is named after the values in the query, and a step for each query. */
async function projectWithQueries(...queries) {
  const manifestFor = (path) =>
    JSON.stringify(configMap(['cm', ...(path.match(/(?<==)\w+/g) ?? [])].join('-')));
  const { url } = await serve((request, response) => response.end(manifestFor(request.url)));
  const steps = queries.map((query, index) => `kubectlApply('s${index}', { from: '${url}/a${query}' })`);
  return { ...(await project(steps.join())), url, manifestFor };
}

test('addresses that differ in a query are two sources', async () => {
  const { ok, names } = await projectWithQueries('?design=blue', '?design=green', '?key=red');
  expect(await ok('lock')).toContain('pins 3 sources');
  await ok('up', '--frozen', '--offline');
  expect(await names('cm')).toEqual(['cm-blue', 'cm-green', 'cm-red']);
});

test('an address with a token is neither pinned nor cached, unless the plan has its digest', async () => {
  const { ok, run, write, names, lockText, cache, url, manifestFor } = await projectWithQueries(
    '?token=first',
    '?token=second',
  );
  expect(await ok('lock')).toContain('pins 0 sources');
  for (const flag of ['--frozen', '--offline'])
    expect((await run('up', flag)).all).toMatch(/a\?token=… is not in .* holds a secret cannot be locked/);
  await ok('up');
  expect([await names('cm'), /first|second/.test(lockText()), readdirSync(cache)]).toEqual([
    ['cm-first', 'cm-second'],
    false,
    [],
  ]);

  write(
    `kubectlApply('s0', { from: { url: '${url}/a?token=first', sha256: '${sha256(manifestFor('=first'))}' } })`,
  );
  await ok('render', '--frozen');
  await ok('render', '--frozen', '--offline');
});

test("an older lock file's shortened address gives no step another's content", async () => {
  const { ok, run, cwd, cache, names, namespace, url, manifestFor } = await projectWithQueries(
    '?design=blue',
    '',
  );
  const blue = manifestFor('=blue');
  const sources = [{ url: `${url}/a`, sha256: sha256(blue) }];
  writeFiles(cwd, { 'slipway.lock': { format: 1, plans: { [namespace]: { sources } } } });
  writeFiles(cache, { [`v1/sha256/${sha256(blue)}`]: blue });
  for (const command of ['up', 'diff', 'render', 'lock'])
    expect((await run(command)).all).toMatch(/"s1".*\/a has changed.*lock --upgrade/);

  await ok('lock', '--upgrade');
  await ok('up', '--frozen', '--offline');
  expect(await names('cm')).toEqual(['cm', 'cm-blue']);
});

test('a kustomization with a remote part is pinned as it builds', async () => {
  const { ok, repository, cwd, kube } = await project(`kubectlApply('k', { kustomize: './overlay' })`);
  writeFiles(cwd, {
    'overlay/kustomization.yaml': { namePrefix: 'k-', resources: [`${repository.url}/a.yaml`] },
  });
  await ok('lock');
  repository.stop();
  await ok('up', '--frozen');
  expect((await kube.get('cm/k-a')).data).toEqual({ k: '1' });
});

test.for([
  ['with CRLF and a byte order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`, 0, ''],
  ['with a merge conflict', (text) => `<<<<<<< HEAD\n${text}`, 2, 'slipway.lock has a merge conflict'],
  ['of a later format', (text) => text.replace('format: 1', 'format: 2'), 2, 'slipway.lock has format 2'],
  ['that is cut off', (text) => text.slice(0, -20), 2, 'slipway.lock is damaged at'],
])('a lock file %s', async ([, edit, code, said]) => {
  const { ok, run, cwd, lockText } = await project(FROM_URL);
  await ok('lock');
  writeFiles(cwd, { 'slipway.lock': edit(lockText()) });
  const { exitCode, all } = await run('render', '--frozen');
  expect([exitCode, all]).toEqual([code, expect.stringContaining(said)]);
});
