import { expect, test } from 'vitest';
import { object } from '../../../test/support/objects.ts';
import { compareCrds } from '../src/release/compare-crds.ts';
import { planCrd } from '../src/release/plan-crd.ts';

const TEXT = { type: 'string' };
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const map = (properties) => ({ type: 'object', properties });
const version = (spec, more = {}) => ({
  name: 'v1',
  served: true,
  storage: true,
  schema: { openAPIV3Schema: map({ spec }) },
  ...more,
});
const crd = (versions, annotations = {}, scope = 'Namespaced') =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'stores.example.com', {
    metadata: { annotations },
    spec: { scope, names: { kind: 'Store' }, versions },
  });
const having = (spec, annotations = {}) => crd([version(spec)], annotations);
const [A, B, AB] = [map({ a: TEXT }), map({ b: TEXT }), map({ a: TEXT, b: TEXT })];
const at = (number) => ({ 'operator.example.com/version': number });
const madeBy = (number) => ({ 'controller-gen.kubebuilder.io/version': number });
const BETA = { name: 'v1beta1', storage: false };

test.for([
  ['the same', having(A), having(A), 'level', []],
  ['another description', having({ ...A, description: 'x' }), having(A), 'level', []],
  ['a field less', having(A), having(AB), 'older', ['spec.b']],
  ['a field more', having(AB), having(A), 'newer', []],
  ['another field', having(A), having(B), 'diverged', ['spec.b']],
  ['a field less in a list', having({ items: A }), having({ items: AB }), 'older', ['spec[].b']],
  [
    'a field less in a map',
    having({ additionalProperties: A }),
    having({ additionalProperties: AB }),
    'older',
    ['spec.*.b'],
  ],
  [
    'a field that is called like a method',
    having(A),
    having(map({ a: TEXT, constructor: TEXT })),
    'older',
    ['spec.constructor'],
  ],
  ['no schema', having(OPEN), having(A), 'older', []],
  ['a schema, where the chart has none', having(A), having(OPEN), 'newer', []],
  ['a value less', having({ enum: ['x'] }), having({ enum: ['x', 'y'] }), 'older', ['the value "y" of spec']],
  ['another type', having(TEXT), having(A), 'diverged', ['spec of the type object']],
  [
    'no status',
    having(A),
    crd([version(A, { subresources: { status: {} } })]),
    'older',
    ['the subresource status'],
  ],
  ['a version less', having(A), crd([version(A), version(A, BETA)]), 'older', ['the version v1beta1']],
  [
    'a version that is not served',
    crd([version(A, { served: false })]),
    having(A),
    'older',
    ['the version v1'],
  ],
  ['another scope', crd([version(A)], {}, 'Cluster'), having(A), 'diverged', ['the scope Namespaced']],
  ['a later release that has dropped a field', having(A, at('0.10.0')), having(AB, at('0.9.0')), 'newer', []],
  [
    "a later release without the chart's main version",
    having(A, at('2.0')),
    crd([version(A, { name: 'v0' })], at('1.0')),
    'newer',
    ['the version v0'],
  ],
  ['an earlier release with more fields', having(AB, at('v1.0.0')), having(A, at('v2.0.0')), 'older', []],
  ['a later generator', having(A, madeBy('v0.19.0')), having(AB, madeBy('v0.9.0')), 'older', ['spec.b']],
  ['hashes for versions', having(A, at('9abc')), having(AB, at('1def')), 'older', ['spec.b']],
  ['no versions to compare with', having(A), crd('nonsense'), 'newer', []],
])('a CRD with %s', async ([, live, wanted, order, lacks]) => {
  expect(await compareCrds(live, wanted)).toEqual({ order, lacks });
});

const LACKS = { lacks: ['spec.b'] };

test.for([
  ['own', 'older', 'us', LACKS, 'apply'],
  ['own', 'newer', 'us', {}, 'apply'],
  ['own', 'newer', 'editor', {}, 'apply'],
  ['own', 'newer', 'other', {}, 'leave'],
  ['own', 'diverged', 'other', LACKS, 'apply'],
  ['own', 'diverged', 'peer', { ...LACKS, since: 'same' }, 'leave'],
  ['own', 'diverged', 'peer', LACKS, 'apply'],
  ['shared', 'older', 'peer', LACKS, 'apply'],
  ['shared', 'older', 'peer', { ...LACKS, since: 'same' }, 'refuse'],
  ['shared', 'older', 'editor', { ...LACKS, since: 'same' }, 'apply'],
  ['shared', 'newer', 'us', { since: 'successor' }, 'leave'],
  ['shared', 'newer', 'peer', { overrules: true }, 'leave'],
  ['shared', 'level', 'peer', {}, 'leave'],
  ['shared', 'level', 'peer', { since: 'successor' }, 'apply'],
  ['shared', 'level', 'us', { since: 'successor', allowDowngrade: true }, 'leave'],
  ['shared', 'diverged', 'peer', { ...LACKS, since: 'successor' }, 'apply'],
  ['shared', 'diverged', 'peer', { ...LACKS, since: 'same', overrules: true }, 'leave'],
  ['shared', 'diverged', 'peer', LACKS, 'refuse'],
  ['shared', 'diverged', 'peer', { ...LACKS, overrules: true }, 'apply'],
  ['applied', 'older', 'us', LACKS, 'refuse'],
  ['applied', 'level', 'us', { since: 'successor' }, 'leave'],
  ['foreign', 'older', 'other', LACKS, 'refuse'],
  ['foreign', 'older', 'other', { ...LACKS, overrules: true }, 'apply'],
  ['foreign', 'older', 'other', {}, 'leave'],
  ['foreign', 'newer', 'other', {}, 'leave'],
])('%s and %s, written by %s, with %j: %s', ([is, order, writer, more, verdict]) => {
  expect(planCrd({ holder: { is }, order, writer, lacks: [], ...more }, more)).toBe(verdict);
});
