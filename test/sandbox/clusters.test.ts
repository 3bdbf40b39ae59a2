import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { group, plan } from 'slipway';
import { existingCluster, kubectlApply, sandboxCluster, shell, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { folderWith } from '../support/files.ts';
import { configMap, object } from '../support/objects.ts';
import { attempt, succeeded } from '../support/runs.ts';

const fresh = useCluster();
afterEach(() => void vi.unstubAllEnvs());

/** A kubeconfig whose current context is dead, and whose context "live" is the suite's cluster. */
function twoContexts(kubeconfigText) {
  const { clusters, users } = JSON.parse(kubeconfigText);
  const config = {
    'current-context': 'dead',
    contexts: ['dead', 'live'].map((name) => ({
      name,
      context: { cluster: name, user: users[0].name, namespace: 'kube-public' },
    })),
    clusters: [
      { name: 'dead', cluster: { server: 'https://127.0.0.1:1' } },
      { name: 'live', cluster: clusters[0].cluster },
    ],
    users,
  };
  return join(folderWith({ config }), 'config');
}
const marker = (options) => kubectlApply('marker', { objects: [configMap('marker')], ...options });
const printed = (events) => events.filter(({ type }) => type === 'cluster').map(({ name }) => name);

test("the cluster is printed first and pinned, and the user's kubeconfig is left alone", async () => {
  const { kubeconfigText, namespace, kube } = fresh();
  const path = twoContexts(kubeconfigText);
  const original = readFileSync(path, 'utf8');
  vi.stubEnv('KUBECONFIG', path);
  const meddle = shell('meddle', {
    async run(_, { $ }) {
      const contexts = (await $`kubectl config get-contexts --output=name`).stdout;
      await $`kubectl config set-cluster live --server=https://127.0.0.1:1`;
      expect(readFileSync(path, 'utf8')).toBe(original);
      writeFileSync(path, '');
      return contexts;
    },
  });
  const look = shell('look', {
    after: [marker({ after: [meddle] })],
    run: async (_, { $ }) => (await $`kubectl get configmap marker --output=name`).stdout,
  });
  const { events, outputs } = await succeeded(
    attempt(plan(namespace, { namespace, steps: [], outputs: { meddle, look } }), {
      cluster: { context: 'live' },
    }),
  );

  expect(events[0]).toMatchObject({
    type: 'cluster',
    name: 'live',
    server: JSON.parse(kubeconfigText).clusters[0].cluster.server,
  });
  expect(outputs).toEqual({ meddle: 'live\n', look: 'configmap/marker\n' });
  expect(await kube.get('cm/marker', { namespace: 'kube-public' })).toBeUndefined();
});

test("a task's child process gets the step's cluster and namespace, not the user's current ones", async () => {
  const { kubeconfigText, namespace } = fresh();
  vi.stubEnv('KUBECONFIG', twoContexts(kubeconfigText));
  const run = async (_, { exec }) =>
    (await exec('kubectl', ['get', 'configmap/marker', '--output=name'])).stdout;
  const outputs = { found: task('look', { after: [marker()], run }) };
  const subject = plan(namespace, { cluster: existingCluster('c', { context: 'live' }), namespace, outputs });
  expect((await succeeded(attempt(subject))).outputs.found).toBe('configmap/marker\n');
});

test('a context that no step would use is an error, and one that existingCluster honours is not', async () => {
  const { kubeconfigText, namespace } = fresh();
  vi.stubEnv('KUBECONFIG', twoContexts(kubeconfigText));
  const on = (cluster, options) =>
    attempt(plan(namespace, { ...(cluster && { cluster }), namespace, steps: [marker()] }), {
      cluster: { context: 'live' },
      ...options,
    });

  const unused = await on(existingCluster('c', { context: 'live', after: [task('login', { run() {} })] }));
  expect([unused.error.message, unused.started]).toEqual([
    expect.stringContaining('The context "live" would be used by no step'),
    [],
  ]);
  expect((await on(undefined, { sandbox: true })).error.message).toContain(
    'a sandbox takes the place of every cluster',
  );
  expect(printed((await succeeded(on(existingCluster('c')))).events)).toEqual(['live']);
});

test.each([
  ['a skipped cluster', () => existingCluster('c', { when: false })],
  ['a context that turns out undefined', () => existingCluster('c', { context: task('pick', { run() {} }) })],
  ['an output that is no cluster', () => task('c', { run: () => ({ name: 'prod' }) })],
])('%s is an error, never a fallback', async (_name, makeCluster) => {
  const { kubeconfig, namespace, kube } = fresh();
  vi.stubEnv('KUBECONFIG', kubeconfig);
  const { error } = await attempt(plan('p', { namespace, steps: [marker({ cluster: makeCluster() })] }));
  expect(error.code).toBe('NO_CLUSTER');
  expect(await kube.get(`ns/${namespace}`)).toBeUndefined();
});

test('a group runs on a second cluster, reached through a kubeconfig in a Secret', async () => {
  const { install, kube, namespace } = fresh();
  const second = sandboxCluster('second');
  const elsewhere = second.map(({ kubeconfig, server }) =>
    kubeconfig.replace(server, 'https://inner.invalid'),
  );
  const stored = kubectlApply('store', {
    objects: [object('v1', 'Secret', 'access', { stringData: { config: elsewhere } })],
  });
  const kubeconfigText = waitFor('access', {
    resource: 'secret/access',
    after: [stored],
    until: ({ data }) => atob(data.config),
  });
  const inner = existingCluster('inner', {
    kubeconfigText,
    server: second.map(({ server }) => server),
    tlsServerName: 'kubernetes.default',
  });
  const found = group('in', { cluster: inner }, () =>
    waitFor('found', { resource: 'cm/marker', after: [marker()] }),
  );

  const { outputs, events } = await install([], { outputs: { found, kubeconfigText } });
  expect(outputs.found.metadata).toMatchObject({ name: 'marker', namespace });
  expect(await kube.get('cm/marker')).toBeUndefined();
  expect(JSON.stringify(events)).not.toContain(JSON.parse(outputs.kubeconfigText).users[0].user.token);
});

test("with sandbox, nothing reaches the plan's cluster, and tasks are told", async () => {
  const { kubeconfig, namespace, kube } = fresh();
  const told = task('told', {
    after: [marker()],
    run: async (_, context) => [context.sandbox, Boolean(await context.kube.get('cm/marker'))],
  });
  const subject = plan('p', {
    cluster: existingCluster('prod', { kubeconfig }),
    namespace,
    steps: [],
    outputs: { told },
  });
  const { outputs, events } = await succeeded(attempt(subject, { sandbox: true }));
  expect([outputs.told, printed(events)]).toEqual([[true, true], ['sandbox-prod']]);
  expect(await kube.get(`ns/${namespace}`)).toBeUndefined();
});

test("a task's client gets, lists, applies, patches and deletes, with subresources", async () => {
  const { install, createNamespace } = fresh();
  await createNamespace();
  const run = async (_, { kube }) => {
    const set = object('v1', 'ReplicationController', 'r', {
      spec: {
        replicas: 0,
        template: { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'c', image: 'i' }] } },
      },
    });
    const { metadata } = await kube.apply(set);
    await kube.patch('rc/r', { spec: { replicas: 2 } }, { subresource: 'scale' });
    const [listed] = await kube.list('replicationcontrollers', { selector: { a: 'b' } });
    const deletions = [
      await kube.delete('rc/r', { uid: 'another' }),
      await kube.delete('rc/r', { uid: metadata.uid }),
      await kube.delete('rc/r'),
    ];
    return [listed.kind, listed.spec.replicas, deletions, await kube.get('rc/r')];
  };
  expect((await install([], { outputs: { seen: task('t', { run }) } })).outputs.seen).toEqual([
    'ReplicationController',
    2,
    [false, true, false],
    undefined,
  ]);
});
