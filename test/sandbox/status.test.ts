import { describe, test } from 'vitest';
import { helmChart, kubectlApply, secret, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, workload } from '../support/objects.ts';
import { gate } from '../support/runs.ts';
import { serve } from '../support/servers.ts';

const fresh = useCluster();
const step = (id, objects, options) => kubectlApply(id, { objects, ...options });

/** The messages of the steps that are not healthy. */
const troubleIn = (steps) =>
  Object.fromEntries(
    steps
      .filter(({ state }) => ['pending', 'failed', 'absent'].includes(state))
      .map(({ id, message }) => [id, message.replaceAll(/\/t-\w+\//g, '/')]),
  );

describe.concurrent('status is not healthy', () => {
  test('after half an upgrade, even where only a run could tell', async ({ expect }) => {
    const { install, attempt, begin, status } = fresh();
    const stepsOf = (level, run = async () => {}) => {
      const first = step('first', [configMap('first', { level })]);
      const migrate = task('migrate', { after: [first], run: async () => (await run(), level) });
      return [
        step('second', [configMap('second', { level })], { after: [migrate] }),
        step('third', [configMap('third', { level: migrate })]),
      ];
    };
    const trouble = async (level) => troubleIn(await status(stepsOf(level)));
    const half = {
      migrate: 'a run has left it unfinished',
      second: 'it is not as the plan says: up would update ConfigMap/second',
      third: 'a run has left it unfinished',
    };
    await install(stepsOf('a'));
    expect(await trouble('a')).toEqual({});

    await attempt(stepsOf('b', () => Promise.reject(new Error('no'))));
    expect(await trouble('b')).toEqual(half);
    await install(stepsOf('b'));
    expect(await trouble('b')).toEqual({});

    await install(stepsOf('c'), { only: 'first' });
    expect(await trouble('c')).toEqual(half);
    await install(stepsOf('c'));

    // What status sees while a run hangs is what it would see had the run been killed.
    const [reached, resumed] = [gate(), gate()];
    const running = begin(stepsOf('d', () => (reached.open(), resumed.opened)));
    await reached.opened;
    await expect.poll(() => trouble('d')).toEqual(half);
    resumed.open();
    await running.ended;
    expect(await trouble('d')).toEqual({});
  });

  test('with drift, a changed plan, or something dropped that still runs', async ({ expect }) => {
    const { install, status, kube } = fresh();
    const name = task('name', { run: () => 'shop' });
    const stepsOf = ({ size = 's', version = 1, extra = [configMap('extra')] } = {}) => [
      step('m', [configMap('c', { size }), ...extra]),
      step('late', [configMap('late', { size, name })]),
      task('seed', { once: true, with: { version }, run() {} }),
    ];
    await install(stepsOf());
    expect(troubleIn(await status(stepsOf()))).toEqual({});
    expect(troubleIn(await status(stepsOf({ size: 'l', version: 2 })))).toEqual({
      m: 'it is not as the plan says: up would update ConfigMap/c',
      late: 'it is not as the plan says: up would update ConfigMap/late',
      seed: 'it has not run with these options',
    });
    expect(troubleIn(await status(stepsOf({ extra: [] }).slice(0, 1)))).toEqual({
      m: 'it is not as the plan says: up would delete ConfigMap/extra',
      late: 'it still has ConfigMap/late',
    });
    await kube.patch('cm/c', { data: { size: 'xl' } }, { manager: 'kubectl-edit' });
    expect(Object.keys(troubleIn(await status(stepsOf())))).toEqual(['m']);
  });

  test.for(['with', 'without'])('with a chart that differs, %s Helm', async (how, { expect }) => {
    const { install, status, kube } = fresh();
    const chart = chartWith({ 'c.yaml': configMap('c', { size: '{{ .Values.size }}' }) });
    const stepsOf = (size) => [helmChart('app', { chart, values: { size } })];
    const options = how === 'with' ? {} : { tools: { helm: '/nowhere/helm' } };
    const trouble = async (size) => troubleIn(await status(stepsOf(size), options));
    await install(stepsOf('s'));
    expect(await trouble('s')).toEqual({});
    expect(await trouble('l')).toEqual({ app: expect.stringContaining('not as the plan says') });
    await kube.patch('cm/c', { data: { size: 'xl' } }, { manager: 'kubectl-edit' });
    expect(await trouble('s')).toEqual({ app: expect.stringContaining('ConfigMap/c') });
  });

  test('while OnDelete leaves old pods', async ({ expect }) => {
    const { install, status, kube } = fresh();
    const stepsOf = (image) =>
      ['StatefulSet', 'DaemonSet'].map((kind) =>
        step(kind.toLowerCase(), [
          workload(
            kind,
            kind.toLowerCase(),
            { container: { image } },
            { updateStrategy: { type: 'OnDelete' } },
          ),
        ]),
      );
    await install(stepsOf('app:1'));
    await install(stepsOf('app:2'));
    const old = expect.stringContaining('1 of 1 pods keep the old version');
    expect(troubleIn(await status(stepsOf('app:2')))).toEqual({ statefulset: old, daemonset: old });
    for (const { metadata } of await kube.list('pods')) await kube.delete(`pod/${metadata.name}`);
    await expect.poll(async () => troubleIn(await status(stepsOf('app:2')))).toEqual({});
  });

  test('while a URL fails, whose body it shows masked', async ({ expect, onTestFinished }) => {
    const { install, status, kube } = fresh();
    let answer = [200, 'fine'];
    const { url } = await serve((_request, response) => response.writeHead(answer[0]).end(answer[1]), {
      cleanUp: onTestFinished,
    });
    const login = secret('login', { keys: { password: { generate: 24 } } });
    const steps = [waitFor('smoke', { url, after: [login] })];
    await install(steps);
    expect((await status(steps)).at(-1)).toMatchObject({ id: 'smoke', state: 'ready' });

    const password = atob((await kube.get('secret/login')).data.password);
    const filler = 'x'.repeat(175);
    answer = [503, `\u001b[2Jno\r\n\u0007db ${filler} ${password} ${filler}`];
    expect((await status(steps)).at(-1)).toMatchObject({
      state: 'failed',
      message: expect.stringMatching(/answers 503\. Its body starts: no db x{175} \[redacted\] x{6}…$/),
    });
  });
});

test('a user who may only read gets the same answers', async ({ expect }) => {
  const { install, status, userWith, namespace } = fresh();
  const stepsOf = (replicas) => {
    const web = (name) =>
      deployment(name, { container: { resources: { limits: { cpu: 0.5 } } } }, { replicas });
    return [step('m', [web('web')]), helmChart('app', { chart: chartWith({ 'api.yaml': web('api') }) })];
  };
  const stateNamespace = `${namespace}-state`;
  await install(stepsOf(1), { stateNamespace });
  const cluster = await userWith(
    [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }],
    stateNamespace,
  );
  const trouble = async (replicas) =>
    Object.keys(troubleIn(await status(stepsOf(replicas), { cluster, stateNamespace })));
  expect([await trouble(1), await trouble(2)]).toEqual([[], ['m', 'app']]);
});
