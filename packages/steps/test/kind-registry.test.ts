import { expect, test } from 'vitest';
import {
  planNode,
  planRegistry,
  proxyException,
  REGISTRY_IMAGE,
} from '../src/kind-cluster/registry-rules.ts';

const OURS = { cluster: 'dev', madeBy: 'p', isRunning: true, port: 5003, image: 'mine:1' };

test.each([
  ['none', {}, undefined, ['create', REGISTRY_IMAGE, [5001, 5002]]],
  [
    'none, with a port and an image',
    { port: 6000, image: 'mine:1' },
    undefined,
    ['create', 'mine:1', [6000]],
  ],
  ['one whose port and image the plan leaves open', {}, OURS, ['unchanged']],
  ['one that is as the plan says', { port: 5003, image: 'mine:1' }, OURS, ['unchanged']],
  ['a stopped one', {}, { ...OURS, isRunning: false }, ['recreate', 'mine:1', [5003, 5001]]],
  ['one on another port', { port: 6000 }, OURS, ['recreate', 'mine:1', [6000]]],
  ['one of another image', { image: 'mine:2' }, OURS, ['recreate', 'mine:2', [5003, 5001]]],
  ["someone else's", {}, { ...OURS, cluster: undefined }, ['refuse']],
  ["someone else's that is stopped", {}, { ...OURS, cluster: undefined, isRunning: false }, ['refuse']],
])('the registry where there is %s', (_, wanted, found, expected) => {
  const { action, image, ports } = planRegistry('dev', wanted, found);
  expect([action, image, ports?.slice(0, 2)].filter(Boolean)).toEqual(expected);
});

const [OLD, NEW] = [
  'containerd github.com/containerd/containerd v1.7.18 ae71819',
  'containerd github.com/containerd/containerd/v2 v2.1.1 cb10766',
];
const TABLE = '[plugins."io.containerd.grpc.v1.cri".registry]';
const MIRROR = '[plugins."io.containerd.grpc.v1.cri".registry.mirrors."docker.io"]';
const AUTH = '[plugins."io.containerd.grpc.v1.cri".registry.configs."a.example".auth]';
const folder = '/etc/containerd/certs.d';
const SETTING = `  config_path = "${folder}"`;

test.each([
  ['containerd 2', NEW, 'version = 2\n', { folder }],
  ['a folder of its own', OLD, `${TABLE}\n  config_path = '/hosts:/more'\n`, { folder: '/hosts' }],
  ['containerd 1', OLD, 'version = 2\n', { folder, config: `version = 2\n\n${TABLE}\n${SETTING}\n` }],
  ['a login', OLD, `${TABLE}\n${AUTH}\n`, { folder, config: `${TABLE}\n${SETTING}\n${AUTH}\n` }],
  ['an empty folder', OLD, `${TABLE}\n  config_path = ""\n`, { folder, config: `${TABLE}\n${SETTING}\n\n` }],
  ['mirrors', NEW, `${MIRROR}\n`, 'has-mirrors'],
  ['mirrors in a comment', NEW, `# ${MIRROR}\n`, { folder }],
])('a node with %s', (_, version, config, expected) => {
  expect(planNode(version, config)).toEqual(expected);
});

test.each([
  [{}, {}],
  [{ HTTP_PROXY: 'http://proxy' }, { NO_PROXY: 'dev-registry' }],
  [{ http_proxy: 'http://proxy', no_proxy: '.corp' }, { NO_PROXY: '.corp,dev-registry' }],
])('with %j, nodes reach the registry with no proxy', (env, expected) => {
  expect(proxyException('dev', env)).toEqual(expected);
});
