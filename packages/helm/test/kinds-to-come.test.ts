import { expect, test } from 'vitest';
import { withKindsOf } from '../src/render/kinds-to-come.ts';

const versions = [
  { name: 'v1', served: true },
  { name: 'v0', served: false },
];
const CRDS = [
  { spec: { group: 'a.io', scope: 'Namespaced', names: { kind: 'Widget', plural: 'widgets' }, versions } },
];

test('aggregated discovery gains the served versions, beside the kinds that the group has', () => {
  const gadgets = { resource: 'gadgets' };
  const items = [{ metadata: { name: 'a.io' }, versions: [{ version: 'v1', resources: [gadgets] }] }];
  expect(withKindsOf(CRDS, '/apis', { items })).toMatchObject({
    items: [{ versions: [{ version: 'v1', resources: [gadgets, { responseKind: { kind: 'Widget' } }] }] }],
  });
});

test('an older server gains the group, and the group its kinds', () => {
  expect([
    withKindsOf(CRDS, '/apis', { groups: [] }),
    withKindsOf(CRDS, '/apis/a.io/v1', undefined),
  ]).toMatchObject([
    { groups: [{ name: 'a.io', versions: [{ groupVersion: 'a.io/v1' }] }] },
    { groupVersion: 'a.io/v1', resources: [{ name: 'widgets', kind: 'Widget', namespaced: true }] },
  ]);
});

test.each(['/api', '/apis/a.io/v0', '/apis/a.io/v1/widgets'])(
  '%s is answered by the cluster alone',
  (path) => {
    expect(withKindsOf(CRDS, path, {})).toBeUndefined();
  },
);
