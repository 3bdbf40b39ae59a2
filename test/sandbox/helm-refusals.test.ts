import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { sensitive } from 'slipway';
import { helmChart } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartFiles, chartWith, folderWith } from '../support/files.ts';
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
    const warningsOfDiff = async (steps) => {
      const warnings = [];
      await subject.diff(steps, {
        onEvent: ({ type, message }) => type === 'warning' && warnings.push(message),
      });
      return warnings;
    };
    return { ...subject, history, warningsOfDiff };
  }

  test('a misspelt value is named, in a packed subchart too, until the release has it', async ({
    expect,
  }) => {
    const { install, warningsOfDiff, helm: runHelm } = fresh();
    const printing = (name, value) => ({ 'c.yaml': configMap(name, { value: `{{ .Values.${value} }}` }) });
    const chart = chartWith(printing('c', 'server.replicaCount'), {
      'values.yaml': { server: { replicaCount: 1, podAnnotations: {} } },
    });
    const db = folderWith(
      chartFiles(printing('db', 'storage'), { name: 'db', 'values.yaml': { storage: 'a' } }),
    );
    await runHelm(['package', db, `--destination=${join(chart, 'charts')}`]);
    const valuesFiles = join(folderWith({ 'mine.yaml': 'db: { stroage: b }' }), 'mine.yaml');
    const values = { server: { replicaCuont: 2, podAnnotations: { replicaCuont: 'any' } } };
    const app = [helmChart('app', { chart, valuesFiles, values })];
    const expected = [
      'the chart has no value "db.stroage". Did you mean "db.storage"?',
      'the chart has no value "server.replicaCuont". Did you mean "server.replicaCount"?',
    ];
    expect(await warningsOfDiff(app)).toEqual(expected);
    expect((await install(app)).warnings).toEqual(expected);
    expect((await install(app)).warnings).toEqual([]);
  });

  test('a number that the chart prints with an exponent is named', async ({ expect }) => {
    const { install, warningsOfDiff } = fresh();
    const objects = [
      configMap('c', { bytes: 'max={{ .Values.bytes }}', whole: '{{ .Values.whole | int64 }}' }),
      object('v1', 'Secret', 's', { data: { pin: '{{ .Values.pin | toString | b64enc }}' } }),
    ];
    const app = appOf(objects, { values: { bytes: 10485760, whole: 2000000, pin: sensitive(73914628) } });
    const expected = [
      'the chart prints the value "bytes" as 1.048576e+07 in ConfigMap/c. Give it as a string: "10485760"',
      'the chart prints the value "pin" with an exponent in Secret/s. Give it as a string',
    ];
    expect(await warningsOfDiff(app)).toEqual(expected);
    expect((await install(app)).warnings).toEqual(expected);
  });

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
    const running = begin(appOf(object('v1', 'Pod', 'migrate', { metadata: hook('pre-install'), spec })));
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
