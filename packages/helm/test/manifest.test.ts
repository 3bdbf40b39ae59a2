import { expect, test } from 'vitest';
import { toYaml } from '#kube';
import { configMap, object } from '../../../test/support/objects.ts';
import { hooksFor, isDeleted, toHook } from '../src/release/hooks.ts';
import { editRelease, objectsOf } from '../src/release/manifest.ts';

const hookOf = (name, annotations, kind = 'ConfigMap') => {
  const own = Object.entries(annotations).map(([key, value]) => [`helm.sh/${key}`, value]);
  const apiVersion = kind === 'CustomResourceDefinition' ? 'apiextensions.k8s.io/v1' : 'v1';
  const made = { apiVersion, kind, metadata: { name, annotations: Object.fromEntries(own) } };
  return { object: made, hook: toHook({ object: made, source: 'demo/templates/hook.yaml' }, toYaml(made)) };
};

test('hooks run by weight, then by name, and then in the order in which Helm has stored them', () => {
  const hooks = [
    hookOf('b', { hook: 'pre-install' }, 'Secret'),
    hookOf('late', { hook: 'post-install, Pre-Install', 'hook-weight': '10' }),
    hookOf('b', { hook: 'pre-install', 'hook-weight': 'heavy' }),
    hookOf('other', { hook: 'pre-upgrade' }),
    hookOf('z', { hook: 'pre-install', 'hook-weight': '-1' }),
    hookOf('B', { hook: 'pre-install' }),
    hookOf('soon', { hook: 'pre-install', 'hook-weight': '9' }),
  ].map(({ hook }) => hook);
  expect(hooksFor('pre-install', { hooks }).map(({ kind, name }) => `${kind[0]} ${name}`)).toEqual([
    'C z',
    'C B',
    'S b',
    'C b',
    'C soon',
    'C late',
  ]);
});

test.each([
  [undefined, 'ConfigMap', ['before-hook-creation']],
  ['hook-succeeded', 'ConfigMap', ['hook-succeeded']],
  ['hook-failed, before-hook-creation', 'ConfigMap', ['before-hook-creation', 'hook-failed']],
  ['before-hook-creation,hook-succeeded', 'CustomResourceDefinition', []],
])('with the policy %s, a %s is deleted at %j', (policy, kind, expected) => {
  const hook = hookOf('a', { hook: 'pre-install', ...(policy && { 'hook-delete-policy': policy }) }, kind);
  const moments = ['before-hook-creation', 'hook-succeeded', 'hook-failed'];
  expect(moments.filter((when) => isDeleted(when, hook))).toEqual(expected);
});

const KEPT =
  '# Source: demo/templates/a.yaml\n# a comment\n{ apiVersion: v1, kind: Secret, metadata: { name: a } }\n';
const RELEASE = {
  info: {},
  manifest: `---\n${KEPT}---\n# Source: demo/templates/b.yaml\n${toYaml(configMap('b'))}`,
  hooks: [hookOf('h', { hook: 'pre-install' }).hook],
};
const namesIn = ({ manifest, hooks = [] }) => [
  objectsOf({ manifest }).map((item) => `${item.object.metadata.name} ${item.source}`),
  hooks.map(({ name, events }) => [name, events].join(' ')),
];

test('an edit leaves the text of what it does not change', async () => {
  const edit = (item) => [item.object.kind === 'Secret' ? item.object : object('v1', 'Service', 'new')];
  const edited = await editRelease({ ...RELEASE, hooks: [] }, edit);
  expect(edited.manifest).toContain(KEPT);
  expect(namesIn(edited)).toEqual([['a demo/templates/a.yaml', 'new demo/templates/b.yaml'], []]);
});

test('an edit can drop an object, make it a hook, and make a hook an object', async () => {
  const edits = { a: [], b: [hookOf('b', { hook: 'post-upgrade' }).object], h: [configMap('h')] };
  expect(namesIn(await editRelease(RELEASE, (item) => edits[item.object.metadata.name]))).toEqual([
    ['h demo/templates/hook.yaml'],
    ['b post-upgrade'],
  ]);
});
