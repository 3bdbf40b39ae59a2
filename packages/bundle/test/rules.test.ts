import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { list } from 'tar';
import { expect, test } from 'vitest';
import { levelsOf } from '../src/file/launcher.ts';
import { layOut, memberWith, tarOf } from '../src/file/tar.ts';
import { namesOnNodes, placeOf, REGISTRY, shortNameOf } from '../src/images/place.ts';
import { planArchitecture } from '../src/run/nodes.ts';
import { movesBetween } from '../src/survey/moves.ts';

const digest = 'sha256:packed';

test.each([
  ['quay.io/a/b:1', 'quay.io/a/b:1', ['quay.io/a/b@sha256:packed', 'quay.io/a/b:1']],
  ['localhost:5000/b:1', 'localhost-5000/b:1', ['localhost:5000/b@sha256:packed', 'localhost:5000/b:1']],
  ['quay.io/b:1@sha256:index', 'quay.io/b:1', ['quay.io/b@sha256:packed']],
  ['localhost:5000/b@sha256:index', 'localhost-5000/b', ['localhost:5000/b@sha256:packed']],
])('the copies of %s', (reference, path, onNodes) => {
  const image = { reference, digest };
  expect([placeOf(image, { registry: 'r.example/team/' }), namesOnNodes(image)]).toEqual([
    `r.example/team/${path}@${digest}`,
    onNodes,
  ]);
});

test('in a flat registry, each image is one level below the path, and namesakes stay apart', () => {
  const places = ['quay.io/a/web:1', 'quay.io/b/web:1', 'quay.io/a/web:2'].map((reference) =>
    placeOf({ reference, digest }, { registry: 'docker.io/team', isFlat: true }),
  );
  const [first, other, newer] = places.map(
    (place) => /^docker.io\/team\/(web-[\da-f]{8}):\d@/.exec(place)[1],
  );
  expect([first === other, first === newer, shortNameOf(places[0])]).toEqual([false, true, 'web:1']);
});

const node = (arch, taints) => ({ metadata: { labels: { 'kubernetes.io/arch': arch } }, spec: { taints } });
const taint = (key) => [{ key, effect: 'NoSchedule' }];
test.for([
  [['linux/amd64'], [node('amd64')], { action: 'none' }],
  [['linux/amd64'], [], { action: 'none' }],
  [['linux/amd64', 'linux/arm64/v8'], [node('amd64'), node('arm64')], { action: 'none' }],
  [['linux/amd64'], [node('amd64'), node('arm64', taint('arch'))], { action: 'none' }],
  [['linux/amd64'], [node('amd64'), node('arm64')], { action: 'keep', arch: 'amd64' }],
  [
    ['linux/amd64'],
    [node('amd64'), node('arm64', taint('node.kubernetes.io/unschedulable'))],
    { action: 'keep', arch: 'amd64' },
  ],
  [['linux/amd64'], [node('arm64')], { action: 'refuse', found: ['linux/arm64'] }],
  [
    ['linux/amd64'],
    [node('amd64', taint('control-plane')), node('arm64')],
    { action: 'refuse', found: ['linux/arm64'] },
  ],
])('images for %j on the nodes %j', ([platforms, nodes, choice]) => {
  expect(planArchitecture(platforms, nodes)).toEqual(choice);
});

test('a registry has a host, so that nothing goes to Docker Hub by a slip', () => {
  const given = [
    'localhost',
    'mirror:5000',
    'r.example/a/b',
    'team',
    'team/app',
    'https://r.example',
    '-r.example x',
    '',
  ];
  expect(given.filter((one) => REGISTRY.test(one))).toEqual(given.slice(0, 3));
});

test('a move shows the versions, or the digests where those are the same', () => {
  const pin = (chart, version, sha256) => ({ chart, version, sha256 });
  const before = [pin('a', '1', 'x'), pin('b', '1', 'x'), pin('c', '1', 'x'), pin('d', '1', 'x')];
  expect(
    movesBetween(before, [pin('a', '1', 'x'), pin('b', '2', 'y'), pin('c', '1', 'y'), pin('e', '1', 'x')]),
  ).toEqual([
    { source: 'the chart "b"', from: '1', to: '2' },
    { source: 'the chart "c"', from: 'sha256:x', to: 'sha256:y' },
    { source: 'the chart "d"', from: '1' },
    { source: 'the chart "e"', to: '1' },
  ]);
});

test("a copy's levels reach hidden files, and no name is written out", () => {
  expect(levelsOf(['files/', 'files/a b', 'files/.x/$(y)', 'files/..data']).split('\n')).toEqual([
    './*',
    './*/*',
    './*/..?*',
    './*/.[!.]*',
    './*/.[!.]*/*',
    '',
  ]);
});

test('an archive has each member where its layout says, under any name', async () => {
  const name = fc.string({
    unit: fc.constantFrom('a', 'ü', ' ', '-'),
    minLength: 1,
    maxLength: 200,
    size: 'max',
  });
  const member = fc.tuple(name, fc.uint8Array({ maxLength: 1100, size: 'max' }));
  const property = fc.asyncProperty(fc.array(member, { minLength: 1, maxLength: 4 }), async (given) => {
    const members = given.map(([one, bytes]) => memberWith(`files/${one}`, Buffer.from(bytes)));
    const [archive, { spans, size }] = [await buffer(tarOf(members)), layOut(members)];
    const names = [];
    list({ sync: true, onReadEntry: ({ path }) => names.push(path) }).end(archive);
    const contents = [...spans.values()].map((span) => archive.subarray(span.start, span.start + span.size));
    expect([archive.length, names, contents]).toEqual([
      size,
      members.map((one) => one.name),
      members.map((one) => one.content),
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
