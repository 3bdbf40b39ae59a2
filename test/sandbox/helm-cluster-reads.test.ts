import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartFiles, chartWith, folderWith } from '../support/files.ts';
import { configMap, object, widgets } from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { proxyTo } from '../support/servers.ts';

const cluster = useCluster();

const lookup = (kind, name) => `(lookup \`v1\` \`${kind}\` .Release.Namespace \`${name}\`)`;
const SOURCE = `{{ dig \`data\` \`k\` \`none\` ${lookup('ConfigMap', 'source')} }}`;
const source = (k) => kubectlApply('source', { objects: [configMap('source', { k })] });
const withKind = ({ apiVersion, widget }) =>
  `{{ if .Capabilities.APIVersions.Has "${apiVersion}" }}\n${JSON.stringify(widget('w'))}\n{{ end }}`;

function fresh(helm = HELMS[1].helm) {
  const script = `#!/bin/sh\necho >> "$(dirname "$0")/starts"\nexec '${helm}' "$@"\n`;
  const folder = folderWith({ helm: script, starts: '' });
  const subject = cluster({ tools: { helm: join(folder, 'helm') } });
  const starts = () => readFileSync(join(folder, 'starts'), 'utf8').length;
  return {
    ...subject,
    dataOf: async (name) => (await subject.kube.get(`cm/${name}`)).data,
    async up(app, others = [], options = {}) {
      const before = starts();
      const { outputs } = await subject.install(others, { outputs: { app }, ...options });
      return { revision: outputs.app.revision, hasRendered: starts() > before };
    },
  };
}

const left = (revision) => ({ revision, hasRendered: false });
const rendered = (revision) => ({ revision, hasRendered: true });

describe.concurrent.each(HELMS)('with Helm $major, a chart', ({ helm }) => {
  test('follows an object and a list that it looks up, also in a value of a subchart', async ({ expect }) => {
    const { up, diff, kube, createNamespace, dataOf } = fresh(helm);
    await createNamespace();
    await kube.create(configMap('source', { k: 'one' }));
    const part = chartFiles(
      { 'c.yaml': configMap('copy', { k: '{{ tpl .Values.k . }}' }) },
      { name: 'part' },
    );
    const names = `{{ range ${lookup('Secret', '')}.items }}{{ if not .metadata.labels }}{{ .metadata.name }};{{ end }}{{ end }}`;
    const chart = chartWith(
      {
        'c.yaml': [
          configMap('list', { names }),
          object('v1', 'Secret', 'own', { metadata: { labels: { a: 'b' } } }),
        ],
      },
      Object.fromEntries(Object.entries(part).map(([name, content]) => [`charts/part/${name}`, content])),
    );
    const app = helmChart('app', { chart, values: { part: { k: SOURCE } } });
    expect([await up(app), await up(app)]).toEqual([rendered(1), left(1)]);

    await kube.patch('cm/source', { data: { unread: 'x' } });
    expect([await up(app), await up(app)]).toEqual([rendered(1), left(1)]);

    await kube.patch('cm/source', { data: { k: 'two' } });
    expect((await diff([app]))[0].changes.at(-1).after.data).toEqual({ k: 'two' });
    expect([await up(app), await dataOf('copy')]).toEqual([rendered(2), { k: 'two' }]);

    await kube.create(object('v1', 'Secret', 'login'));
    expect([await up(app), await up(app), await dataOf('list')]).toEqual([
      rendered(3),
      left(3),
      { names: 'login;' },
    ]);
  });

  test('follows a kind that an earlier step adds, and no other kind', async ({ expect }) => {
    const { up, diff, kube } = fresh(helm);
    const [kind, other] = [widgets({ status: false }), widgets()];
    const chart = chartWith({ 'c.yaml': configMap('c'), 'w.yaml': withKind(kind) });
    const after = ({ crd }) =>
      helmChart('app', { chart, after: [kubectlApply(crd.spec.group.slice(0, 10), { objects: [crd] })] });
    expect(await up(helmChart('app', { chart }))).toEqual(rendered(1));
    await kube.create(other.crd);
    expect(await up(helmChart('app', { chart }))).toEqual(left(1));
    expect((await diff([after(kind)])).at(-1).changes.at(-1)).toMatchObject({
      action: 'create',
      after: { kind: 'Widget' },
    });
    expect([await up(after(kind)), await up(after(kind))]).toEqual([rendered(2), left(2)]);
    expect(await kube.get(`widgets.${kind.group}/w`)).toBeDefined();
  });
});

describe.concurrent('a chart', () => {
  test('gets no revision from its own objects, from the time or from being an upgrade', async ({
    expect,
  }) => {
    const { up, kube, dataOf } = fresh();
    const once = object('v1', 'Secret', 'once', { stringData: { k: '{{ randAlphaNum 12 }}' } });
    const annotations = { roll: '{{ randAlphaNum 8 }}' };
    const data = { k: SOURCE, at: '{{ now }}', turn: '{{ .Release.IsInstall }} {{ .Release.Revision }}' };
    const chart = chartWith({
      's.yaml': `{{ if not ${lookup('Secret', 'once')} }}\n${JSON.stringify(once)}\n{{ end }}`,
      'c.yaml': configMap('c', data, { annotations }),
    });
    const app = helmChart('app', { chart });
    expect([await up(app), await up(app)]).toEqual([rendered(1), left(1)]);
    const before = [await dataOf('c'), (await kube.get('secret/once')).data];
    await kube.create(configMap('source', { unread: 'x' }));
    expect([await up(app), await up(app)]).toEqual([rendered(1), left(1)]);
    expect([await dataOf('c'), (await kube.get('secret/once')).data]).toEqual(before);

    await kube.patch('cm/source', { data: { k: 'one' } });
    expect([await up(app), await up(app)]).toEqual([rendered(2), left(2)]);
    expect([(await dataOf('c')).k, (await kube.get('secret/once')).data]).toEqual(['one', before[1]]);
  });

  test('ends up with what a later step makes or drops, and so does a step that uses its result', async ({
    expect,
  }) => {
    const { up, diff, dataOf } = fresh();
    const chart = chartWith({ 'c.yaml': configMap('copy', { k: SOURCE }), 'NOTES.txt': SOURCE });
    const app = helmChart('app', { chart });
    const user = kubectlApply('user', { objects: [configMap('user', { k: app.map(({ notes }) => notes) })] });
    const later = (objects) =>
      kubectlApply('source', { objects: [configMap('stays'), ...objects], after: [user] });
    const steps = [later([configMap('source', { k: 'one' })])];
    expect((await diff(steps))[0].changes.at(-1).after.data).toEqual({ k: 'one' });
    expect([await up(app, steps), await up(app, steps)]).toEqual([rendered(2), left(2)]);
    expect([await dataOf('copy'), await dataOf('user')]).toEqual([{ k: 'one' }, { k: 'one' }]);
    expect([await up(app, [later([])]), await dataOf('user')]).toEqual([rendered(3), { k: 'none' }]);
  });

  test('that cannot do without an object waits for the step beside it', async ({ expect }) => {
    const { begin, dataOf } = fresh();
    const k = `{{ ${lookup('ConfigMap', 'source')}.data.k }}`;
    const failure = task('failure', { run: () => run.progress(/nil pointer/) });
    const maker = kubectlApply('source', { objects: [configMap('source', { k: 'one' })], after: [failure] });
    const run = begin([
      helmChart('app', { chart: chartWith({ 'c.yaml': configMap('copy', { k }) }) }),
      maker,
    ]);
    await succeeded(run.ended);
    expect(await dataOf('copy')).toEqual({ k: 'one' });
  });

  test('that Helm has installed is taken over as it is, unless it is out of date or has an exponent', async ({
    expect,
  }) => {
    const { up, helm, kube, dataOf } = fresh();
    const adopted = async (release, k, values = '') => {
      const data = { k, turn: '{{ .Release.IsInstall }}' };
      const chart = chartWith({ 'c.yaml': configMap(release, data) }, { 'values.yaml': values });
      await helm(['install', release, chart, '--create-namespace']);
      return helmChart(release, { chart, adopt: true });
    };
    const stale = await adopted('stale', SOURCE);
    await kube.create(configMap('source', { k: 'one' }));
    const [current, large] = [
      await adopted('current', SOURCE),
      await adopted('large', '{{ .Values.bytes }}', 'bytes: 10485760'),
    ];
    expect(await up(current, [stale, large])).toEqual(rendered(1));
    expect([(await dataOf('stale')).k, (await dataOf('large')).k]).toEqual(['one', '10485760']);
    expect(await up(current, [stale, large])).toEqual(left(1));
  });

  test('is not rotated twice by its second turn', async ({ expect }) => {
    const { up, kube } = fresh();
    const secret = object('v1', 'Secret', 's', { stringData: { k: '{{ randAlphaNum 12 }}' } });
    const app = helmChart('app', {
      chart: chartWith({ 'c.yaml': [configMap('copy', { k: SOURCE }), secret] }),
    });
    await up(app, [source('one')]);
    const seen = [];
    const look = task('look', {
      after: [app],
      run: async () => void seen.push((await kube.get('secret/s')).data),
    });
    const later = kubectlApply('source', { objects: [configMap('source', { k: 'two' })], after: [look] });
    await up(app, [later], { rotate: ['app'] });
    expect([(await kube.get('cm/copy')).data, (await kube.get('secret/s')).data]).toEqual([
      { k: 'two' },
      seen[0],
    ]);
  });
});

test('a chart follows the version of a cluster that is upgraded', async ({ expect }) => {
  const { up, dataOf, kubeconfigText } = fresh();
  let minor = '40';
  // A stand-in for the upgrade: the real server, with another version.
  const config = await proxyTo(kubeconfigText, ({ url }, response, forward) => {
    if (url !== '/version') return forward();
    return response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ major: '1', minor, gitVersion: `v1.${minor}.0` }));
  });
  const through = { cluster: { kubeconfig: join(folderWith({ config }), 'config') } };
  const app = helmChart('app', {
    chart: chartWith({ 'c.yaml': configMap('c', { minor: '{{ .Capabilities.KubeVersion.Minor }}' }) }),
  });
  expect([await up(app, [], through), await up(app, [], through)]).toEqual([rendered(1), left(1)]);
  minor = '41';
  expect([await up(app, [], through), await dataOf('c')]).toEqual([rendered(2), { minor: '41' }]);
});
