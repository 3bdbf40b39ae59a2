import { describe, test } from 'vitest';
import { outputs as readOutputs, plan, render } from 'slipway';
import { helmChart } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartFiles, chartWith, folderWith } from '../support/files.ts';
import { configMap, hook, object } from '../support/objects.ts';

const cluster = useCluster();

describe.concurrent.each(HELMS)('Helm $major', ({ helm }) => {
  const tools = { helm };
  const fresh = () => cluster({ tools });
  const rendered = async (steps) => (await render(plan('p', { steps }), { tools }))[0].objects;

  test("a diff shows the hooks that would run, and nothing of a hook's Secret", async ({ expect }) => {
    const { install, diff } = fresh();
    const metadata = hook('pre-install,pre-upgrade');
    const chart = chartWith({
      'all.yaml': [
        object('v1', 'Secret', 'login', { metadata, stringData: { token: '{{ .Values.token }}' } }),
        configMap('script', { version: '{{ .Values.version }}' }, metadata),
        configMap('first', {}, hook('pre-install')),
        configMap('app', { url: 'db://admin:{{ .Values.token }}@db' }),
      ],
    });
    await install([helmChart('app', { chart, values: { token: 'first-token', version: 1 } })]);
    const [{ changes }] = await diff([
      helmChart('app', { chart, values: { token: 'second-token', version: 2 } }),
    ]);

    const hooks = changes.filter(({ note }) => note === 'it is a hook');
    expect(hooks.map(({ action, before, after }) => [action, before.data, after.data])).toEqual([
      ['recreate', { token: '[redacted]' }, { token: '[redacted] (changed)' }],
      ['recreate', { version: '1' }, { version: '2' }],
    ]);
    expect(JSON.stringify(changes)).not.toMatch(/first-token|second-token/);
    const unhooked = await diff([
      helmChart('app', { chart, values: { token: 'second-token' }, args: ['--no-hooks'] }),
    ]);
    expect(unhooked[0].changes.map(({ note }) => note)).toEqual([undefined, undefined]);
  });

  test("notes that quote a hook's Secret are a secret output", async ({ expect }) => {
    const { install, namespace, kubeconfig } = fresh();
    const chart = chartWith({
      's.yaml': object('v1', 'Secret', 's', {
        metadata: hook('pre-install'),
        stringData: { k: 'hook-token' },
      }),
      'NOTES.txt': 'Log in with hook-token',
    });
    const outputs = { notes: helmChart('app', { chart }).map(({ notes }) => notes) };
    await install([], { outputs });
    const read = (reveal) =>
      readOutputs(plan(namespace, { namespace, outputs }), { cluster: { kubeconfig }, tools, reveal });
    expect([await read(false), await read(true)]).toEqual([
      { notes: '[redacted]' },
      { notes: 'Log in with hook-token' },
    ]);
  });

  test('--kube-version and --api-versions stand in for the cluster, and only where there is none', async ({
    expect,
  }) => {
    const { install, kube } = fresh();
    const data = {
      minor: '{{ .Capabilities.KubeVersion.Minor }}',
      has: '{{ .Capabilities.APIVersions.Has `a.example.com/v1` }}',
    };
    const chartFor = (kubeVersion) =>
      chartWith(
        { 'c.yaml': configMap('c', data) },
        { 'Chart.yaml': { apiVersion: 'v2', name: 'demo', version: '1.0.0', kubeVersion } },
      );
    await expect(rendered([helmChart('app', { chart: chartFor('>=1.99.0-0') })])).rejects.toThrow(
      /requires kubeVersion.*\n.*Set args: \['--kube-version=/,
    );
    const args = ['--kube-version=1.99.0', '--api-versions', 'a.example.com/v1'];
    const steps = [helmChart('app', { chart: chartFor('>=1.25.0-0'), args })];
    expect((await rendered(steps))[0].data).toEqual({ minor: '99', has: 'true' });
    await install(steps);
    const { minor } = await kube.request('/version');
    expect((await kube.get('cm/c')).data).toEqual({ minor, has: 'false' });
  });

  test('dependencies that are missing are explained, and --dependency-update fetches them', async ({
    expect,
  }) => {
    const { install, attempt, names } = fresh();
    const unbuilt = () => {
      const part = folderWith(chartFiles({ 'c.yaml': configMap('part') }, { name: 'part' }));
      const dependencies = [{ name: 'part', version: '1.0.0', repository: `file://${part}` }];
      return chartWith(
        {},
        { 'Chart.yaml': { apiVersion: 'v2', name: 'demo', version: '1.0.0', dependencies } },
      );
    };
    expect((await attempt([helmChart('app', { chart: unbuilt() })])).error.message).toContain(
      "args: ['--dependency-update']",
    );
    const steps = () => [helmChart('app', { chart: unbuilt(), args: ['--dependency-update'] })];
    expect(await rendered(steps())).toMatchObject([{ metadata: { name: 'part' } }]);
    await install(steps());
    expect(await names('cm')).toEqual(['part']);
  });

  test('refresh follows what a chart looks up, and makes no revision while that is the same', async ({
    expect,
  }) => {
    const { install, diff, kube, createNamespace } = fresh();
    await createNamespace();
    await kube.create(configMap('source', { k: 'one' }));
    const copy = configMap('copy', {
      k: '{{ (lookup `v1` `ConfigMap` .Release.Namespace `source`).data.k }}',
    });
    const app = helmChart('app', { chart: chartWith({ 'c.yaml': copy }), refresh: true });
    const revision = async () => (await install([], { outputs: { app } })).outputs.app.revision;
    expect([await revision(), await revision()]).toEqual([1, 1]);
    await kube.patch('cm/source', { data: { k: 'two' } });
    expect((await diff([app]))[0].changes.at(-1).after.data).toEqual({ k: 'two' });
    expect([await revision(), (await kube.get('cm/copy')).data]).toEqual([2, { k: 'two' }]);
  });
});
