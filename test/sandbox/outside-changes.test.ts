import { join } from 'node:path';
import { describe, test } from 'vitest';
import { defineStep } from 'slipway';
import { type KubeObject, clusterFromKubeconfig } from 'slipway/kube';
import { existingCluster, helmChart, kubectlApply, patch } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartFiles, chartWith, folderWith, writeFiles } from '../support/files.ts';
import { configMap, deployment, hook, job, object } from '../support/objects.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { proxyTo } from '../support/servers.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const web = deployment('web', {}, { replicas: 1 });
const autoscale = ({ kube }) =>
  kube.patch('deploy/web', { spec: { replicas: 2 } }, { subresource: 'scale', manager: 'autoscaler' });
const replicasOf = async ({ kube }) => (await kube.get('deploy/web')).spec.replicas;

describe.concurrent.each(WAYS)('in $way', ({ stepOf, isChart }) => {
  test("with adopt, diff and up both leave an autoscaler's field", async ({ expect }) => {
    const subject = cluster();
    const steps = [stepOf([web], { adopt: true })];
    await subject.install(steps);
    await autoscale(subject);
    expect(actionsIn(await subject.diff(steps))).toEqual({});
    await subject.install(steps);
    expect(await replicasOf(subject)).toBe(2);
  });

  test('down without a record names what carries the annotation, and works after an up', async ({
    expect,
  }) => {
    const { install, beginDown, remove, kube, names, namespace } = cluster();
    const steps = [stepOf([web]), kubectlApply('other', { objects: [configMap('c')] })];
    const lose = async (step) => {
      for (const { metadata } of await kube.list('secrets', {
        namespace: 'slipway',
        selector: { 'slipway/record': namespace },
      }))
        if (!step || metadata.annotations['slipway/step'] === step)
          await kube.delete(`secret/${metadata.name}`, { namespace: 'slipway' });
    };
    const main = isChart ? 'Release/app' : 'Deployment/web';
    await install(steps);
    await lose();
    const { error } = await beginDown(steps).ended;
    expect([error.code, error.message]).toEqual([
      'NO_RECORD',
      expect.stringMatching(/^There is no record of .* Run "up"/),
    ]);
    for (const name of [main, 'ConfigMap/c'])
      expect(error.message).toContain(name.replace('/', `/${namespace}/`));

    await install(steps);
    await lose('app');
    const { removed, kept } = await remove(steps);
    expect([removed, kept[main]]).toEqual([
      ['ConfigMap/c'],
      expect.stringContaining('there is no record of it'),
    ]);
    await install(steps);
    await remove(steps);
    expect([await names('deploy'), (await remove(steps)).removed]).toEqual([[], []]);
  });

  test('down deletes an aggregating role that Kubernetes writes back', async ({ expect, onTestFinished }) => {
    const { install, remove, kube, kubeconfigText, namespace } = cluster();
    const role = (more) => object('rbac.authorization.k8s.io/v1', 'ClusterRole', namespace, more);
    const whole = role({
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [namespace]: 'part' } }] },
    });
    await install([stepOf([whole, configMap('farewell', {}, hook('pre-delete'))])]);
    // A stand-in for the controller's write that is under way when the role goes, since the real one rarely is.
    const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
    let late: Promise<KubeObject> | undefined;
    const writeBack = () =>
      (late ??= kube.apply(role({ rules }), { manager: 'clusterrole-aggregation-controller' }));
    const kubeconfig = await proxyTo(
      kubeconfigText,
      ({ method, url }, response, forward) => {
        if (method !== 'DELETE' || !url.includes('/clusterroles/')) return forward();
        return forward(
          (reply) =>
            void writeBack().then(() => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
        );
      },
      { cleanUp: onTestFinished },
    );
    await remove([], { cluster: clusterFromKubeconfig(kubeconfig) });
    expect([(await late).rules, await kube.get(`clusterrole/${namespace}`)]).toEqual([rules, undefined]);
  });
});

describe.concurrent('a step', () => {
  test('remembers the fields of each objects.apply', async ({ expect }) => {
    const subject = cluster();
    const twice = defineStep({
      kind: 'twice',
      cluster: 'required',
      async apply(_options, { objects }) {
        for (const one of [configMap('first'), web, configMap('last')]) await objects.apply([one]);
      },
    });
    await subject.install([twice('app')]);
    await autoscale(subject);
    for (const _run of [1, 2]) await subject.install([twice('app')]);
    expect(await replicasOf(subject)).toBe(2);
  });

  test('on a second cluster is not taken for one on another of the same name', async ({
    expect,
    onTestFinished,
  }) => {
    const { install, remove } = cluster();
    const [one, two] = await Promise.all([ownSandbox({}, onTestFinished), ownSandbox({}, onTestFinished)]);
    const on = ({ cluster: { kubeconfig } }, name = 'default') => [
      kubectlApply('near', { objects: [configMap('near')] }),
      kubectlApply('far', {
        objects: [configMap('far')],
        cluster: existingCluster('cluster', {
          kubeconfigText: kubeconfig.replaceAll('"sandbox"', `"${name}"`),
        }),
      }),
    ];
    const lost = (sandbox) => ({
      [`what was installed at ${sandbox.cluster.server}`]: 'the plan no longer leads to that cluster',
    });
    await install(on(one));
    expect((await install(on(one, 'renamed'))).kept).toEqual({});
    expect([(await install(on(two, 'renamed'))).kept, (await install(on(one, 'renamed'))).kept]).toEqual([
      lost(one),
      lost(two),
    ]);
    expect(Object.keys((await remove(on(one))).kept)).toContain(Object.keys(lost(two))[0]);
  });
});

describe.concurrent('down puts back a patch', () => {
  const resources = { limits: { memory: '1024Mi' } };
  test.for([
    ['whose fields are valid only together', {}, { strategy: { type: 'Recreate', rollingUpdate: null } }],
    [
      'beside which the server has put defaults',
      { strategy: { type: 'Recreate' } },
      { strategy: { type: 'RollingUpdate' } },
    ],
    [
      'that the server has normalised',
      {},
      { template: { spec: { containers: [{ name: 'main', image: 'other', resources }] } } },
    ],
    ['that has made a map', {}, { template: { spec: { dnsConfig: { searches: ['example.com'] } } } }],
  ])('%s', async ([, spec, merged], { expect }) => {
    const { install, remove, status, kube, createNamespace } = cluster();
    await createNamespace();
    const before = (await kube.create(deployment('web', {}, spec))).spec;
    const steps = [patch('p', { resource: 'deploy/web', merge: { spec: merged } })];
    await install(steps);
    await install(steps);
    expect((await kube.get('deploy/web')).spec).not.toEqual(before);
    expect((await status(steps))[0].state).toBe('ready');
    expect([(await remove()).kept, (await kube.get('deploy/web')).spec]).toEqual([{}, before]);
  });
});

describe.concurrent('in a chart', () => {
  const forgetEvents = async ({ kube }) => {
    for (const { metadata } of await kube.list('events')) await kube.delete(`event/${metadata.name}`);
  };

  test('a Job that failed and has expired runs again, and one that succeeded does not', async ({
    expect,
  }) => {
    const subject = cluster();
    const { install, attempt, diff, status, kube, names, namespace } = subject;
    const migrate = job(
      'migrate',
      { nodeSelector: { [namespace]: 'yes' } },
      { ttlSecondsAfterFinished: 0, activeDeadlineSeconds: 8 },
    );
    const steps = [helmChart('app', { chart: chartWith({ 'all.yaml': [migrate, configMap('c')] }) })];
    const expire = async () => {
      await expect.poll(() => names('jobs')).toEqual([]);
      await forgetEvents(subject);
    };
    expect((await attempt(steps)).error).toBeDefined();
    await expire();
    expect([actionsIn(await diff(steps))['Job/migrate'], (await status(steps))[0].state]).toEqual([
      'create',
      'failed',
    ]);

    const [node] = await kube.list('nodes');
    await kube.patch(`node/${node.metadata.name}`, { metadata: { labels: { [namespace]: 'yes' } } });
    expect((await install(steps)).logs).toEqual([`drift to repair: Job/${namespace}/migrate`]);
    await expire();
    await kube.delete('cm/c');
    expect(actionsIn(await diff(steps))).toEqual({ 'Release/app': 'update', 'ConfigMap/c': 'create' });
    await install(steps);
    expect([actionsIn(await diff(steps)), (await status(steps))[0].state]).toEqual([{}, 'ready']);
  });
});

describe.concurrent.each(HELMS)('on Helm $major', ({ helm }) => {
  const fresh = () => cluster({ tools: { helm } });

  test('a change in a file:// subchart is installed, at any depth, and no change makes no revision', async ({
    expect,
  }) => {
    const { install, kube } = fresh();
    const files = (name, templates, needs) => {
      const dependencies = needs && [{ name: needs, version: '1.0.0', repository: `file://../${needs}` }];
      const all = chartFiles(templates, {
        'Chart.yaml': { apiVersion: 'v2', name, version: '1.0.0', dependencies },
      });
      return Object.entries(all).map(([path, content]) => [`${name}/${path}`, content]);
    };
    const cwd = folderWith(
      Object.fromEntries([
        ...files('top', { 'c.yaml': configMap('top', { k: '{{ randAlpha 9 }}' }) }, 'middle'),
        ...files('middle', {}, 'part'),
        ...files('part', { 'c.yaml': configMap('part', { k: '1' }) }),
      ]),
    );
    const app = helmChart('app', { chart: join(cwd, 'top'), args: ['--dependency-update'] });
    const run = async () => [
      (await install([], { outputs: { app } })).outputs.app.revision,
      (await kube.get('cm/part'))?.data.k,
    ];
    expect([await run(), await run()]).toEqual([
      [1, '1'],
      [1, '1'],
    ]);
    writeFiles(cwd, { 'part/templates/c.yaml': configMap('part', { k: '2' }) });
    expect(await run()).toEqual([2, '2']);
  });

  test('values arrive when their text is a multiple of 4,096 bytes', async ({ expect }) => {
    const { install, kube } = fresh();
    const padded = (key) => ({ [key]: 'x'.repeat(4096 - JSON.stringify({ [key]: '' }).length) });
    const chart = chartWith({ 'c.yaml': configMap('c', { keys: '{{ keys .Values | sortAlpha }}' }) });
    const valuesFiles = join(folderWith({ 'values.json': padded('file') }), 'values.json');
    await install([helmChart('app', { chart, values: padded('given'), valuesFiles })]);
    expect((await kube.get('cm/c')).data).toEqual({ keys: '[file given]' });
  });
});

test.concurrent('diff foretells a move out of a chart', async ({ expect }) => {
  const { install, diff } = cluster();
  const appOf = (names, after) =>
    helmChart('app', { chart: chartWith({ 'all.yaml': names.map((name) => configMap(name)) }), after });
  await install([appOf(['stays', 'early', 'late'])]);
  const early = kubectlApply('early', { objects: [configMap('early')] });
  const steps = [kubectlApply('late', { objects: [configMap('late')], after: appOf(['stays'], early) })];
  expect((await diff(steps)).map((step) => actionsIn([step]))).toEqual([
    { 'ConfigMap/early': 'update' },
    { 'Release/app': 'update', 'ConfigMap/late': 'delete' },
    { 'ConfigMap/late': 'create' },
  ]);
  expect((await install(steps)).removed).toEqual(['ConfigMap/late']);
});
