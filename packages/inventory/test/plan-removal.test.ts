import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { refOf } from '#kube';
import { installOf, planPruning, planRemoval, RELEASE_KIND } from '#inventory';
import { claim, configMap, deployment, object, statefulSet } from '../../../test/support/objects.ts';
import { uses } from '../src/removal/references.ts';

const install = installOf('shop');
const live = (one, annotations = { [install.annotation]: 'shop' }, uid = 'ours') => ({
  ...one,
  metadata: { ...one.metadata, namespace: 'n', uid, annotations },
});
const held = (one, more) => ({
  resource: { ...refOf(one), origin: 'made', uid: 'ours' },
  live: one,
  ...more,
});
const widget = live(object('example.com/v1', 'Widget', 'db'));
const set = live(statefulSet('db'));
const data = live(claim('data'), {});
const user = { apiVersion: 'v1', kind: 'Pod', name: 'p', namespace: 'n' };
const dependent = (owners, more) => ({ data, owners, isOurs: true, users: [], ...more });

const gistOf = ({ verdict, reason, detaches, takes, orphans }) =>
  [verdict, reason?.code, detaches?.length && 'detach', takes?.length && 'take', orphans && 'orphan']
    .filter(Boolean)
    .join(' ');
const decide = (candidate, purge) => gistOf(planRemoval([candidate], { install, purge })[0].decision);

describe('planRemoval', () => {
  const map = live(configMap('c'));
  const shared = { [install.annotation]: 'shop', 'installs.slipway/blog': 'blog' };
  const helms = { [install.annotation]: 'shop', 'meta.helm.sh/release-name': 'other' };
  const namespace = live(object('v1', 'Namespace', 'n'));
  const login = live(object('v1', 'Secret', 'login'));
  test.each([
    ['what is missing', held(map, { live: undefined }), 'gone', 'gone'],
    ['our own', held(map), 'delete', 'delete'],
    [
      'what was found',
      { live: map, resource: { ...refOf(map), origin: 'found' } },
      'leave found',
      'leave found',
    ],
    [
      'a copy under our name',
      held(live(configMap('c'), undefined, 'other')),
      'leave name-taken',
      'leave name-taken',
    ],
    ['what has lost the annotation', held(live(configMap('c'), {})), 'leave disowned', 'leave disowned'],
    ['what is shared', held(live(configMap('c'), shared)), 'disown shared', 'disown shared'],
    ['what a release has taken', held(live(configMap('c'), helms)), 'disown in-release', 'disown in-release'],
    ['a claim', held(live(claim('c'))), 'keep data', 'delete'],
    ['a shared claim', held(live(claim('c'), shared)), 'keep data', 'disown shared'],
    ['a claim in use', held(live(claim('c')), { users: [user] }), 'keep data', 'keep in-use'],
    ['an occupied namespace', held(namespace, { users: [user] }), 'keep data', 'keep occupied'],
    ['a namespace that cannot be listed', held(namespace, { unlisted: 'no' }), 'keep data', 'keep unlisted'],
    [
      'the password of a claim that stays',
      held(login, { belongsWith: [data] }),
      'keep belongs-with',
      'keep belongs-with',
    ],
    ['a workload whose claims cannot be listed', held(set, { unchecked: 'no' }), 'keep unchecked', 'delete'],
    [
      'a custom resource whose claims cannot be',
      held(widget, { unchecked: 'no' }),
      'keep unchecked',
      'delete',
    ],
    ['a Secret whose claims cannot be', held(login, { unchecked: 'no' }), 'keep unchecked', 'delete'],
    ['a ConfigMap whose claims cannot be', held(map, { unchecked: 'no' }), 'delete orphan', 'delete'],
    [
      'a StatefulSet that owns a claim',
      held(set, { dependents: [dependent([set])] }),
      'delete detach',
      'delete detach',
    ],
    [
      'a custom resource that does',
      held(widget, { dependents: [dependent([set, widget])] }),
      'keep owns-data',
      'delete take',
    ],
    [
      'the owner of such a resource',
      held(map, { dependents: [dependent([widget, map])] }),
      'keep owns-data',
      'delete take',
    ],
    [
      'one whose claim is in use',
      held(widget, { dependents: [dependent([widget], { users: [user] })] }),
      'keep owns-data',
      'keep owns-used',
    ],
  ])('decides on %s', (_name, candidate, plain, purging) => {
    expect([decide(candidate, false), decide(candidate, true)]).toEqual([plain, purging]);
  });

  test('puts custom resources first, then workloads, and an aggregating role before its parts', () => {
    const role = (name, more) => live(object('rbac.authorization.k8s.io/v1', 'ClusterRole', name, more));
    const all = [role('part'), role('whole', { aggregationRule: {} }), map, set, widget];
    const planned = planRemoval(
      all.map((one) => held(one)),
      { install, purge: false },
    );
    expect(planned.map(({ live: one }) => all.indexOf(one))).toEqual([4, 3, 2, 1, 0]);
  });

  test('never loses data without a purge, nor what is used or not ours with one', () => {
    const dependents = fc.array(
      fc.record({
        owners: fc.subarray([set, widget, map], { minLength: 1 }),
        users: fc.subarray([user]),
        isOurs: fc.boolean(),
      }),
    );
    const drawn = fc.record({
      one: fc.constantFrom(configMap('c'), claim('c'), statefulSet('db'), widget),
      annotations: fc.constantFrom({}, shared, undefined),
      uid: fc.constantFrom('ours', 'ours', 'other'),
      origin: fc.constantFrom('made', 'claim', 'found'),
      purge: fc.boolean(),
      dependents,
    });
    const breachesOf = ({ one, annotations, uid, origin, purge, dependents: some }) => {
      const candidate = {
        resource: { ...refOf(one), origin, uid: 'ours' },
        live: live(one, annotations, uid),
        dependents: some.map((more) => ({ data, ...more })),
      };
      const [{ decision }] = planRemoval([candidate], { install, purge });
      if (decision.verdict !== 'delete') return [];
      const going = candidate.dependents.filter((each) => !decision.detaches.includes(each));
      return [
        (origin === 'found' || uid !== 'ours' || annotations) && 'not ours alone',
        !purge && (one.kind === 'PersistentVolumeClaim' || going.length > 0) && 'data',
        going.some(({ users }) => users.length > 0) && 'in use',
      ].filter(Boolean);
    };
    fc.assert(
      fc.property(drawn, (one) => {
        expect(breachesOf(one)).toEqual([]);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('planPruning', () => {
  const ref = (name, namespace, more) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name,
    namespace,
    origin: 'made',
    ...more,
  });
  const release = { ...RELEASE_KIND, name: 'app', namespace: 'a', origin: 'made' };
  const emptyFiles = [{ file: 'b.yaml', label: 'k8s/b.yaml' }];
  test.each([
    ['an object that is simply dropped', { dropped: [ref('c', 'a')], wanted: [ref('d', 'a')] }, []],
    ['the only one in another namespace', { dropped: [ref('c', 'b')], wanted: [ref('d', 'a')] }, []],
    ['one of several that moves', { dropped: [ref('c', 'a')], wanted: [ref('c', 'b'), ref('d', 'a')] }, []],
    [
      'all that move',
      { dropped: [ref('c', 'a'), ref('role')], wanted: [ref('c', 'b')] },
      ['left-namespace', 'left-namespace'],
    ],
    [
      'one named after its namespace',
      { dropped: [ref('c-old', 'old')], wanted: [ref('c-new', 'new')] },
      ['left-namespace'],
    ],
    [
      "the step's former namespace",
      { dropped: [ref('c', 'a'), ref('d', 'b')], wanted: [], formerNamespaces: ['a'] },
      ['left-namespace'],
    ],
    [
      'a release and its parts',
      { dropped: [ref('c', 'a', { origin: 'release', parent: release }), release], wanted: [] },
      ['left-release', 'left-release'],
    ],
    [
      'an emptied file',
      { dropped: ['a.yaml', 'b.yaml', ''].map((file) => ref(file, 'a', { file })), wanted: [], emptyFiles },
      ['empty-file'],
    ],
    ['a record that names no file', { dropped: [ref('c', 'a')], wanted: [], emptyFiles }, ['empty-file']],
  ])('decides what stays of %s', (_name, change, codes) => {
    expect([...planPruning(change).values()].map(({ code }) => code)).toEqual(codes);
  });
});

test.each([
  [deployment('web', { volumes: [{ persistentVolumeClaim: { claimName: 'x' } }] }), claim('x'), true],
  [deployment('web', { volumes: [{ secret: { secretName: 'x' } }] }), claim('x'), false],
  [
    deployment('web', { volumes: [{ projected: { sources: [{ secret: { name: 'x' } }] } }] }),
    object('v1', 'Secret', 'x'),
    true,
  ],
  [deployment('x', { container: { name: 'x' } }), object('v1', 'Secret', 'x'), false],
  [statefulSet('db'), claim('data-db-12'), true],
  [statefulSet('db'), claim('data-db-other-0'), false],
])('tells whether a workload uses some data (%#)', (workload, used, expected) => {
  expect(uses(workload, used)).toBe(expected);
});
