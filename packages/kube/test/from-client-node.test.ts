import { resolve } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { afterEach, expect, test, vi } from 'vitest';
import { accessFromClientNode } from '../src/connection/from-client-node.ts';

afterEach(() => void vi.unstubAllEnvs());

const server = 'https://127.0.0.1:6443';
function configOf(user, cluster = {}) {
  const config = new KubeConfig();
  config.loadFromClusterAndUser({ name: 'c', server, ...cluster }, { name: 'u', ...user });
  return config;
}
const accessOf = (config, context) => JSON.parse(JSON.stringify(accessFromClientNode(config, context)));

test.each([
  [{ token: 'abc\n', username: 'a', password: 'b', exec: { command: 'x' } }, { token: 'abc' }],
  [
    { username: 'a', password: 'b', impersonateUser: 'zoe' },
    { username: 'a', password: 'b', as: 'zoe' },
  ],
  [
    { certFile: 'a/cert', certData: 'AAAA', keyData: 'BBBB' },
    { 'client-certificate': resolve('a/cert'), 'client-key-data': 'BBBB' },
  ],
  [
    { authProvider: { name: 'exec', config: { exec: { command: './login', apiVersion: 'v' } } } },
    { exec: { command: resolve('login'), apiVersion: 'v', interactiveMode: 'IfAvailable' } },
  ],
  [{ authProvider: { name: 'oidc', config: {} } }, { 'auth-provider': { name: 'oidc', config: {} } }],
])('the user %j acts as the library has it', (user, entry) => {
  expect(accessOf(configOf(user)).user).toEqual(entry);
});

test('a cluster keeps its route and its trust', () => {
  const cluster = {
    skipTLSVerify: true,
    caData: 'AAAA',
    tlsServerName: 'api',
    proxyUrl: 'http://127.0.0.1:1',
  };
  expect(accessOf(configOf({}, cluster)).cluster).toEqual({
    server,
    'insecure-skip-tls-verify': true,
    'tls-server-name': 'api',
    'proxy-url': 'http://127.0.0.1:1',
  });
});

test("loadFromCluster gives the service account's files", () => {
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '127.0.0.1');
  vi.stubEnv('KUBERNETES_SERVICE_PORT', '6443');
  const config = new KubeConfig();
  config.loadFromCluster('/absent');
  const folder = '/absent/var/run/secrets/kubernetes.io/serviceaccount';
  expect(accessOf(config)).toEqual({
    context: 'inClusterContext',
    cluster: { server, 'certificate-authority': `${folder}/ca.crt` },
    user: { tokenFile: `${folder}/token` },
  });
});

test('what cannot be passed on is refused, with no credential in the message', () => {
  const [custom, fallback] = [
    configOf({}),
    configOf({}, { name: 'cluster', server: 'http://localhost:8080' }),
  ];
  custom.addAuthenticator({ isAuthProvider: () => true });
  expect(() => accessOf(custom)).toThrow('addAuthenticator()');
  expect(() => accessOf(fallback)).toThrow('has fallen back to localhost:8080');
  expect(() => accessOf(new KubeConfig())).toThrow('the KubeConfig has no current context');
  expect(() => accessOf(configOf({}), 'loaded-contex')).toThrow('Did you mean "loaded-context"?');
  expect(() => accessOf(configOf({ authProvider: { name: 'gcp' } }))).toThrow("the cloud's exec plugin");
  expect(() => accessOf('token: hunter2')).toThrow(/^(?!.*hunter2).*must be a KubeConfig/);
});
