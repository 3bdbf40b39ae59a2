import { expect, test } from 'vitest';
import { object } from '../../../test/support/objects.ts';
import { erasureOf, narrowingsOf } from '../src/apply/erasure.ts';

const TEXT = { type: 'string' };
const ANY = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const map = (properties, more = {}) => ({ type: 'object', properties, ...more });
const list = (items) => ({ type: 'array', items });
const version = (name, spec, more = {}) => ({
  name,
  served: true,
  storage: name === 'v1',
  schema: { openAPIV3Schema: map({ spec }) },
  ...more,
});
const crd = (versions, more = {}) =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'stores.example.com', {
    spec: { group: 'example.com', names: { kind: 'Store' }, versions, ...more },
    status: { storedVersions: ['v1'] },
  });
const store = (spec, metadata = {}) => object('example.com/v1', 'Store', 'db', { spec, metadata });

function lost(old, next, stored, objects = []) {
  const narrowed = narrowingsOf(old, next);
  const read = new Map(narrowed.map(({ readAs }) => [readAs, stored]));
  const erasure = erasureOf(narrowed, read, { objects, isOurs: (manager) => manager === 'us' });
  return [...(erasure?.versions ?? []), ...(erasure?.fields ?? [])];
}

const [AB, A] = [map({ a: TEXT, b: TEXT }), map({ a: TEXT })];

test.each([
  ['a field in use', AB, A, { a: '', b: '' }, ['spec.b']],
  ['a field that nothing uses', AB, A, { a: '' }, []],
  ['a new field', A, AB, { a: '' }, []],
  ['a nested field', map({ n: AB }), map({ n: A }), { n: { b: '' } }, ['spec.n.b']],
  [
    "an item's field",
    map({ l: list(AB) }),
    map({ l: list(A) }),
    { l: [{ a: '' }, { b: '' }] },
    ['spec.l[*].b'],
  ],
  [
    "an entry's field",
    { additionalProperties: AB },
    { additionalProperties: A },
    { k: { b: '' } },
    ['spec.k.b'],
  ],
  ['the keys of a free map', { additionalProperties: TEXT }, A, { a: '', k: '' }, ['spec.k']],
  ['unknown fields that were kept', ANY, A, { a: '', z: { y: 1 } }, ['spec.z']],
  ['a field that is kept as unknown', AB, { ...A, ...ANY }, { b: '' }, []],
  ['a field below one that is known', ANY, map({ n: A }, ANY), { n: { b: '' }, z: 1 }, ['spec.n.b']],
  [
    'unknown fields of items',
    map({ l: list(AB) }),
    map({ l: { ...ANY, ...list(A) } }),
    { l: [{ b: '' }] },
    [],
  ],
  ['a field at its default', map({ b: { default: 'x' } }), A, { b: 'x' }, []],
  ['a field off its default', map({ b: { default: 'x' } }), A, { b: 'y' }, ['spec.b']],
  ['a map of defaults', map({ n: map({ b: { default: 1 } }, { default: {} }) }), A, { n: { b: 1 } }, []],
  [
    'an embedded resource',
    ANY,
    { ...A, 'x-kubernetes-embedded-resource': true },
    { kind: 'K', b: '' },
    ['spec.b'],
  ],
  ['a key that objects inherit', ANY, A, { constructor: '' }, ['spec.constructor']],
])('a new schema and %s', (_name, old, next, spec, expected) => {
  expect(lost(crd([version('v1', old)]), crd([version('v1', next)]), [store(spec)])).toEqual(expected);
});

test.each([
  ['the stored version goes', [version('v2', AB, { storage: true })], {}, ['v1']],
  ['a version that was never stored goes', [version('v1', AB)], {}, []],
  ['another version loses the field', [version('v1', AB), version('v2', A)], {}, ['spec.b']],
  ['no version is served', [version('v1', AB, { served: false })], {}, ['v1']],
  [
    'a narrower version is stored',
    [version('v1', AB, { storage: false }), version('v3', A, { storage: true })],
    {},
    ['spec.b'],
  ],
  [
    'a webhook converts to it',
    [version('v1', AB, { storage: false }), version('v3', A, { storage: true })],
    { conversion: { strategy: 'Webhook' } },
    [],
  ],
])('of two versions, %s', (_name, versions, more, expected) => {
  const old = crd([version('v1', AB), version('v2', AB)]);
  expect(lost(old, crd(versions, more), [store({ b: '' })])).toEqual(expected);
  expect(lost(old, crd(versions, more), [])).toEqual([]);
});

test('resources that cannot be listed may use all that is dropped', () => {
  const [wide, narrow] = [crd([version('v1', AB)]), crd([version('v1', A)])];
  expect([lost(wide, narrow, 'forbidden'), lost(narrow, wide, 'forbidden')]).toEqual([['spec.b'], []]);
});

test.each([
  ['us', { a: '' }, []],
  ['us', { b: '' }, ['spec.b']],
  ['kubectl-patch', { a: '' }, ['spec.b']],
])('a field of "%s", in a resource that the step applies as %j', (manager, planned, expected) => {
  const stored = store({ b: '' }, { managedFields: [{ manager, fieldsV1: { 'f:spec': { 'f:b': {} } } }] });
  expect(lost(crd([version('v1', AB)]), crd([version('v1', A)]), [stored], [store(planned)])).toEqual(
    expected,
  );
});
