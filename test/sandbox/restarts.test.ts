import { describe, test } from 'vitest';
import { helmChart, kubectlApply, patch, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, hook, job, PROBED, workload } from '../support/objects.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const login = secret('login', { keys: { password: { generate: 16 }, token: { generate: 16 } } });
const reading = (key) => ({
  container: { ...PROBED, env: [{ name: 'VALUE', valueFrom: { secretKeyRef: { name: 'login', key } } }] },
});
const withConfig = ({ optional, ...container } = {}) => ({
  container: { ...PROBED, envFrom: [{ configMapRef: { name: 'config', optional } }], ...container },
});
const mounting = {
  volumes: [{ name: 'config', configMap: { name: 'config' } }],
  container: { ...PROBED, volumeMounts: [{ name: 'config', mountPath: '/etc/web' }] },
};
const config = (colour, more) =>
  kubectlApply('config', { objects: [configMap('config', { colour })], ...more });

/** How often each workload's spec has changed. */
async function rolloutsIn(kube) {
  const all = await Promise.all(['deployments', 'statefulsets', 'daemonsets'].map((kind) => kube.list(kind)));
  return Object.fromEntries(all.flat().map(({ metadata }) => [metadata.name, metadata.generation - 1]));
}
const podsIn = async (kube) =>
  (await kube.list('pods')).flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.uid));
const restartsIn = ({ logs }) => logs.flatMap((line) => /^restarting \w+\/\S+\/(\w+):/.exec(line)?.[1] ?? []);
const objectsIn = (steps) => Object.keys(actionsIn(steps)).filter((name) => !name.startsWith('Release/'));

describe.concurrent.each(WAYS)('in $way', ({ stepOf }) => {
  test('the workloads that have read a ConfigMap roll when it changes, once, and diff says so', async ({
    expect,
  }) => {
    const { install, diff, kube } = cluster();
    const stepsFor = (data, image = 'web:1') => [
      stepOf([
        configMap('config', data),
        deployment('web', withConfig({ image })),
        workload('StatefulSet', 'db', mounting),
        workload('DaemonSet', 'agent', mounting),
        deployment('other', { container: PROBED }),
      ]),
    ];
    await install(stepsFor({ colour: 'red', size: 's' }));
    const old = await podsIn(kube);
    const shorter = stepsFor({ colour: 'red' });
    expect(objectsIn(await diff(shorter)).toSorted()).toEqual([
      'ConfigMap/config',
      'DaemonSet/agent',
      'Deployment/web',
      'StatefulSet/db',
    ]);
    expect((await install(shorter)).warnings).toEqual([]);
    expect((await podsIn(kube)).filter((uid) => old.includes(uid))).toHaveLength(1);
    expect(objectsIn(await diff(shorter))).toEqual([]);
    await install(shorter);
    await install(stepsFor({ colour: 'blue' }, 'web:2'));
    expect(await rolloutsIn(kube)).toEqual({ web: 2, db: 2, agent: 2, other: 0 });
  });

  test('restartOn: false keeps the pods', async ({ expect }) => {
    const { install, diff, status, kube } = cluster();
    const stepsFor = (colour) => [
      stepOf([deployment('web', withConfig())], { restartOn: false, after: config(colour) }),
    ];
    await install(stepsFor('red'));
    expect(objectsIn(await diff(stepsFor('blue')))).toEqual(['ConfigMap/config']);
    await install(stepsFor('blue'));
    expect([await rolloutsIn(kube), (await status(stepsFor('blue'))).map(({ state }) => state)]).toEqual([
      { web: 0 },
      ['ready', 'ready'],
    ]);
  });

  test('restartOn rolls it for a value from outside, or for the data of a step', async ({ expect }) => {
    const { install, diff, kube } = cluster();
    const objects = [deployment('web', reading('password')), job('once')];
    const stepsFor = (colour) => [stepOf(objects, { restartOn: [login, config(colour)] })];
    await install(stepsFor('red'));
    expect(objectsIn(await diff(stepsFor('red')))).toEqual([]);
    expect(objectsIn(await diff(stepsFor('blue')))).toContain('Deployment/web');
    await install(stepsFor('blue'));
    await install(stepsFor('blue'), { rotate: 'login' });
    expect(await rolloutsIn(kube)).toEqual({ web: 2 });
  });
});

describe.concurrent('across steps', () => {
  test("a rotated key rolls its readers in the plan's order, also in the run after one that failed", async ({
    expect,
  }) => {
    const { install, attempt, diff, status, kube } = cluster();
    const stepsFor = (fails) => {
      const db = kubectlApply('db', {
        objects: [workload('StatefulSet', 'db', reading('password'))],
        after: login,
      });
      const told = task('tell', {
        after: db,
        run: () => (fails ? Promise.reject(new Error('no')) : undefined),
      });
      const objects = [deployment('web', reading('password')), deployment('other', reading('token'))];
      return [kubectlApply('web', { objects, after: told })];
    };
    await install(stepsFor());
    expect(objectsIn(await diff(stepsFor(), { rotate: 'login.password' }))).toEqual([
      'Secret/login',
      'StatefulSet/db',
      'Deployment/web',
    ]);
    expect(restartsIn(await attempt(stepsFor(true), { rotate: 'login.password' }))).toEqual(['db']);
    expect((await status(stepsFor())).at(-1)).toMatchObject({ id: 'web', state: 'pending' });
    expect(objectsIn(await diff(stepsFor()))).toEqual(['Deployment/web']);
    expect(restartsIn(await install(stepsFor()))).toEqual(['web']);
    expect(await rolloutsIn(kube)).toEqual({ db: 1, web: 1, other: 0 });
  });

  test('steps that have had their turn roll in order, before a step that needs them starts', async ({
    expect,
  }) => {
    const { install, kube } = cluster();
    const seen = [];
    const stepsFor = (colour) => {
      const reader = (name) => deployment(name, withConfig({ optional: true }));
      const db = kubectlApply('db', { objects: [reader('db')] });
      const web = kubectlApply('web', { objects: [reader('web')], after: db });
      return [
        task('smoke', {
          after: config(colour, { after: web }),
          run: async () => void seen.push(await podsIn(kube)),
        }),
      ];
    };
    await install(stepsFor('red'));
    expect(restartsIn(await install(stepsFor('blue')))).toEqual(['db', 'web']);
    expect([seen[1].length, seen[1].filter((uid) => seen[0].includes(uid))]).toEqual([2, []]);
  });

  test('an optional ConfigMap counts when it comes, is patched and is pruned', async ({ expect }) => {
    const { install, diff, kube } = cluster();
    const web = kubectlApply('web', { objects: [deployment('web', withConfig({ optional: true }))] });
    const settings = (...objects) =>
      kubectlApply('settings', { objects: [configMap('other'), ...objects], after: web });
    const made = settings(configMap('config', { colour: 'red' }));
    const patched = patch('tune', { resource: 'cm/config', merge: { data: { size: 's' } }, after: made });
    await install([settings()]);
    for (const steps of [[made], [patched], [settings()]]) {
      expect(objectsIn(await diff(steps, { prune: true }))).toContain('Deployment/web');
      expect(restartsIn(await install(steps, { prune: true }))).toEqual(['web']);
    }
    expect(await rolloutsIn(kube)).toEqual({ web: 3 });
  });

  test('a value that was set by hand before the plan had it is read too', async ({ expect }) => {
    const { install, diff, kube } = cluster();
    const stepsFor = (colour) => [
      kubectlApply('web', { objects: [deployment('web', withConfig())], after: config(colour) }),
    ];
    await install(stepsFor('red'));
    await kube.patch('cm/config', { data: { colour: 'blue' } }, { manager: 'kubectl-edit' });
    expect(objectsIn(await diff(stepsFor('blue')))).toEqual(['Deployment/web']);
    expect([
      restartsIn(await install(stepsFor('blue'))),
      restartsIn(await install(stepsFor('blue'))),
    ]).toEqual([['web'], []]);
  });

  test("a hook's ConfigMap rolls its readers only when its data changes", async ({ expect }) => {
    const { install } = cluster();
    const chart = chartWith({
      'all.yaml': [
        configMap('config', { colour: '{{ .Values.colour }}' }, hook('pre-install,pre-upgrade')),
        configMap('other', { size: '{{ .Values.size }}' }),
        deployment('web', withConfig()),
      ],
    });
    const restartsFor = async (colour, size) =>
      restartsIn(await install([helmChart('app', { chart, values: { colour, size } })]));
    expect([
      await restartsFor('red', 's'),
      await restartsFor('red', 'm'),
      await restartsFor('blue', 'm'),
    ]).toEqual([[], [], ['web']]);
  });

  test("someone else's workload is named and not touched, unless the run takes it over", async ({
    expect,
  }) => {
    const { install, kube, names, namespace } = cluster();
    await install([config('red')]);
    await kube.create(deployment('theirs', withConfig()));
    await expect.poll(() => names('pods')).toHaveLength(1);
    expect([(await install([config('blue')])).warnings, await rolloutsIn(kube)]).toEqual([
      [expect.stringContaining(`these keep the old value: Deployment/${namespace}/theirs.`)],
      { theirs: 0 },
    ]);
    const objects = [deployment('theirs', withConfig())];
    const adopted = await install([kubectlApply('web', { objects, adopt: true, after: config('green') })]);
    expect([adopted.warnings, restartsIn(adopted)]).toEqual([[], ['theirs']]);
  });

  test('the digest of restartOn differs between two installs of one password', async ({ expect }) => {
    const digestIn = async ({ install, kube }) => {
      await install([
        kubectlApply('web', { objects: [deployment('web')], restartOn: ['hunter2'], wait: false }),
      ]);
      return (await kube.get('deploy/web')).spec.template.metadata.annotations['slipway/restart-on'];
    };
    const [first, second] = await Promise.all([cluster(), cluster()].map(digestIn));
    expect(first).toMatch(/^[\da-f]{20}$/);
    expect(first).not.toBe(second);
  });
});
