import { describe, expect, test } from 'vitest';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { serve } from '../support/servers.ts';

const cluster = useCluster();
const textOf = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const MERGED = textOf('a') + textOf('b');
const REFUSAL = /all\.yaml(, as rendered)?, line 5: one object has "kind" and "metadata" twice/;
const first = () => kubectlApply('first', { objects: [configMap('first')] });

const refusedWithNoChange = [expect.stringMatching(REFUSAL), expect.stringMatching(REFUSAL), []];

/** What `diff` and `up` say, and what is in the cluster then. */
async function outcomeOf({ attempt, diff, names }, steps) {
  const previewed = await diff(steps).catch(({ message }) => message);
  return [previewed, (await attempt(steps)).error?.message, await names('cm')];
}

test('at a URL or in a kustomization, it is refused before any change', async () => {
  const { url } = await serve((_request, response) => response.end(MERGED));
  const kustomize = folderWith({ 'kustomization.yaml': { resources: ['all.yaml'] }, 'all.yaml': MERGED });
  for (const source of [{ from: `${url}/all.yaml` }, { kustomize }])
    expect(await outcomeOf(cluster(), [kubectlApply('app', { ...source, after: [first()] })])).toEqual(
      refusedWithNoChange,
    );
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
    expect(await outcomeOf(fresh(), [helmChart('app', { chart, ...options, after: [first()] })])).toEqual(
      refusedWithNoChange,
    );
  });

  test('it is refused in a step that has had no dry run, as it installs or upgrades', async () => {
    const { install, attempt, names } = fresh();
    const app = (text) => [
      helmChart('app', {
        chart: chartWith({ 'all.yaml': text }),
        values: { late: task('late', { run: () => 1 }) },
      }),
    ];
    expect((await attempt(app(MERGED))).error.message).toMatch(REFUSAL);
    await install(app(`${textOf('a')}---\n${textOf('b')}`));
    expect((await attempt(app(MERGED))).error.message).toMatch(REFUSAL);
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
