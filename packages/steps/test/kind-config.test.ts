import { expect, test } from 'vitest';
import { CommandError } from '#core';
import { folderWith } from '../../../test/support/files.ts';
import { buildConfig } from '../src/kind-cluster/config.ts';
import { visibleDifferences } from '../src/kind-cluster/drift.ts';
import { explainKindError } from '../src/kind-cluster/errors.ts';

test("shorthands become kind's configuration", async () => {
  const options = {
    workers: 1,
    ports: [8080],
    mounts: [{ host: 'data', container: '/data' }],
    config: { featureGates: { A: true } },
  };
  const extraMounts = [{ hostPath: '/plans/data', containerPath: '/data' }];
  const extraPortMappings = [
    { hostPort: 8080, containerPort: 8080, listenAddress: '127.0.0.1', protocol: 'TCP' },
  ];
  expect(await buildConfig(options, '/plans')).toEqual({
    kind: 'Cluster',
    apiVersion: 'kind.x-k8s.io/v1alpha4',
    featureGates: { A: true },
    nodes: [
      { role: 'control-plane', extraMounts, extraPortMappings },
      { role: 'worker', extraMounts },
    ],
  });
});

test.each([
  [{ workers: 2 }, 'options "workers" and "config.nodes" set the same thing'],
  [{ ports: [80] }, 'options "ports" and "config.nodes[].extraPortMappings" set the same thing'],
  [{ name: 'b' }, 'options "name" and "config.name" set the same thing'],
])('%j beside the same field in a file is an error', async (shorthand, message) => {
  const cwd = folderWith({ 'kind.yaml': 'name: a\nnodes:\n- extraPortMappings: [{containerPort: 80}]\n' });
  await expect(buildConfig({ ...shorthand, config: 'kind.yaml' }, cwd)).rejects.toThrow(message);
});

// Stand-in output: exhausting this machine's inotify limits would break more than the test.
test.each([
  [
    'could not find a log line that matches "Reached target"',
    /On a busy machine, try again.*max_user_instances/,
  ],
  ['Failed to create inotify object: Too many open files', /since the host's inotify limits are used up/],
])('a node that does not boot is explained as far as kind shows why: %s', (cause, message) => {
  const stderr = `ERROR: failed to create cluster: ${cause}`;
  expect(explainKindError(new CommandError('kind failed', stderr)).message).toMatch(message);
});

test.each([
  'Bind for 127.0.0.1:8080 failed: port is already allocated',
  'Error starting userland proxy: listen tcp4 127.0.0.1:8080: bind: address already in use',
  'failed to bind host port for 127.0.0.1:8080:172.18.0.2:30080/tcp: address already in use',
  'failed to bind host port 127.0.0.1:8080/tcp: address already in use',
])('the port of the host is named in "%s"', (stderr) => {
  expect(explainKindError(new CommandError('kind failed', stderr)).message).toContain('host port 8080 is');
});

test('an empty list of nodes means the default one, as it does to kind', async () => {
  expect((await buildConfig({ ports: [80], config: { nodes: [] } }, '/plans')).nodes).toEqual([
    { role: 'control-plane', extraPortMappings: [expect.objectContaining({ hostPort: 80 })] },
  ]);
});

test('a port that the engine chooses, and a path that it tidies, are no difference', () => {
  const node = {
    extraPortMappings: [{ containerPort: 80, hostPort: -1 }],
    extraMounts: [{ hostPath: '/plans', containerPath: '/data/' }],
  };
  const container = { role: 'control-plane', ports: [':80/tcp'], mounts: ['/data'] };
  expect(visibleDifferences({}, { nodes: [node] }, [container])).toEqual([]);
});
