import { describe, expect, test } from 'vitest';
import { kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { folderWith } from '../support/files.ts';
import {
  configMap,
  deployment,
  GATED,
  object,
  podSpec,
  unique,
  webhookConfiguration,
  widgets,
  workload,
} from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { serve, standInWebhook } from '../support/servers.ts';
import { timingOut } from '../support/timeouts.ts';

const fresh = useCluster();
const applying = (...objects) => kubectlApply('m', { objects });

async function actionsOf({ install }, options, runOptions) {
  const { outputs } = await install([], { outputs: { applied: kubectlApply('m', options) }, ...runOptions });
  return Object.fromEntries(outputs.applied.objects.map(({ name, action }) => [name, action]));
}

describe('sources', () => {
  test('files, folders, URLs, text and objects apply together, and an identical duplicate once', async () => {
    const { url } = await serve((_, response) => response.end(JSON.stringify(configMap('url'))));
    const cwd = folderWith({
      'my façade/a.yml': configMap('folder'),
      'my façade/.hidden.yaml': 'not: [yaml',
      'my façade/README.md': 'text',
      'my façade/deep/b.json': configMap('deep'),
      'utf16.yaml': Buffer.from(`\uFEFF${JSON.stringify(configMap('file'))}\r\n`, 'utf16le'),
    });
    const options = {
      from: ['my façade', 'utf16.yaml', url],
      yaml: JSON.stringify(configMap('text')),
      objects: [configMap('object'), configMap('file')],
    };
    const cluster = fresh();
    expect(Object.keys(await actionsOf(cluster, options, { cwd }))).toEqual([
      'folder',
      'file',
      'url',
      'text',
      'object',
    ]);
    expect(await actionsOf(cluster, { from: 'my façade', recursive: true }, { cwd })).toEqual({
      folder: 'unchanged',
      deep: 'created',
    });
  });

  test('kustomize builds a folder, and transform changes or drops objects', async () => {
    const cwd = folderWith({
      'k/kustomization.yaml': { resources: ['all.yaml'], namePrefix: 'x-' },
      'k/all.yaml': [configMap('keep'), configMap('drop')],
    });
    const transform = (one) => (one.metadata.name === 'x-drop' ? null : void (one.data = { changed: 'yes' }));
    const cluster = fresh();
    expect(await actionsOf(cluster, { kustomize: 'k', transform }, { cwd })).toEqual({ 'x-keep': 'created' });
    expect((await cluster.kube.get('cm/x-keep')).data).toEqual({ changed: 'yes' });
  });

  test("kustomize's warnings are passed on", async () => {
    const cwd = folderWith({
      'kustomization.yaml': { resources: ['all.yaml'], commonLabels: { a: 'b' } },
      'all.yaml': configMap('c'),
    });
    const { warnings } = await fresh().install([kubectlApply('m', { kustomize: '.' })], { cwd });
    expect(warnings).toEqual([expect.stringContaining("kustomize: 'commonLabels' is deprecated")]);
  });

  test('differing duplicates, an empty source, a 404 and an HTML page are errors that name the source', async () => {
    const { url } = await serve((request, response) =>
      response.writeHead(request.url === '/gone' ? 404 : 200).end('<!DOCTYPE html><p>'),
    );
    const cwd = folderWith({
      'a.yaml': configMap('x', { k: '1' }),
      'b.yaml': configMap('x', { k: '2' }),
      'empty.yaml': '# nothing\n',
    });
    const messageFor = async (from) =>
      (await fresh().attempt([kubectlApply('m', { from })], { cwd })).error.message;
    expect(await messageFor(['a.yaml', 'b.yaml'])).toContain(
      'ConfigMap/x is defined twice, and differently: in a.yaml, line 1 and in b.yaml, line 1.',
    );
    expect(await messageFor('empty.yaml')).toContain('empty.yaml holds no objects.');
    expect(await messageFor(`${url}/gone`)).toContain(`${url}/gone: the server answered 404`);
    expect(await messageFor(`${url}/page`)).toContain(`${url}/page answered with an HTML page`);
  });

  test('each object is created, configured or unchanged', async () => {
    const cluster = fresh();
    const secret = (password) => object('v1', 'Secret', 'secret', { stringData: { password } });
    await actionsOf(cluster, {
      objects: [configMap('same'), configMap('less', { a: '1', b: '2' }), secret('first'), deployment('web')],
    });
    const objects = [
      configMap('same'),
      configMap('less', { a: '1' }),
      secret('second'),
      deployment('web'),
      configMap('new'),
    ];
    expect(await actionsOf(cluster, { objects })).toEqual({
      same: 'unchanged',
      less: 'configured',
      secret: 'configured',
      web: 'unchanged',
      new: 'created',
    });
    expect(new Set(Object.values(await actionsOf(cluster, { objects })))).toEqual(new Set(['unchanged']));
  });
});

describe('what is not there yet is waited for', () => {
  test('a custom resource before its CRD, and an object before its namespace, in one step', async () => {
    const { crd, widget } = widgets({ status: false });
    const namespace = unique();
    const objects = [widget('w', { metadata: { namespace } }), crd, object('v1', 'Namespace', namespace)];
    expect(Object.values(await actionsOf(fresh(), { objects }))).toEqual(['created', 'created', 'created']);
  });

  test('a CRD that someone else brings later', async () => {
    const { begin, kube } = fresh();
    const { crd, widget } = widgets({ status: false });
    const running = begin([applying(widget('w'))]);
    await running.progress(/has no kind Widget/);
    await kube.create(crd);
    expect((await running.ended).statuses).toEqual({ m: 'ready' });
  });

  test('a service account that a pod needs, even when another step needs the only slot to make it', async () => {
    const pod = object('v1', 'Pod', 'p', { spec: podSpec({ serviceAccountName: 'late' }) });
    const steps = [
      applying(pod),
      kubectlApply('account', { objects: [object('v1', 'ServiceAccount', 'late')] }),
    ];
    const { events } = await fresh().install(steps, { concurrency: 1 });
    expect(events).toContainEqual(
      expect.objectContaining({
        type: 'progress',
        message: expect.stringContaining('serviceaccount "late" not found'),
      }),
    );
  });

  test('a webhook that refuses connections, and then one whose CA is injected late', async () => {
    const { begin, kube, namespace } = fresh();
    const { clientConfig, listen } = await standInWebhook();
    await kube.apply(webhookConfiguration(namespace, { url: clientConfig.url }));
    await untilIntercepted({ kube, namespace });
    const running = begin([applying(configMap('c', {}, GATED))]);
    await running.progress(/failed calling webhook.*refused/);
    await listen();
    await running.progress(/x509/);
    await kube.apply(webhookConfiguration(namespace, clientConfig));
    expect((await running.ended).statuses).toEqual({ m: 'ready' });
  });

  test('a namespace that is still terminating is made again', async () => {
    const { begin, kube, namespace, createNamespace } = fresh();
    const { metadata } = await createNamespace();
    await kube.patch(`ns/${namespace}`, { metadata: { finalizers: ['example.com/hold'] } });
    await kube.delete(`ns/${namespace}`);
    const running = begin([applying(configMap('c'))]);
    await running.suspicion(/cannot finish terminating: the finalizer example.com\/hold holds it/);
    await kube.patch(`ns/${namespace}`, { metadata: { finalizers: null } });
    await succeeded(running.ended);
    expect((await kube.get(`ns/${namespace}`)).metadata.uid).not.toBe(metadata.uid);
  });

  test('at the deadline, a namespace or a kind "never appeared", with near names', async () => {
    const { begin, namespace } = fresh();
    const typo = `${namespace}x`;
    const refused = (one, refusal) =>
      timingOut(
        6000,
        () => begin([applying(one)], { timeout: '6s' }),
        (running) => running.progress(refusal),
      );
    const lost = await refused(configMap('c', {}, { namespace: typo }), /namespaces ".*" not found/);
    const unknown = await refused(widgets().widget('w'), /has no kind Widget/);
    expect(lost.error.message).toContain(`namespace "${typo}" never appeared. Did you mean "${namespace}"`);
    expect(unknown.error.message).toMatch(/the kind Widget in \S+ never appeared\. Is its CRD installed\?/);
  });
});

/** The API server takes a moment to see a new webhook. */
async function untilIntercepted({ kube, namespace }) {
  await kube.apply(object('v1', 'Namespace', namespace));
  await expect
    .poll(() => kube.apply(configMap('probe', {}, GATED), { dryRun: true }).catch(String))
    .toMatch(/webhook/);
}

describe('what cannot work fails at once, with the cause', () => {
  test.each([
    [
      'an unknown field',
      deployment('web', {}, { replicaz: 2 }),
      'INVALID_OBJECT',
      /Deployment\/\S+\/web \(app\.yaml, line 1\): \.spec\.replicaz: field not declared/,
    ],
    [
      'an ill-typed field',
      configMap('c', { port: 80 }),
      'INVALID_OBJECT',
      /ConfigMap\/\S+\/c \(app\.yaml, line 1\): \.data\.port: expected a string, but got 80\. Put it in quotes/,
    ],
    [
      'an invalid field',
      deployment('web', {}, { replicas: -1 }),
      'INVALID_OBJECT',
      /spec\.replicas: Invalid value: -1/,
    ],
    [
      'a removed API',
      object('batch/v1beta1', 'CronJob', 'c'),
      'REMOVED_API',
      /batch\/v1beta1 CronJob has been removed from Kubernetes\. Use batch\/v1\./,
    ],
    [
      'a misspelt built-in kind',
      object('apps/v1', 'Deploymnet', 'c'),
      'INVALID_OBJECT',
      /Did you mean "Deployment"\?/,
    ],
    ['a kind in the wrong group', object('v1', 'Deployment', 'c'), 'INVALID_OBJECT', /It is in apps\/v1\./],
    ['a name that would leave its path', configMap('..'), 'INVALID_OBJECT', /"\.\." is not a valid name/],
  ])('%s', async (_name, manifest, code, message) => {
    const { error } = await fresh().attempt([kubectlApply('m', { from: 'app.yaml' })], {
      cwd: folderWith({ 'app.yaml': manifest }),
    });
    expect([error.code, error.message]).toEqual([code, expect.stringMatching(message)]);
  });

  test('an immutable field', async () => {
    const { install, attempt } = fresh();
    await install([applying({ ...configMap('c', { a: '1' }), immutable: true })]);
    expect((await attempt([applying({ ...configMap('c', { a: '2' }), immutable: true })])).error.code).toBe(
      'IMMUTABLE_FIELD',
    );
  });

  test("a webhook's denial", async () => {
    const cluster = fresh();
    const { clientConfig, listen } = await standInWebhook('not on a Friday');
    await listen();
    await cluster.kube.apply(webhookConfiguration(cluster.namespace, clientConfig));
    await untilIntercepted(cluster);
    const { error } = await cluster.attempt([applying(configMap('c', {}, GATED))]);
    expect([error.code, error.message]).toEqual([
      'DENIED',
      expect.stringContaining('denied the request: not on a Friday'),
    ]);
  });

  test('a missing right, by its verb and resource, while a user with rights in one namespace can work', async () => {
    const { attempt, createNamespace, userWith, namespace: stateNamespace } = fresh();
    await createNamespace();
    const cluster = await userWith(
      [
        {
          apiGroups: ['', 'apps'],
          resources: ['configmaps', 'deployments'],
          verbs: ['get', 'create', 'patch'],
        },
      ],
      stateNamespace,
    );
    expect(
      (await attempt([applying(configMap('c'), deployment('web'))], { cluster, stateNamespace })).statuses,
    ).toEqual({
      m: 'ready',
    });
    const { error } = await attempt([applying(object('v1', 'ServiceAccount', 'a'))], {
      cluster,
      stateNamespace,
    });
    expect([error.code, error.message]).toEqual([
      'FORBIDDEN',
      expect.stringContaining('cannot patch resource "serviceaccounts"'),
    ]);
  });

  test("a Secret's value that the server quotes is masked", async () => {
    const { error } = await fresh().attempt([
      applying(object('v1', 'Secret', 's', { stringData: { pin: 73_519_846 } })),
    ]);
    expect(error.message).toContain('[redacted]');
    expect(error.message).not.toContain('73519846');
  });
});

describe("another manager's field", () => {
  test('of an object that we never applied is an error', async () => {
    const { attempt, kube, createNamespace } = fresh();
    await createNamespace();
    await kube.create(configMap('c', { k: 'theirs' }));
    expect((await attempt([applying(configMap('c', { k: 'ours' }))])).error.code).toBe('CONFLICT');
  });
});

test.each([
  ['Deployment', 'strategy', 'Recreate'],
  ['StatefulSet', 'updateStrategy', 'OnDelete'],
])('a %s leaves the default %s for %s, and goes back', async (kind, field, type) => {
  const { install, diff, kube } = fresh();
  const steps = (spec) => [kubectlApply('m', { objects: [workload(kind, 'web', {}, spec)], wait: false })];
  const strategy = async () => (await kube.get(`${kind}/web`)).spec[field];
  await install(steps());
  const initial = await strategy();
  const [{ changes }] = await diff(steps({ [field]: { type } }));
  expect(changes.map(({ after, note }) => [after.spec[field], note])).toEqual([[{ type }, undefined]]);
  await install(steps({ [field]: { type } }));
  expect(await strategy()).toEqual({ type });
  await install(steps());
  expect(await strategy()).toEqual(initial);
});
