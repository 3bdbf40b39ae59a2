import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { down, plan, sensitive, status } from 'slipway';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { clusterFromKubeconfig } from '#kube';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, hook } from '../support/objects.ts';
import { restore } from '../support/recordings.ts';
import { attempt, start, succeeded } from '../support/runs.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { proxyTo } from '../support/servers.ts';

const fresh = useCluster();
const map = (name) => kubectlApply(name, { objects: [configMap(name)] });
const recordOf = ({ kube, namespace }) =>
  kube.list('secrets', { namespace: 'slipway', selector: { 'slipway/record': namespace } });

test('it is written before the change that it describes', async () => {
  const { attempt: tryOnce, remove, kubeconfigText, names, createNamespace } = fresh();
  await createNamespace();
  const controller = new AbortController();
  // The object is made, and the run hears nothing more from the server.
  let isCut = false;
  const through = await proxyTo(kubeconfigText, (request, response, forward) => {
    if (isCut && !request.url.includes('/leases')) return response.writeHead(403).end();
    if (request.method !== 'PATCH' || !request.url.includes('/configmaps/')) return forward();
    isCut = true;
    return forward(() => controller.abort());
  });
  await tryOnce([map('c')], {
    cluster: clusterFromKubeconfig(through),
    signal: controller.signal,
    gracePeriod: 0,
    validate: false,
  });
  expect([await names('cm'), (await remove()).removed]).toEqual([['c'], ['ConfigMap/c']]);
});

test('20,000 resources are split over Secrets, are read back whole, and leave no part behind', async () => {
  const cluster = fresh();
  const resources = Array.from({ length: 20_000 }, () => ({
    apiVersion: 'absent.example.com/v1',
    kind: 'Thing',
    name: randomBytes(40).toString('hex'),
    origin: 'made',
    uid: crypto.randomUUID(),
  }));
  const holding = (some) => task('big', { run: (_, { record }) => record.add(some) });
  await cluster.install([holding(resources)]);
  const first = await recordOf(cluster);
  const read = task('read', {
    run: (_, { record }) => Promise.all(resources.map((one) => record.find(one))),
  });
  expect([first.length, (await cluster.install([], { outputs: { read } })).outputs.read]).toEqual([
    2,
    resources,
  ]);
  await cluster.install([holding(resources.map((one) => ({ ...one, data: 1 })))]);
  const second = await recordOf(cluster);
  expect([
    second.length,
    second.filter(({ metadata }) => first.some((old) => old.metadata.name === metadata.name)).length,
  ]).toEqual([2, 1]);
});

test('a newer format is refused before anything changes, and a damaged entry is named', async () => {
  const cluster = fresh();
  await cluster.install([map('a')]);
  const [{ metadata }] = await recordOf(cluster);
  const amend = (patch) => cluster.kube.patch(`secret/${metadata.name}`, patch, { namespace: 'slipway' });
  await amend({ metadata: { labels: { 'slipway/format': '3' } } });
  for (const { error } of [await cluster.attempt([map('b')]), await cluster.beginDown().ended])
    expect([error.code, error.message]).toEqual([
      'RECORD_FORMAT',
      expect.stringContaining('has format 3, and this Slipway knows format 2'),
    ]);
  await amend({ metadata: { labels: { 'slipway/format': '1' } }, data: { entry: btoa('junk') } });
  expect((await cluster.attempt([map('b')])).error.message).toContain(
    `Delete the Secret slipway/${metadata.name}`,
  );
  expect(await cluster.names('cm')).toEqual(['a']);
});

test('stateNamespace lets a user with rights in one namespace install and remove', async () => {
  const { attempt: tryOnce, install, remove, createNamespace, userWith, namespace, names } = fresh();
  await createNamespace();
  const cluster = await userWith(
    [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'create', 'patch', 'delete'] }],
    namespace,
  );
  const { error } = await tryOnce([map('c')], { cluster });
  expect([error.code, error.message]).toEqual([
    'FORBIDDEN',
    expect.stringContaining('"stateNamespace" moves them'),
  ]);
  await install([map('c')], { cluster, stateNamespace: namespace });
  expect([await names('cm'), await names('secrets')]).toEqual([
    ['c'],
    [expect.stringMatching(/^slipway\./), expect.stringMatching(/^slipway\./)],
  ]);
  await remove([], { cluster, stateNamespace: namespace });
  expect(await Promise.all(['cm', 'secrets', 'leases'].map(names))).toEqual([[], [], []]);
});

// The sample is what this plan left in a cluster. It must never be written anew.
// A later format gets a file and a test of its own.
test('a record of format 1 opens whole', async () => {
  const sample = 'test/recordings/format-1.json';
  const { cluster, kube } = await ownSandbox();
  const calls = [];
  const settings = kubectlApply('settings', { objects: [configMap('settings', { k: 'v' })] });
  const app = helmChart('app', {
    chart: chartWith({ 'all.yaml': [configMap('app'), configMap('hook', {}, hook('post-install'))] }),
    after: settings,
  });
  const seed = task('seed', {
    once: true,
    after: app,
    with: { token: sensitive('hunter2hunter2') },
    run: () => (calls.push('run'), { at: new Date(0) }),
    undo: (values, _context, result) => calls.push([values, result]),
  });
  const subject = plan('sample', { namespace: 'shop', outputs: { seed } });

  await restore(kube, sample);

  const health = await status(subject, { cluster });
  expect(health.map(({ id, state }) => [id, state])).toEqual([
    ['settings', 'ready'],
    ['app', 'ready'],
    ['seed', 'ready'],
  ]);
  const { outputs } = await succeeded(attempt(subject, { cluster }));
  expect([outputs.seed, calls, (await kube.list('secrets', { namespace: 'shop' })).length]).toEqual([
    { at: new Date(0) },
    [],
    1,
  ]);
  const { removed } = await succeeded(start(subject, { cluster, purge: true }, down).ended);
  expect(removed).toEqual([
    'ConfigMap/shop/app',
    'Release/shop/app',
    'ConfigMap/shop/hook',
    'ConfigMap/shop/settings',
    'Namespace/shop',
    'Namespace/slipway',
  ]);
  expect(calls).toEqual([[{ token: 'hunter2hunter2' }, { at: new Date(0) }]]);
});
