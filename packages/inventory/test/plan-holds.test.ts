import { describe, expect, test } from 'vitest';
import { holdsData, isPrecious } from '#kube';
import { claim, configMap, database, deployment, object, secretWith } from '../../../test/support/objects.ts';
import { isOperatorsOwn } from '../src/removal/operators.ts';
import { planHolds } from '../src/removal/plan-holds.ts';
import { missingKeys, planKey } from '../src/removal/plan-keys.ts';

const RBAC = 'rbac.authorization.k8s.io/v1';
const store = object('example.com/v1', 'Store', 'db', { spec: { login: 'named', settings: 'named' } });

test.each([
  ['a custom resource with a finalizer', store, { finalizers: ['example.com/x'] }, true],
  ['one without', store, {}, false],
  ["one with only the garbage collector's", store, { finalizers: ['foregroundDeletion'] }, false],
  [
    'one of a kind that holds none',
    object('keda.sh/v1alpha1', 'ScaledObject', 'x'),
    { finalizers: ['x'] },
    false,
  ],
  ['a built-in object with a finalizer', configMap('c'), { finalizers: ['x'] }, false],
  ['a claim that says no', claim('c'), { annotations: { 'slipway/keep': 'false' } }, false],
  [
    'what says no, and asks Helm to keep it',
    store,
    { finalizers: ['x'], annotations: { 'slipway/keep': 'false', 'helm.sh/resource-policy': 'keep' } },
    false,
  ],
  [
    'a kind that holds none, and says yes',
    object('keda.sh/v1alpha1', 'ScaledObject', 'x'),
    { annotations: { 'slipway/keep': 'true' } },
    true,
  ],
])('whether %s is data', (_what, one, metadata, isData) => {
  const live = { ...one, metadata: { ...one.metadata, ...metadata } };
  expect([holdsData(live), isPrecious(live)]).toEqual([isData, isData]);
});

describe('planKey', () => {
  const data = { ...claim('data-db-0'), metadata: { name: 'data-db-0', uid: 'claim' } };
  const stores = [
    { data, readers: [database()], makers: new Set(['release']) },
    { data: store, readers: [store], makers: new Set() },
  ];
  test.each([
    ['a Secret that the database reads', secretWith('login'), {}, ['data-db-0']],
    ['one of the same release', secretWith('x'), { makers: ['release'] }, ['data-db-0']],
    ['one that was noted', secretWith('x'), { noted: ['claim'] }, ['data-db-0']],
    ['one that was noted for an earlier claim', secretWith('x'), { noted: ['old'] }, []],
    ['one of another release', secretWith('x'), { makers: ['other'] }, []],
    ['a pull secret', { ...secretWith('login'), type: 'kubernetes.io/dockerconfigjson' }, {}, []],
    ['a Secret that a resource names', secretWith('named'), {}, ['db']],
    ['a ConfigMap that a resource names', configMap('named'), {}, ['db']],
    ['a ConfigMap of the same release', configMap('login'), { makers: ['release'] }, []],
  ])('decides on %s', (_what, key, facts, wanted) => {
    const found = planKey({ object: key, makers: [], noted: [], ...facts }, stores);
    expect(found.map((one) => one.data.metadata.name)).toEqual(wanted);
  });
});

describe('missingKeys', () => {
  const envFrom = ['login', 'settings'].map((name) => ({ secretRef: { name } }));
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const reader = deployment('db', { volumes, container: { envFrom } });
  const [login, settings] = [secretWith('login'), secretWith('settings')];
  const none = secretWith('login', {}, { annotations: { 'slipway/keep': 'false' } });
  test.each([
    ['a workload on an old claim', [reader, login, secretWith('other')], 'data', [], ['login']],
    ['a StatefulSet on one', [database(), login], 'data-db-0', [], ['login']],
    ["someone else's claim", [reader, login], 'theirs', [], []],
    ['a workload of which one Secret is left', [reader, login, settings], 'data', ['settings'], []],
    ['a certificate', [reader, { ...login, type: 'kubernetes.io/tls' }], 'data', [], []],
    ['a Secret that holds no data', [reader, none], 'data', [], []],
  ])('decides on %s', (_what, objects, claimName, left, wanted) => {
    const missing = missingKeys(objects, [claim(claimName)], ({ metadata }) => left.includes(metadata.name));
    expect(missing.map(({ metadata }) => metadata.name)).toEqual(wanted);
  });
});

describe('planHolds', () => {
  const inStep = (step, live, isDue = true) => ({
    live: { ...live, metadata: { ...live.metadata, namespace: 'n' } },
    steps: [step],
    isDue,
  });
  const running = (name, image = name) =>
    deployment(name, { serviceAccountName: name, container: { image } });
  const rights = (name, group) => [
    inStep(
      'rights',
      object(RBAC, 'Role', name, { rules: [{ apiGroups: [group], resources: ['*'], verbs: ['*'] }] }),
    ),
    inStep(
      'rights',
      object(RBAC, 'RoleBinding', name, {
        roleRef: { kind: 'Role', name },
        subjects: [{ kind: 'ServiceAccount', name }],
      }),
    ),
  ];
  const entries = Object.entries({
    base: [],
    a: ['base'],
    b: [],
    crds: [],
    shared: [],
    app: ['b', 'shared'],
  }).map(([step, after]) => ({ step, after }));
  const defined = (step, more) => [{ apiVersion: 'example.com/', kind: 'Store', steps: [step], ...more }];
  const held = (facts) =>
    Object.fromEntries(
      [
        ...planHolds({
          entries,
          leaving: new Set(entries.map(({ step }) => step)),
          staying: new Map(),
          installed: [inStep('a', running('one')), inStep('b', running('two'))],
          resources: [inStep('app', store)],
          kinds: [],
          prerequisites: [],
          ...facts,
        }),
      ].map(([step, { code }]) => [step, code]),
    );
  const A = { a: 'operator', base: 'comes-before' };
  const both = (...more) => [inStep('a', running('one')), inStep('b', running('two')), ...more];

  test.each([
    [
      'the workload whose role names the group',
      { installed: both(...rights('one', 'example.com')), kinds: defined('b') },
      A,
    ],
    ['or else the step that has the CRD', { kinds: defined('a') }, A],
    [
      'or else a workload that may do anything',
      { installed: both(...rights('one', '*')), kinds: defined('crds') },
      A,
    ],
    ['or else what the resource came after', { kinds: defined('crds') }, { b: 'operator' }],
    ["nothing, where the CRD is someone else's", {}, {}],
    [
      'but for a prerequisite that the resource came after',
      { prerequisites: ['shared', 'a'] },
      { shared: 'operator' },
    ],
    ['nothing, where no resource stays', { kinds: defined('a'), resources: [] }, {}],
    [
      'the operator of a kind that cannot be listed',
      { kinds: defined('a', { unlisted: 'no' }), resources: [] },
      { ...A, a: 'unchecked' },
    ],
    [
      'no operator that another has replaced',
      {
        kinds: defined('a'),
        installed: [inStep('a', running('old', 'op:1')), inStep('a', running('new', 'op:2'), false)],
      },
      {},
    ],
    [
      'no earlier step that is still in the plan',
      { kinds: defined('a'), leaving: new Set(['a']) },
      { a: 'operator' },
    ],
  ])('holds %s', (_what, facts, wanted) => {
    expect(held(facts)).toEqual(wanted);
  });
});

test.each([
  [[{ manager: 'op' }, { manager: 'op', subresource: 'status' }], true],
  [[{ manager: 'kubectl' }, { manager: 'op', subresource: 'status' }], false],
  [[{ manager: 'op' }], false],
])('whether an operator has made %j for itself', (managedFields, wanted) => {
  expect(isOperatorsOwn({ metadata: { managedFields } })).toBe(wanted);
});
