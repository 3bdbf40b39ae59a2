import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configMap, job, object, statefulSet } from '../../../test/support/objects.ts';
import { planApply } from '../src/apply/plan-apply.ts';

const manager = 'slipway/shop';
const OWNED = { 'installs.slipway/shop': 'shop' };
const live = (one, metadata) => ({
  ...one,
  metadata: { ...one.metadata, uid: 'u', annotations: OWNED, ...metadata },
});
const plan = (situation, rules = {}, purge = false, prune = false) =>
  planApply({ ownership: 'own', ...situation }, rules, { manager, annotations: OWNED, purge, prune });

const map = configMap('c');
const expiring = job('j', {}, { ttlSecondsAfterFinished: 0 });
const sized = (replicas) => ({
  ...statefulSet('db'),
  spec: {
    ...statefulSet('db').spec,
    ...(replicas && { replicas }),
    persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' },
  },
});
const scaledBy = (manager) =>
  live(sized(3), { managedFields: [{ manager, fieldsV1: { 'f:spec': { 'f:replicas': {} } } }] });

test.each([
  ['what is missing', { desired: map }, {}, { action: 'create', body: { metadata: { annotations: OWNED } } }],
  ['a Job that has run', { desired: expiring, hasRun: true }, {}, { action: 'leave' }],
  ['a Job that has not', { desired: expiring }, {}, { action: 'create' }],
  [
    'a failed Job',
    { desired: map, live: live(map), hasFailed: true },
    { recreate: true },
    { action: 'recreate' },
  ],
  [
    'what it finds',
    { desired: map, live: live(map, { annotations: {} }), ownership: 'foreign' },
    {},
    { action: 'leave' },
  ],
  [
    'what it adopts',
    { desired: map, live: live(map, { annotations: {} }), ownership: 'adopted' },
    { adopt: true },
    { body: { metadata: { annotations: OWNED } }, force: true },
  ],
  [
    'what it has adopted',
    { desired: map, live: live(map) },
    { adopt: true },
    { action: 'update', force: false },
  ],
  [
    'scaling down',
    { desired: sized(1), live: scaledBy(manager) },
    {},
    { action: 'refuse', refusal: { claims: ['data-db-1', 'data-db-2'] } },
  ],
  [
    "an autoscaler's replicas",
    { desired: sized(1), live: scaledBy('autoscaler'), autoscaler: 'stays' },
    {},
    { action: 'update' },
  ],
  [
    'those of one that goes',
    { desired: sized(1), live: scaledBy('autoscaler'), autoscaler: 'goes' },
    {},
    { action: 'refuse' },
  ],
  [
    'replicas that only a person has set',
    { desired: sized(undefined), live: scaledBy('kubectl') },
    {},
    { action: 'refuse', refusal: { claims: ['data-db-1', 'data-db-2'] } },
  ],
  [
    'forcing those',
    { desired: sized(1), live: scaledBy('autoscaler'), autoscaler: 'stays' },
    { force: true },
    { action: 'refuse' },
  ],
])('planApply decides on %s', (_name, situation, rules, expected) => {
  expect(plan(situation, rules)).toMatchObject(expected);
});

/** An object that `by` has made. */
const theirs = (one, by = 'kubectl-client-side-apply') =>
  live(one, {
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(one) },
    managedFields: [{ manager: by, fieldsV1: { 'f:data': { 'f:a': {} } } }],
  });
const outcomeOf = ({ action, refusal }) =>
  [action, refusal?.code, refusal?.fields, refusal?.needs].join(' ').trim();
const holding = (data) => configMap('c', data);

test.each([
  ['foreign', { a: '1' }, {}, {}, 'leave'],
  ['foreign', {}, {}, {}, 'leave'],
  ['foreign', { a: '2' }, {}, {}, 'refuse foreign data.a'],
  ['foreign', { b: '1' }, {}, {}, 'refuse foreign data.b'],
  ['foreign', { a: '2' }, {}, { forcesOwn: true }, 'refuse foreign data.a'],
  ['foreign', { a: '2' }, {}, { ignoreFields: ['data.a'] }, 'leave'],
  ['foreign', { a: '2' }, {}, { force: true }, 'update'],
  ['foreign', { a: '1' }, {}, { force: true }, 'leave'],
  ['foreign', { a: '1.0' }, { tried: holding({ a: '1' }) }, {}, 'leave'],
  ['foreign', { a: '1' }, { tried: holding({ a: '1', stamp: 'now' }) }, {}, 'leave'],
  ['foreign', {}, { tried: holding({}) }, {}, 'refuse foreign data.a'],
  ['foreign', { b: '1' }, { isOpen: true }, {}, 'update'],
  ['foreign', { a: '1' }, { isOpen: true }, {}, 'leave'],
  ['foreign', { a: '2', b: '1' }, { isOpen: true }, {}, 'refuse foreign data.a'],
  ['foreign', { a: '2' }, { isOpen: true, live: theirs(holding({ a: '1' }), manager) }, {}, 'update'],
  ['foreign', { a: '2' }, { live: theirs(holding({ a: '1' }), manager) }, {}, 'refuse foreign data.a'],
  ['foreign', { a: '2' }, { live: live(holding({ a: '1' })) }, {}, 'update'],
  ['joined', { a: '1' }, {}, {}, 'update'],
  ['joined', { b: '1' }, {}, {}, 'refuse foreign data.b'],
  ['adopted', { a: '2' }, {}, { adopt: true }, 'update'],
  ['adopted', { b: '1' }, {}, { adopt: true }, 'refuse drops data.a prune'],
])('planApply on a %s object, for %j with %j and %j', (ownership, data, facts, rules, expected) => {
  const situation = { desired: holding(data), live: theirs(holding({ a: '1' })), ownership, ...facts };
  expect(outcomeOf(plan(situation, rules))).toBe(expected);
});

test("planApply drops a field in a take-over under --prune, and a Secret's key under --purge", () => {
  const taking = (kind, purge, prune) => {
    const of = (data) => object('v1', kind, 'x', { data });
    const situation = { desired: of({}), live: theirs(of({ a: 'MQ==' })), ownership: 'adopted' };
    return plan(situation, { adopt: true }, purge, prune).action;
  };
  expect([
    taking('ConfigMap', false, true),
    taking('Secret', false, true),
    taking('Secret', true, false),
  ]).toEqual(['update', 'refuse', 'update']);
});

test("planApply does not annotate someone else's object, nor take the fields that it does not set", () => {
  const situation = { desired: holding({ b: '1' }), live: theirs(holding({ a: '1' })), ownership: 'foreign' };
  const { body, takesOver } = plan(situation, { force: true });
  expect([body.metadata.annotations, takesOver]).toEqual([undefined, false]);
});

test('planApply sends every generated key of ours that the plan does not name, but under a purge', () => {
  const keys = fc.subarray(['a', 'b', 'c.d', 'e']);
  const dataOf = (names, value) => Object.fromEntries(names.map((name) => [name, value]));
  const holds = (ours, given, wanted, purge) => {
    const managedFields = [
      {
        manager,
        fieldsV1: {
          'f:data': dataOf(
            ours.map((key) => `f:${key}`),
            {},
          ),
        },
      },
    ];
    const secret = (data) => object('v1', 'Secret', 's', { data });
    const stored = live(secret(dataOf([...ours, 'theirs'], 'old')), {
      managedFields,
      annotations: { ...OWNED, 'slipway/keep': 'true' },
    });
    const situation = {
      desired: secret(dataOf(wanted, 'new')),
      live: stored,
      givenKeys: given,
    };
    const generated = purge ? [] : ours.filter((key) => !given.includes(key));
    expect(plan(situation, { givenKeys: wanted }, purge).body.data).toEqual({
      ...dataOf(generated, 'old'),
      ...dataOf(wanted, 'new'),
    });
  };
  fc.assert(fc.property(keys, keys, keys, fc.boolean(), holds), { seed: 1 });
});
