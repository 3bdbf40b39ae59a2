import { expect, test } from 'vitest';
import { actionOf } from '../src/apply/change.ts';
import { locate } from '../src/apply/field-path.ts';

const subject = {
  metadata: { annotations: { 'example.com/a.b': 'x' }, finalizers: ['one', 'two'] },
  webhooks: [
    { name: 'a.example', policy: 1 },
    { name: 'b]', policy: 2 },
  ],
  ports: [{ port: 80 }, { port: 443 }],
};

test.each([
  ['metadata.annotations.example.com/a.b', [['metadata', 'annotations', 'example.com/a.b']]],
  ['.webhooks[name="b]"].policy', [['webhooks', 1, 'policy']]],
  [
    'webhooks[*].policy',
    [
      ['webhooks', 0, 'policy'],
      ['webhooks', 1, 'policy'],
    ],
  ],
  ['webhooks[0]', [['webhooks', 0]]],
  ['ports[port=443,protocol="TCP"].port', [['ports', 1, 'port']]],
  ['metadata.finalizers[="two"]', [['metadata', 'finalizers', 1]]],
  ['metadata.annotation', []],
  ['webhooks.policy', []],
])('the path %s', (path, locations) => {
  expect(locate(subject, path)).toEqual(locations);
});

const version = (resourceVersion, { time = '10:00', theirs = '10:00', annotations, ...fields } = {}) => ({
  metadata: {
    uid: 'u',
    resourceVersion,
    annotations: { ours: '1', ...annotations },
    managedFields: [
      { manager: 'us', time, fieldsV1: { 'f:ours': {} } },
      { manager: 'controller', time: theirs },
    ],
  },
  spec: { size: 1 },
  ...fields,
});

test.each([
  ['a status written meanwhile', { status: { ready: true } }, 'unchanged'],
  ["a controller's annotation", { annotations: { revision: '2' } }, 'unchanged'],
  ["a controller's later change to the spec", { spec: { size: 1, ca: 'x' }, theirs: '10:05' }, 'unchanged'],
  ['our change', { spec: { size: 2 }, time: '10:05' }, 'configured'],
  ['our change within the same second', { spec: { size: 2 } }, 'configured'],
  ['our annotation within the same second', { annotations: { ours: '2' } }, 'configured'],
])('a new resourceVersion from %s', (_name, change, action) => {
  expect(actionOf(version('1'), version('2', change), 'us')).toBe(action);
});
