import { describe, test } from 'vitest';
import { helmChart, kubectlApply, secret } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, object, widgets } from '../support/objects.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const first = () => kubectlApply('first', { objects: [configMap('first')] });
const refusalsIn = (steps) =>
  steps.flatMap(({ changes }) => changes.flatMap(({ refusal }) => refusal?.code ?? []));
const login = (stringData) => object('v1', 'Secret', 'login', { stringData });

async function withApplied(...items) {
  const subject = cluster();
  await subject.createNamespace();
  await subject.kubectl(['apply', '--filename=-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
  return subject;
}

describe.concurrent("someone else's object", () => {
  test('stops the whole run if it would change, and is not written to if it would not', async ({
    expect,
  }) => {
    const web = deployment('web', { container: { resources: { requests: { cpu: 0.5 } } } }, { replicas: 0 });
    const { attempt, install, diff, kube, names } = await withApplied(login({ password: 'their-word' }), web);
    const managers = () =>
      Promise.all(
        ['secret/login', 'deploy/web'].map(async (name) =>
          (await kube.get(name)).metadata.managedFields.filter(({ manager }) =>
            manager.startsWith('slipway'),
          ),
        ),
      );
    const stepsOf = (password) => [
      kubectlApply('m', { objects: [login({ password }), web], after: first() }),
    ];

    const { error } = await attempt(stepsOf('our-word'));
    expect([error.code, await names('cm')]).toEqual(['CONFLICT', []]);
    expect(error.message).toMatch(/Secret\/\S+\/login.*would change data\.password\..*--adopt/);
    expect(refusalsIn(await diff(stepsOf('our-word')))).toEqual(['CONFLICT']);
    await install(stepsOf('their-word'));
    expect([await managers(), actionsIn(await diff(stepsOf('their-word')))]).toEqual([[[], []], {}]);
  });

  test('is found among many, before a password is generated, and with no dry run', async ({ expect }) => {
    const { attempt, names } = await withApplied(configMap('c100', { k: 'theirs' }));
    const many = Array.from({ length: 101 }, (_, index) => configMap(`c${index}`, { k: 'ours' }));
    const password = secret('made', { keys: { k: { generate: 12 } } }).map(({ k }) => k);
    for (const [objects, options] of [
      [many, {}],
      [many, { validate: false }],
      [[login({ password }), many[100]], {}],
    ] as const)
      expect((await attempt([kubectlApply('m', { objects })], options)).error.code).toBe('CONFLICT');
    expect([await names('cm'), await names('secrets')]).toEqual([['c100'], []]);
  });

  test('takes entries if it is a namespace or a Secret, and keeps those that it has', async ({ expect }) => {
    const { attempt, install, kube, namespace } = await withApplied(login({ theirs: 'their-word' }));
    const stepsOf = (tier, keys) => [
      kubectlApply('home', {
        objects: [object('v1', 'Namespace', namespace, { metadata: { labels: { tier } } })],
      }),
      secret('login', { keys }),
    ];
    await install(stepsOf('a', { ours: 'first-word', theirs: { generate: 12 } }));
    await install(stepsOf('b', { ours: 'second-word', theirs: { generate: 12 } }));
    const { error } = await attempt(stepsOf('c', { ours: 'second-word', theirs: 'our-word' }));
    const rotated = await attempt(stepsOf('b', { theirs: { generate: 12 } }), { rotate: 'login' });
    expect([error.code, rotated.error.code]).toEqual(['CONFLICT', 'CONFLICT']);
    expect([
      (await kube.get('secret/login')).data,
      (await kube.get(`ns/${namespace}`)).metadata.labels.tier,
    ]).toEqual([{ ours: btoa('second-word'), theirs: btoa('their-word') }, 'b']);
  });

  test('loses no key in a take-over, but under a purge', async ({ expect }) => {
    const { attempt, install, remove, kube } = await withApplied(
      login({ password: 'their-word', other: 'more' }),
    );
    const steps = [kubectlApply('m', { objects: [login({ password: 'our-word' })] })];
    expect((await attempt(steps, { adopt: true, prune: true })).error.message).toMatch(
      /data\.other\..*--purge/,
    );
    await install(steps, { adopt: true, purge: true });
    expect((await kube.get('secret/login')).data).toEqual({ password: btoa('our-word') });
    expect((await remove()).removed).toEqual(['Secret/login']);
  });

  test.for(WAYS)('that has taken a name is not overwritten by $way', async ({ stepOf }, { expect }) => {
    const { attempt, install, kube } = cluster();
    const steps = [stepOf([configMap('c', { k: 'ours' })])];
    await install(steps);
    await kube.delete('cm/c');
    await kube.create(configMap('c', { k: 'theirs' }), { manager: 'kubectl-create' });
    expect([(await attempt(steps)).error.code, (await kube.get('cm/c')).data]).toEqual([
      'CONFLICT',
      { k: 'theirs' },
    ]);
  });
});

// Helm 3 has applied on the client's side, which leaves more to take over. The test of `import` has Helm 4.
describe.concurrent("someone else's release", () => {
  const templates = {
    'all.yaml': [
      login({ password: '{{ randAlphaNum 12 }}' }),
      configMap('c', { size: '{{ .Values.size }}' }),
      deployment(
        'web',
        { container: { env: [{ name: 'ROLL', value: 'r{{ randAlphaNum 8 }}' }] } },
        { replicas: 0 },
      ),
    ],
  };
  const defaults = { 'values.yaml': { size: 1 } };
  const values = { size: 20, auth: { token: 'their-token' } };

  async function installed(more = {}) {
    const subject = cluster({ tools: { helm: HELMS[0].helm } });
    const chart = chartWith(templates, { ...defaults, ...more });
    await subject.createNamespace();
    await subject.helm(['install', 'app', chart, '--set=size=20,auth.token=their-token']);
    const state = async () => [
      await subject.names('secrets'),
      await subject.names('cm'),
      (await subject.kube.get('secret/login')).data,
      (await subject.kube.get('deploy/web')).metadata.generation,
    ];
    return { ...subject, chart, state, before: await state() };
  }

  test('is changed by no other chart, version or values', async ({ expect }) => {
    const { attempt, diff, chart, state, before, kube } = await installed();
    const { crd } = widgets();
    const other = chartWith({ 'a.yaml': configMap('a') }, { name: 'other', 'crds/w.yaml': crd });
    for (const options of [
      { chart: other, values },
      { chart: other, values, adopt: true },
      { chart: chartWith(templates, { ...defaults, version: '2.0.0' }), values, force: true },
      { chart, values: { ...values, size: 5 } },
    ]) {
      const steps = [helmChart('app', { ...options, after: first() })];
      expect([(await attempt(steps)).error.code, refusalsIn(await diff(steps))]).toEqual([
        'CONFLICT',
        ['CONFLICT'],
      ]);
    }
    const { error } = await attempt([helmChart('app', { chart: other })], { validate: false });
    expect(error.message).toContain('It has the chart demo 1.0.0, and the plan has other 1.0.0');
    const token = secret('made', { keys: { k: { generate: 12 } } }).map(({ k }) => k);
    expect((await attempt([helmChart('app', { chart, values: { auth: { token } } })])).error.code).toBe(
      'CONFLICT',
    );
    expect([await state(), await kube.get(`crd/${crd.metadata.name}`)]).toEqual([before, undefined]);
  });

  test('passes if it is the same, drift and all, and is taken over with no change', async ({ expect }) => {
    const { attempt, install, diff, remove, kubectl, kube, chart, state, before, names } = await installed();
    const steps = [helmChart('app', { chart, values })];
    const resize = (size) => kubectl(['patch', 'cm/c', `--patch={"data":{"size":"${size}"}}`]);
    await resize(7);
    await install(steps);
    expect((await kube.get('cm/c')).data).toEqual({ size: '7' });
    await resize(20);

    const { error } = await attempt([helmChart('app', { chart })], { adopt: true });
    expect([error.code, error.message]).toEqual(['CONFLICT', expect.stringContaining(': auth.token, size.')]);
    expect(error.message).not.toContain('their-token');
    expect(actionsIn(await diff(steps, { adopt: true }))).toEqual({});
    await install(steps, { adopt: true });
    await install(steps);
    expect(await state()).toEqual(before);
    await remove([], { purge: true });
    expect(await names('deploy')).toEqual([]);
  });

  test('with a subchart is taken over too, and null lets a value go', async ({ expect }) => {
    const { install, chart, state, before, helm } = await installed({
      'charts/sub/Chart.yaml': { apiVersion: 'v2', name: 'sub', version: '1.0.0' },
      'charts/sub/templates/a.yaml': configMap('sub', { k: 'k{{ randAlphaNum 8 }}' }),
    });
    await install([helmChart('app', { chart, values })]);
    expect(await state()).toEqual(before);
    await install([helmChart('app', { chart, values: { size: 5, auth: null }, adopt: true })]);
    expect(await helm(['get', 'values', 'app'])).not.toContain('token');
  });
});
