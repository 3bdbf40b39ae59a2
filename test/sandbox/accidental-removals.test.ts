import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { z } from 'zod';
import { diff as diffPlan, input, plan, text } from 'slipway';
import { helmChart, kubectlApply, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith, folderWith, writeFiles } from '../support/files.ts';
import { claim, configMap, object, widgets } from '../support/objects.ts';
import { attempt as attemptPlan, succeeded } from '../support/runs.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const role = (name) => object('rbac.authorization.k8s.io/v1', 'ClusterRole', name);
const deletionsIn = (steps) =>
  Object.entries(actionsIn(steps)).flatMap(([name, action]) => (action === 'delete' ? name : []));
const refusalsIn = (steps) => steps.flatMap(({ id, refusal }) => (refusal ? `${id} ${refusal.code}` : []));

describe.concurrent.each(WAYS)('in $way', ({ stepOf, isChart }) => {
  test('a preset that chooses another namespace is refused until --prune', async ({ expect }) => {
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
    expect(refusalsIn(foretold)).toEqual(['app NEEDS_PRUNE', 'login NEEDS_PRUNE']);
    const { error, started } = await attemptPlan(prod, options('prod'));
    expect([error.code, started, await kube.get(`ns/${id}-prod`)]).toEqual(['NEEDS_PRUNE', [], undefined]);
    expect(error.message).toMatch(/has left the namespace "\S+-staging"\.\n.*--prune.*--instance/);
    expect(error.message).toContain(left);

    const last = subject();
    const deletions = deletionsIn(await diffPlan(last, options('prod', { prune: true })));
    const pruned = await up(last, 'prod', { prune: true });
    expect([pruned.removed.toSorted(), deletions]).toEqual([
      deletions.toSorted(),
      expect.arrayContaining([`ConfigMap/${id}-staging/c`, `ClusterRole/${id}-staging`]),
    ]);
  });

  test('so do objects that name their own namespace', async ({ expect }) => {
    const { install, attempt, diff, kube, namespace: id } = cluster();
    for (const stage of ['a', 'b']) await kube.create(object('v1', 'Namespace', `${id}-${stage}`));
    const within = (stage) => [
      stepOf([configMap(`for-${id}-${stage}`, {}, { namespace: `${id}-${stage}` })]),
    ];
    const old = `ConfigMap/${id}-a/for-${id}-a`;
    await install(within('a'));
    const moved = within('b');
    expect(actionsIn(await diff(moved))[old]).toBe('keep');
    const { error, started } = await attempt(moved);
    expect([error.code, error.message, started]).toEqual(['NEEDS_PRUNE', expect.stringContaining(old), []]);
    expect((await install(moved, { prune: true })).removed).toEqual([old]);
  });
});

test.concurrent('a preset replaces the one before, and not what was given by hand', async ({ expect }) => {
  const { kube, kubeconfig, namespace } = cluster();
  const [level, size, title] = ['level', 'size', 'title'].map((name) => input(name, z.string().default('-')));
  const subject = plan(namespace, {
    namespace,
    presets: { trial: { level: 'debug', size: 's', title: 'Trial' }, prod: { size: 'l' } },
    steps: [kubectlApply('app', { objects: [configMap('c', { all: text`${level} ${size} ${title}` })] })],
  });
  const seen = [];
  for (const options of [{ preset: 'trial', inputs: { title: 'Mine' } }, {}, { preset: 'prod' }, {}]) {
    await succeeded(attemptPlan(subject, { cluster: { kubeconfig }, ...options }));
    seen.push((await kube.get('cm/c')).data.all);
  }
  expect(seen).toEqual(['debug s Mine', 'debug s Mine', '- l Mine', '- l Mine']);
});

describe.concurrent('of charts,', () => {
  const named = { 'all.yaml': [configMap('{{ .Release.Name }}-a'), configMap('{{ .Release.Name }}-b')] };

  test('a misspelt release is refused until --prune, and is forgotten if it never was', async ({
    expect,
  }) => {
    const { install, attempt, diff, names } = cluster();
    const chart = chartWith(named);
    const as = (release, more) => [helmChart('app', { chart, release, ...more })];
    await install(as('shop'));
    const foretold = await diff(as('shpo'));
    expect([actionsIn(foretold), refusalsIn(foretold)]).toMatchObject([
      { 'Release/shop': 'keep', 'Release/shpo': 'create' },
      ['app NEEDS_PRUNE'],
    ]);
    const late = { values: { late: task('late', { run: () => 'x' }) } };
    for (const [more, options] of [
      [{}],
      [late],
      [{}, { validate: false }],
      [{}, { only: 'app' }],
      [{}, { keepGoing: true }],
    ]) {
      const { error, started } = await attempt(as('shpo', more), options);
      expect([error.message, started]).toEqual([expect.stringContaining('no longer names this release'), []]);
    }
    const never = as('never', { args: ['--labels=team=no spaces'] });
    expect((await attempt(never, { prune: true })).error.code).toBe('INVALID_OBJECT');
    expect((await install(as('shop'))).kept).toEqual({});
    expect((await install(as('store'), { prune: true, only: 'app' })).removed).toEqual([
      'ConfigMap/shop-a',
      'ConfigMap/shop-b',
      'Release/shop',
    ]);
    expect(await names('cm')).toEqual(['store-a', 'store-b']);
  });

  test('a step may be renamed while its chart drops an object', async ({ expect }) => {
    const { install, names } = cluster();
    const of = (id, ...some) => [
      helmChart(id, { release: 'app', chart: chartWith({ 'a.yaml': some.map((one) => configMap(one)) }) }),
    ];
    await install(of('old', 'a', 'b'));
    expect([(await install(of('new', 'a'))).kept, await names('cm')]).toEqual([{}, ['a']]);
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

  test('is refused until it is removed', async ({ expect }) => {
    const { install, attempt, diff, names } = cluster();
    const from = folderWith({ ...files(), 'always-empty.yaml': '# Nothing yet.\n' });
    const steps = [kubectlApply('m', { from, after: task('first', { run() {} }) })];
    expect((await install(steps)).warnings).toEqual([]);
    writeFiles(from, { 'a.yaml': configMap('a'), 'b.yaml': '' });
    const foretold = await diff(steps);
    expect([actionsIn(foretold), refusalsIn(foretold)]).toEqual([
      { 'ConfigMap/b': 'keep', 'ConfigMap/dropped': 'delete' },
      ['m NEEDS_PRUNE'],
    ]);
    const { error, started } = await attempt(steps);
    expect([error.message, started]).toEqual([
      expect.stringContaining(`${join(from, 'b.yaml')} holds no objects`),
      [],
    ]);
    expect([(await attempt(steps, { validate: false })).error.code, await names('cm')]).toEqual([
      'NEEDS_PRUNE',
      ['a', 'b', 'dropped'],
    ]);
    rmSync(join(from, 'b.yaml'));
    await install(steps);
    expect(await names('cm')).toEqual(['a']);
  });

  test('is refused in a kustomization too, until --prune', async ({ expect }) => {
    const { install, attempt } = cluster();
    const kustomize = folderWith({ ...files(), 'kustomization.yaml': { resources: ['a.yaml', 'b.yaml'] } });
    const steps = [kubectlApply('m', { kustomize })];
    await install(steps);
    writeFiles(kustomize, { 'b.yaml': '\n' });
    expect((await attempt(steps)).error.message).toContain('b.yaml holds no objects');
    expect((await install(steps, { prune: true })).removed).toEqual(['ConfigMap/b']);
  });
});

describe.concurrent('a dropped step', () => {
  const maps = (id, names, more) =>
    kubectlApply(id, { objects: names.map((name) => configMap(name)), ...more });

  test('is refused before any task runs, also beside options that are not known yet', async ({ expect }) => {
    const { install, attempt, diff, names } = cluster();
    await install([maps('a', ['a']), maps('old', ['old'])]);
    const value = task('value', { run: () => 'x' });
    const steps = [kubectlApply('a', { objects: [configMap('a', { value })] }), maps('new', ['new'])];
    expect(refusalsIn(await diff(steps))).toEqual(['old NEEDS_PRUNE']);
    for (const validate of [true, false]) {
      const { error, started } = await attempt(steps, { validate });
      expect([error.code, started]).toEqual(['NEEDS_PRUNE', []]);
    }
    expect((await attempt([])).error.code).toBe('NEEDS_PRUNE');
    await install(steps, { only: 'new' });
    expect(await names('cm')).toEqual(['a', 'new', 'old']);
  });

  test('goes if the caller confirms that, who is asked once', async ({ expect }) => {
    const { install, attempt, names } = cluster();
    await install([maps('old', ['old'])]);
    const asked = [];
    const answering = (answer) => ({ confirmPrune: (leftovers) => (asked.push(leftovers), answer) });
    expect((await attempt([maps('new', ['new'])], answering(false))).error.code).toBe('NEEDS_PRUNE');
    await install([maps('new', ['new'])], answering(true));
    const leftover = {
      id: 'old',
      object: expect.stringMatching(/\/old$/),
      reason: 'its step is no longer in the plan',
    };
    expect([asked, await names('cm')]).toEqual([[[leftover], [leftover]], ['new']]);
  });

  test('is not refused where a step that cannot be known yet takes it over, and at the end where none does', async ({
    expect,
  }) => {
    const { install, attempt, diff, names } = cluster();
    await install([maps('first', ['a', 'b'])]);
    const late = (id, some) => [
      kubectlApply(id, { objects: task('t', { run: () => some.map((name) => configMap(name)) }) }),
    ];
    const named = [maps('second', ['a', task('name', { run: () => 'b' })])];
    for (const steps of [named, late('third', ['a', 'b'])])
      expect([refusalsIn(await diff(steps)), (await install(steps)).removed]).toEqual([[], []]);
    const { error } = await attempt(late('fourth', ['a']));
    expect([error.code, await names('cm')]).toEqual(['NEEDS_PRUNE', ['a', 'b']]);
  });

  test('is not refused for data, for a task, or for what is gone already', async ({ expect }) => {
    const { install, diff, kube } = cluster();
    await install([
      maps('stays', ['a']),
      maps('gone', ['gone']),
      kubectlApply('data', { objects: [claim('data')] }),
      secret('login', { keys: { password: { generate: 16 } } }),
      task('once', { once: true, run() {}, undo() {} }),
    ]);
    await kube.delete('cm/gone');
    const steps = [maps('stays', ['a'])];
    expect(refusalsIn(await diff(steps))).toEqual([]);
    const { kept, removed } = await install(steps, { purge: true });
    expect([Object.keys(kept).toSorted(), removed]).toEqual([
      ['PersistentVolumeClaim/data', 'Secret/login', 'what "once" did'],
      [],
    ]);
  });

  test('is refused once for a resource that an operator runs, which then stays as data', async ({
    expect,
  }) => {
    const { install, attempt, kube } = cluster();
    const { crd, widget } = widgets({ status: false });
    const definition = kubectlApply('crd', { objects: [crd] });
    const db = widget('db');
    db.metadata.finalizers = ['example.com/data'];
    await install([kubectlApply('db', { objects: [db], after: definition })]);
    expect((await attempt([definition])).error.code).toBe('NEEDS_PRUNE');
    await install([definition], { prune: true });
    await install([definition]);
    expect((await kube.get(`${crd.metadata.name}/db`)).metadata.deletionTimestamp).toBeUndefined();
  });
});
