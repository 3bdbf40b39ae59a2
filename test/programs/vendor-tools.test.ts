import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { list } from 'tar';
import { describe, expect, test } from 'vitest';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { eventsIn, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { ELSEWHERE, HERE, saying, sha256, tarOf, vendorSite } from '../support/vendor.ts';

const declare = (version, downloads) => `tool('flux', ${JSON.stringify({ version, downloads })})`;

/** The step `first` leaves a file, which shows whether the run has begun. */
const planWith = (flux, more = '') => `import { writeFileSync } from 'node:fs';
import { input, plan } from 'slipway';
import { defineStep } from 'slipway/define';
import { shell, task, tool } from 'slipway/steps';
const flux = ${flux};
const first = task('first', { run: (_, { cwd }) => writeFileSync(cwd + '/begun', '') });
const ask = (id, options) => shell(id, { after: [first], run: async (_, { $ }) => (await $\`flux\`).stdout.trim(), ...options });
export default plan('p', { outputs: { said: ask('ask', { tools: [flux] }), ${more} } });`;

function project(...parts) {
  const [cwd, cache, other] = [folderWith(), folderWith(), folderWith({ flux: saying('from PATH') })];
  chmodSync(join(other, 'flux'), 0o755);
  const env = {
    SLIPWAY_CACHE: cache,
    SLIPWAY_SOURCE_CACHE: cache,
    SLIPWAY_FLUX: join(other, 'flux'),
    PATH: [other, process.env.PATH].join(delimiter),
  };
  const write = (...given) => writeFileSync(join(cwd, 'plan.ts'), planWith(...given));
  const command = (args, more) => slipway(args.split(' '), { cwd, env: { ...env, ...more } });
  const up = async (flags = '', more = {}) => {
    const { stdout, exitCode } = await command(`up plan.ts --json ${flags}`.trim(), more);
    return { ...eventsIn(stdout).at(-1), exitCode };
  };
  write(...parts);
  return { cwd, cache, env, write, command, up, hasBegun: () => existsSync(join(cwd, 'begun')) };
}

test('the declared version runs, beside another one, and only what is needed is fetched', async () => {
  const site = await vendorSite();
  const [v1, v2, v3] = ['1', '2', '3'].map((version) =>
    declare(version, {
      [HERE]: site.publish(`v${version}`, tarOf({ 'dist/flux': saying(`v${version}`) })),
      [ELSEWHERE]: site.publish(`v${version}-elsewhere`, saying('elsewhere')),
    }),
  );
  const { up, command } = project(
    v1,
    `newer: ask('newer', { tools: [first.map(() => ${v2})] }),
     skipped: ask('skipped', { tools: [${v3}], when: first.map(() => false) }),
     withEnv: ask('env', { tools: [flux], run: async (_, { $ }) => (await $({ env: process.env })\`flux\`).stdout }),
     own: defineStep({ kind: 'own', tools: [flux], apply: async (_, { exec }) => (await exec('flux', [])).stdout + (await exec(flux, [])).stdout })('own')`,
  );
  await command('graph plan.ts');
  await command('render plan.ts');
  expect(site.requests).toEqual([]);
  expect((await up()).outputs).toEqual({ said: 'v1', newer: 'v2', withEnv: 'v1\n', own: 'v1\nv1\n' });
  expect(site.requests).toEqual(['v1', 'v2']);
});

describe('before any step starts', () => {
  const archive = () => tarOf({ flux: saying('v1') });
  test.for([
    [
      'a missing platform',
      3,
      `flux 1 has no download for ${HERE}, only for ${ELSEWHERE}.`,
      (site) => ({ [ELSEWHERE]: site.publish('a', archive()) }),
    ],
    [
      'a wrong checksum',
      1,
      `flux 1: URL/a has the SHA-256 ${sha256('other')}, but ${sha256('')} was expected.`,
      (site) => ({ [HERE]: { ...site.publish('a', 'other'), sha256: sha256('') } }),
    ],
    [
      'an archive without the program',
      3,
      'flux 1: URL/a has no file "flux". It has "README".',
      (site) => ({ [HERE]: site.publish('a', tarOf({ README: 'x' })) }),
    ],
    [
      'a download that is cut off',
      1,
      'flux 1: URL/a: other side closed.',
      (site) => {
        const download = site.publish('a', archive());
        site.files.set('a', (response) =>
          response.writeHead(200, { 'content-length': 100 }).write('#!', () => response.destroy()),
        );
        return { [HERE]: download };
      },
    ],
  ])('%s ends the run', async ([, exitCode, message, downloadsAt]) => {
    const site = await vendorSite();
    const { up, hasBegun } = project(declare('1', downloadsAt(site)));
    const result = await up();
    expect(result.error.message).toContain(`Step "ask" (shell): ${message.replace('URL', site.url)}`);
    expect([result.exitCode, hasBegun()]).toEqual([exitCode, false]);
  });
});

test('a tool that its step does not list, or lists in two versions, is refused', async () => {
  const site = await vendorSite();
  const [v1, v2] = ['1', '2'].map((version) =>
    declare(version, { [HERE]: site.publish(version, saying(version)) }),
  );
  const { up, write } = project(v1, `unlisted: task('unlisted', { run: (_, { exec }) => exec(flux, []) })`);
  expect((await up()).error.message).toContain('flux 1 is not fetched here. List it in the "tools"');
  write(v1, `both: ask('both', { tools: [flux, ${v2}] })`);
  expect((await up()).error.message).toContain(
    'option "tools" has flux 1 and flux 2. Give each a step of its own.',
  );
});

test('the cache serves runs at once and offline, and never a damaged or an older program', async () => {
  const site = await vendorSite();
  const download = site.publish('v1', saying('v1'));
  const { up, command, write, cache, cwd } = project(declare('1', { [HERE]: download }));
  const said = async (...args) => (await up(...args)).outputs.said;
  expect((await up('--offline')).error.code).toBe('NOT_CACHED');
  expect(await Promise.all([said(), said()])).toEqual(['v1', 'v1']);
  expect(readdirSync(join(cache, 'v1/sha256'))).toEqual([download.sha256]);
  expect(await said('--offline')).toBe('v1');

  writeFileSync(join(cache, 'v1/sha256', download.sha256), saying('damaged'));
  expect((await up('--offline')).error.message).toContain(`${download.url} is damaged in the cache`);
  expect((await command('tools list --plan plan.ts')).stdout).toBe('flux 1 is not in the cache');
  expect((await command('tools install --plan plan.ts')).stdout).toBe('flux 1 is in the cache');

  const unwritable = { SLIPWAY_SOURCE_CACHE: join(cwd, 'plan.ts/cache') };
  expect(await said('', unwritable)).toBe('v1');
  expect((await command('tools install --plan plan.ts', unwritable)).stderr).toContain(
    'cannot be written to the cache',
  );

  write(declare('2', { [HERE]: { ...site.publish('v2', saying('v2')), sha256: download.sha256 } }));
  expect((await up()).error.message).toContain(`flux 2: ${site.url}/v2 has the SHA-256`);
  expect((await command('cache clear')).stdout).toContain('Deleted 1 source');
});

test('lock pins every platform, and fetches only this one', async () => {
  const site = await vendorSite();
  const downloads = {
    [HERE]: site.publish('a', saying('v1')),
    [ELSEWHERE]: site.publish('b', saying('other')),
  };
  const { up, command, cwd, hasBegun } = project(declare('1.10', downloads));
  expect([(await up('--frozen')).error.code, hasBegun()]).toEqual(['NOT_LOCKED', false]);
  expect((await command('lock plan.ts')).stdout).toContain('slipway.lock pins 2 sources.');
  expect(readFileSync(join(cwd, 'slipway.lock'), 'utf8')).toContain(downloads[ELSEWHERE].sha256);
  expect(site.requests).toEqual(['a']);
  site.stop();
  expect((await command('lock plan.ts --check')).exitCode).toBe(0);
  expect((await command('lock plan.ts')).stdout).toContain('Nothing has moved.');
  expect((await up('--frozen --offline')).outputs.said).toBe('v1');
});

test.runIf(canBundle)(
  'a bundle holds the tool of its platform, and runs it with no network and no home',
  async () => {
    const site = await vendorSite();
    const downloads = {
      [HERE]: site.publish('a', tarOf({ flux: saying('v1') })),
      [ELSEWHERE]: site.publish('b', saying('other')),
    };
    const { cwd, env, command, write } = project(declare('1', downloads));
    const { file, stdout } = await bundleOf(cwd, [], env);
    expect(stdout).toMatch(/with 1 source .*\nThe machine that runs it needs: bash\.$/);
    write(declare('1', { [HERE]: downloads[HERE] }));
    expect((await command(`bundle plan.ts --out other --platform ${ELSEWHERE}`)).stderr).toContain(
      `flux 1 has no download for ${ELSEWHERE}`,
    );
    site.stop();

    const run = bareMachine({ programs: ['bash'], HOME: '/dev/null', TMPDIR: folderWith() });
    expect(eventsIn((await run(file, ['up', '--json'])).stdout).at(-1).outputs).toEqual({ said: 'v1' });
    expect(
      eventsIn((await run(file, ['contents', '--json'])).stdout).filter(({ type }) => /tool|url/.test(type)),
    ).toEqual([{ type: 'tool', name: 'flux', version: '1', sha256: downloads[HERE].sha256 }]);
  },
);

test('a bundle for another platform holds that tool alone, and is tried with the one for this machine', async () => {
  const site = await vendorSite();
  const manifest = '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"flux"}}';
  const downloads = {
    [HERE]: site.publish('a', saying(manifest)),
    [ELSEWHERE]: site.publish('b', saying('other')),
  };
  const stem = `node-v24.11.1-${ELSEWHERE.replace('amd64', 'x64')}`;
  const node = site.publish(
    `nodejs.org/dist/v24.11.1/${stem}.tar.gz`,
    tarOf({ [`${stem}/bin/node`]: saying('node') }),
  );
  site.publish('nodejs.org/dist/v24.11.1/SHASUMS256.txt', `${node.sha256}  ${stem}.tar.gz\n`);
  const { cwd, env } = project(
    declare('1', downloads),
    `own: defineStep({ kind: 'own', tools: [flux], desire: async (_, { exec }) => ({ objects: { objects: [JSON.parse((await exec(flux, [])).stdout)] } }) })('own')`,
  );
  const { file } = await bundleOf(cwd, ['--platform', ELSEWHERE], { ...env, SLIPWAY_MIRROR: site.url });
  const names = [];
  list({ sync: true, onReadEntry: ({ path }) => names.push(path) })
    .on('error', () => {})
    .end(readFileSync(file).subarray(4096, -65));
  expect(names.filter((name) => name.startsWith('sources/v1/sha256/'))).toEqual([
    `sources/v1/sha256/${downloads[ELSEWHERE].sha256}`,
  ]);
});
