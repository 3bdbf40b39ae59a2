import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { z } from 'zod';
import { diff as diffPlan, input, plan, text } from 'slipway';
import { helmChart, kubectlApply, secret } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith, folderWith, writeFiles } from '../support/files.ts';
import { configMap, object } from '../support/objects.ts';
import { attempt as attemptPlan, succeeded } from '../support/runs.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const role = (name) => object('rbac.authorization.k8s.io/v1', 'ClusterRole', name);
const deletionsIn = (steps) =>
  Object.entries(actionsIn(steps)).flatMap(([name, action]) => (action === 'delete' ? name : []));

describe.concurrent.each(WAYS)('in $way', ({ stepOf, isChart }) => {
  test('a preset that chooses another namespace leaves the old install until --prune', async ({ expect }) => {
    const { kube, kubeconfig, namespace: id } = cluster();
    const [stage, size] = [input('stage', z.string()), input('size', z.string().default('small'))];
    const subject = (...more) =>
      plan(id, {
        namespace: text`${id}-${stage}`,
        presets: { staging: { stage: 'staging', size: 'tiny' }, prod: { stage: 'prod' } },
        steps: [
          stepOf([configMap('c'), ...more]),
          secret('login', { keys: { user: { value: size, secret: false } } }),
        ],
      });
    const options = (preset, more) => ({ cluster: { kubeconfig }, preset, ...more });
    const up = (one, ...how) => succeeded(attemptPlan(one, options(...how)));
    const left = isChart ? `Release/${id}-staging/app` : `ConfigMap/${id}-staging/c`;
    await up(subject(role(`${id}-staging`)), 'staging');

    const prod = subject(configMap('extra'));
    const foretold = await diffPlan(prod, options('prod'));
    expect([actionsIn(foretold)[left], deletionsIn(foretold)]).toEqual(['keep', []]);
    const { kept, removed, events } = await up(prod, 'prod');
    expect([removed, kept[left], kept[`Secret/${id}-staging/login`]]).toEqual([
      [],
      expect.stringMatching(/has left the namespace "\S+-staging"\. --prune removes it\. .* --instance$/),
      kept[left],
    ]);
    expect(events.find(({ type }) => type === 'inputs')).toMatchObject({
      names: ['size'],
      message: `Inputs taken from the record of "${id}": size='tiny'`,
    });

    // What is dropped in the new namespace is pruned as ever.
    expect((await up(subject(), 'prod', { purge: true })).removed).toEqual([`ConfigMap/${id}-prod/extra`]);
    expect([
      await kube.get('cm/c', { namespace: `${id}-staging` }),
      await kube.get(`clusterrole/${id}-staging`),
    ]).not.toContain(undefined);
    const last = subject();
    const deletions = deletionsIn(await diffPlan(last, options('prod', { prune: true })));
    const pruned = await up(last, 'prod', { prune: true });
    expect([pruned.removed.toSorted(), deletions]).toEqual([
      deletions.toSorted(),
      expect.arrayContaining([`ConfigMap/${id}-staging/c`, `ClusterRole/${id}-staging`]),
    ]);
  });

  test('so do objects that name their own namespace', async ({ expect }) => {
    const { install, diff, kube, namespace: id } = cluster();
    for (const stage of ['a', 'b']) await kube.create(object('v1', 'Namespace', `${id}-${stage}`));
    const within = (stage) => [
      stepOf([configMap(`for-${id}-${stage}`, {}, { namespace: `${id}-${stage}` })]),
    ];
    const old = `ConfigMap/${id}-a/for-${id}-a`;
    await install(within('a'));
    const moved = within('b');
    expect(actionsIn(await diff(moved))[old]).toBe('keep');
    const { kept, removed } = await install(moved);
    expect([Object.keys(kept), removed]).toEqual([[old], []]);
    expect((await install(moved, { prune: true })).removed).toEqual([old]);
  });
});

describe.concurrent('of charts,', () => {
  const named = { 'all.yaml': [configMap('{{ .Release.Name }}-a'), configMap('{{ .Release.Name }}-b')] };

  test('a misspelt release leaves the old one until --prune, and is forgotten if it never was', async ({
    expect,
  }) => {
    const { install, attempt, diff, names } = cluster();
    const chart = chartWith(named);
    const as = (release, more) => [helmChart('app', { chart, release, ...more })];
    await install(as('shop'));
    expect(actionsIn(await diff(as('shpo')))).toMatchObject({
      'Release/shop': 'keep',
      'Release/shpo': 'create',
    });
    expect((await install(as('shpo'))).kept).toEqual({
      'Release/shop': expect.stringContaining('no longer names this release'),
    });
    expect((await attempt(as('never', { args: ['--labels=team=no spaces'] }))).error.code).toBe(
      'INVALID_OBJECT',
    );
    expect(Object.keys((await install(as('shop'))).kept)).toEqual(['Release/shpo']);
    expect((await install(as('shop'), { prune: true })).removed).toEqual([
      'ConfigMap/shpo-a',
      'ConfigMap/shpo-b',
      'Release/shpo',
    ]);
    expect(await names('cm')).toEqual(['shop-a', 'shop-b']);
  });

  test('a chart that has lost its templates is refused, and one that its values turn off is not', async ({
    expect,
  }) => {
    const { install, attempt, diff, names } = cluster();
    const templates = { 'c.yaml': `{{ if not .Values.off }}\n${JSON.stringify(configMap('c'))}\n{{ end }}` };
    const subchart = {
      'charts/sub/Chart.yaml': { apiVersion: 'v2', name: 'sub', version: '1.0.0' },
      'charts/sub/templates/s.yaml': configMap('sub'),
    };
    const chart = chartWith(templates, subchart);
    await install([helmChart('app', { chart })]);
    for (const lost of ['templates', 'charts']) {
      rmSync(join(chart, lost), { recursive: true });
      expect((await diff([helmChart('app', { chart })]))[0].changes[0].note).toContain('the run would stop');
      const { error } = await attempt([helmChart('app', { chart })]);
      expect([error.message, await names('cm')]).toEqual([
        expect.stringContaining('Is its templates/ folder missing?'),
        ['c', 'sub'],
      ]);
    }
    const { removed } = await install([
      helmChart('app', { chart: chartWith(templates), values: { off: true } }),
    ]);
    expect(removed.toSorted()).toEqual(['ConfigMap/c', 'ConfigMap/sub']);
  });
});

describe.concurrent('a file that has been emptied', () => {
  const files = () => ({ 'a.yaml': [configMap('a'), configMap('dropped')], 'b.yaml': configMap('b') });

  test('keeps its objects, with a warning, until it is removed', async ({ expect }) => {
    const { install, diff, names } = cluster();
    const from = folderWith({ ...files(), 'always-empty.yaml': '# Nothing yet.\n' });
    const steps = [kubectlApply('m', { from })];
    expect((await install(steps)).warnings).toEqual([]);
    writeFiles(from, { 'a.yaml': configMap('a'), 'b.yaml': '' });
    expect(actionsIn(await diff(steps))).toEqual({ 'ConfigMap/b': 'keep', 'ConfigMap/dropped': 'delete' });
    for (const expected of [['ConfigMap/dropped'], []]) {
      const { warnings, kept, removed } = await install(steps);
      expect([warnings, Object.keys(kept), removed]).toEqual([
        [expect.stringContaining(`${join(from, 'b.yaml')} holds no objects`)],
        ['ConfigMap/b'],
        expected,
      ]);
    }
    rmSync(join(from, 'b.yaml'));
    await install(steps);
    expect(await names('cm')).toEqual(['a']);
  });

  test('does so in a kustomization too, until --prune', async ({ expect }) => {
    const { install, names } = cluster();
    const kustomize = folderWith({ ...files(), 'kustomization.yaml': { resources: ['a.yaml', 'b.yaml'] } });
    const steps = [kubectlApply('m', { kustomize })];
    await install(steps);
    writeFiles(kustomize, { 'b.yaml': '\n' });
    expect((await install(steps)).warnings).toEqual([expect.stringContaining('b.yaml holds no objects')]);
    expect([await names('cm'), (await install(steps, { prune: true })).removed]).toEqual([
      ['a', 'b', 'dropped'],
      ['ConfigMap/b'],
    ]);
  });
});
