import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, defineStep, plan, run } from 'slipway';
import { task } from 'slipway/steps';
import { describe, expect, test } from 'vitest';
import { parseManifests } from '#kube';
import { BUNDLE } from '#platform';
import { planFile, slipway } from '../support/command.ts';
import { chartFiles, chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { serve } from '../support/servers.ts';

const folderOf = (body, files) =>
  folderWith({
    'plan.ts': planFile(`import { defineStep } from 'slipway';
      import { prerequisite } from 'slipway/steps';
      const own = (traits) => defineStep({ kind: 'own', apply() {}, ...traits });
      ${body}`),
    ...files,
  });
const command = (name, cwd) => slipway([name, 'plan.ts'], { cwd, env: { KUBECONFIG: join(cwd, 'none') } });

describe.concurrent('rights', () => {
  /** Each rule as a line, and the steps whose rights are said to be unknown. */
  async function roleOf(steps) {
    const cwd = folderOf(`export default plan('p', { namespace: 'shop', steps: [${steps}] });`);
    const { stdout, stderr, exitCode } = await command('role', cwd);
    const rules = parseManifests(stdout, 'the role').flatMap(({ metadata: { namespace = '*' }, rules }) =>
      rules.flatMap(({ verbs, resources, resourceNames = [] }) =>
        resources.map((one) => [namespace, one, ...resourceNames, verbs.join()].join(' ')),
      ),
    );
    return { rules, unknown: stderr.match(/^\S+(?=: what its own code)/gm) ?? [], stderr, exitCode };
  }

  test("the role has those of a user's step", async () => {
    const { rules, unknown } = await roleOf(`own({ rights: ({ name }) => [
      { resource: 'deployment/' + name, subresource: 'scale', verbs: ['patch'] },
      { resource: 'limitranges', namespace: '*', verbs: ['list'] },
      { resource: 'services', namespace: 'other', verbs: ['watch'] },
      { resource: { apiVersion: 'v1', kind: 'Pod', name: 'a', namespace: 'its' }, verbs: ['get'] },
    ] })('scale', { name: 'web' })`);
    expect(unknown).toEqual([]);
    expect(rules).toEqual(
      expect.arrayContaining([
        'shop deployments/scale web patch',
        '* limitranges list',
        'other services watch',
        'its pods a get',
      ]),
    );
  });

  const ready = 'ready: (_, context) => true';
  const later = "task('later', { run: () => [] })";
  test.each([
    ['says nothing', "own({})('a')", ['a']],
    ['has the kind of a built-in one', "own({ kind: 'helmChart' })('a')", ['a']],
    ['desires objects', "own({ apply: undefined, desire: () => ({ objects: [] }) })('a')", []],
    ['asks nothing', "own({ rights: () => [] })('a')", []],
    ['cannot tell', "own({ rights() {}, render: () => [] })('a')", ['a']],
    [
      'throws on a placeholder',
      `own({ rights: ({ of }) => of.map(String) })('a', { of: ${later} })`,
      ['later', 'a'],
    ],
    ['is given a ready function', `own({ rights: () => [] })('a', { ${ready} })`, ['a']],
    [
      'covers that function',
      `own({ rights: () => ({ can: [], alsoFor: 'ready' }) })('a', { ${ready} }), ${later}`,
      ['later'],
    ],
    ['covers the plan', `own({ rights: () => ({ can: [], alsoFor: 'plan' }) })('a'), ${later}`, []],
    [
      'is a prerequisite with a ready function',
      `prerequisite('a', { detect() {}, install: false, ${ready} })`,
      ['a'],
    ],
    [
      'is a prerequisite with rights',
      `prerequisite('a', { detect() {}, install: false, rights: [], ${ready} })`,
      [],
    ],
  ])('what is unknown of a step that %s', async (_, steps, expected) => {
    expect(await roleOf(steps)).toMatchObject({ unknown: expected, exitCode: 0 });
  });

  test('a malformed right is refused', async () => {
    const { stderr, exitCode } = await roleOf(
      "own({ rights: () => [{ resource: 'pods', verbs: 'get' }] })('a')",
    );
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringContaining(
        'Step "a" (own): "rights" must return a list of { resource, verbs, subresource, namespace }, but "0.verbs" does not fit.',
      ),
    ]);
  });
});

test("types are written for the chart of a user's step, and not for a step that has none", async () => {
  const cwd = folderOf(
    `const addOn = own({
      types: { from: ['name'], chart: ({ name }) => ({ chart: './' + name }) },
      validate(_, { given }) { if (!given.has('size')) throw new Error('it needs a size.'); },
    });
    const silent = own({ types: false, render() { throw new Error('It was rendered.'); } });
    const late = addOn('late', { name: task('pick', { run: () => 'chart' }), size: 1 });
    export default plan('p', { steps: [addOn('db', { name: 'chart', size: 1 }), late, silent('silent')] });`,
    Object.fromEntries(
      Object.entries(chartFiles({}, { 'values.yaml': { replicas: 1 } })).map(([name, content]) => [
        `chart/${name}`,
        content,
      ]),
    ),
  );
  const { stdout, stderr } = await command('types', cwd);
  expect(stdout + stderr).toMatch(/late.*its option "name" is/);
  expect(stdout + stderr).not.toContain('silent');
  expect(readdirSync(join(cwd, 'slipway-types'))).toEqual(['db.ts']);
  expect(readFileSync(join(cwd, 'slipway-types/db.ts'), 'utf8')).toContain('replicas?: number');
});

test('what a step desires is in its role and in the lock file, with no trait', async () => {
  const url = `${(await serve((_request, response) => response.end(JSON.stringify(configMap('a'))))).url}/a.yaml`;
  const desired = JSON.stringify({ objects: { from: url }, release: { name: 'app', chart: chartWith({}) } });
  const cwd = folderOf(
    `export default plan('p', { namespace: 'shop', steps: [own({ apply: undefined, desire: () => (${desired}) })('a')] });`,
  );
  await command('lock', cwd);
  expect(readFileSync(join(cwd, 'slipway.lock'), 'utf8')).toContain(url);
  const roles = parseManifests((await command('role', cwd)).stdout, 'the role');
  const { rules } = roles.find(({ metadata }) => metadata.namespace === 'shop');
  expect(rules.flatMap(({ resources }) => resources)).toEqual(
    expect.arrayContaining(['configmaps', 'secrets']),
  );
});

test("job refuses a plan whose cluster is a user's local one", async () => {
  const cwd = folderOf(
    `export default plan('p', { cluster: own({ cluster: 'provides', local: true })('k3d') });`,
  );
  const { stderr, exitCode } = await command('job', cwd);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('but the plan\'s is the own "k3d".')]);
});

test("connect opens the tunnel of a user's step", async () => {
  const tunnel = { host: '127.0.0.1', port: 1, url: 'http://127.0.0.1:1' };
  const database = defineStep({
    kind: 'database',
    cluster: 'none',
    apply: () => ({ tunnel }),
    read: () => ({ output: { tunnel } }),
    tunnel: (result) => result.tunnel,
  });
  const shop = plan('p', { steps: [database('db'), task('other', { run() {} })] });
  expect(await connect(shop, (tunnels) => tunnels)).toEqual({ db: tunnel });
  await expect(connect(shop, () => {}, { step: 'other' })).rejects.toThrow(
    '"other" opens no tunnel. Add a step that does, such as portForward.',
  );
});

test.each([
  ['holds images', { relocation: () => Promise.resolve(undefined) }, []],
  ['holds none', {}, ['web:1']],
])("in a bundle that %s, what a user's step is given to load", async (_, bundle, expected) => {
  const load = defineStep({
    kind: 'load',
    cluster: 'none',
    apply: ({ references }) => references,
    withoutImages: (options) => ({ ...options, references: [] }),
  });
  const loaded = load('load', { references: ['web:1'] });
  const { outputs } = await run(plan('p', { outputs: { loaded } }), { [BUNDLE]: bundle });
  expect(outputs.loaded).toEqual(expected);
});

test.each([true, false])(
  "a step on no cluster sees whether a user's cluster is simulated: %s",
  async (simulated) => {
    let tell;
    const seen = new Promise((resolve) => (tell = resolve));
    const provider = defineStep({
      kind: 'own',
      cluster: 'provides',
      simulated,
      apply: () => seen.then(() => Promise.reject(new Error('The test needs no cluster.'))),
    });
    const build = defineStep({ kind: 'build', cluster: 'none', apply: (_, { sandbox }) => tell(sandbox) });
    await expect(run(plan('p', { cluster: provider('cluster'), steps: build('build') }))).rejects.toThrow(
      'needs no cluster',
    );
    expect(await seen).toBe(simulated);
  },
);
