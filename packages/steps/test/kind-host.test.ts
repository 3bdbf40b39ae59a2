import { expect, test } from 'vitest';
import { engineHostIn, inotifyFault, memoryFault, placeOf } from '../src/kind-cluster/host-rules.ts';
import { portInUse, portsOf, publishedIn, publisherOf } from '../src/kind-cluster/port-rules.ts';

const GIB = 2 ** 30;
const withWorkers = (count) => ({
  nodes: [{}, ...Array.from({ length: count }, () => ({ role: 'worker' }))],
});

const OWN = { name: 'laptop', kernel: '6.8.0', memory: 16 * GIB };
const DOCKER = { Name: 'laptop', KernelVersion: '6.8.0', MemTotal: 16 * GIB, OperatingSystem: 'Ubuntu' };
const DESKTOP = { ...DOCKER, Name: 'docker-desktop', OperatingSystem: 'Docker Desktop' };

test.each([
  ['Docker on this machine', DOCKER, undefined, 'here'],
  [
    'Podman on this machine',
    { host: { hostname: 'laptop', kernel: '6.8.0', memTotal: 16 * GIB } },
    '',
    'here',
  ],
  [
    'a Podman machine',
    { host: { hostname: 'localhost', kernel: '6.11.3', memTotal: 2 * GIB } },
    '',
    'elsewhere',
  ],
  ['a server with the same kernel', { ...DOCKER, Name: 'server' }, 'ssh://server', 'elsewhere'],
  ['a server with the same name', { ...DOCKER, MemTotal: 64 * GIB }, undefined, 'elsewhere'],
  ['Docker Desktop', DESKTOP, undefined, 'vm'],
  ["another machine's Docker Desktop", DESKTOP, 'ssh://mac', 'elsewhere'],
  ['an engine that says nothing', null, undefined, 'elsewhere'],
])('%s is placed', (_, info, dockerHost, place) => {
  expect(placeOf(engineHostIn(JSON.stringify(info)), OWN, dockerHost)).toBe(place);
});

test.each([
  // Instances, watches, workers, running nodes, and whether it is refused.
  [128, 8192, 0, 0, undefined],
  [128, 8192, 3, 0, undefined],
  [128, 524_288, 4, 0, false],
  [128, 524_288, 0, 4, false],
  [512, 8192, 4, 0, false],
  [128, 8192, 14, 0, false],
  [128, 8192, 15, 0, true],
  [128, 8192, 2, 13, true],
  [8, 524_288, 0, 0, true],
  [512, 524_288, 15, 0, undefined],
])(
  'inotify limits of %i and %i, with %i workers and %i nodes running',
  (instances, watches, workers, running, isCertain) => {
    expect(inotifyFault({ instances, watches }, withWorkers(workers), running)?.isCertain).toBe(isCertain);
  },
);

test('the command raises only the limits that are low, and far enough', () => {
  expect(inotifyFault({ instances: 128, watches: 1_048_576 }, withWorkers(1), 3).message).toBe(
    'fs.inotify.max_user_instances is 128, which may be too low for 5 kind nodes (3 running already). Run: sudo sysctl fs.inotify.max_user_instances=512',
  );
  expect(inotifyFault({ instances: 128, watches: 8192 }, withWorkers(29), 0).message).toContain(
    'sudo sysctl fs.inotify.max_user_instances=960 fs.inotify.max_user_watches=524288',
  );
});

const ENGINE = { program: 'docker', place: 'here', memory: 4 * GIB };

test.each([
  // GiB that are expected, GiB that are certain, workers, and whether it is refused.
  [3, 3, 0, undefined],
  [3.5, 3.5, 0, false],
  [5, 5, 0, true],
  [5, 0, 0, false],
  [5, 5, 1, false],
  [9, 9, 1, true],
  [0, 0, 30, false],
])('4 GiB for requests of %d and %d GiB, with %i workers', (expected, least, workers, isCertain) => {
  const requests = { expected: expected * GIB, least: least * GIB };
  expect(memoryFault(ENGINE, withWorkers(workers), requests)?.isCertain).toBe(isCertain);
});

test('an engine that does not tell its memory is not judged', () => {
  expect(
    memoryFault({ ...ENGINE, memory: undefined }, withWorkers(0), { expected: GIB, least: GIB }),
  ).toBeUndefined();
});

test.each([
  [{}, 'Lower the requests, or use a machine with 7 GiB.'],
  [{ place: 'vm' }, "Give it 7 GiB in Docker Desktop's Settings > Resources."],
  [{ place: 'vm', kernel: '5.15.1-microsoft-standard-WSL2' }, 'Set memory=7GB under [wsl2]'],
  [{ place: 'elsewhere', name: 'colima' }, 'Run: colima stop && colima start --memory 7'],
  [{ place: 'elsewhere', program: 'podman' }, 'Run: podman machine stop && podman machine set --memory 7168'],
])('the way to more memory for %j', (engine, mend) => {
  expect(
    memoryFault({ ...ENGINE, ...engine }, withWorkers(0), { expected: 5 * GIB, least: 0 }).message,
  ).toContain(
    `the container engine has 4 GiB of memory. The plan's pods request 5 GiB, and the cluster itself takes about 0.6 GiB. ${mend}`,
  );
});

test("a cluster's ports are its mappings and a fixed port of its API server", () => {
  const extraPortMappings = [
    { hostPort: 80 },
    { hostPort: 53, protocol: 'UDP', listenAddress: '127.0.0.2' },
    { hostPort: -1 },
    {},
  ];
  expect(
    portsOf({
      nodes: [{ extraPortMappings }, { extraPortMappings: null }],
      networking: { apiServerPort: 6443 },
    }),
  ).toEqual([
    { address: '0.0.0.0', port: 80, protocol: 'tcp' },
    { address: '127.0.0.2', port: 53, protocol: 'udp' },
    { address: '127.0.0.1', port: 6443, protocol: 'tcp' },
  ]);
});

const PUBLISHED = publishedIn(`web 0.0.0.0:80->80/tcp, :::81->80/tcp, 443/tcp
quiet
range 127.0.0.1:8000-8002->8000-8002/tcp, [::1]:53->53/udp`);

test.each([
  ['127.0.0.1', 80, 'tcp', 'web'],
  ['127.0.0.1', 80, 'udp', undefined],
  ['127.0.0.1', 81, 'tcp', undefined],
  ['::1', 81, 'tcp', 'web'],
  ['127.0.0.1', 443, 'tcp', undefined],
  ['0.0.0.0', 8002, 'tcp', 'range'],
  ['127.0.0.2', 8001, 'tcp', undefined],
  ['127.0.0.1', 8003, 'tcp', undefined],
  ['::1', 53, 'udp', 'range'],
])('%s, port %i/%s, is published by %s', (address, port, protocol, container) => {
  expect(publisherOf({ address, port, protocol }, PUBLISHED)?.container).toBe(container);
});

test('a container that has a port is named, with the command that stops it', () => {
  expect(portInUse({ port: 80, protocol: 'tcp' }, { container: 'web' }, 'podman')).toBe(
    'host port 80 is in use by the container "web". Choose another port, or run: podman stop web',
  );
});
