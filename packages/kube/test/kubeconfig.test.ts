import { delimiter, join } from 'node:path';
import { inspect } from 'node:util';
import { afterEach, expect, test, vi } from 'vitest';
import { clusterFromKubeconfig, loadAccess, proxyFor } from '#kube';
import { folderWith } from '../../../test/support/files.ts';

afterEach(() => void vi.unstubAllEnvs());

const config = (name, server, user = { token: 'secret-token' }) => ({
  'current-context': name,
  contexts: [{ name, context: { cluster: 'c', user: 'u', namespace: 'elsewhere' } }],
  clusters: [{ name: 'c', cluster: { server } }],
  users: [{ name: 'u', user }],
});

test('in a KUBECONFIG list the first file wins, and missing and empty ones are skipped', async () => {
  const folder = folderWith({
    empty: '',
    first: config('a', 'https://first'),
    second: config('b', 'https://second'),
  });
  vi.stubEnv(
    'KUBECONFIG',
    ['absent', 'empty', 'first', 'second'].map((name) => join(folder, name)).join(delimiter),
  );
  expect(await loadAccess({}, '/')).toMatchObject({ context: 'a', cluster: { server: 'https://first' } });
  expect(await loadAccess({ context: 'b' }, '/')).toMatchObject({
    context: 'b',
    cluster: { server: 'https://first' },
  });
});

test('paths start at their own file, and a bare command stays on PATH', async () => {
  const folder = folderWith({
    'sub/one': config('a', 'https://x', { tokenFile: 'token', exec: { command: './login' } }),
    'sub/two': config('a', 'https://x', { exec: { command: 'aws' } }),
  });
  const { user } = await loadAccess({ kubeconfig: 'sub/one' }, folder);
  expect(user).toEqual({
    tokenFile: join(folder, 'sub/token'),
    exec: { command: join(folder, 'sub/login') },
  });
  expect((await loadAccess({ kubeconfig: 'sub/two' }, folder)).user.exec.command).toBe('aws');
});

test('no config, and an unknown context, are errors', async () => {
  await expect(loadAccess({}, '/')).rejects.toMatchObject({
    code: 'NO_CLUSTER',
    message: expect.stringContaining('No kubeconfig was found'),
  });
  const folder = folderWith({ config: config('production', 'https://x') });
  await expect(loadAccess({ kubeconfig: 'config', context: 'prod' }, folder)).rejects.toThrow(
    'has no context "prod". Did you mean "production"?',
  );
});

test("a cluster hides its credentials, and drops the context's namespace", () => {
  const cluster = clusterFromKubeconfig(JSON.stringify(config('a', 'https://x/')));
  expect(JSON.stringify(cluster)).toBe('{"name":"a","server":"https://x","sandbox":false}');
  expect(inspect(cluster, { depth: 9 })).not.toContain('secret-token');
  expect(cluster.kubeconfig).toContain('secret-token');
  expect(cluster.kubeconfig).not.toContain('elsewhere');
});

test('a server without a scheme gets TLS, and one with a login is refused without being quoted', () => {
  const serverOf = (server) => clusterFromKubeconfig(JSON.stringify(config('a', server))).server;
  expect(serverOf('x:6443')).toBe('https://x:6443');
  expect(() => serverOf('https://me:hunter2@x')).toThrow(
    /^The server of "a" has a login in its address[^2]*$/,
  );
});

test.each([
  ['corp.test', 'corp.test', true],
  ['corp.test', 'api.corp.test', true],
  ['corp.test', 'notcorp.test', false],
  ['.corp.test', 'corp.test', false],
  ['*.CORP.test', 'api.corp.test', true],
  ['corp.test:443', 'corp.test', true],
  ['corp.test:443', 'corp.test:6443', false],
  ['10.96.0.0/12', '10.100.0.1', true],
  ['10.96.0.0/12', '10.112.0.1', false],
  ['10.96.0.0/99, ,:443', '10.96.0.0', false],
  ['fd00::/8', '[fd12::1]:6443', true],
  ['[fd12::1]:6443', '[fd12:0::1]:6443', true],
  ['fd12::1', '[fd12::2]', false],
])('NO_PROXY=%s exempts %s: %s', (exemptions, host, isExempt) => {
  vi.stubEnv('HTTPS_PROXY', '127.0.0.1:3128');
  vi.stubEnv('NO_PROXY', exemptions);
  expect(proxyFor(new URL(`https://${host}`))?.href).toBe(isExempt ? undefined : 'http://127.0.0.1:3128/');
});
