import { expect, test } from 'vitest';
import { object, widgets } from '../../../test/support/objects.ts';
import { unserved } from '../../../test/support/probes.ts';
import { diagnose } from '../src/diagnosis/diagnose.ts';
import { hasDefaultStatus } from '../src/readiness/custom/default-status.ts';

const versionWith = (status) => widgets({ properties: { status } }).crd.spec.versions[0];
const DEFAULTED = versionWith({ default: { ready: true }, properties: { count: { default: 0 } } });
const APPLIER = { fieldsV1: { 'f:spec': {} } };
const CREATOR = { fieldsV1: { 'f:spec': {}, 'f:status': {} } };
const CONTROLLER = { subresource: 'status', fieldsV1: { 'f:status': {} } };

test.each([
  ['nobody owns it', { ready: true, count: 0 }, [APPLIER], DEFAULTED, true],
  ['nobody owns it, and the CRD may not be read', { ready: true }, [APPLIER], null, true],
  ['its creator owns the default', { ready: true, count: 0 }, [CREATOR], DEFAULTED, true],
  ['a controller has written the same', { ready: true, count: 0 }, [APPLIER, CONTROLLER], DEFAULTED, false],
  [
    'a controller without the subresource has written it',
    { ready: true, count: 1 },
    [CREATOR],
    DEFAULTED,
    false,
  ],
  ['the managers have been wiped', { ready: true, count: 1 }, undefined, DEFAULTED, false],
  ['a webhook has written it', { ready: true }, [APPLIER], versionWith({}), false],
  ['an aggregated API computes it', { ready: true }, [APPLIER], undefined, false],
])('whether a status is only the default, where %s', (_name, status, managedFields, version, expected) => {
  const widget = widgets().widget('w', { metadata: { managedFields }, status });
  expect(hasDefaultStatus(widget, version)).toBe(expected);
});

const RBAC = 'rbac.authorization.k8s.io/v1';
const writerOfCrds = (name) => [
  object(RBAC, 'ClusterRole', 'r', { rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['patch'] }] }),
  object(RBAC, 'ClusterRoleBinding', name, {
    roleRef: { kind: 'ClusterRole', name: 'r' },
    subjects: [{ kind: 'ServiceAccount', name: 'a', namespace: 'shop' }],
  }),
];

test.each([
  ['nothing could add it', unserved('v2'), ['hopeless']],
  ['only a later step could', unserved('v2', [], [{ id: 'crds', isAfter: true }]), ['hopeless']],
  ["only Kubernetes' controllers could", unserved('v2', writerOfCrds('system:controller:x')), ['hopeless']],
  ['a step beside it could', unserved('v2', [], [{ id: 'crds', isAfter: false }]), ['may-heal']],
  ['an operator could', unserved('v2', writerOfCrds('operator')), ['may-heal']],
  ['its CRD has just got it', unserved('v1'), []],
])('a version that is not served, where %s', (_name, evidence, outlooks) => {
  expect(diagnose(evidence).findings.map(({ outlook }) => outlook)).toEqual(outlooks);
});
