import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { list } from 'tar';
import { expect, test } from 'vitest';
import { levelsOf } from '../src/file/launcher.ts';
import { layOut, memberWith, tarOf } from '../src/file/tar.ts';
import { nameOnNodes, placeOf, REGISTRY } from '../src/images/place.ts';
import { movesBetween } from '../src/survey/moves.ts';

const digest = 'sha256:packed';

test.each([
  ['quay.io/a/b:1', 'r.example/team/quay.io/a/b:1', 'quay.io/a/b:1'],
  ['localhost:5000/b:1', 'r.example/team/localhost-5000/b:1', 'localhost:5000/b:1'],
  ['quay.io/b:1@sha256:index', 'r.example/team/quay.io/b:1@sha256:packed', 'quay.io/b@sha256:packed'],
  [
    'localhost:5000/b@sha256:index',
    'r.example/team/localhost-5000/b@sha256:packed',
    'localhost:5000/b@sha256:packed',
  ],
])('the copies of %s', (reference, inRegistry, onNodes) => {
  expect([placeOf({ reference, digest }, 'r.example/team/'), nameOnNodes({ reference, digest })]).toEqual([
    inRegistry,
    onNodes,
  ]);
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
