import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { plan, run } from 'slipway';
import { kindCluster, task } from 'slipway/steps';
import { folderWith } from '../../../test/support/files.ts';
import { Kind } from '../src/kind-cluster/kind.ts';
import { loadImages } from '../src/kind-cluster/load-images.ts';
import { visibleDifferences } from '../src/kind-cluster/drift.ts';
import { findNodes } from '../src/kind-cluster/nodes.ts';
import { engineTool } from '../src/kind-cluster/engine.ts';

afterEach(() => void vi.unstubAllEnvs());

/** Leaves only stand-ins on PATH. Each says its line, and the returned function tells how they were called. */
function standIns(lines) {
  const script = (name, line) => `#!/bin/sh\necho ${name} "$@" >> "\${0%/*}/calls"\necho '${line}'\n`;
  const folder = folderWith(
    Object.fromEntries(Object.entries(lines).map(([name, line]) => [name, script(name, line)])),
  );
  vi.stubEnv('PATH', folder).stubEnv('KIND_EXPERIMENTAL_PROVIDER', '');
  return () => readFileSync(join(folder, 'calls'), 'utf8').trim().split('\n');
}

test.each([
  [{ docker: 'Docker version 28.0.0', podman: 'podman version 5.0.0' }, 'docker'],
  [{ docker: 'podman version 5.0.0', podman: 'podman version 5.0.0' }, 'podman'],
  [{ finch: 'finch version v1.0.0' }, 'finch'],
])('among %j, the engine is %s', (programs, engine) => {
  standIns(programs);
  expect(engineTool().name).toBe(engine);
});

test('a provider that kind would pass over is refused', async () => {
  standIns({ kind: '', lxc: '' });
  vi.stubEnv('KIND_EXPERIMENTAL_PROVIDER', 'lxc');
  await expect(run(plan('p', { steps: [kindCluster('dev')] }))).rejects.toThrow(
    'KIND_EXPERIMENTAL_PROVIDER is "lxc", and kind knows only docker,',
  );
});

test.each([
  [{ registry: { port: 6001 }, ports: [6001] }, 'the registry and a node both ask for host port 6001'],
  [
    { registry: true, config: { containerdConfigPatches: ['[plugins.cri.registry.mirrors."docker.io"]'] } },
    'containerd has the setting "registry.mirrors"',
  ],
  [{ registry: { image: '--privileged' } }, 'option "registry" must be true, false or { port, image }'],
])('%j is refused before the run', async (options, message) => {
  standIns({ kind: '', podman: '' });
  await expect(run(plan('p', { steps: [kindCluster('dev', options)] }))).rejects.toThrow(message);
});

test.each([
  ['could not find a log line that matches "Reached target"', 3, 'a node did not boot in the time'],
  [
    'Ports are not available: exposing port TCP 127.0.0.1:443 -> 0.0.0.0:0: failed to connect to /var/run/com.docker.vmnetd.sock',
    1,
    'host port 443 of one address. Turn on Settings > Advanced > "Allow privileged port mapping"',
  ],
  [
    'exposing port TCP 127.0.0.1:80 -> 0.0.0.0:0: listen tcp 127.0.0.1:80: bind: address already in use',
    1,
    'host port 80 is in use',
  ],
  ['rootlessport cannot expose privileged port 80, you can add', 1, 'ip_unprivileged_port_start=80'],
  ['no space left on device', 1, 'has run out of disk space'],
])('after "%s", kind has been tried %i times', async (complaint, tries, message) => {
  const calls = standIns({ kind: `${complaint}' >&2; exit 1; echo '`, podman: '' });
  const create = task('create', { run: (_, context) => new Kind('dev', context).create({ nodes: [] }) });
  await expect(run(plan('p', { steps: [create] }))).rejects.toThrow(message);
  expect(calls()).toHaveLength(tries);
});

/** A stand-in's line that answers by its arguments, as the cases of a shell's `case`. */
const answering = (cases) => `' >/dev/null; case "$*" in ${cases} esac; : '`;

const CONTAINERD = `info*) echo '[["driver-type","io.containerd.snapshotter.v1"]]';;`;
const ARM = `image*) echo '[{"Os":"linux","Architecture":"arm64","Variant":"v8"}]';;`;
const LOAD_ARCHIVE = 'kind load image-archive image.tar --name=dev';

function load() {
  const step = task('load', { run: (_, context) => loadImages('dev', ['shop:1'], context) });
  return run(plan('p', { steps: [step] }));
}

test.each([
  ['Podman', { podman: '' }, ['podman save --output=image.tar shop:1', LOAD_ARCHIVE]],
  ['Docker', { docker: '[["Backing Filesystem","extfs"]]' }, ['kind load docker-image shop:1 --name=dev']],
  [
    "Docker's containerd store",
    { docker: answering(CONTAINERD + ARM) },
    ['docker save --platform=linux/arm64/v8 --output=image.tar shop:1', LOAD_ARCHIVE],
  ],
  [
    'that store before Docker 28',
    {
      docker: answering(`${CONTAINERD}${ARM} *--platform*) echo 'unknown flag: --platform' >&2; exit 125;;`),
    },
    ['docker save --output=image.tar shop:1', LOAD_ARCHIVE],
  ],
])('an image is loaded from %s', async (_, engine, lastCalls) => {
  const calls = standIns({ kind: '', ...engine });
  await load();
  const withoutFolders = calls().map((call) => call.replace(/\/\S+\/(?=image.tar)/, ''));
  expect(withoutFolders.slice(-lastCalls.length)).toEqual(lastCalls);
});

test('an image that the containerd store lacks is named', async () => {
  const absent = `image*) echo 'Error response from daemon: No such image: shop:1' >&2; exit 1;;`;
  standIns({ kind: '', docker: answering(CONTAINERD + absent) });
  await expect(load()).rejects.toThrow('the image "shop:1" is not in the container engine.');
});

const PORTS = { '30080/tcp': [{ HostIp: '127.0.0.1', HostPort: '8080' }] };
const [IMAGE, CREATED, STARTED] = [
  'docker.io/kindest/node:v1.34.3',
  '2025-01-01T00:00:00Z',
  '2025-01-02T00:00:00Z',
];
const Labels = { 'io.x-k8s.kind.role': 'control-plane' };

test.each([
  [
    'an old nerdctl',
    { Config: { Labels }, State: { Status: 'running' }, NetworkSettings: { Ports: PORTS } },
    { ports: ['8080:30080/tcp'], startedAt: Date.parse(CREATED) },
  ],
  [
    'a new nerdctl',
    {
      Config: { Labels, Image: IMAGE },
      State: { Status: 'running', StartedAt: STARTED },
      HostConfig: { PortBindings: PORTS },
    },
    { ports: ['8080:30080/tcp'], startedAt: Date.parse(STARTED) },
  ],
  [
    'nerdctl after a reboot',
    {
      Config: { Labels },
      State: { Status: '', StartedAt: '' },
      HostConfig: { PortBindings: null },
      NetworkSettings: { Ports: {} },
    },
    { ports: undefined, startedAt: Date.parse(CREATED) },
  ],
])('a node is read from %s', async (_, fields, expected) => {
  const inspection = { Name: 'dev-control-plane', Created: CREATED, Image: IMAGE, Mounts: null, ...fields };
  standIns({
    nerdctl: answering(`ps*) echo 1;; 'container inspect 1') echo '${JSON.stringify([inspection])}';;`),
  });
  const nodes = task('nodes', { run: (_values, context) => findNodes('dev', context) });
  const { outputs } = await run(plan('p', { outputs: { nodes } }));
  const node = {
    image: 'kindest/node:v1.34.3',
    extraPortMappings: [{ hostPort: 8080, containerPort: 30_080 }],
  };
  expect(outputs.nodes).toEqual([
    expect.objectContaining({ role: 'control-plane', image: IMAGE, ...expected }),
  ]);
  expect(visibleDifferences({}, { nodes: [node] }, outputs.nodes)).toEqual([]);
});
