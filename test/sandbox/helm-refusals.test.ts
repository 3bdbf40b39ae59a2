import { randomBytes } from 'node:crypto';
import { describe, test } from 'vitest';
import { helmChart } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import {
  configMap,
  GATED,
  hook,
  object,
  podSpec,
  webhookConfiguration,
  widgets,
} from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';

const cluster = useCluster();
const appOf = (objects, options) => [
  helmChart('app', { chart: chartWith({ 'all.yaml': objects }), ...options }),
];

describe.concurrent('a chart', () => {
  function fresh() {
    const subject = cluster();
    const history = async () =>
      (await subject.kube.list('secrets', { selector: 'owner=helm' })).map(
        ({ metadata: { labels } }) => `${labels.version} ${labels.status}`,
      );
    return { ...subject, history };
  }

  test.for([1.2, 4])('a chart with a file of %d MB names it, and .helmignore', async (size, { expect }) => {
    const { attempt, install, diff } = fresh();
    const files = { 'docs/video.bin': randomBytes(size * 1e6), 'README.md': 'small' };
    const appWith = (others, values) => [
      helmChart('app', { chart: chartWith({ 'c.yaml': configMap('c') }, others), values }),
    ];
    const named = new RegExp(
      `largest parts? (is|are) docs/video.bin \\(${size.toFixed(1)} MB\\).*\\.helmignore`,
    );
    expect((await attempt(appWith(files))).error.message).toMatch(named);
    expect(JSON.stringify(await diff(appWith(files)).catch(String))).toMatch(named);
    await install(appWith({ ...files, '.helmignore': 'docs/' }));
    expect((await attempt(appWith(files, { a: 1 }))).error.message).toMatch(named);
  });

  test('a CRD and its resource among the templates are installed, upgraded and removed', async ({
    expect,
  }) => {
    const { install, remove, kube, history } = fresh();
    const { crd, widget, group } = widgets({ status: false });
    await install(appOf([crd, widget('w')]), { timeout: '40s' });
    expect(await history()).toEqual(['1 deployed']);

    const [first] = crd.spec.versions;
    const versions = [first, { ...first, name: 'v2', storage: false }];
    const next = { ...widget('x'), apiVersion: `${group}/v2` };
    await install(appOf([{ ...crd, spec: { ...crd.spec, versions } }, widget('w'), next]));
    expect(await kube.list({ apiVersion: `${group}/v2`, kind: 'Widget' })).toHaveLength(2);
    await remove([], { purge: true });
    expect(await kube.get(`crd/${crd.metadata.name}`)).toBeUndefined();
  });

  test('such a CRD is not made where another object is refused', async ({ expect }) => {
    const { attempt, diff, kube, createNamespace, history } = fresh();
    const { crd, widget } = widgets({ status: false });
    const app = appOf([crd, widget('w'), configMap('taken')]);
    const live = () => kube.get(`crd/${crd.metadata.name}`);
    await createNamespace();
    await kube.create(configMap('taken'));
    await diff(app);
    expect([(await attempt(app)).error.code, await live()]).toEqual(['CONFLICT', undefined]);
    expect((await attempt(app, { validate: false })).error.code).toBe('CONFLICT');
    expect([await history(), await live()]).toEqual([[], undefined]);
  });

  test('a CRD that is a hook comes in time for its resource', async ({ expect }) => {
    const { install, kube } = fresh();
    const { crd, widget, apiVersion } = widgets({ status: false });
    await install(appOf([{ ...crd, metadata: { ...crd.metadata, ...hook('pre-install') } }, widget('w')]));
    expect(await kube.list({ apiVersion, kind: 'Widget' })).toHaveLength(1);
  });

  test('a namespace that is terminating, with the release still in it, is waited for', async ({ expect }) => {
    const { install, begin, kube, namespace, history } = fresh();
    const [app, elsewhere] = [appOf(configMap('c')), { stateNamespace: 'default' }];
    await install(app, elsewhere);
    const hold = (finalizers) => kube.patch('secret/sh.helm.release.v1.app.v1', { metadata: { finalizers } });
    await hold(['example.com/hold']);
    await kube.delete(`namespace/${namespace}`);
    const running = begin(app, elsewhere);
    await running.progress(/still terminating/);
    await hold(null);
    await succeeded(running.ended);
    expect(await history()).toEqual(['1 deployed']);
  });

  test('a hook that the server refuses for now is tried again, within one revision', async ({ expect }) => {
    const { begin, kube, history } = fresh();
    const spec = podSpec({ serviceAccountName: 'late', restartPolicy: 'Never' });
    const migrate = object('v1', 'Pod', 'migrate', { metadata: hook('pre-install'), spec });
    const running = begin(appOf(migrate), { validate: false });
    await running.progress(/serviceaccount "late" not found/);
    await kube.create(object('v1', 'ServiceAccount', 'late'));
    await succeeded(running.ended);
    expect(await history()).toEqual(['1 deployed']);
  });

  test('a webhook that is down costs no revision', async ({ expect }) => {
    const { begin, kube, history, namespace } = fresh();
    await kube.create(webhookConfiguration(namespace, { url: 'https://127.0.0.1:1/' }));
    const running = begin(appOf(configMap('c', {}, GATED)));
    await running.progress(/failed calling webhook/);
    await kube.delete(`validatingwebhookconfiguration/${namespace}`);
    await succeeded(running.ended);
    expect(await history()).toEqual(['1 deployed']);
  });
});
