import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { helmChart } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { claim, configMap, deployment, object, widgets } from '../support/objects.ts';

const cluster = useCluster();
const appOf = (objects, options) => [
  helmChart('app', { chart: chartWith({ 'all.yaml': objects }), ...options }),
];
const keep = (spelling) => ({ annotations: { 'helm.sh/resource-policy': spelling } });

describe.concurrent.each(HELMS)('Helm $major', ({ helm }) => {
  const fresh = () => cluster({ tools: { helm } });

  test('a claim is kept where Helm would overlook its resource policy', async ({ expect }) => {
    const { install, remove, names } = fresh();
    const kept = (name, spelling) => ({ ...claim(name), metadata: { name, ...keep(spelling) } });
    const list = { apiVersion: 'v1', kind: 'List', items: [kept('listed', 'keep')] };
    await install(appOf([kept('capital', 'Keep'), list]));
    await install(appOf([list]));
    await remove();
    expect(await names('pvc')).toEqual(['capital', 'listed']);
  });

  test('a file in crds/ is installed, whichever source its comments name', async ({ expect }) => {
    const { install, kube } = fresh();
    const crds = [widgets().crd, widgets().crd];
    const bundle = crds
      .map((crd) => `---\n# Source: other/templates/crd.yaml\n${JSON.stringify(crd)}\n`)
      .join('');
    await install([helmChart('app', { chart: chartWith({}, { 'crds/bundle.yaml': bundle }) })]);
    for (const { metadata } of crds) expect(await kube.get(`crd/${metadata.name}`)).toBeDefined();
  });

  test('a release is upgraded, and uninstalled, after the cluster has lost one of its kinds', async ({
    expect,
  }) => {
    const { install, remove, kube, names } = fresh();
    const [first, second] = [widgets({ status: false }), widgets({ status: false })];
    const lose = async ({ crd, apiVersion }) => {
      await kube.delete(`crd/${crd.metadata.name}`);
      await expect.poll(() => kube.request(`/apis/${apiVersion}`).catch(({ status }) => status)).toBe(404);
    };
    for (const { crd } of [first, second]) await kube.create(crd);
    await install(appOf([first.widget('w'), second.widget('w')]));
    await lose(first);
    await install(appOf([second.widget('w'), configMap('new')]));
    expect(await names('cm')).toEqual(['new']);
    await lose(second);
    await remove();
    expect([await names('cm'), await names('secrets')]).toEqual([[], []]);
  });

  test('a change in a file that args name is an upgrade', async ({ expect }) => {
    const { install, kube } = fresh();
    const file = join(folderWith({ motto: 'old' }), 'motto');
    const app = appOf(configMap('c', { motto: '{{ .Values.motto }}' }), {
      args: [`--set-file=motto=${file}`],
    });
    await install(app);
    writeFileSync(file, 'new');
    await install(app);
    expect((await kube.get('cm/c')).data).toEqual({ motto: 'new' });
  });

  test('--verify is never passed over', async ({ expect }) => {
    const { attempt, helm: runHelm } = fresh();
    const folder = folderWith();
    await runHelm(['package', chartWith({}), `--destination=${folder}`]);
    const verifying = (chart) => attempt([helmChart('app', { chart, args: ['--verify'] })]);
    expect((await verifying(join(folder, 'demo-1.0.0.tgz'))).error.message).toMatch(/provenance|\.prov/);
  });

  test("Helm's warnings and the server's are passed on, each once and with no value", async ({ expect }) => {
    const nodeSelector = { 'beta.kubernetes.io/os': 'linux' };
    const twice = ['a', 'b'].map((name) => deployment(name, { nodeSelector }, { replicas: 0 }));
    const chart = chartWith(
      { 'all.yaml': twice },
      {
        'Chart.yaml': { apiVersion: 'v2', name: 'demo', version: '1.0.0', deprecated: true },
        'values.yaml': { db: { login: { user: 'me' }, host: 'hunter2' } },
      },
    );
    const values = { db: { login: 'hunter2', host: { name: 'db' } } };
    const { warnings } = await fresh().install([helmChart('app', { chart, values })]);
    expect(warnings.map((warning) => warning.toLowerCase()).toSorted()).toEqual([
      'cannot overwrite table with non table for demo.db.login',
      'destination for demo.db.host is a table. ignoring non-table value',
      expect.stringContaining('nodeselector[beta.kubernetes.io/os]: deprecated'),
      'this chart is deprecated',
    ]);
  });

  test('a misspelt field is refused', async ({ expect }) => {
    const { error } = await fresh().attempt(appOf(object('v1', 'ConfigMap', 'c', { daat: {} })));
    expect(error.message).toContain('.daat: field not declared');
  });
});
