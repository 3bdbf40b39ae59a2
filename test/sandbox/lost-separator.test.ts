import { describe, expect, test } from 'vitest';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { serve } from '../support/servers.ts';

const cluster = useCluster();
const textOf = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const MERGED = textOf('a') + textOf('b');
const refusalIn = (file) =>
  new RegExp(`${file}(, as rendered)?, line 5: one object has "kind" and "metadata" twice`);
const first = () => kubectlApply('first', { objects: [configMap('first')] });

async function expectRefusal({ attempt, diff, names }, steps, file, staying = []) {
  await expect(diff(steps)).rejects.toThrow(refusalIn(file));
  const { error } = await attempt(steps);
  expect([error.message, await names('cm')]).toEqual([expect.stringMatching(refusalIn(file)), staying]);
}

test('at a URL or in a kustomization, it is refused before any change', async () => {
  const { url } = await serve((_request, response) => response.end(MERGED));
  const kustomize = folderWith({ 'kustomization.yaml': { resources: ['all.yaml'] }, 'all.yaml': MERGED });
  for (const source of [{ from: `${url}/all.yaml` }, { kustomize }])
    await expectRefusal(cluster(), [kubectlApply('app', { ...source, after: [first()] })], 'all.yaml');
});

describe.each(HELMS)('Helm $major', ({ helm }) => {
  const fresh = () => cluster({ tools: { helm } });

  test.for([
    ['a template', { 'all.yaml': MERGED }, {}],
    ['a hook', { 'all.yaml': `${MERGED}  annotations: { helm.sh/hook: pre-install }\n` }, {}],
    ['crds/', {}, { 'crds/all.yaml': MERGED }],
    [
      'a template that is transformed',
      { 'all.yaml': MERGED },
      {},
      { transform: (one) => ({ ...one, data: {} }) },
    ],
  ])('in %s, it is refused before any change', async ([, templates, others, options]) => {
    const chart = chartWith(templates, others);
    await expectRefusal(fresh(), [helmChart('app', { chart, ...options, after: [first()] })], 'all.yaml');
  });

  test('it is refused in a step that has had no dry run, as it installs or upgrades', async () => {
    const { install, attempt, names } = fresh();
    const app = (text) => [
      helmChart('app', {
        chart: chartWith({ 'all.yaml': text }),
        values: { late: task('late', { run: () => 1 }) },
      }),
    ];
    expect((await attempt(app(MERGED))).error.message).toMatch(refusalIn('all.yaml'));
    await install(app(`${textOf('a')}---\n${textOf('b')}`));
    expect((await attempt(app(MERGED))).error.message).toMatch(refusalIn('all.yaml'));
    expect(await names('cm')).toEqual(['a', 'b']);
  });

  test('a release that has stored such a document can be upgraded', async () => {
    const { install, helm: byHand, names } = fresh();
    await byHand(['install', 'app', chartWith({ 'all.yaml': MERGED }), '--create-namespace']);
    const chart = chartWith({ 'all.yaml': `${textOf('a')}---\n${textOf('b')}` });
    await install([helmChart('app', { chart, adopt: true })]);
    expect(await names('cm')).toEqual(['a', 'b']);
  });
});
