import { describe, test } from 'vitest';
import { helmChart, kubectlApply, prerequisite } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap, deployment, hook, NOWHERE, statefulSet, widgets } from '../support/objects.ts';
import { WAYS } from '../support/ways.ts';

const cluster = useCluster();
const refusalsIn = (steps) =>
  steps.flatMap(({ changes }) => changes.flatMap(({ refusal }) => refusal?.code ?? []));

describe.concurrent('an older chart', () => {
  const at = (version, objects = [], options = {}) => [
    helmChart('app', {
      chart: chartWith({ 'all.yaml': [configMap('c', { version }), ...objects] }, { version }),
      after: kubectlApply('first', { objects: [configMap('first', { version })] }),
      ...options,
    }),
  ];
  const fresh = () => {
    const subject = cluster();
    const versions = async () => (await subject.kube.list('cm')).flatMap(({ data }) => data.version ?? []);
    return { ...subject, versions };
  };

  test('is refused before any write, also on the data that down has kept', async ({ expect }) => {
    const { install, attempt, diff, remove, versions } = fresh();
    const db = [statefulSet('db')];
    await install(at('3.0.0', db));
    const { error } = await attempt(at('2.0.0', db));
    expect([error.code, error.message]).toEqual([
      'DOWNGRADE',
      expect.stringMatching(/demo 3\.0\.0.*2\.0\.0.*--allow-downgrade/),
    ]);
    expect([refusalsIn(await diff(at('2.0.0', db))), await versions()]).toEqual([
      ['DOWNGRADE'],
      ['3.0.0', '3.0.0'],
    ]);
    await install(at('2.0.0', db), { allowDowngrade: true });

    await remove();
    expect((await attempt(at('1.0.0', db))).error.message).toMatch(/data that was kept.*demo 2\.0\.0/);
    expect(await versions()).toEqual([]);
    await install(at('2.0.0', db));
    await remove([], { purge: true });
    await install(at('1.0.0'));
  });

  test('may follow an upgrade that was rolled back, or that changed nothing', async ({ expect }) => {
    const { install, attempt, versions } = fresh();
    const failing = (event) => [configMap('no name', {}, hook(event))];
    await install(at('1.0.0'));
    await attempt(at('2.0.0', [deployment('web', NOWHERE)], { rollbackOnFailure: true, giveUpAfter: '1s' }));
    await install(at('1.0.0'));
    await attempt(at('2.0.0', failing('pre-upgrade')));
    await install(at('1.0.0'));
    await attempt(at('2.0.0', failing('post-upgrade')));
    expect([(await attempt(at('1.0.0'))).error.code, await versions()]).toEqual([
      'DOWNGRADE',
      ['2.0.0', '2.0.0'],
    ]);
  });
});

test.concurrent('a prerequisite is not taken back without its flag, and stays fit for use', async ({
  expect,
}) => {
  const { install, attempt, kube, namespace } = cluster();
  const needing = (version) => [
    prerequisite('operator', {
      name: namespace,
      detect: (context) => context.kube.get('cm/operator'),
      install: () =>
        helmChart('chart', {
          chart: chartWith({ 'a.yaml': configMap('operator', { version }) }, { version }),
        }),
    }),
  ];
  await install(needing('2.0.0'));
  expect((await attempt(needing('1.0.0'), { upgrade: true })).error.code).toBe('DOWNGRADE');
  expect((await attempt(needing('1.0.0'))).error.code).toBe('DOWNGRADE');
  expect((await install(needing('2.0.0'))).statuses['operator/chart']).toBe('skipped');
  expect((await kube.get('cm/operator')).data).toEqual({ version: '2.0.0' });
});

test.concurrent('the command takes over a release, and goes back, each with its flag', async ({ expect }) => {
  const { kubeconfig, namespace, helm, createNamespace } = cluster();
  const [newer, chart] = ['2.0.0', '1.0.0'].map((version) =>
    chartWith({ 'c.yaml': configMap('c') }, { version }),
  );
  await createNamespace();
  await helm(['install', 'app', newer]);
  const source = `export default plan('${namespace}', { namespace: '${namespace}', steps: helmChart('app', { chart: '${chart}' }) });`;
  const cwd = folderWith({ 'plan.ts': planFile(source) });
  const command = (...args) => slipway([...args, 'plan.ts', '--kubeconfig', kubeconfig], { cwd });
  expect((await command('diff', '--adopt')).stdout).toMatch(
    /would stop before any change.*--allow-downgrade/s,
  );
  expect((await command('up', '--adopt', '--allow-downgrade')).exitCode).toBe(0);
  expect(await helm(['list'])).toContain('demo-1.0.0');
});

const IN_FOLDER = {
  way: "a chart's crds/",
  stepOf: ([crd], options) => helmChart('app', { chart: chartWith({}, { 'crds/w.yaml': crd }), ...options }),
};

test.concurrent.for([...WAYS, IN_FOLDER])(
  'an older CRD in $way drops a field that is in use only under a purge',
  async ({ stepOf }, { expect }) => {
    const { install, attempt, diff, kube } = cluster();
    const { group, widget, crd } = widgets({ status: false });
    const having = (...names) => {
      const properties = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
      return [
        stepOf(
          [widgets({ group, status: false, properties: { spec: { type: 'object', properties } } }).crd],
          {},
        ),
      ];
    };
    const schema = async () => JSON.stringify((await kube.get(`crd/${crd.metadata.name}`)).spec);
    await install(having('size', 'backup', 'unused'));
    await kube.create(widget('w', { spec: { size: '1', backup: 'daily' } }));
    await install(having('size', 'backup'));

    expect(refusalsIn(await diff(having('size')))).toEqual(['NEEDS_PURGE']);
    for (const validate of [true, false])
      expect((await attempt(having('size'), { validate })).error.message).toMatch(
        /drops spec\.backup\..*Widget\/\S+\/w\. Pass --purge/,
      );
    expect(await schema()).toContain('backup');
    await install(having('size'), { purge: true });
    expect(await schema()).not.toContain('backup');
  },
);
