import { expect, test } from 'vitest';
import { configMap, deployment, object, podSpec } from '../../../test/support/objects.ts';
import { editOf, readingsOf } from '../src/restart/edits.ts';
import { workloadOf } from '../src/restart/pods.ts';
import { asRestarted, needsRestart } from '../src/restart/roll.ts';

const pod = (spec, metadata) => object('v1', 'Pod', 'p', { metadata, spec: podSpec(spec) });
const whole = (optional) => pod({ container: { envFrom: [{ configMapRef: { name: 'c', optional } }] } });
const key = (name) =>
  pod({ container: { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'c', key: name } } }] } });
const volumes = [{ name: 'v', projected: { sources: [{ configMap: { name: 'c' } }] } }];
const holding = (data) => data && configMap('c', data);

test.each([
  ['a new value', whole(), { a: '1' }, { a: '2' }, {}, true],
  ['a key that goes', whole(), { a: '1', b: '1' }, { a: '1' }, {}, true],
  ['the same data in another order', whole(), { a: '1', b: '1' }, { b: '1', a: '1' }, {}, false],
  ['its key', key('a'), { a: '1' }, { a: '2' }, {}, true],
  ['another key', key('b'), { a: '1', b: '1' }, { a: '2', b: '1' }, {}, false],
  [
    'a file',
    pod({ volumes, container: { volumeMounts: [{ name: 'v' }] } }),
    { a: '1' },
    { a: '2' },
    {},
    true,
  ],
  ['a volume that it does not mount', pod({ volumes }), { a: '1' }, { a: '2' }, {}, false],
  ['one that it has waited for', whole(), undefined, { a: '1' }, {}, false],
  ['one that someone had deleted', whole(), undefined, { a: '1' }, { wasDeleted: true }, true],
  ['an optional one that comes', whole(true), undefined, { a: '1' }, {}, true],
  ['an optional one that goes', whole(true), { a: '1' }, undefined, {}, true],
  ['one that goes, without which it could not start again', whole(), { a: '1' }, undefined, {}, false],
])('whether a pod is outdated by %s', (_name, reader, before, after, facts, expected) => {
  const edit = editOf(holding(before), holding(after), facts);
  expect(readingsOf(reader, new Map(edit && [['ConfigMap/c', edit]])).length > 0).toBe(expected);
});

test.each([
  ['ReplicaSet', 'my-web-5d4f', { 'pod-template-hash': '5d4f' }, 'Deployment/my-web'],
  ['ReplicaSet', 'web-5d4f', { 'rollouts-pod-template-hash': '5d4f' }, 'Rollout/web'],
  ['ReplicaSet', 'my-web', {}, 'ReplicaSet/my-web'],
  ['StatefulSet', 'db', {}, 'StatefulSet/db'],
  [undefined, undefined, {}, 'Pod/p'],
])('the pod of the %s %s', (kind, name, labels, expected) => {
  const ownerReferences = kind && [{ apiVersion: 'apps/v1', kind, name, controller: true }];
  const found = workloadOf(pod({}, { labels, ownerReferences }));
  expect(`${found.kind}/${found.name}`).toBe(expected);
});

test('a workload is restarted again only for pods of its last restart', () => {
  const [web, once] = [deployment('web'), asRestarted(deployment('web'), 'noon')];
  const podsOf = ({ spec }) => ({ pods: [spec.template] });
  expect([
    needsRestart(web, podsOf(web)),
    needsRestart(once, podsOf(web)),
    needsRestart(once, podsOf(once)),
  ]).toEqual([true, false, true]);
});
