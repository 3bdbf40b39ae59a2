import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sensitive, text } from 'slipway';
import { helmChart, kubectlApply, patch, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, object } from '../support/objects.ts';
import { entriesOf } from '../support/recordings.ts';

const fresh = useCluster();
const TOKEN = 'open-sesame-4711';
const token = sensitive(TOKEN);
const recordOf = async ({ kube, namespace }) => Object.values(await entriesOf(kube, namespace)).join('\n');

test('a task has its secret stored only while it has an undo', async () => {
  const cluster = fresh();
  const calls = [];
  const stepsWith = (more) => {
    const login = task('login', {
      once: true,
      with: { url: text`https://app:${token}@db` },
      run: ({ url }) => (calls.push('run'), { opened: `${url}/shop` }),
      ...more,
    });
    return [task('use', { with: login, run: ({ opened }) => void calls.push(opened) })];
  };
  const undo = (values) => calls.push(values);

  const stored = [];
  for (const more of [{}, {}, { undo }, {}, { undo }]) {
    await cluster.install(stepsWith(more));
    stored.push((await recordOf(cluster)).includes(TOKEN));
  }
  await cluster.remove(stepsWith({ undo }));
  const url = `https://app:${TOKEN}@db`;
  expect(stored).toEqual([false, false, true, false, true]);
  expect(calls).toEqual(['run', ...Array(5).fill(`${url}/shop`), { url }]);
});

test('the answers behind a "when" are stored, unless they have a secret', async () => {
  const cluster = fresh();
  const gatedBy = (id, answer) =>
    kubectlApply(`after-${id}`, {
      objects: [configMap(id)],
      when: task(id, { run: () => answer }).map(Boolean),
    });
  await cluster.install([
    gatedBy('plain', 'a-plain-answer'),
    gatedBy('echo', `Bearer ${TOKEN}`),
    task('uses', { with: token, run() {} }),
  ]);
  const record = await recordOf(cluster);
  expect([record.includes('a-plain-answer'), record.includes(TOKEN)]).toEqual([true, false]);
});

test('a patch stores no secret that it writes, and is still undone unless the field has changed', async () => {
  const cluster = fresh();
  const { kube } = cluster;
  await cluster.createNamespace();
  await kube.create(object('v1', 'Secret', 'login'));
  await kube.create(configMap('conf', { a: 'before', b: 'before' }));
  const steps = [
    patch('login', {
      resource: 'secret/login',
      merge: { stringData: { key: 'a-plain-literal', other: token } },
    }),
    patch('conf', { resource: 'cm/conf', merge: { data: { a: text`x:${token}`, b: token } } }),
  ];
  await cluster.install(steps);
  const first = await recordOf(cluster);
  await cluster.install(steps);
  expect(await recordOf(cluster)).toBe(first);
  expect([TOKEN, btoa('a-plain-literal')].filter((one) => first.includes(one))).toEqual([]);
  expect((await cluster.status(steps)).map(({ state }) => state)).toEqual(['ready', 'ready']);

  await kube.patch('cm/conf', { data: { b: 'theirs' } });
  await kube.patch('secret/login', { stringData: { other: 'theirs' } });
  await cluster.remove();
  expect([(await kube.get('secret/login')).data, (await kube.get('cm/conf')).data]).toEqual([
    { other: btoa('theirs') },
    { a: 'before', b: 'theirs' },
  ]);
});

test('the history has no secret that a step names in a change', async () => {
  const { install, kube, namespace } = fresh();
  await install([
    task('t', { once: true, with: token, run: (one, { record }) => record.changed('create', `key ${one}`) }),
  ]);
  const { data } = await kube.get(`secret/slipway.${namespace}.history`, { namespace: 'slipway' });
  const [{ changes }] = JSON.parse(gunzipSync(Buffer.from(data.runs, 'base64')));
  expect(changes[0].object).toBe('key [redacted]');
});

test('two installs of the same secret share no digest', async () => {
  const chart = chartWith({ 'a.yaml': configMap('{{ .Release.Name }}', { url: 'x:{{ .Values.token }}' }) });
  const digestsOf = async (cluster) => {
    await cluster.install([
      kubectlApply('conf', { objects: [configMap('conf', { token })] }),
      helmChart('app', { chart, values: { token }, transform: (one) => one }),
      task('once', { once: true, with: { token }, run() {} }),
    ]);
    return (await recordOf(cluster)).match(/\b[\da-f]{8,}\b/g);
  };
  const [ours, theirs] = await Promise.all([fresh(), fresh()].map(digestsOf));
  expect(ours.length).toBeGreaterThan(10);
  expect(ours.filter((digest) => theirs.includes(digest))).toEqual([]);
});

test('a transformed chart has no copy of its password in the record, and keeps the password', async () => {
  const cluster = fresh();
  const chart = chartWith({
    'a.yaml': object('v1', 'Secret', 'login', { data: { password: '{{ randAlphaNum 16 | b64enc }}' } }),
  });
  const steps = [helmChart('app', { chart, transform: (one) => void (one.metadata.labels = { a: 'b' }) })];
  await cluster.install(steps);
  const { data } = await cluster.kube.get('secret/login');
  expect(await recordOf(cluster)).not.toContain(data.password);
  await cluster.install(steps);
  expect(await cluster.names('secrets')).toEqual(['login', 'sh.helm.release.v1.app.v1']);
});
