import { describe, test } from 'vitest';
import { existingCluster, helmChart, kubectlApply, patch, prerequisite, secret, task } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, hook, job } from '../support/objects.ts';
import { ownSandbox } from '../support/sandbox.ts';

const fresh = useCluster();
const ORPHAN = { orphan: true };
const RANDOM =
  'apiVersion: v1\nkind: Secret\nmetadata: {name: random}\nstringData: {a: "{{ randAlphaNum 12 }}"}\n';
const SIZED =
  'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sized}\ndata: {size: "{{ .Values.size }}"}\n';

/** The marks of any install on the objects of a namespace, and what is left of its own install's state. */
async function tracesOf({ kube, namespace }) {
  const lists = await Promise.all(['cm', 'secrets', 'deploy'].map((kind) => kube.list(kind)));
  const marks = [...lists.flat(), await kube.get(`ns/${namespace}`)].flatMap(({ metadata }) =>
    [
      ...Object.keys({ ...metadata.labels, ...metadata.annotations }),
      ...(metadata.managedFields ?? []).map(({ manager }) => manager),
    ].filter((key) => /installs\.slipway\/|^slipway\/(?!keep)|^slipway-patch/.test(key)),
  );
  const state = await Promise.all(
    ['secrets', 'leases'].map((kind) => kube.list(kind, { namespace: 'slipway' })),
  );
  const names = state.flat().map(({ metadata }) => metadata.name);
  return [...marks, ...names.filter((name) => name.includes(namespace))];
}

const operatorIn = ({ namespace }, version = '1') =>
  prerequisite('operator', {
    name: namespace,
    namespace,
    detect: async ({ kube }) => (await kube.get('cm/operator'))?.data,
    install: () => kubectlApply('server', { objects: [configMap('operator', { version })] }),
  });

describe.concurrent('down --orphan', () => {
  test.for(HELMS)(
    'leaves a release to Helm $major, and objects to kubectl',
    async ({ helm: path }, { expect }) => {
      const app = fresh({ tools: { helm: path } });
      const { kube, helm, kubectl } = app;
      const farewell = job('farewell', {}, {}, hook('pre-delete'));
      const chart = chartWith({ 'all.yaml': [deployment('db'), farewell], 'sized.yaml': SIZED });
      const undone = [];
      const db = helmChart('db', { chart, values: { size: 1 } });
      const steps = [
        patch('grow', { resource: 'configmap/sized', merge: { data: { size: '2' } }, after: db }),
        kubectlApply('web', {
          objects: [deployment('web'), configMap('a', { k: '1' }), configMap('b', { k: '1' })],
        }),
        secret('login', { keys: { password: { generate: 12 } } }),
        task('bucket', { run() {}, undo: () => void undone.push(1) }),
      ];
      await app.install(steps);
      const running = async () => [
        (await kube.list('deploy')).map(({ spec }) => spec),
        await app.names('pods'),
        (await kube.get('secret/login')).data,
        (await kube.get('cm/sized')).data,
      ];
      const before = await running();

      const refused = await app.beginDown(steps, { ...ORPHAN, purge: true }).ended;
      const declined = await app.beginDown(steps, { ...ORPHAN, confirm: () => false }).ended;
      expect([refused.error.code, declined.error.message]).toEqual([
        'INVALID_OPTION',
        'Nothing was changed.',
      ]);
      // The first run is stopped half-way.
      const stop = new AbortController();
      const first = app.beginDown(steps, { ...ORPHAN, signal: stop.signal, concurrency: 1 });
      await first.event('kept').then(() => stop.abort());
      await first.ended;
      const { removed } = await app.remove(steps, ORPHAN);
      expect([removed, undone, await app.names('jobs'), await running(), await tracesOf(app)]).toEqual([
        [],
        [],
        [],
        before,
        [],
      ]);
      expect((await app.remove(steps, { purge: true })).removed).toEqual([]);

      const apply = (object, ...flags) =>
        kubectl(['apply', '--filename=-', ...flags], { input: JSON.stringify(object) });
      await apply(configMap('a', { k: '2' }));
      await apply(configMap('b', { k: '2' }), '--server-side', '--field-manager=argocd-controller');
      await apply(deployment('web', { container: { image: 'other' } }), '--server-side');
      await helm(['upgrade', 'db', chart, '--set', 'size=3']);
      const data = await Promise.all(
        ['a', 'b', 'sized'].map(async (name) => (await kube.get(`cm/${name}`)).data),
      );
      expect(data).toEqual([{ k: '2' }, { k: '2' }, { size: '3' }]);
      await helm(['uninstall', 'db']);
      expect([await app.names('cm'), await app.names('jobs')]).toEqual([['a', 'b'], ['farewell']]);
    },
  );

  test('a later up needs adopt, and then keeps the generated values and owns everything', async ({
    expect,
  }) => {
    const app = fresh();
    const jobs = [job('once', {}, { ttlSecondsAfterFinished: 0 }), job('pre', {}, {}, hook('pre-upgrade'))];
    const chart = chartWith({ 'random.yaml': RANDOM, 'all.yaml': [configMap('drifts'), ...jobs] });
    const steps = [
      helmChart('db', { chart }),
      kubectlApply('web', { objects: [deployment('web')] }),
      secret('login', { keys: { password: { generate: 12 } } }),
    ];
    const values = () =>
      Promise.all(['random', 'login'].map(async (name) => (await app.kube.get(`secret/${name}`)).data));
    await app.install(steps);
    const before = await values();
    await app.remove(steps, ORPHAN);

    for (const step of steps)
      expect((await app.attempt([step])).error).toMatchObject({
        code: 'CONFLICT',
        message: expect.stringContaining('was orphaned by "down --orphan"'),
      });
    // The take-over is then a repair, and nothing shows any more that the Job has run.
    await app.kubectl(['delete', '--ignore-not-found', 'configmap/drifts', 'job/once']);
    await app.kubectl(['delete', 'events', '--all']);
    await app.install(steps, { adopt: true });
    await app.install(steps);
    const current = await app.kube.list('secrets', { selector: 'status!=superseded' });
    const owned = JSON.stringify([current, await app.kube.list('deploy')]);
    expect([await values(), owned.includes('orphan')]).toEqual([before, false]);
    await app.remove(steps, { purge: true });
    expect([await app.names('secrets'), await app.names('deploy')]).toEqual([[], []]);
  });

  test('no other install removes what it shares or needs', async ({ expect }) => {
    const [home, maker, leaver, other] = [fresh(), fresh(), fresh(), fresh()];
    const { namespace } = home;
    const chart = chartWith({ 'all.yaml': [configMap('in-release', { k: '1' })] });
    const shared = (version) => [
      operatorIn(home, version),
      kubectlApply('common', { namespace, objects: [configMap('common', { k: '1' })] }),
      helmChart('cache', { namespace, chart }),
    ];
    const made = [kubectlApply('server', { objects: [configMap('operator', { version: '1' })] })];
    await maker.install(made);
    await other.install(shared());
    const steps = [
      ...shared(),
      prerequisite('found', {
        namespace: maker.namespace,
        name: maker.namespace,
        detect: async ({ kube }) => (await kube.get('cm/operator'))?.data,
        install: false,
      }),
    ];
    await leaver.install(steps);
    await leaver.remove(steps, ORPHAN);

    // An orphan has no say in an upgrade.
    await other.install(shared('2'));
    await other.remove(shared('2'), { purge: true });
    expect([await home.names('cm'), (await home.kube.get('cm/operator')).data]).toEqual([
      ['common', 'in-release', 'operator'],
      { version: '2' },
    ]);
    expect((await maker.beginDown(made).ended).error.message).toContain(
      `it is a prerequisite of "${leaver.namespace} (orphaned)". Once that no longer needs it`,
    );

    await leaver.install(steps, { adopt: true });
    await leaver.remove(steps, { purge: true });
    await maker.remove(made);
    expect([await home.names('cm'), await maker.names('cm')]).toEqual([[], []]);
  });

  test('a prerequisite that nobody else needs is orphaned too, in each cluster', async ({
    expect,
    onTestFinished,
  }) => {
    const [home, app, later] = [fresh(), fresh(), fresh()];
    const far = await ownSandbox({}, onTestFinished);
    const cluster = existingCluster('far', { kubeconfig: far.kubeconfig });
    const steps = [operatorIn(home), kubectlApply('agent', { cluster, objects: [configMap('agent')] })];
    await app.install(steps);
    await app.remove(steps, ORPHAN);
    const { metadata } = await far.kube.get('cm/agent', { namespace: app.namespace });
    const state = await far.kube.list('secrets', { namespace: 'slipway' });
    expect([await tracesOf(home), metadata.annotations, state]).toEqual([[], undefined, []]);

    await later.install([operatorIn(home)]);
    const { kept } = await later.remove([], { purge: true });
    expect([Object.values(kept), await home.names('cm')]).toEqual([
      ['Slipway did not install it'],
      ['operator'],
    ]);
  });
});
