import { delimiter, join } from 'node:path';
import { inspect } from 'node:util';
import { afterEach, expect, test, vi } from 'vitest';
import { clusterFromKubeconfig, loadAccess } from '#kube';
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
