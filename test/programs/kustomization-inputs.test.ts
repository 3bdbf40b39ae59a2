import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { surveyKustomization } from '../../packages/kube/src/sources/kustomization.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { serve } from '../support/servers.ts';

const plugin = (kind, more) => ({ apiVersion: 'builtin', kind, metadata: { name: 'p' }, ...more });
const patch = (value) => configMap('base', { value });
const labelling = (tier) =>
  plugin('LabelTransformer', { labels: { tier }, fieldSpecs: [{ path: 'metadata/labels', create: true }] });
const listing = (...resources) => ({ resources });
const PATCHING = plugin('PatchTransformer', { path: 'patch.yaml' });

// The kustomization's fields, its other files, and the file that is edited with what it holds.
test.each([
  [
    'a folder of transformers',
    { transformers: ['t'] },
    { 'k/t/kustomization.yaml': listing('a.yaml') },
    'k/t/a.yaml',
    labelling,
  ],
  [
    'a base of such a folder',
    { transformers: ['t'] },
    { 'k/t/kustomization.yaml': listing('../../u'), 'u/kustomization.yaml': listing('a.yaml') },
    'u/a.yaml',
    labelling,
  ],
  ["a transformer's file", { transformers: ['t.yaml'] }, { 'k/t.yaml': PATCHING }, 'k/patch.yaml', patch],
  [
    'the file of a transformer in a folder',
    { transformers: ['../t'] },
    { 't/kustomization.yaml': listing('a.yaml'), 't/a.yaml': PATCHING },
    'k/patch.yaml',
    patch,
  ],
  ["an inline transformer's file", { transformers: [JSON.stringify(PATCHING)] }, {}, 'k/patch.yaml', patch],
  [
    "a generator's file",
    { generators: ['g'] },
    {
      'k/g/kustomization.yaml': listing('a.yaml'),
      'k/g/a.yaml': plugin('ConfigMapGenerator', { files: ['key=text'] }),
    },
    'k/text',
    String,
  ],
  [
    "a component's patch",
    { components: ['../c'] },
    { 'c/kustomization.yaml': { kind: 'Component', patches: [{ path: 'p.yaml' }] } },
    'c/p.yaml',
    patch,
  ],
  [
    'a field in capitals',
    { Bases: ['../b'] },
    { 'b/kustomization.yaml': listing('a=b.yaml') },
    'b/a=b.yaml',
    configMap,
  ],
  [
    'the neighbour of a linked folder',
    { bases: ['../link'] },
    { 'far/b/kustomization.yaml': listing('../c'), 'far/c/kustomization.yaml': listing('a.yaml') },
    'far/c/a.yaml',
    configMap,
  ],
])(
  'an edit changes the digest as it changes what kubectl builds: %s',
  async (_name, fields, files, edited, content) => {
    const { url } = await serve((_request, response) => response.end(JSON.stringify(configMap('base'))));
    const cwd = folderWith({
      ...files,
      'k/kustomization.yaml': { ...listing(`${url}/base.yaml`), ...fields },
    });
    symlinkSync('far/b', join(cwd, 'link'));
    const after = async (value) => {
      writeFiles(cwd, { [edited]: content(value) });
      const { stdout } = await execa('kubectl', ['kustomize', 'k'], { cwd });
      return { stdout, ...(await surveyKustomization('k', cwd)) };
    };
    const [one, two] = [await after('one'), await after('two')];
    expect(two.stdout).not.toBe(one.stdout);
    expect(two.remote.local).not.toBe(one.remote.local);
    expect(two.files).toContain(join(cwd, edited));
  },
);

const AT = 'https://example.com/a.yaml';

test.for([
  [{ validators: ['github.com/a/b/checks'] }, true],
  [{ transformers: [JSON.stringify(plugin('PatchTransformer', { path: AT }))] }, true],
  [{ resources: ['deploy@example.com:a/b'] }, true],
  [{ resources: ['git::https://example.com/a/b'] }, true],
  [{ patches: [{ path: `${AT}?v=1` }] }, true],
  [{ configMapGenerator: [{ name: 'a', files: [`key=${AT}`] }] }, true],
  [{ openapi: { path: AT } }, true],
  [{ commonAnnotations: { path: AT }, configMapGenerator: [{ name: 'a', literals: [`url=${AT}`] }] }, false],
  [{ resources: ['.'], transformers: ['.'] }, false],
])('%j has a remote part: %s', async ([content, isRemote]) => {
  const { remote } = await surveyKustomization('.', folderWith({ 'kustomization.yaml': content }));
  expect(remote !== undefined).toBe(isRemote);
});
