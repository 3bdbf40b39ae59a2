import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { resource } from 'slipway';
import { detectDistro, kubectlApply, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { configMap, deployment, job, NOWHERE, object, podSpec, widgets } from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { holdTimeouts, timingOut } from '../support/timeouts.ts';

const fresh = useCluster();
/** As an install of its own, since the test's other plan has steps that this one lacks. */
const waiting = ({ begin, namespace }, options, runOptions) =>
  begin([], { outputs: { answer: waitFor('w', options) }, instance: `${namespace}-w`, ...runOptions });
const answerOf = async (running) => (await succeeded(running.ended)).outputs.answer;
const pod = (name, spec, metadata) =>
  object('v1', 'Pod', name, { metadata: { labels: { app: 'web' }, ...metadata }, spec: podSpec(spec) });

test('outlasts a namespace, a kind and an object that do not exist yet', async () => {
  const cluster = fresh();
  const { crd, widget, group } = widgets();
  const running = waiting(cluster, { resource: `widget.${group}/w`, until: (one) => one.status.address });
  await running.progress(/has no kind/);
  await cluster.kube.create(crd);
  await running.progress(/does not exist yet/);
  await cluster.install([kubectlApply('m', { objects: [widget('w')], wait: false })]);
  await running.progress(/"until" threw/);
  await cluster.kube.patch(
    `widgets.${group}/w`,
    { status: { address: '10.0.0.1' } },
    { subresource: 'status' },
  );
  expect(await answerOf(running)).toBe('10.0.0.1');
});

test('finds a custom kind by a bare name, or by resource()', async () => {
  const cluster = fresh();
  const { crd, apiVersion, group } = widgets({ status: false });
  Object.assign(crd, { metadata: { name: `gizmos.${group}` } }).spec.names = {
    kind: 'Gizmo',
    plural: 'gizmos',
    shortNames: ['gz'],
  };
  await cluster.install([kubectlApply('m', { objects: [crd, object(apiVersion, 'Gizmo', 'g')] })]);
  for (const spelling of ['gz/g', resource({ apiVersion, kind: 'Gizmo', name: 'g' })]) {
    expect(await answerOf(waiting(cluster, { resource: spelling }))).toMatchObject({
      kind: 'Gizmo',
      metadata: { name: 'g' },
    });
  }
});

test('keeps waiting on a silent custom resource, and ends on a condition', async () => {
  const cluster = fresh();
  const { crd, widget, group } = widgets();
  await cluster.install([kubectlApply('m', { objects: [crd, widget('w')], wait: false })]);
  const name = `widget.${group}/w`;
  const { error } = await timingOut(
    6000,
    () => waiting(cluster, { resource: name, timeout: '6s' }),
    // An apply would have passed it by then.
    (silent) => silent.progress(/gives no sign of readiness/).then(() => sleep(5000)),
  );
  expect(error.message).toContain('gives no sign of readiness');

  const running = waiting(cluster, { resource: name, until: { condition: 'Polished' } });
  await running.progress(/has no Polished condition/);
  await cluster.kube.patch(
    name,
    { status: { conditions: [{ type: 'Polished', status: 'True' }] } },
    { subresource: 'status' },
  );
  expect((await answerOf(running)).metadata.name).toBe('w');
});

test('a selector needs a match, is evaluated afresh, and ignores terminating pods', async () => {
  const cluster = fresh();
  const running = waiting(cluster, { resource: 'pods', selector: { app: 'web' } });
  await running.progress(/pods matching "app=web" does not exist yet/);
  const steps = [];
  const apply = (one) => {
    steps.push(kubectlApply(one.metadata.name, { objects: [one], wait: false }));
    return cluster.install(steps);
  };
  await apply(pod('old', NOWHERE, { finalizers: ['example.com/hold'] }));
  await running.progress(/old: PodScheduled is False/);
  await apply(pod('new'));
  await cluster.kube.delete('pod/old');
  expect((await answerOf(running)).map(({ metadata }) => metadata.name)).toEqual(['new']);
});

test('"deleted" names the finalizer that it waits for, and passes where the kind is gone', async () => {
  const cluster = fresh();
  await cluster.createNamespace();
  await cluster.kube.create(configMap('c', {}, { finalizers: ['example.com/hold'] }));
  await cluster.kube.delete('cm/c');
  const running = waiting(cluster, { resource: 'cm/c', until: 'deleted' });
  await running.progress(/is held by the finalizer example.com\/hold/);
  await cluster.kube.patch('cm/c', { metadata: { finalizers: null } });
  expect((await running.ended).statuses).toEqual({ w: 'ready' });
  const removed = await waiting(cluster, { resource: 'sprockets.gone.example.com/x', until: 'deleted' })
    .ended;
  expect([removed.statuses, removed.warnings]).toEqual([{ w: 'ready' }, []]);
});

test('"deleted" takes no misspelt kind for one that is gone', async () => {
  const cluster = fresh();
  const { crd, widget, group } = widgets({ status: false });
  await cluster.install([kubectlApply('m', { objects: [crd, widget('w')] })]);
  const errorOf = async (spec) =>
    (await waiting(cluster, { resource: spec, until: 'deleted' }).ended).error?.message;
  expect(await errorOf('confgmap/x')).toContain('Did you mean "configmap"?');
  for (const spec of [
    `widgte.${group}/w`,
    resource({ apiVersion: `${group}/v2`, kind: 'Widget', name: 'w' }),
  ])
    expect(await errorOf(spec)).toContain(`/w in ${group}/v1, which exists?`);
});

test('stableFor starts again after a break', async () => {
  const cluster = fresh();
  await cluster.createNamespace();
  await cluster.kube.apply(configMap('c', { state: 'first' }));
  // The break must not depend on how soon its event arrives.
  const broken = new Set(['down']);
  const running = waiting(cluster, {
    resource: 'cm/c',
    until: ({ data }) => !broken.has(data.state) && data.state,
    stableFor: '5s',
  });
  await running.progress(/must stay so for 5s/);
  broken.add('first');
  await cluster.kube.apply(configMap('c', { state: 'down' }));
  await running.progress(/has not returned a value/);
  const recovered = performance.now();
  await cluster.kube.apply(configMap('c', { state: 'second' }));
  expect(await answerOf(running)).toBe('second');
  expect(performance.now() - recovered).toBeGreaterThanOrEqual(5000);
});

test('a wait for Complete ends when the Job fails', async () => {
  const cluster = fresh();
  await cluster.install([
    kubectlApply('m', { objects: [job('j', NOWHERE, { activeDeadlineSeconds: 1 })], wait: false }),
  ]);
  expect(
    (await waiting(cluster, { resource: 'job/j', until: { condition: 'Complete' } }).ended).error.message,
  ).toContain('Failed is True');
});

test('at the deadline, says what never appeared, and what is near', async () => {
  const cluster = fresh();
  await cluster.install([kubectlApply('m', { objects: [deployment('gateway')] })]);
  const cases = [
    [
      { resource: 'deploy/gatway' },
      `deploy "gatway" never appeared in namespace "${cluster.namespace}". Did you mean "gateway"?`,
    ],
    [
      { resource: 'deploy/gateway', namespace: 'default' },
      `There is one in namespace "${cluster.namespace}".`,
    ],
    [
      { resource: 'deploy/gateway', namespace: 'kube-sytem' },
      'nor did its namespace "kube-sytem". Did you mean "kube-system"?',
    ],
    [{ resource: 'deployments', selector: 'app=other' }, 'matching "app=other" never appeared'],
    [
      { resource: 'deploymnet/gateway' },
      'never appeared: the cluster has no kind "deploymnet". Did you mean "deployment"?',
    ],
  ];
  const expire = holdTimeouts(6000);
  const runs = cases.map(([options]) => waiting(cluster, { ...options, timeout: '6s' }));
  await Promise.all(runs.map((running) => running.progress(/does not exist|has no kind/))).finally(expire);
  const outcomes = await Promise.all(runs.map(({ ended }) => ended));
  expect(outcomes.map(({ error }) => error.message)).toEqual(
    cases.map(([, message]) => expect.stringContaining(message)),
  );
});

test('what is read from a Secret is sensitive, whatever is made of it', async () => {
  const { install, kube, createNamespace } = fresh();
  await createNamespace();
  await kube.create(object('v1', 'Secret', 's', { stringData: { password: 'swordfish' } }));
  const password = waitFor('w', {
    resource: 'secret/s',
    until: ({ data }) => atob(data.password).toUpperCase(),
  });
  const length = task('t', {
    run: async (_, context) => (await context.kube.get('secret/s')).data.password.length,
  });
  const { result } = await install([], { outputs: { password, length } });
  expect(result.outputs).toEqual({ password: 'SWORDFISH', length: 12 });
  expect(JSON.parse(JSON.stringify(result)).outputs).toEqual({
    password: '[redacted]',
    length: '[redacted]',
  });
});

test('detectDistro knows the sandbox, and answers a user who may not list nodes', async () => {
  const { install, createNamespace, userWith, kube } = fresh();
  const version = (await kube.request('/version')).gitVersion.match(/\d+\.\d+\.\d+/)[0];
  const outputs = { platform: detectDistro('platform') };
  expect((await install([], { outputs })).outputs.platform).toMatchObject({
    distro: 'sandbox',
    version,
    virtual: false,
  });
  await createNamespace();
  const { platform } = (await install([], { outputs, cluster: await userWith([]) })).outputs;
  expect(platform).toMatchObject({
    distro: 'unknown',
    version,
    evidence: ['this user may not list nodes'],
  });
});
