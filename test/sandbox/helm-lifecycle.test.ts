import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { helmChart, kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith, folderWith, writeFiles } from '../support/files.ts';
import {
  claim,
  configMap,
  deployment,
  hook,
  job,
  NOWHERE,
  object,
  widgets,
  HELD,
} from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';

const cluster = useCluster();
const RANDOM =
  'apiVersion: v1\nkind: Secret\nmetadata: {name: random}\nstringData: {a: "{{ randAlphaNum 12 }}"}\n';
const appOf = (objects, options, id = 'app') =>
  helmChart(id, { chart: chartWith({ 'all.yaml': objects }), release: 'app', ...options });

describe.concurrent('a release', () => {
  const fresh = () => {
    const subject = cluster();
    const revisions = () => subject.kube.list('secrets', { selector: 'owner=helm' });
    return {
      ...subject,
      history: async () => (await revisions()).map(({ metadata }) => metadata.labels.status),
    };
  };

  test('makes a revision only when the chart, its values or its transform change, or an object has drifted', async () => {
    const { install, kube, kubectl, history } = fresh();
    const web = deployment('web', { container: { resources: { requests: { cpu: 0.5 } } } }, { replicas: 1 });
    const chart = chartWith({ 'random.yaml': RANDOM, 'all.yaml': [configMap('c', { k: 'v' }), web] });
    const counts = [];
    const run = async (options, id = 'app') => {
      await install([helmChart(id, { chart, release: 'app', ...options })], { prune: true });
      counts.push((await history()).length);
    };
    const labelled = (tier) => ({ transform: (one) => void (one.metadata.labels = { tier }) });

    await run();
    await run({}, 'renamed');
    await kubectl(['delete', 'cm/c']);
    await run();
    await kubectl(['patch', 'cm/c', '--patch={"data":{"k":"edited"}}']);
    await run();
    expect((await kube.get('cm/c')).data).toEqual({ k: 'v' });
    writeFiles(chart, { 'templates/more.yaml': configMap('more') });
    await run();
    await run({ values: { a: 1 } });
    for (const tier of ['a', 'a', 'b']) await run(labelled(tier));
    expect(counts).toEqual([1, 1, 2, 3, 4, 5, 6, 6, 7]);
  });

  test('two runs that start together both succeed, with one revision', async () => {
    const { install, history } = fresh();
    const app = appOf([deployment('web')]);
    const outcomes = await Promise.all([install([app]), install([app])]);
    expect(outcomes.flatMap(({ events }) => events.filter(({ type }) => type === 'lock'))).toEqual([
      expect.objectContaining({
        state: 'waiting',
        message: expect.stringContaining(`process ${process.pid}`),
      }),
    ]);
    expect(await history()).toEqual(['deployed']);
  });

  test('a release that was there before is left alone if it is the same, and never uninstalled unless adopted', async () => {
    const { install, remove, helm, history, createNamespace } = fresh();
    const chart = chartWith({ 'a.yaml': configMap('c') });
    await createNamespace();
    await helm(['install', 'app', chart]);
    await install([helmChart('app', { chart })]);
    expect([(await remove()).kept['Release/app'], await history()]).toEqual([
      expect.stringContaining('it was there before'),
      ['deployed'],
    ]);
    await install([helmChart('app', { chart, adopt: true })]);
    await remove();
    expect(await history()).toEqual([]);

    await install([helmChart('app', { chart })]);
    await helm(['uninstall', 'app']);
    await helm(['install', 'app', chart]);
    expect([(await remove()).kept['Release/app'], await history()]).toEqual([
      expect.stringContaining('has taken its name'),
      ['deployed'],
    ]);
  });

  test('two instances share an equal release, and neither may change it under the other', async () => {
    const { install, attempt, remove, history, namespace } = fresh();
    const [app, other] = [appOf([configMap('c')]), { instance: `${namespace}-other` }];
    await install([app]);
    await install([app], other);
    expect((await attempt([appOf([configMap('d')])], other)).error.message).toContain(
      `is owned by "${namespace}" too`,
    );
    await remove();
    expect(await history()).toEqual(['deployed']);
    await remove([], other);
    expect(await history()).toEqual([]);
  });

  test('an object moves between a chart and a manifest, in both directions, and is adopted from nobody', async () => {
    const { install, attempt, remove, kube, names, createNamespace } = fresh();
    await createNamespace();
    await kube.create(configMap('stray'));
    const moving = (k) => configMap('moving', { k });
    const manifest = (...objects) => kubectlApply('m', { objects: [configMap('m'), ...objects] });
    await install([manifest(moving('1'))]);
    const { uid } = (await kube.get('cm/moving')).metadata;
    await install([manifest(), appOf([moving('2')])]);
    await install([appOf([configMap('other')], { after: manifest(moving('3')) })]);
    expect(await kube.get('cm/moving')).toMatchObject({ metadata: { uid }, data: { k: '3' } });

    expect((await attempt([manifest(), appOf([configMap('stray')])])).error.message).toContain(
      'Set "adopt: true"',
    );
    await install([manifest(), appOf([configMap('stray')], { adopt: true })]);
    await remove();
    expect(await names('cm')).toEqual([]);
  });

  test('an upgrade and down keep a claim and remove the rest, but for what has taken a name', async () => {
    const { install, remove, kube, names, history } = fresh();
    const whole = appOf([claim('data'), claim('logs'), configMap('dropped'), configMap('kept')]);
    await install([whole]);
    const { uid } = (await kube.get('pvc/logs')).metadata;
    expect((await remove()).kept).toMatchObject({ 'PersistentVolumeClaim/logs': 'only --purge deletes it' });
    expect([await names('pvc'), await names('cm'), await history()]).toEqual([['data', 'logs'], [], []]);
    await install([whole]);
    expect((await kube.get('pvc/logs')).metadata.uid).toBe(uid);

    for (const name of ['dropped', 'kept']) {
      await kube.delete(`cm/${name}`);
      await kube.create(configMap(name));
    }
    const smaller = appOf([claim('data'), configMap('kept')]);
    expect((await install([smaller])).kept).toMatchObject({
      'PersistentVolumeClaim/logs': 'only --purge deletes it',
    });
    expect([await names('pvc'), await history()]).toEqual([
      ['data', 'logs'],
      ['superseded', 'deployed'],
    ]);

    await install([smaller], { purge: true });
    expect(await names('pvc')).toEqual(['data']);
    await kube.delete('cm/kept');
    await kube.create(configMap('kept'));
    await remove([], { purge: true });
    expect([await names('pvc'), await names('cm'), await history()]).toEqual([[], ['dropped', 'kept'], []]);
  });

  test("down removes a chart's resources before its operator, and then its hooks and what a failed upgrade left", async () => {
    const { install, attempt, beginDown, kube, names } = fresh();
    const { crd, widget, apiVersion } = widgets({ status: false });
    const templates = (...more) => ({
      'all.yaml': [
        deployment('operator'),
        widget('w', { metadata: HELD }),
        job('setup', {}, {}, hook('post-install')),
        configMap('farewell', {}, hook('post-delete')),
        ...more,
      ],
    });
    const app = (...more) =>
      helmChart('app', { chart: chartWith(templates(...more), { 'crds/w.yaml': crd }) });
    await install([app(configMap('old'))]);
    await attempt([app(configMap('new'), deployment('zz', {}, { replicas: -1 }))]);

    const running = beginDown();
    await running.progress(/held by the finalizer/);
    expect(await names('deploy')).toEqual(['operator']);
    await kube.patch({ apiVersion, kind: 'Widget', name: 'w' }, { metadata: { finalizers: null } });
    expect((await succeeded(running.ended)).kept[`CustomResourceDefinition/${crd.metadata.name}`]).toBe(
      'only --purge deletes it',
    );
    expect(await Promise.all(['cm', 'jobs', 'pods', 'secrets'].map(names))).toEqual([[], [], [], []]);
  });

  test('rollbackOnFailure goes by readiness, saves the evidence first, and uninstalls a first install', async () => {
    const { install, attempt, kube, names, history } = fresh();
    const options = { rollbackOnFailure: true, giveUpAfter: '1s' };
    const broken = () => appOf([deployment('web', NOWHERE), configMap('new')], options);
    expect((await attempt([broken()])).error.message).toContain('so it has been uninstalled');
    expect([await history(), await names('cm')]).toEqual([[], []]);

    await install([appOf([deployment('web')], options)]);
    const report = folderWith();
    const { error, diagnosis } = await attempt([broken()], { report });
    expect([error.code, error.message, diagnosis.cause]).toEqual([
      'NOT_READY',
      expect.stringContaining('rolled back to revision 1, which is ready'),
      'unschedulable',
    ]);
    expect(readdirSync(join(report, 'evidence'), { recursive: true }).join()).toMatch(
      /objects\/Pod_\S+_web-/,
    );
    expect([(await kube.get('deploy/web')).spec.template.spec.nodeSelector, await names('cm')]).toEqual([
      undefined,
      [],
    ]);
  });

  test('recreate replaces an object whose immutable field changes', async () => {
    const { install, attempt, kube } = fresh();
    const frozen = (a, options) => [appOf([{ ...configMap('c', { a }), immutable: true }], options)];
    await install(frozen('1'));
    expect((await attempt(frozen('2'))).error.message).toContain('Set "recreate: true"');
    await install(frozen('2', { recreate: true }));
    expect((await kube.get('cm/c')).data).toEqual({ a: '2' });
  });

  test('diff shows what an upgrade would change, with Secrets masked, and nothing for a chart that is the same', async () => {
    const { install, diff, history } = fresh();
    const secret = (password) =>
      object('v1', 'Secret', 's', { stringData: { password, user: 'admin-user' } });
    const first = helmChart('app', {
      chart: chartWith({
        'random.yaml': RANDOM,
        'all.yaml': [
          configMap('c', { a: '1', b: '1' }),
          configMap('old'),
          configMap('same'),
          secret('first-one'),
        ],
      }),
    });
    const changesOf = async (app) =>
      Object.fromEntries(
        (await diff([app]))[0].changes.map((one) => [one.object.replace(/\/t-\w+/, ''), one]),
      );
    expect((await changesOf(first))['ConfigMap/c']).toMatchObject({ action: 'create', unverified: true });
    await install([first]);
    expect(await changesOf(first)).toEqual({});

    const changes = await changesOf(
      appOf([configMap('c', { a: '2' }), configMap('new'), configMap('same'), secret('second-one')]),
    );
    expect(Object.fromEntries(Object.entries(changes).map(([name, { action }]) => [name, action]))).toEqual({
      'Release/app': 'update',
      'ConfigMap/c': 'update',
      'ConfigMap/new': 'create',
      'ConfigMap/old': 'delete',
      'Secret/s': 'update',
      'Secret/random': 'delete',
    });
    expect([changes['ConfigMap/c'].after.data, changes['Secret/s'].after.data]).toEqual([
      { a: '2' },
      { password: '[redacted] (changed)', user: '[redacted]' },
    ]);
    expect([changes['Secret/random'].before.data, await history()]).toEqual([
      { a: '[redacted]' },
      ['deployed'],
    ]);
  });
});
