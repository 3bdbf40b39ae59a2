import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { input, outputs as readOutputs, plan } from 'slipway';
import {
  check,
  checkApiGroup,
  checkDistro,
  checkPermissions,
  checkStorageClass,
  checkVersion,
  detectDistro,
  helmChart,
  kubectlApply,
  patch,
  secret,
  task,
} from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap, deployment, object } from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';

const fresh = useCluster();
const step = (id, objects, options) => kubectlApply(id, { objects, ...options });

describe.concurrent('inputs and outputs', () => {
  test('an input is reused until it is given again, down needs none, and they go with the last data', async () => {
    const { install, attempt, remove, kube, status } = fresh();
    const size = input(
      'size',
      z
        .string()
        .transform((one) => `${one}i`)
        .prefault('1G'),
    );
    const steps = [
      step('m', [
        configMap('c', { size }),
        object('v1', 'Secret', 's', { stringData: { token: input('token', z.string(), { secret: true }) } }),
      ]),
    ];
    const sizeAfter = async (inputs) => (
      await install(steps, { inputs: { token: 'tk-1234', ...inputs } }),
      (await kube.get('cm/c')).data.size
    );
    expect([
      await sizeAfter(),
      await sizeAfter({ size: '5G' }),
      await sizeAfter(),
      await sizeAfter({ size: '7G' }),
    ]).toEqual(['1Gi', '5Gi', '5Gi', '7Gi']);
    await install(steps);
    await kube.patch('secret/s', { stringData: { token: 'edited' } });
    expect((await attempt(steps)).error.message).toMatch(
      /^Input "token" is missing\. Set SLIPWAY_INPUT_TOKEN[^\n]*$/,
    );
    expect((await status(steps))[0].state).toBe('ready');
    expect((await remove(steps)).removed).toHaveLength(2);
    expect(await sizeAfter()).toBe('1Gi');
  });

  test('outputs are read from the cluster, or from the record where a task made them', async () => {
    const { install, namespace, kubeconfig, kube } = fresh();
    const outputs = {
      password: secret('s', { keys: { p: { generate: 12 } } }).map(({ p }) => p),
      id: task('t', { run: () => Math.random() }),
    };
    const read = (options) =>
      readOutputs(plan(namespace, { namespace, outputs }), { cluster: { kubeconfig }, ...options });
    expect(await read()).toEqual({});
    const { id } = (await install([], { outputs })).outputs;
    await kube.patch('secret/s', { stringData: { p: 'rotated-by-hand' } });
    expect([await read(), await read({ reveal: true })]).toEqual([
      { password: '[redacted]', id },
      { password: 'rotated-by-hand', id },
    ]);
  });

  test('the commands take inputs, list them, show notes, and reveal an output only when asked', async () => {
    const { namespace, kubeconfig } = fresh();
    const source = `import { input } from 'slipway';
      import { secret, check } from 'slipway/steps';
      const schema = (isFine) => ({ '~standard': { version: 1, vendor: 'x', validate: (value) => isFine(value) ? { value } : { issues: [{ message: 'no' }] } } });
      const replicas = input('replicas', schema((value) => typeof value === 'number'), { description: 'How many' });
      const pin = input('pin', schema((value) => typeof value === 'string'), { secret: true });
      export default plan('${namespace}', {
        namespace: '${namespace}',
        steps: [check('few', { that: replicas.map((n) => n < 5), message: 'At most four.' })],
        outputs: { replicas, pin: secret('s', { keys: { pin } }).map((keys) => keys.pin) },
        presets: { big: { replicas: 9 } },
        notes: text\`\${replicas} pods, and the PIN \${pin}\`,
      });`;
    const cwd = folderWith({ 'plan.ts': planFile(source), '.env': 'PIN=00712\r\n' });
    const command = (name, ...args) =>
      slipway([name, 'plan.ts', ...args], { cwd, env: { KUBECONFIG: kubeconfig } });

    expect((await command('inputs')).stdout).toBe(
      'replicas  number  required          How many\npin       string  required, secret\n\nPresets:\n  big: {"replicas":9}',
    );
    expect(await command('up', '--input=replicas=x')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/"replicas" is not valid.*\n.*"pin" is missing/),
    });
    expect(await command('up', '--inputs=.env', '--preset=big')).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('At most four.'),
    });
    expect((await command('up', '--inputs=.env', '--preset=big', '--input=replicas=3')).stdout).toMatch(
      /\n\n3 pods, and the PIN \[redacted\]$/,
    );
    expect([(await command('output')).stdout, (await command('output', 'pin', '--reveal')).stdout]).toEqual([
      'replicas: 3\npin: [redacted]',
      '00712',
    ]);
  });
});

describe.concurrent('secret', () => {
  const login = (keys) => ({ outputs: { keys: secret('login', { keys }) } });

  test('generates once, even for plans that run at the same moment, and a value that is given wins', async () => {
    const { install, namespace } = fresh();
    const keys = {
      password: { generate: 24 },
      user: 'admin',
      own: { generate: async () => crypto.randomUUID() },
    };
    const runs = await Promise.all(
      [1, 2, 3, 4].map((n) => install([], { ...login(keys), instance: `${namespace}-${n}` })),
    );
    const [first] = runs.map(({ outputs }) => outputs.keys);
    expect(first).toEqual({
      password: expect.stringMatching(/^[A-Za-z\d]{24}$/),
      user: 'admin',
      own: expect.any(String),
    });
    expect(runs.map(({ outputs }) => outputs.keys)).toEqual([first, first, first, first]);
    expect(JSON.stringify(runs[0].result)).not.toContain(first.password);

    const next = fresh();
    const valuesWith = async (value) =>
      (await next.install([], login({ a: { value, generate: 8 }, b: { generate: 8 } }))).outputs.keys;
    const { b } = await valuesWith(undefined);
    expect([await valuesWith('given'), await valuesWith(undefined)]).toEqual([
      { a: 'given', b },
      { a: 'given', b },
    ]);
  });

  test('outlives a down, and goes with a purge', async () => {
    const { install, remove, names, diff } = fresh();
    const options = login({ password: { generate: 16 } });
    const { keys } = (await install([], options)).outputs;
    expect((await diff([], options))[0].changes).toEqual([]);
    expect((await remove()).kept['Secret/login']).toBe('only --purge deletes it');
    expect((await install([], options)).outputs.keys).toEqual(keys);
    await remove([], { purge: true });
    expect(await names('secrets')).toEqual([]);
  });

  test('a key without a value is an error that quotes none', async () => {
    const { error } = await fresh().attempt([], login({ pin: 73_519_846 }));
    expect(error.message).toMatch(/"pin" must be a string, but is of type number\.$/);
  });
});

describe.concurrent('checks', () => {
  test('one that depends on no write stops the run before anything changes, and one that does waits for it', async () => {
    const { attempt, kube, namespace } = fresh();
    const slow = detectDistro('platform').map(
      async ({ distro }) => (await new Promise((resolve) => setTimeout(resolve, 500)), distro),
    );
    const early = check('early', {
      that: slow.map((distro) => distro === 'talos'),
      message: 'It needs Talos.',
    });
    const { error, started } = await attempt([step('m', [configMap('c')]), task('t', { run() {} }), early], {
      stateNamespace: namespace,
    });
    expect([error.code, error.message, started, await kube.get(`ns/${namespace}`)]).toEqual([
      'CHECK_FAILED',
      expect.stringContaining('It needs Talos.'),
      ['platform', 'early'],
      undefined,
    ]);

    const late = check('late', {
      that: step('m', [configMap('c')]).map(({ objects }) => objects.length === 2),
      message: 'Two.',
    });
    expect((await attempt([late])).statuses).toEqual({ m: 'ready', late: 'failed' });
  });

  test('the ready-made ones pass, or say what the cluster has', async () => {
    const { attempt, install, createNamespace, userWith, namespace } = fresh();
    await createNamespace();
    const cluster = await userWith([{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['get'] }]);
    await install([
      checkVersion('a', { range: '>=1.29' }),
      checkDistro('b', { oneOf: ['kind', 'sandbox'], not: 'openshift' }),
      checkStorageClass('c'),
      checkApiGroup('d', { group: 'apps/v1' }),
      checkPermissions('e', {
        can: [{ verbs: ['create'], resources: ['crds', 'widgets.example.com'], namespace: '*' }],
      }),
    ]);
    const messageOf = async (one, options) => (await attempt([one], options)).result.steps[0].error.message;
    expect(await messageOf(checkVersion('a', { range: '<1.20', message: 'It uses old APIs.' }))).toMatch(
      /^Kubernetes <1.20 is needed, but the cluster has v1\.\S+ It uses old APIs\.$/,
    );
    expect(await messageOf(checkDistro('b', { oneOf: 'k3s' }))).toBe(
      "This runs on k3s, but the cluster's distro is sandbox.",
    );
    expect(await messageOf(checkStorageClass('c', { name: 'fast' }))).toMatch(
      /^The storage class "fast" is needed\. The cluster has: .*standard/,
    );
    expect(await messageOf(checkApiGroup('d', { group: 'absent.example.com' }))).toContain(
      'Is its operator installed?',
    );
    const can = [
      { verbs: ['get', 'delete'], resources: ['deploy'] },
      { verbs: ['list'], resources: ['nodes'] },
      { verbs: ['get'], resources: ['pods/log'] },
    ];
    expect(await messageOf(checkPermissions('e', { can }), { cluster })).toBe(
      `This user may not delete deploy in "${namespace}", list nodes, get pods/log in "${namespace}".`,
    );
  });
});

describe.concurrent('patch', () => {
  test('waits for what it selects, and its fields are put back when it drops them and by down', async () => {
    const { begin, install, remove, diff, kube, createNamespace } = fresh();
    await createNamespace();
    const patching = (changes) =>
      patch('p', { resource: 'configmaps', selector: { mine: 'yes' }, ...changes });
    const running = begin([], {
      outputs: { patched: patching({ labels: { tier: 'web' }, merge: { data: { a: 'new', b: null } } }) },
    });
    await running.progress(/does not exist yet/);
    await kube.create(configMap('c', { a: 'old', b: 'old' }, { labels: { mine: 'yes' } }));
    expect((await succeeded(running.ended)).outputs.patched).toMatchObject([
      { data: { a: 'new' }, metadata: { labels: { tier: 'web' } } },
    ]);

    const smaller = [patching({ merge: { data: { a: 'newer' } } })];
    expect((await diff(smaller))[0].changes.map(({ action }) => action)).toEqual([
      'update',
      'delete',
      'delete',
    ]);
    await install(smaller);
    const state = async () => (({ data, metadata }) => [data, metadata.labels])(await kube.get('cm/c'));
    expect(await state()).toEqual([{ a: 'newer', b: 'old' }, { mine: 'yes' }]);
    await remove();
    expect(await state()).toEqual([{ a: 'old', b: 'old' }, { mine: 'yes' }]);
  });

  test("a Secret's stringData is seen to be in place, is put back, and is never shown", async () => {
    const { install, attempt, remove, status, diff, kube, createNamespace } = fresh();
    const patching = (merge) => [patch('p', { resource: 'secret/s', merge })];
    const steps = patching({ stringData: { token: 'new-token' } });
    expect(JSON.stringify(await diff(steps))).not.toMatch(new RegExp(`new-token|${btoa('new-token')}`));
    await createNamespace();
    await kube.create(object('v1', 'Secret', 's', { stringData: { token: 'old-token' } }));

    await install(steps);
    expect(await status(steps)).toMatchObject([{ state: 'ready', message: 'it is in place' }]);
    await remove();
    expect(await status(steps)).toMatchObject([{ state: 'absent' }]);
    expect((await kube.get('secret/s')).data).toEqual({ token: btoa('old-token') });

    const { error } = await attempt(patching({ immutabel: true }));
    expect(error.message).toMatch(
      /Invalid value: \[redacted\]: strict decoding error: unknown field "immutabel"$/,
    );
  });

  const web = (replicas, image) => deployment('web', { container: { image } }, { replicas });
  test.for([
    { name: 'kubectlApply', make: (one) => step('web', [one]) },
    { name: 'helmChart', make: (one) => helmChart('web', { chart: chartWith({ 'a.yaml': one }) }) },
  ])('owns its fields: $name leaves them alone', async ({ make }) => {
    const { install, kube } = fresh();
    const scale = (after) =>
      patch('scale', { resource: 'deployment/web', merge: { spec: { replicas: 0 } }, after });
    await install([scale(make(web(1, 'one')))]);
    const { warnings } = await install([scale(make(web(2, 'two')))], { only: 'web' });
    const { replicas, template } = (await kube.get('deploy/web')).spec;
    expect([replicas, template.spec.containers[0].image, warnings]).toEqual([0, 'two', []]);
  });
});

test('variables reach manifests and values files, from outputs too', async () => {
  const { install, kube } = fresh();
  const cwd = folderWith({
    'c.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${NAME}}\ndata:\n  php: $_SERVER $TEXT\n',
    'values.yaml': 'text: $TEXT\nport: ${PORT}\n',
  });
  const TEXT = 'a\nother: "b" # c';
  const variables = { NAME: task('name', { run: () => 'c' }), TEXT, PORT: 80 };
  const chart = chartWith({
    'a.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: echo}\ndata: {v: {{ toJson .Values | quote }}}\n',
  });
  await install(
    [
      kubectlApply('m', { from: 'c.yaml', variables }),
      helmChart('app', { chart, valuesFiles: 'values.yaml', variables }),
    ],
    { cwd },
  );
  expect([(await kube.get('cm/c')).data, JSON.parse((await kube.get('cm/echo')).data.v)]).toEqual([
    { php: `$_SERVER ${TEXT}` },
    { text: TEXT, port: 80 },
  ]);
});
