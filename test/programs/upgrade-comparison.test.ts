import { expect, test } from 'vitest';
import { changesBetween, differences } from '../../bench/upgrades/compare.ts';
import { Readers } from '../../bench/upgrades/readers.ts';
import { configMap, object } from '../support/objects.ts';
import { randomnessOf } from '../support/parity/random.ts';

const map = (a, b = 'same') => configMap('c', { a, b });
const drawn = randomnessOf(JSON.stringify(map('one')), JSON.stringify(map('two')));
const hook = (events) =>
  object('v1', 'Secret', 'h', { metadata: { annotations: { 'helm.sh/hook': events } } });
const pod = (name, image, metadata = {}) =>
  object('v1', 'Pod', name, {
    metadata: { uid: name, ownerReferences: [{ kind: 'DaemonSet', name: 'web' }], ...metadata },
    spec: { restartPolicy: 'Always', containers: [{ image, envFrom: [{ configMapRef: { name: 'c' } }] }] },
  });

test.for([
  ['a generated value', [map('x')], [map('y')], []],
  ['another value', [map('x', 'old')], [map('y')], ['ConfigMap/c data.b is "old", and afresh "same"']],
  ['an object too many', [map('x')], [], ['ConfigMap/c is left over']],
  ['an object too few', [], [map('x')], ['ConfigMap/c is missing']],
  ['kept data', [object('v1', 'PersistentVolumeClaim', 'data')], [], []],
  ['a hook of upgrades alone', [hook('pre-upgrade')], [], []],
  ['a hook of both', [hook('pre-install,pre-upgrade')], [], ['Secret/h is left over']],
  ["a pod's name", [pod('web-aaaaa', 'web:2')], [pod('web-bbbbb', 'web:2')], []],
  [
    'an old pod',
    [pod('web-aaaaa', 'web:1')],
    [pod('web-bbbbb', 'web:2')],
    ['Pod/web-* spec.containers.0.image is "web:1", and afresh "web:2"'],
  ],
])('the benchmark of upgrades judges %s', ([, upgraded, fresh, found]) => {
  expect(differences(upgraded, fresh, drawn)).toEqual(found);
});

test('it sees a run that changes even a generated value', () => {
  expect(changesBetween([map('x')], [map('y')])).toEqual(['ConfigMap/c']);
});

test('it sees a pod that is older than its configuration', () => {
  const checks = new Map();
  const standIn = { watch: async (kind, _options, check) => checks.set(kind, check) };
  const readers = new Readers(standIn as never);
  const at = (resourceVersion, one) => ({ ...one, metadata: { ...one.metadata, resourceVersion } });
  const pods = [at('2', pod('old', 'web')), at('4', pod('new', 'web'))];
  checks.get('pods')({ objects: pods });
  for (const one of [at('1', map('x')), at('3', map('y')), at('5', map('y'))])
    checks.get('configmaps')({ objects: [one] });
  expect(readers.stale(pods)).toEqual(['Pod/old has read an older configMap/c']);
});
