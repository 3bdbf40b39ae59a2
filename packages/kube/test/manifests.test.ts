import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseManifests } from 'slipway/kube';
import { assertSeparated, decodeText, parseYaml, splitDocuments, toYaml } from '#kube';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n';
const shared = process.env.SLIPWAY_SHARED;

test.runIf(shared)('every text of the conformance set reads as kubectl reads it', () => {
  const cases = readFileSync(`${shared}/conformance/manifests.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(cases.length).toBeGreaterThan(50);
  expect(cases.map(({ name, yaml }) => [name, parseManifests(yaml)])).toEqual(
    cases.map(({ name, objects }) => [name, objects]),
  );
});

test.each([
  ['0755', 493],
  ['on', true],
  ['8:80', '8:80'],
  ['2026-12-25', '2026-12-25'],
  ['"010"', '010'],
  ['', null],
])('the scalar %s is %j', (written, value) => {
  expect(parseYaml(`x: ${written}`, 'test')).toEqual([{ x: value }]);
});

test('UTF-16 with a byte order mark reads like UTF-8', () => {
  const text = `${HEAD}data: {k: é}\n`.replaceAll('\n', '\r\n');
  const littleEndian = Buffer.from(`\uFEFF${text}`, 'utf16le');
  for (const bytes of [littleEndian, Buffer.from(littleEndian).swap16(), Buffer.from(`\uFEFF${text}`)]) {
    expect(parseManifests(decodeText(bytes))[0].data).toEqual({ k: 'é' });
  }
});

test('each use of an anchor is a copy of its own', () => {
  const [{ metadata, data }] = parseManifests(`${HEAD}  labels: &shared {a: b}\ndata: *shared\n`);
  expect(data).toEqual(metadata.labels);
  expect(data).not.toBe(metadata.labels);
});

describe('a fault is named, with its file and line', () => {
  const bomb = Array.from(
    { length: 12 },
    (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]`,
  ).join('\n');
  test.each([
    [`${HEAD}---\n${HEAD}data:\n\tk: v\n`, /^f\.yaml, line 11: tab characters/],
    [`${HEAD}---\nreplicas: 3\n`, /^f\.yaml, line 6: the object has no "kind"/],
    ['kind: Pod\n', /the Pod has no "apiVersion"/],
    ['apiVersion: v1\nkind: Pod\nmetadata: {generateName: a-}\n', /has "generateName" but no name/],
    [
      'apiVersion: v1\nkind: Pod\nmetadata: {name: 404}\n',
      /metadata.name must be a string, but is 404. Put it in quotes/,
    ],
    [`\`\`\`yaml\n${HEAD}\`\`\`\n`, /It has a Markdown fence/],
    [HEAD.replace(' ', '\u00a0'), /It has a non-breaking space/],
    [`${HEAD}---\r\na: "8\r\nb: 1\r\nc: "18"\r\n`, /line 9: .* The quote on line 6 may not be closed/],
    [`a: 'two\n  lines'\nb: [`, /^(?!.*quote)/],
    ['404: Not Found', /has no "kind"/],
    ['- a\n', /expected a Kubernetes object, but found a list/],
    [
      'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n',
      /Give its folder as the option "kustomize"/,
    ],
    [`l0: &l0 [x]\n${bomb}\n`, /aliases expand to more than/],
    [`a: ${'['.repeat(5000)}`, /it is nested more than 200 levels deep/],
    ['a: &a [*a]', /it is nested more than 200 levels deep/],
    [decodeText(Buffer.from(HEAD, 'utf16le')), /UTF-16 without a byte order mark/],
  ])('%#', (text, message) => {
    expect(() => parseManifests(text, 'f.yaml')).toThrow(message);
  });

  test.each([
    'password: hunter22\n bad: [',
    'password: *hunter22',
    'password: !hunter22',
    'password: !hunter22!x',
  ])('without quoting the text around it, which may be a secret: %j', (text) => {
    expect(() => parseManifests(text)).toThrow(
      expect.objectContaining({ message: expect.not.stringContaining('hunter22') }),
    );
  });
});

test('a large map may be merged into many others', () => {
  const keys = Array.from({ length: 100 }, (_, index) => `k${index}: v`).join(', ');
  const [{ uses }] = parseYaml(`base: &base {${keys}}\nuses: [${'{<<: *base},'.repeat(500)}]`, 'test');
  expect([uses.length, uses[499].k99]).toEqual([500, 'v']);
});

test('what is written as YAML reads back the same', () => {
  const tricky = fc.constantFrom(
    'on',
    'N',
    '0644',
    '089',
    '1e3',
    '1_0',
    '0X1f',
    '~',
    '<<',
    '---',
    'a\n---\nb',
    '# x',
    '',
    ' ',
    '12:30',
    '+.5',
    '1__',
  );
  const value = fc.dictionary(
    fc.oneof(tricky, fc.string()),
    fc.oneof(tricky, fc.string({ unit: 'grapheme' }), fc.integer(), fc.boolean()),
    { noNullPrototype: true },
  );
  const roundTrips = (written) => {
    expect(parseYaml(toYaml({ written }), 'test')).toEqual([{ written }]);
  };
  fc.assert(fc.property(value, roundTrips), { seed: 1, numRuns: 500 });
});

const ITEM = HEAD.replaceAll(/^(?=.)/gm, '  ');
const LIST = `apiVersion: v1\nkind: List\nitems:\n-${ITEM.slice(1)}`;

describe.each([
  ['as a manifest', (text) => parseManifests(text, 'a.yaml')],
  ['as a rendering', (text) => splitDocuments(text).map((document) => assertSeparated(document, 'a.yaml'))],
])('read %s', (_way, read) => {
  test.each([
    ['a lost separator', HEAD + HEAD, 5],
    ['one in a later document, with CRLF', `${HEAD}---\n${HEAD}${HEAD}`.replaceAll('\n', '\r\n'), 10],
    ['a separator that has joined a line', `${HEAD.trim()}---\n${HEAD}`, 5],
    ['indented objects', ITEM + ITEM, 5],
    ['JSON', '{"kind": "A", "metadata": {},\n"kind" : "B", "metadata": {}}', 2],
    ['a lost dash in a list', LIST + ITEM, 8],
    ['two lists', LIST + LIST, 8],
    ['a list and an object', LIST + HEAD, 8],
  ])('two objects in one are refused: %s', (_name, text, line) => {
    expect(() => read(text)).toThrow(`a.yaml, line ${line}: one object has "kind" and "metadata" twice.`);
  });

  test.each([
    ['metadata', `${HEAD}metadata:\n  name: a\n`],
    ['kind and apiVersion', `apiVersion: v1\nkind: ConfigMap\n${HEAD}`],
    ['both, further in', `${HEAD}data:\n${ITEM}${ITEM}`],
    ['both, in a text', `${HEAD}text: |\n${ITEM}${ITEM}`],
    ['both, as values', `${HEAD}a: kind\nb: metadata\nc: [kind, metadata]\n`],
    ['both, by a merge', `base: &base { kind: A, metadata: {} }\n<<: *base\n${HEAD}`],
  ])('a repeated key is harmless: %s', (_name, text) => {
    expect(read(text)).toHaveLength(1);
  });
});
