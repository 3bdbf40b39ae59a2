import { expect, test } from 'vitest';
import { installOf } from '../src/ownership/install.ts';
import { planOrphaning } from '../src/ownership/orphan.ts';

const shop = installOf('shop');
const [OWN, BLOG, HEIR] = [
  'installs.slipway/shop',
  'installs.slipway/blog',
  'orphaned.installs.slipway/shop',
];
const made = { origin: 'made', uid: 'u' };
const live = (annotations, managers, kind = 'ConfigMap') => ({
  apiVersion: 'v1',
  kind,
  metadata: { uid: 'u', annotations, managedFields: managers.map((manager) => ({ manager, fieldsV1: {} })) },
});
const [alone, shared] = [{ [OWN]: 'shop' }, { [OWN]: 'shop', [BLOG]: 'blog' }];
const ended = {
  'orphaned.installs.slipway/blog': 'blog (orphaned)',
  'needs.slipway/blog': 'blog (orphaned)',
};

test.each([
  [
    'its own',
    made,
    live(alone, ['slipway/shop', 'slipway-patch', 'hpa']),
    { [OWN]: null },
    ['hpa', 'slipway-orphan'],
  ],
  ['what a killed run has half done', made, live({}, ['slipway/shop']), undefined, ['slipway-orphan']],
  [
    'a shared one',
    made,
    live(shared, ['slipway/shop', 'slipway/blog', 'slipway-patch']),
    { [OWN]: null, [HEIR]: 'shop (orphaned)' },
    ['slipway/blog', 'slipway-patch'],
  ],
  ['a shared namespace', made, live(shared, ['x'], 'Namespace'), { [OWN]: null }, undefined],
  [
    'what only orphans share and need',
    made,
    live({ ...alone, ...ended, 'needs.slipway/wiki': 'wiki' }, ['x']),
    { [OWN]: null, 'orphaned.installs.slipway/blog': null, 'needs.slipway/blog': null },
    ['x', 'slipway-orphan'],
  ],
  ["someone else's with its fields", { origin: 'found' }, live({}, ['x', 'slipway/shop']), undefined, ['x']],
  [
    'one that has taken its name',
    { ...made, uid: 'old' },
    live({}, ['x', 'slipway-patch']),
    undefined,
    undefined,
  ],
])('orphaning %s', (_case, resource, object, annotations, managers) => {
  const planned = planOrphaning(resource, object, shop);
  expect([planned.annotations, planned.managedFields?.map(({ manager }) => manager)]).toEqual([
    annotations,
    managers,
  ]);
});
