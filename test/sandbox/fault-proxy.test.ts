import { join } from 'node:path';
import { execa } from 'execa';
import { Agent, request } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { clusterFromKubeconfig } from '#kube';
import { startFaultProxy } from '../../packages/sandbox/src/faults/proxy.ts';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { selfSigned, serve } from '../support/servers.ts';

const fresh = useCluster();
const direct = clusterFromKubeconfig(fresh().kubeconfigText);

/** A proxy, and a way to run a real client through it. */
async function proxied(cluster, options = { seed: 1, rate: 0 }) {
  const proxy = await startFaultProxy(cluster, options);
  onTestFinished(proxy.stop);
  const use = (kubeconfig) => {
    const env = { KUBECONFIG: join(folderWith({ kubeconfig }), 'kubeconfig') };
    return async (program, args, input) =>
      (await execa(program, args, { env, input, reject: false, all: true })).all;
  };
  const as = (user) => {
    const config = JSON.parse(proxy.cluster.kubeconfig);
    config.users[0].user = user;
    return use(JSON.stringify(config));
  };
  return { proxy, tool: use(proxy.cluster.kubeconfig), as };
}

test.each(HELMS)('Helm $major installs through it', async ({ helm }) => {
  const { namespace, names } = fresh();
  const { proxy, tool } = await proxied(direct);
  const chart = chartWith({ 'c.yaml': configMap('c') });
  await tool(helm, ['install', 'app', chart, '--namespace', namespace, '--create-namespace']);
  expect([await names('cm'), proxy.requests > 0]).toEqual([['c'], true]);
});

test('a request keeps its own identity, and is lent no other', async () => {
  const cluster = fresh();
  await cluster.createNamespace();
  const user = await cluster.userWith([]);
  const { tool, as } = await proxied(direct);
  const whoami = ['auth', 'whoami', '-o=jsonpath={.status.userInfo.username}'];
  expect(await tool('kubectl', whoami)).toBe('sandbox-admin');
  expect(await as(JSON.parse(user.kubeconfig).users[0].user)('kubectl', whoami)).toBe(
    `system:serviceaccount:${cluster.namespace}:user`,
  );
  expect(await as({ token: 'wrong' })('kubectl', whoami)).toMatch(/Unauthorized/);
});

test('a client certificate is shown to the server only for a client that holds it', async () => {
  const [tls, own, other] = await Promise.all([selfSigned(), selfSigned(), selfSigned()]);
  const { url } = await serve(
    (request, response) => response.end(`certified: ${request.socket.authorized}`),
    {
      tls: { ...tls, ca: own.cert, requestCert: true, rejectUnauthorized: false },
    },
  );
  const userOf = ({ cert, key }) => ({ 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) });
  const config = JSON.parse(direct.kubeconfig);
  config.clusters[0].cluster = { server: url, 'certificate-authority-data': tls.caBundle };
  config.users[0].user = userOf(own);
  const { tool, as } = await proxied(clusterFromKubeconfig(JSON.stringify(config)));
  const answers = [tool, as(userOf(other)), as({ token: 't' })].map((run) =>
    run('kubectl', ['get', '--raw=/']),
  );
  expect(await Promise.all(answers)).toEqual(['certified: true', 'certified: false', 'certified: false']);
});

test.each([
  ['server-error', []],
  ['reset', []],
  ['lost-reply', ['c']],
])('after a %s, kubectl fails and the cluster holds %j', async (kind, stored) => {
  const { namespace, names, createNamespace } = fresh();
  await createNamespace();
  const { proxy, tool } = await proxied(direct, { seed: 1, rate: 1, kinds: [kind] });
  const create = ['create', `--raw=/api/v1/namespaces/${namespace}/configmaps`, '-f', '-'];
  expect(await tool('kubectl', create, JSON.stringify(configMap('c')))).not.toContain('"uid"');
  expect([await names('cm'), proxy.injected[kind]]).toEqual([stored, proxy.requests]);
});

test('a fault of watches spares other requests', async () => {
  const { proxy, tool } = await proxied(direct, { seed: 1, rate: 1, kinds: ['expired-watch'] });
  expect(await tool('kubectl', ['get', '--raw=/readyz'])).toBe('ok');
  const event = JSON.parse(await tool('kubectl', ['get', '--raw=/api/v1/namespaces?watch=true']));
  expect([event.type, event.object.code, proxy.injected['expired-watch']]).toEqual(['ERROR', 410, 1]);
});

test('a seed decides the fate of each request, in whatever order they come', async () => {
  const paths = Array.from({ length: 200 }, (_, index) => `/api/v1/namespaces/absent-${index}`);
  const faulted = async (seed, order) => {
    const { proxy } = await proxied(direct, { seed, rate: 0.2, kinds: ['throttled'] });
    const ca = atob(JSON.parse(proxy.cluster.kubeconfig).clusters[0].cluster['certificate-authority-data']);
    const dispatcher = new Agent({ connect: { ca }, connections: 4 });
    const replies = await Promise.all(
      order.map((path) => request(proxy.cluster.server + path, { dispatcher })),
    );
    await dispatcher.destroy();
    return order.filter((_, index) => replies[index].statusCode === 429).toSorted();
  };
  const first = await faulted(1, paths);
  expect(first.length / paths.length).toBeCloseTo(0.2, 1);
  expect(await faulted(1, paths.toReversed())).toEqual(first);
  expect(await faulted(2, paths)).not.toEqual(first);
});

test.each([
  [{ seed: 1, rate: 20 }, 'faults(): "rate" must be a share from 0 to 1, but is'],
  [{ rate: 0.2 }, 'faults(): "seed" must be a whole number, but is missing'],
  [{ seed: 1, rate: 0.2, kinds: ['slow'] }, 'faults(): "kinds" must be a list of some of throttled,'],
  [{ seed: 1, rate: 0.2, kind: [] }, 'unknown option "kind"'],
])('%j is refused', async (options, message) => {
  await expect(startFaultProxy(direct, options)).rejects.toThrow(message);
});
