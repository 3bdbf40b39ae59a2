import { expect, test } from 'vitest';
import { installOf } from '#inventory';
import { leastRights } from '../src/job/least-rights.ts';
import { jobAccess } from '../src/job/rights.ts';
import { stopsJob } from '../src/role/gaps.ts';
import { leastRole, RBAC } from '../src/role/grants.ts';
import { findReach } from '../src/role/reach.ts';
import { managing } from '../src/role/uses.ts';

const object = (apiVersion, kind, more) => ({ apiVersion, kind, metadata: { name: 'x' }, ...more });
const applying = (objects, namespace, role = 'step') => ({
  id: 'app',
  kind: 'kubectlApply',
  role,
  makes: role === 'step' ? [namespace] : [],
  uses: objects.map((one) => managing(one, namespace)),
  served: {},
  gaps: [],
});
const [configMap, deployment] = [object('v1', 'ConfigMap'), object('apps/v1', 'Deployment')];
const roleWith = (kind, group, resource, verb, more) =>
  object(`${RBAC}/v1`, kind, {
    rules: [{ apiGroups: [group], resources: [resource], verbs: [verb], ...more }],
  });
const binding = (kind, name) => object(`${RBAC}/v1`, kind, { roleRef: { kind: 'ClusterRole', name } });

test.each([
  ['a ConfigMap beside records', configMap, 'slipway', []],
  ['a Deployment elsewhere', deployment, 'shop', []],
  ['a Deployment beside records', deployment, 'slipway', ['pods', 'secrets']],
  ['a Secret beside records', object('v1', 'Secret'), 'slipway', ['secrets']],
  ['a Role for Secrets elsewhere', roleWith('Role', '', 'secrets', 'get'), 'shop', []],
  ['a ClusterRole for Secrets', roleWith('ClusterRole', '', 'secrets', 'list'), 'shop', ['secrets']],
  [
    'a ClusterRole for one Secret',
    roleWith('ClusterRole', '', 'secrets', 'get', { resourceNames: ['a'] }),
    'shop',
    [],
  ],
  ['a ClusterRole for everything', roleWith('ClusterRole', '*', '*', 'get'), 'shop', ['secrets']],
  [
    'a ClusterRole for Leases',
    roleWith('ClusterRole', 'coordination.k8s.io', 'leases', 'update'),
    'shop',
    ['leases'],
  ],
  ['a ClusterRole that reads pods', roleWith('ClusterRole', '', 'pods', 'list'), 'shop', []],
  ['a binding of cluster-admin', binding('ClusterRoleBinding', 'cluster-admin'), 'shop', ['roles']],
  ['a binding of admin elsewhere', binding('RoleBinding', 'admin'), 'shop', []],
])('the reach of %s', (_, one, namespace, expected) => {
  const { grants } = leastRole([applying([one], namespace)]);
  expect(findReach(grants, new Set(['slipway'])).map(({ through }) => through)).toEqual(expected);
});

test.each([
  ['ConfigMap', configMap, false],
  ['Deployment', deployment, true],
  ['Secret', object('v1', 'Secret'), true],
  ['claim', object('v1', 'PersistentVolumeClaim'), true],
  ['custom resource', object('example.com/v1', 'Store'), true],
])('the role for a %s lists what a removal looks at: %#', (_, one, listsSecrets) => {
  const listed = leastRole([applying([one], 'shop', 'recorded')])
    .grants.filter(({ namespace, rule }) => namespace === 'shop' && rule.verbs.includes('list'))
    .flatMap(({ rule }) => rule.resources);
  expect(listed.includes('secrets')).toBe(listsSecrets);
  expect(listed).toEqual(
    expect.arrayContaining(['persistentvolumeclaims', 'pods', 'deployments', 'statefulsets', 'cronjobs']),
  );
});

test('the role lists the resources of a CRD that only the record has', () => {
  const crd = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', {
    metadata: { name: 'data.example.com' },
  });
  const { grants, gaps } = leastRole([applying([crd], 'shop', 'recorded')]);
  const rule = { apiGroups: ['example.com'], resources: ['data'], verbs: ['list'] };
  expect([grants, gaps]).toEqual([expect.arrayContaining([{ id: 'app', namespace: undefined, rule }]), []]);
});

test.each([
  [{ code: 'own-code', runsOnRemoval: false }, [true, true, false]],
  [{ code: 'own-code', runsOnRemoval: true }, [true, true, true]],
  [{ code: 'not-rendered' }, [true, true, false]],
  [{ code: 'unknown-namespace' }, [true, true, false]],
  [{ code: 'guessed-kind', isApplied: true }, [true, true, false]],
  [{ code: 'guessed-kind', isApplied: false }, [false, false, false]],
  [{ code: 'no-cluster' }, [false, true, true]],
  [{ code: 'unread-record' }, [true, true, true]],
])('%j stops a Job that installs, prunes or removes: %j', (gap, expected) => {
  expect([{}, { prune: true }, { down: true }].map((purpose) => stopsJob(gap, purpose))).toEqual(expected);
});

test.each([
  ['is missing', [], {}, [{ name: 'shop', annotations: { 'installs.slipway/shop': 'shop' } }]],
  ['may be missing', undefined, {}, [{ name: 'shop' }]],
  ['exists', [{ metadata: { name: 'shop' } }], {}, []],
  ['is missing at a removal', [], { down: true }, []],
])('what a Job prints for a namespace that %s', (_, namespaces, purpose, expected) => {
  const survey = { steps: [applying([configMap], 'shop')], installed: { shared: [], namespaces } };
  const printed = leastRights(survey, installOf('shop'), {
    namespace: 'slipway-jobs',
    ...purpose,
  }).namespaces;
  expect(printed.map(({ metadata }) => metadata)).toEqual(expected);
});

test('two installs of one name share no account and no binding', () => {
  const names = ['slipway', 'a', 'b'].flatMap((home) => {
    const { account, objects } = jobAccess(installOf('shop', home), 'jobs', { clusterRole: 'admin' }, []);
    return [account.name, ...objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`)];
  });
  expect(new Set(names).size).toBe(12);
});

const ROUTE = { apiVersion: 'route.openshift.io/v1', kind: 'Route' };
const hostGrantsOf = (step) =>
  leastRole([step]).grants.filter(({ rule }) => rule.resources.includes('routes/custom-host'));
const hostGrant = (verbs) => ({
  id: 'app',
  namespace: 'shop',
  rule: { apiGroups: ['route.openshift.io'], resources: ['routes/custom-host'], verbs },
});

test.each([
  [{ host: 'shop.example.com' }, ['create', 'update']],
  [{ subdomain: 'shop' }, ['update']],
  [{ tls: { certificate: 'PEM' } }, ['create']],
  [{ tls: { key: 'PEM' } }, ['create']],
  [{ tls: { caCertificate: 'PEM' } }, ['create']],
  [{ subdomain: 'shop', tls: { destinationCACertificate: 'PEM' } }, ['create', 'update']],
  [{ tls: { externalCertificate: { name: 'shop-tls' } } }, ['create', 'update']],
  [{ host: '', tls: { termination: 'edge', key: '' } }, undefined],
  [{ tls: null }, undefined],
])('a Route with %j needs %j on routes/custom-host', (spec, verbs) => {
  const route = object(ROUTE.apiVersion, ROUTE.kind, { spec });
  expect(hostGrantsOf(applying([route], 'shop'))).toEqual(verbs ? [hostGrant(verbs)] : []);
});

test('a patch of a Route needs routes/custom-host, and a wait or another kind with a host does not', () => {
  const using = (verbs) => ({
    ...applying([], 'shop'),
    uses: [{ kind: ROUTE, name: 'web', namespace: 'shop', verbs }],
  });
  const others = [
    object('serving.knative.dev/v1', 'Route', { spec: { host: 'a' } }),
    object('networking.k8s.io/v1', 'Ingress', { spec: { rules: [{ host: 'a' }] } }),
  ];
  expect(
    [using(['get', 'patch']), using(['get', 'watch']), applying(others, 'shop')].map(hostGrantsOf),
  ).toEqual([[hostGrant(['create', 'update'])], [], []]);
});
