import { expect, test } from 'vitest';
import { CommandError } from '#core';
import { folderWith } from '../../../test/support/files.ts';
import { buildConfig } from '../src/kind-cluster/config.ts';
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
test('exhausted inotify limits are named', () => {
  const stderr =
    'ERROR: failed to create cluster: could not find a log line that matches "Reached target .*Multi-User System.*"';
  expect(explainKindError(new CommandError('kind failed', stderr)).message).toContain(
    'fs.inotify.max_user_instances',
  );
});
