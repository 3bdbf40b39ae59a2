import { expect, test } from 'vitest';
import { deployment, job, object, widgets } from '../../../test/support/objects.ts';
import { mayAddVersion } from '../src/objects/added-version.ts';

const { crd, group, widget } = widgets();
const RBAC = 'rbac.authorization.k8s.io/v1';
const role = (...verbs) =>
  object(RBAC, 'ClusterRole', 'r', { rules: [{ resources: ['customresourcedefinitions'], verbs }] });
const binding = object(RBAC, 'ClusterRoleBinding', 'b', { roleRef: { name: 'r' } });
const running = deployment('web', { serviceAccountName: 'web' });
const made = (...objects) => objects.map((after) => ({ action: 'create', after }));
const unchanged = (after) => [{ action: 'unchanged', after }];

test.each([
  ['its CRD', made(crd), true],
  ['its CRD as it is', unchanged(crd), false],
  ['a CRD of another group', made(widgets().crd), false],
  [
    'an application with its account and role',
    made(running, object('v1', 'ServiceAccount', 'web'), role('list'), binding),
    false,
  ],
  ['a release', made(object('helm.slipway/v1', 'Release', 'r'), deployment('web')), false],
  ['a workload with an account that is there already', made(running), true],
  ['an operator that may write CRDs', unchanged(role('patch')), true],
  ['a binding to a role that is there already', made(binding), true],
  ['a Job', made(job('j')), true],
  ['a custom resource', made(widget('w')), true],
  ['one that is refused itself', [{ ...made(widget('w'))[0], tentative: {} }], false],
])('whether a version may come with %s', (_name, changes, expected) => {
  expect(mayAddVersion(`${group}/v2`, changes)).toBe(expected);
});
