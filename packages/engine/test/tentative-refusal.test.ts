import { expect, test } from 'vitest';
import { responseError } from '../../kube/src/connection/api-error.ts';
import { tentativeRefusalOf } from '../src/objects/tentative-refusal.ts';

const invalid = (...fields) => [422, 'It is invalid: no', fields.map((field) => ({ field }))];
const forbidden = (why) => [403, `It is forbidden: ${why}`];

test.for([
  ['v1', 'Service', invalid('spec.ports[0].nodePort'), 'cluster'],
  ['v1', 'Service', invalid('spec.clusterIPs'), 'cluster'],
  ['v1', 'Service', invalid('spec.ports[0].nodePort', 'metadata.labels'), 'plan'],
  ['v1', 'Service', invalid(), 'plan'],
  ['v1', 'Pod', invalid('spec.containers[0].resources.requests'), 'cluster'],
  ['apps/v1', 'Deployment', invalid('spec.template.spec.containers[0].resources.requests'), 'plan'],
  ['example.com/v1', 'Service', invalid('spec.nodePort'), 'definition'],
  ['v1', 'Pod', forbidden('no PriorityClass with name high was found'), 'cluster'],
  [
    'v1',
    'PersistentVolumeClaim',
    forbidden('maximum storage usage per PersistentVolumeClaim is 1Gi'),
    'cluster',
  ],
  ['v1', 'ConfigMap', forbidden('exceeded quota: few'), 'cluster'],
  ['v1', 'ConfigMap', forbidden('User "u" cannot patch it'), 'rights'],
  ['v1', 'ConfigMap', [422, 'data: field is immutable'], 'object'],
  ['v1', 'ConfigMap', [500, 'failed calling webhook "w"'], undefined],
  ['v1', 'ConfigMap', [503, 'unavailable'], undefined],
])('%s %s with %j rests on: %s', ([apiVersion, kind, [status, message, causes], restsOn]) => {
  const error = responseError(status, JSON.stringify({ message, details: { causes } }), {});
  expect(tentativeRefusalOf({ apiVersion, kind, name: 'n' }, error)?.restsOn).toBe(restsOn);
});
