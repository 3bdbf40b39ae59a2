import { expect, test } from 'vitest';
import { keyOf } from '#kube';
import { planDrops } from '../src/prune/plan-drops.ts';

const made = (name, fields) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  namespace: 'shop',
  name,
  origin: 'made',
  ...fields,
});
const [a, b] = [made('a'), made('b')];
const claim = made('claim', { kind: 'PersistentVolumeClaim', origin: 'claim', parent: a });
const release = made('release', { apiVersion: 'helm.slipway/v1', kind: 'Release' });
const home = made('shop', { kind: 'Namespace', namespace: undefined });
const part = made('part', { origin: 'release', parent: release });
const role = made('role', { kind: 'ClusterRole', namespace: undefined });
const OFF = { skipped: new Map([['x', 'off']]) };
const keys = (...refs) => new Set(refs.map(keyOf));
const EMPTIED = { wanted: [], emptyFiles: [{ file: 'a.yaml', label: 'a.yaml' }] };

test.for([
  ['nothing that is wanted', { x: [a, b] }, { x: [a, b] }, {}, []],
  ['what a step no longer has', { x: [a, b] }, { x: [a] }, {}, ['x b due']],
  ['nothing that has moved', { x: [a, b] }, { x: [a], y: [b] }, {}, []],
  ['nothing of a renamed step', { x: [a] }, { y: [a] }, { prune: true }, ['x leaves']],
  ['nothing that is wanted elsewhere', { x: [a] }, { x: [] }, { wanted: [a] }, []],
  ['no claim of a workload that stays', { x: [a, claim] }, { y: [a], x: [] }, {}, []],
  ['a claim with its workload', { x: [a, claim] }, { x: [] }, {}, ['x a due', 'x claim due']],
  ['a step that has left, later', { x: [a] }, {}, {}, ['x a idle']],
  ['a step that has left, with prune', { x: [a] }, {}, { prune: true }, ['x a due', 'x leaves']],
  ['one share of an object', { x: [a], y: [a] }, { x: [] }, {}, ['x a due', 'y a idle']],
  [
    'an old namespace, later',
    { x: [a] },
    { x: { wanted: [], namespace: 'new' } },
    {},
    ['x a left-namespace'],
  ],
  [
    'an old namespace, with prune',
    { x: [a] },
    { x: { wanted: [], namespace: 'new' } },
    { prune: true },
    ['x a due'],
  ],
  ['an emptied file, later', { x: [a], y: [a] }, { x: EMPTIED, y: [] }, {}, ['x a empty-file']],
  ['an old release, later', { x: [release] }, { x: [] }, {}, ['x release left-release']],
  ['a release that never was', { x: [release] }, { x: [] }, { gone: keys(release) }, ['x release due']],
  [
    'with only, nothing of other steps',
    { x: [a], y: [b] },
    { x: [] },
    { others: keys(), prune: true },
    ['x a due'],
  ],
  ['with only, nothing that may move', { x: [a, b] }, { x: [] }, { others: keys(b) }, ['x a due']],
  [
    'with only, an old release, but no namespace and no claim of a workload that has moved',
    { x: [release, home, claim] },
    { x: [] },
    { others: keys(a), prune: true },
    ['x release due'],
  ],
  ['a step that is off', { x: [a] }, {}, OFF, ['x a due', 'x leaves']],
  [
    'with only, a step that is off',
    { x: [release], y: [b] },
    {},
    { ...OFF, others: keys() },
    ['x release due', 'x leaves'],
  ],
  ['nothing that has moved from a step that is off', { x: [a] }, { y: [a] }, OFF, ['x leaves']],
  ['not the result of a step that is off', { x: [] }, {}, { ...OFF, prune: true }, []],
  [
    'nothing of a step that is skipped for its own work, even with prune',
    { x: [a] },
    {},
    { skipped: new Map([['x', { code: 'own-work' }]]), prune: true },
    ['x a own-work'],
  ],
  [
    'what the release of a renamed step has dropped',
    { x: [release, part] },
    { y: [release] },
    {},
    ['x part due'],
  ],
  [
    'a role, whatever data is kept in an old namespace',
    { x: [a, role] },
    { x: { wanted: [], namespace: 'new' } },
    { spared: keys(a) },
    ['x role due', 'x a left-namespace'],
  ],
  [
    'with only, nothing beside an unknown step',
    { x: [a] },
    { x: [] },
    { others: 'unknown' },
    ['x a undecided'],
  ],
])('a run drops %s', ([, recorded, steps, more, expected]) => {
  const entries = {
    all: Object.keys(recorded).map((step) => ({ step, kind: 'kubectlApply', namespace: 'shop', after: [] })),
    resourcesOf: (step) => recorded[step],
  };
  const running = new Map(
    Object.entries(steps).map(([id, step]) => [id, Array.isArray(step) ? { wanted: step } : step]),
  );
  const drops = planDrops(
    entries,
    Object.assign({ running, planned: new Set(running.keys()), prune: false }, more),
  );
  const lines = drops.steps.flatMap(({ entry: { step }, due, staying, undecided }) => [
    ...due.map(({ name }) => `${step} ${name} due`),
    ...[...staying].map(([{ name }, { code }]) => `${step} ${name} ${code}`),
    ...undecided.map(({ name }) => `${step} ${name} undecided`),
  ]);
  expect([...lines, ...[...drops.leaving].map((step) => `${step} leaves`)]).toEqual(expected);
});
