import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clusterFromKubeconfig } from 'slipway/kube';
import { kubectlApply, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { folderWith } from '../support/files.ts';
import { configMap, deployment } from '../support/objects.ts';
import { gate, succeeded } from '../support/runs.ts';
import { proxyTo, selfSigned } from '../support/servers.ts';

const fresh = useCluster();
const through = async ({ kubeconfigText }, intercept, user) => ({
  cluster: clusterFromKubeconfig(await proxyTo(kubeconfigText, intercept, { user })),
});
const isWatch = (request) => request.url.includes('watch=true');
const status = (response, code, body, headers) =>
  response.writeHead(code, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

test('a 429, a 503, a reset, a lost reply and a stale resourceVersion are ridden out, and Retry-After is honoured', async () => {
  const cluster = fresh();
  const times = [];
  const faults = [
    (response) => status(response, 429, {}, { 'retry-after': '2' }),
    (response) => response.writeHead(503).end('<html>'),
    (response) => response.destroy(),
    (response) =>
      status(response, 409, { message: 'Operation cannot be fulfilled: the object has been modified' }),
    (response, forward) => forward(() => response.destroy()),
  ];
  const options = await through(cluster, (request, response, forward) => {
    if (request.method !== 'PATCH' || !request.url.includes('/configmaps/')) return forward();
    times.push(performance.now());
    return faults.length > 0 ? faults.shift()(response, forward) : forward();
  });
  const { outputs } = await cluster.install([], {
    outputs: { applied: kubectlApply('m', { objects: [configMap('c')] }) },
    ...options,
  });
  expect(outputs.applied.objects).toMatchObject([{ name: 'c', action: 'created' }]);
  // The create whose reply was lost is refused when it is repeated, and is then sent as an update.
  expect(times).toHaveLength(7);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);
});

test.each([
  ['ends', (response) => response.end()],
  ['is reset', (response) => response.writeHead(200).write('{"type":', () => response.destroy())],
  ['stalls in silence', (response) => response.flushHeaders()],
  ['has expired', (response) => status(response, 200, { type: 'ERROR', object: { code: 410 } })],
  ['is refused', (response) => status(response, 403, {})],
])('a wait sees the change although every watch %s', async (_name, spoil) => {
  const cluster = fresh();
  const { open, opened } = gate();
  const options = await through(cluster, (request, response, forward) =>
    isWatch(request) ? open(spoil(response)) : forward(),
  );
  const running = cluster.begin([waitFor('w', { resource: 'cm/c' })], options);
  await opened;
  await cluster.createNamespace();
  await cluster.kube.create(configMap('c'));
  expect((await running.ended).statuses).toEqual({ w: 'ready' });
});

test('a wait reads once more before it times out', async () => {
  const cluster = fresh();
  await cluster.createNamespace();
  await cluster.kube.create(configMap('c'));
  const options = await through(cluster, (request, response, forward) =>
    request.url.includes('/configmaps?') ? response.flushHeaders() : forward(),
  );
  const after = task('discover', { run: (_, { kube }) => kube.discover('cm') });
  const { statuses } = await cluster.attempt(
    [waitFor('w', { resource: 'cm/c', timeout: '4s', after })],
    options,
  );
  expect(statuses.w).toBe('ready');
});

test('waits share one watch, and only the groups in use are discovered', async () => {
  const cluster = fresh();
  await cluster.createNamespace();
  const names = Array.from({ length: 20 }, (_, index) => `web-${index}`);
  const requests = [];
  const { open, opened } = gate();
  const options = await through(cluster, (request, _response, forward) => {
    requests.push(request.url.replace(/\?.*/, isWatch(request) ? ' watch' : ''));
    if (isWatch(request)) open([...requests]);
    forward();
  });
  const running = cluster.begin(
    names.map((name) => waitFor(name, { resource: `deploy/${name}`, until: 'exists' })),
    options,
  );
  const deployments = `/apis/apps/v1/namespaces/${cluster.namespace}/deployments`;
  expect(await opened).toEqual(['/api', '/apis/apps/v1', deployments, `${deployments} watch`]);
  for (const name of names) await cluster.kube.create(deployment(name, {}, { replicas: 0 }));
  await succeeded(running.ended);
});

test('an expired token is refreshed once, for all steps', async () => {
  const cluster = fresh();
  const cwd = folderWith({
    login: `#!/bin/sh\ncd "$(dirname "$0")"\necho x >> calls\necho "{\\"status\\":{\\"token\\":\\"token-$(grep -c x calls)\\"}}"\n`,
  });
  let valid = 'Bearer token-1';
  const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: join(cwd, 'login') } };
  const options = await through(
    cluster,
    (request, response, forward) =>
      request.headers.authorization === valid ? forward() : status(response, 401, {}),
    user,
  );
  const expire = task('expire', { run: () => void (valid = 'Bearer token-2') });
  await cluster.install(
    ['a', 'b', 'c', 'd'].map((id) => kubectlApply(id, { objects: [configMap(id)], after: [expire] })),
    options,
  );
  expect(readFileSync(join(cwd, 'calls'), 'utf8')).toBe('x\nx\n');
});

test('an abort reaches a request that is in flight', async () => {
  const cluster = fresh();
  const controller = new AbortController();
  const { open, opened } = gate();
  const options = await through(cluster, (request, response, forward) => {
    if (request.method !== 'PATCH') return forward();
    response.on('close', open);
    return controller.abort();
  });
  const { statuses } = await cluster.attempt([kubectlApply('m', { objects: [configMap('c')] })], {
    ...options,
    signal: controller.signal,
    gracePeriod: 0,
  });
  expect(statuses).toEqual({ m: 'cancelled' });
  await opened;
});

test.each([
  [
    'a certificate that we do not trust',
    async ({ clusters }) =>
      (clusters[0].cluster['certificate-authority-data'] = (await selfSigned()).caBundle),
    'UNREACHABLE',
    /TLS with .* failed \(x509\)/,
  ],
  [
    'a refused token',
    ({ users }) => (users[0].user.token = 'wrong'),
    'UNAUTHORIZED',
    /refused the credentials/,
  ],
  [
    'a closed port',
    ({ clusters }) => (clusters[0].cluster.server = 'https://127.0.0.1:1'),
    'UNREACHABLE',
    /127\.0\.0\.1:1 does not answer/,
  ],
  [
    'a missing plugin',
    ({ users }) => (users[0].user = { exec: { command: 'absent-login', installHint: 'Get it from us.' } }),
    'UNAUTHORIZED',
    /"absent-login" was not found\. Get it from us\./,
  ],
])('%s stops the run before any step starts', async (_name, spoil, code, message) => {
  const { attempt, kubeconfigText } = fresh();
  const config = JSON.parse(kubeconfigText);
  await spoil(config);
  const { error, started } = await attempt([kubectlApply('m', { objects: [configMap('c')] })], {
    cluster: clusterFromKubeconfig(JSON.stringify(config)),
  });
  expect([error.code, error.message, started]).toEqual([code, expect.stringMatching(message), []]);
});
