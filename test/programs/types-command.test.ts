import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { create } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { slipway } from '../support/command.ts';
import { chartFiles, folderWith, writeFiles } from '../support/files.ts';

const crd = (kind) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.example.com` },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: {
              status: { type: 'object', properties: { phase: { type: 'string', enum: ['Up', 'Down'] } } },
            },
          },
        },
      },
    ],
  },
});
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
const planOf = (steps, before = '') => `import { group, input, plan } from 'slipway';
import { helmChart, kubectlApply, secret, task, waitFor } from 'slipway/steps';
${before}
export default plan('shop', { steps: [${steps}] });`;
const pack = (files) =>
  create({ gzip: true, sync: true, cwd: folderWith(under('chart', files)) }, ['chart']).read();
const types = (cwd, ...args) => slipway(['types', ...(args.length > 0 ? args : ['plan.ts'])], { cwd });
const read = (cwd, name) => readFileSync(join(cwd, 'slipway-types', name), 'utf8');
const SMALL = under('chart', chartFiles({}, { 'values.yaml': { replicas: 1 } }));

async function serve(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test('the types of a chart and of CRDs check a plan, which still loads', async () => {
  const archive = pack(
    chartFiles(
      { 'crd.yaml': `{{ if .Values.withCrds }}${JSON.stringify(crd('Gadget'))}{{ end }}` },
      {
        'Chart.yaml': {
          apiVersion: 'v2',
          name: 'demo',
          version: '1.0.0',
          dependencies: [{ name: 'db', version: '1.0.0', alias: 'store' }],
        },
        'values.yaml':
          '# -- How many pods\nreplicas: 1\nwithCrds: false\nlabels: {}\nimage:\n  tag: latest\n',
        'crds/widget.yaml': crd('Widget'),
        'charts/db-1.0.0.tgz': pack(
          chartFiles({}, { name: 'db', 'values.yaml': { user: 'x' }, 'crds/table.yaml': crd('Table') }),
        ),
      },
    ),
  );
  const index = {
    apiVersion: 'v1',
    entries: { demo: [{ apiVersion: 'v2', name: 'demo', version: '1.0.0', urls: ['demo-1.0.0.tgz'] }] },
  };
  const repo = await serve(({ url }, response) =>
    response.end(url.endsWith('.tgz') ? archive : JSON.stringify(index)),
  );
  const steps = (type) => `
    helmChart${type}('app', { repo: '${repo}', chart: 'demo', when: false, values: { withCrds: true, store: { user: task('t', { run: () => 'x' }) } } }),
    group('edge', {}, () => kubectlApply('crds', { from: './crd.yaml' })),
    kubectlApply('plain', { objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }] })`;
  const cwd = folderWith({ 'plan.ts': planOf(steps('')), 'crd.yaml': crd('Route') });

  expect(await types(cwd)).toMatchObject({
    exitCode: 0,
    stderr: '',
    stdout:
      'written  slipway-types/app.ts        Values, Gadget, Table, Widget\nwritten  slipway-types/edge+crds.ts  Route',
  });
  expect(read(cwd, 'app.ts')).toContain(
    '   * How many pods\n   * @default 1\n   */\n  replicas?: number | null;',
  );

  const imports = `import { Widget, type Values } from './slipway-types/app.ts';`;
  const waits = `waitFor('one', { resource: Widget('a'), until: (widget) => widget.status?.phase === 'Up' }),
    waitFor('all', { resource: Widget(), all: true, until: (widgets) => widgets[0]?.status?.phase }),
    waitFor('later', { resource: task('name', { run: () => 'a' }).map((name) => Widget(name)), until: (widget) => widget.status?.phase }),
    task('list', { run: async (_, { kube }) => [(await kube.list(Widget()))[0]?.status?.phase, (await kube.get(Widget('a')))?.status?.phase] })`;
  writeFiles(cwd, {
    'plan.ts': planOf(`${steps('<Values>')}, ${waits}`, imports),
    'wrong.ts': planOf(
      `helmChart<Values>('a', { chart: 'a', values: { image: { tagg: 'x' } } }),
      waitFor('b', { resource: Widget('a'), until: (widget) => widget.status?.phase === 'Ready' }),
      helmChart('c', { chart: 'a', versoin: '1' })`,
      imports,
    ),
    'package.json': { type: 'module' },
    'tsconfig.json': {
      extends: resolve('tsconfig.json'),
      compilerOptions: { noUnusedLocals: false },
      include: ['.'],
    },
  });
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  const { stdout } = await execa(resolve('node_modules/.bin/tsc'), { cwd, reject: false });
  expect(stdout.split(/\n(?! )/)).toEqual([
    expect.stringMatching(
      /^wrong.ts\(4,.*'tagg' does not exist in type 'Inputs<ValuesImage> \| Output<ValuesImage[^{]*$/s,
    ),
    expect.stringMatching(/^wrong.ts\(5,.*"Ready".* have no overlap/),
    expect.stringMatching(/^wrong.ts\(6,\d+\): error TS\d+: Object literal .*'versoin'/),
  ]);
  expect((await types(cwd)).stdout).toMatch(/^unchanged .*\nunchanged .*$/);

  rmSync(join(cwd, 'slipway-types'), { recursive: true });
  expect(await types(cwd)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Use "import type"'),
  });
});

test('it asks no cluster, and says which steps it could not type', async () => {
  const requests = [];
  const server = await serve(({ url }, response) => (requests.push(url), response.writeHead(404).end()));
  const cwd = folderWith({
    ...SMALL,
    kubeconfig: {
      'current-context': 'a',
      contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
      clusters: [{ name: 'a', cluster: { server } }],
      users: [{ name: 'a', user: {} }],
    },
    'plan.ts': planOf(
      `helmChart('good', { chart: './chart', valuesFiles: 'absent.yaml', values: { login: secret('login', { keys: { password: { generate: 24 } } }) } }),
      helmChart('late', { chart: task('pick', { run: () => './chart' }) }),
      helmChart('asked', { chart: input('chart', text) }),
      helmChart('lost', { chart: './nowhere' })`,
      `const text = { '~standard': { version: 1, vendor: 'test', validate: (value) => (value ? { value } : { issues: [{ message: 'no text' }] }) } };`,
    ),
  });
  const { stdout, stderr, exitCode } = await slipway(['types', 'plan.ts'], {
    cwd,
    env: { KUBECONFIG: join(cwd, 'kubeconfig') },
  });
  expect([stdout, exitCode, requests]).toEqual(['written  slipway-types/good.ts  Values', 1, []]);
  expect(stderr.split('\n')).toEqual([
    'late: not typed: its option "chart" is known only after pick.',
    'asked: not typed: its option "chart" is known only after input chart.',
    expect.stringMatching(/^lost: not typed: .*"\.\/nowhere" .* does not exist\.$/),
  ]);
  expect((await types(cwd, 'plan.ts', '--input', 'chart=./chart')).stdout).toContain(
    'slipway-types/asked.ts',
  );
});

test('it replaces and removes only its own files', async () => {
  const charts = (...ids) => planOf(ids.map((id) => `helmChart('${id}', { chart: './chart' })`));
  const cwd = folderWith({ ...SMALL, 'plan.ts': charts('dropped', 'broken', 'shared'), 'linked.ts': 'mine' });
  await types(cwd);
  const [dropped, broken, shared] = ['dropped.ts', 'broken.ts', 'shared.ts'].map((name) => read(cwd, name));
  const newer = dropped.replace('"format":1', '"format":2');
  writeFiles(cwd, {
    ...under('slipway-types', { 'mine.ts': 'mine', 'copy.ts': dropped, 'newer.ts': newer }),
    'chart/values.yaml': { size: 1 },
    'other.ts': charts('shared'),
    'plan.ts': charts('mine', 'link', 'newer', 'shared', 'Shared').replace(
      '[',
      `[helmChart('broken', { chart: './nowhere' }), `,
    ),
  });
  symlinkSync('../linked.ts', join(cwd, 'slipway-types/link.ts'));

  expect(await types(cwd, 'other.ts')).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('a step of plan.ts'),
  });
  expect(read(cwd, 'shared.ts')).toBe(shared);

  const { stdout, stderr, exitCode } = await types(cwd);
  expect([stdout, exitCode]).toEqual([
    'removed  slipway-types/dropped.ts\nwritten  slipway-types/shared.ts   Values',
    1,
  ]);
  expect(stderr.match(/^\w+/gm)).toEqual(['broken', 'mine', 'link', 'newer', 'Shared']);
  expect(
    Object.fromEntries(readdirSync(join(cwd, 'slipway-types')).map((name) => [name, read(cwd, name)])),
  ).toEqual({
    'broken.ts': broken,
    'copy.ts': dropped,
    'link.ts': 'mine',
    'mine.ts': 'mine',
    'newer.ts': newer,
    'shared.ts': expect.stringContaining('size?: '),
  });
});

test('a chart that does not render has its values typed, and loses no custom resource', async () => {
  const cwd = folderWith({
    ...under('chart', chartFiles({ 'crd.yaml': crd('Widget') })),
    'plan.ts': planOf(`helmChart('a', { chart: './chart' })`),
  });
  await types(cwd);
  writeFiles(cwd, { 'chart/templates/a.yaml': '{{ required "give a host" .Values.host }}' });
  expect((await types(cwd)).stderr).toMatch(/does not render: .*give a host.*\n.*it would lose Widget/);
  rmSync(join(cwd, 'slipway-types/a.ts'));
  expect(await types(cwd)).toMatchObject({ exitCode: 0, stdout: 'written  slipway-types/a.ts  Values' });
});

test('--check names what is missing, changed or left over, writes nothing, and takes CRLF', async () => {
  const values = '# -- How many pods,\n# at the least\nreplicas: 1\nscript: |\n  one\n  two\n';
  const steps = (...ids) => planOf(ids.map((id) => `helmChart('${id}', { chart: './chart' })`).join());
  const cwd = folderWith({
    ...under('chart', chartFiles({}, { 'values.yaml': values })),
    'plan.ts': steps('a', 'b', 'c'),
  });
  const check = () => types(cwd, 'plan.ts', '--check');
  const files = () => readdirSync(join(cwd, 'slipway-types')).map((name) => [name, read(cwd, name)]);
  expect((await check()).exitCode).toBe(1);
  expect(readdirSync(cwd)).not.toContain('slipway-types');

  await types(cwd);
  const withCrlf = [
    ...files().map(([name, text]) => [`slipway-types/${name}`, text]),
    ['chart/values.yaml', values],
  ];
  writeFiles(cwd, Object.fromEntries(withCrlf.map(([path, text]) => [path, text.replaceAll('\n', '\r\n')])));
  expect(await check()).toMatchObject({ exitCode: 0, stderr: '' });

  writeFiles(cwd, { 'plan.ts': steps('a', 'b', 'd'), 'slipway-types/b.ts': `${read(cwd, 'b.ts')}// Mine\n` });
  const before = files();
  const { stdout, stderr, exitCode } = await check();
  expect(stdout.split('\n').map((line) => line.split(/ {2,}/, 2).join(': '))).toEqual([
    'left over: slipway-types/c.ts',
    'unchanged: slipway-types/a.ts',
    'changed: slipway-types/b.ts',
    'missing: slipway-types/d.ts',
  ]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('The types are stale')]);
  expect(files()).toEqual(before);
});
