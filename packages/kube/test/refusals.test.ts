import { expect, test } from 'vitest';
import { describeFixedChanges, inPlainWords, movedPorts } from '#kube';

const objectOf = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'a' }, spec });

test.each([
  [
    'pods "p" is forbidden: exceeded quota: q, requested: cpu=2,limits.cpu=3, used: limits.cpu=1,cpu=500m, limited: limits.cpu=2,cpu=1',
    'the ResourceQuota "q" has no room for pods "p", which needs cpu=2 (500m of 1 used) and limits.cpu=3 (1 of 2 used). Raise the quota, or ask for less',
  ],
  [
    'pods "p" is forbidden: failed quota: q: must specify limits.cpu for: main',
    'the ResourceQuota "q" refuses pods "p", which must specify limits.cpu for: main. Set that in "resources", or give the namespace a LimitRange',
  ],
  [
    '.spec.jobTemplate.spec.template.spec.initContainers[name="init"].env: duplicate entries for key [name="A"]',
    'container "init" has the variable "A" twice. Remove one of them from its "env"',
  ],
])('in plain words: %s', (message, expected) => {
  expect(inPlainWords(message)).toBe(expected);
});

const claimOf = (storage) => ({ metadata: { name: 'data' }, spec: { resources: { requests: { storage } } } });

test.each([
  [{ volumeClaimTemplates: [claimOf('1024Mi')], replicas: 3 }, /^$/],
  [{ volumeClaimTemplates: [claimOf('2Gi')] }, /storage changes from "1Gi" to "2Gi".*edit its claim/],
  [{ volumeClaimTemplates: [claimOf('1Gi'), claimOf('1Gi')] }, /^spec.volumeClaimTemplates\[1\] is added,/],
  [{}, /^spec.volumeClaimTemplates\[0\] is removed,/],
  [
    { volumeClaimTemplates: [claimOf('1Gi')], podManagementPolicy: 'Parallel' },
    /^spec.podManagementPolicy changes from "OrderedReady" to "Parallel".*list "spec.podManagementPolicy" in/,
  ],
])("a StatefulSet's immutable fields, against %j", (spec, expected) => {
  const { metadata, spec: claim } = claimOf('1Gi');
  const stored = {
    kind: 'PersistentVolumeClaim',
    metadata: { ...metadata, creationTimestamp: null },
    spec: { ...claim, volumeMode: 'Filesystem' },
    status: { phase: 'Pending' },
  };
  const live = { podManagementPolicy: 'OrderedReady', serviceName: '', volumeClaimTemplates: [stored] };
  const text = describeFixedChanges(...[live, spec].map((one) => objectOf('apps/v1', 'StatefulSet', one)));
  expect(text ?? '').toMatch(expected);
});

test.each([
  ['the same name', [{ name: 'http', port: 81 }], [80]],
  ['another protocol', [{ name: 'http', port: 80, protocol: 'UDP' }], [80]],
  ['the same node port', [{ name: 'web', port: 81, nodePort: 30_080 }], [80]],
  ['no name', [{ port: 81 }], [80, 90]],
  ['another name', [{ name: 'web', port: 81 }], []],
  ['a new name for the same number', [{ name: 'web', port: 80 }], []],
  ['no name for the same number', [{ port: 80 }], []],
])('the ports in the way of one with %s', (_, ports, expected) => {
  const live = [
    { name: 'http', port: 80, protocol: 'TCP', nodePort: 30_080 },
    { name: 'metrics', port: 90, protocol: 'TCP' },
  ];
  const moved = movedPorts(objectOf('v1', 'Service', { ports: live }), objectOf('v1', 'Service', { ports }));
  expect(moved.map(({ from }) => from.port)).toEqual(expected);
});
