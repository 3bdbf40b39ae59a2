import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findTool } from '#core';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartFiles, folderWith } from '../support/files.ts';
import { job, object } from '../support/objects.ts';

const fresh = useCluster();

/** Each has characters that JSON, Go and URLs escape. */
const canary = (way) => `canary-${way}-"q"&<é>`;
const WAYS = ['flag', 'file', 'env', 'sensitive', 'given', 'generated', 'read', 'manifest', 'task', 'values'];
const formsOf = (text) => [text.slice(0, text.indexOf('"')), btoa(text.slice(0, 12))];

const SOURCE = `import { input, all } from 'slipway';
import { secret, patch, check } from 'slipway/steps';
const canary = ${canary.toString()};
const anyText = { '~standard': { version: 1, vendor: 'x', validate: (value) => ({ value }) } };
const [flag, file, env] = ['flag', 'file', 'env'].map((name) => input(name, anyText, { secret: true }));
const login = secret('login', { keys: { given: canary('given'), generated: { generate: () => canary('generated') } } });
const read = waitFor('read', { resource: 'secret/theirs', until: (one) => Buffer.from(one.data.k, 'base64').toString() });
const made = task('made', { once: true, with: { flag }, run: (values, { log }) => (log('using ' + values.flag), canary('task')) });
const values = { flag, file, env, read, made, marked: sensitive(canary('sensitive')), values: sensitive(canary('values')),
  given: login.map((keys) => keys.given), generated: login.map((keys) => keys.generated) };
const joined = all(values).map((each) => Object.values(each).join(' '));
const manifest = kubectlApply('manifest', { objects: [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'manifest' }, stringData: { k: canary('manifest') } }] });

export default plan(process.env.NAMESPACE, {
  namespace: process.env.NAMESPACE,
  steps: [
    helmChart('printer', { chart: './chart', values: { all: values }, after: [manifest] }),
    kubectlApply('quoted', { objects: Object.entries(values).slice(0, 3).map(([name, value]) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, labels: { value } } })) }),
    kubectlApply('variables', { yaml: '{apiVersion: v1, kind: ConfigMap, metadata: {name: v, labels: {a: "$A"}}}', variables: { A: joined } }),
    patch('patched', { resource: 'secret/theirs', labels: { a: read } }),
    shell('echoed', { with: { joined }, run: ({ joined }, { $ }) => $\`ps -A -ww -o args= > processes; echo \${joined}; echo \${joined} | base64 -w0 >&2; exit 1\` }),
    task('thrown', { with: { joined }, run: ({ joined }) => Promise.reject(new Error(JSON.stringify(joined) + encodeURIComponent(joined))) }),
  ],
  outputs: { ...values, url: text\`https://user:\${flag}@example.com\` },
});`;

test('a canary planted in every way that a secret can enter is in no output, file or argv', async () => {
  const { kube, kubeconfig, namespace, createNamespace } = fresh();
  await createNamespace();
  await kube.create(object('v1', 'Secret', 'theirs', { stringData: { k: canary('read') } }));
  const printer = job(
    'printer',
    {
      container: {
        command: ['sh', '-c', 'env | grep canary; echo "$MANIFEST" | base64; exit 1'],
        envFrom: [{ secretRef: { name: 'values' } }],
        env: [{ name: 'MANIFEST', valueFrom: { secretKeyRef: { name: 'manifest', key: 'k' } } }],
      },
    },
    { backoffLimit: 0 },
  );
  const chart = chartFiles({
    'job.yaml': printer,
    'values.yaml':
      'apiVersion: v1\nkind: Secret\nmetadata: {name: values}\nstringData: {{ toJson .Values.all }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: careless}\ndata: {{ toJson .Values.all }}\n',
  });
  const cwd = folderWith({
    'plan.ts': planFile(SOURCE),
    ...Object.fromEntries(Object.entries(chart).map(([path, content]) => [`chart/${path}`, content])),
    'secrets.env': `file='${canary('file')}'\n`,
  });
  const [kept, TMPDIR] = [
    folderWith({ helm: `#!/bin/sh\necho "$@" >> "$(dirname "$0")/argv"\nexec '${findTool('helm')}' "$@"\n` }),
    folderWith(),
  ];
  const env = {
    KUBECONFIG: kubeconfig,
    NAMESPACE: namespace,
    SLIPWAY_INPUT_ENV: canary('env'),
    SLIPWAY_HELM: join(kept, 'helm'),
    SLIPWAY_DEBUG: '1',
    TMPDIR,
  };
  const command = async (name, ...args) =>
    (
      await slipway([name, 'plan.ts', '--inputs=secrets.env', `--input=flag=${canary('flag')}`, ...args], {
        cwd,
        env,
        all: true,
      })
    ).all;

  const printed = {
    up: await command('up', '--keep-going', `--report=${join(kept, 'report')}`),
    json: await command('up', '--keep-going', '--json'),
    diff: await command('diff'),
    render: await command('render'),
    status: await command('status'),
    output: await command('output'),
  };
  // The pod has printed them, and the server has quoted them.
  expect(printed.up).toMatch(/\| \w+=\[redacted\]/);
  expect(printed.up).toMatch(/Invalid value: "\[redacted\]"/);
  expect([printed.render, printed.output]).toEqual([
    expect.stringContaining('name: careless'),
    expect.stringContaining('url: https://user:[redacted]@example.com'),
  ]);

  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile());
  const files = Object.fromEntries(
    [...filesIn(kept), ...filesIn(TMPDIR)].map((path) => [path, readFileSync(path, 'utf8')]),
  );
  // The one that this test itself has put on a command line aside.
  const processes = readFileSync(join(cwd, 'processes'), 'utf8').replaceAll(/--input=flag=\S+/g, '');
  const state = JSON.stringify([
    await kube.list('cm', { namespace: 'slipway' }),
    (await kube.list('secrets', { namespace: 'slipway' })).map(({ metadata }) => metadata),
  ]);
  const everything = { ...printed, ...files, processes, state, down: await command('down', '--yes') };
  expect(Object.keys(files).join()).toMatch(/argv.*logs\/.*printer/);

  const { token, 'client-key-data': key } = JSON.parse(readFileSync(kubeconfig, 'utf8')).users[0].user;
  const forms = [...WAYS.map(canary).flatMap(formsOf), (token ?? key).slice(0, 200)];
  const leaks = Object.entries(everything).flatMap(([place, text]) =>
    forms.filter((form) => text.includes(form)).map((form) => `${form} in ${place}`),
  );
  expect(leaks).toEqual([]);
});
