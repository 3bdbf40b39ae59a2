import { expect, test } from 'vitest';
import { kubectlApply, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import {
  deployment,
  job,
  NOWHERE,
  object,
  service,
  unique,
  webhookConfiguration,
  widgets,
  workload,
} from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { timingOut } from '../support/timeouts.ts';

const fresh = useCluster();
const applying = (...objects) => kubectlApply('m', { objects });
const claim = (name, spec) =>
  object('v1', 'PersistentVolumeClaim', name, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } }, ...spec },
  });
const mounting = (claimName) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });

test('a dependant starts only when every workload is ready', async () => {
  const workloads = applying(
    deployment('web', mounting('data'), { replicas: 2 }),
    claim('data'),
    workload('StatefulSet', 'db'),
    workload('DaemonSet', 'agent'),
    job('migrate'),
  );
  const seen = task('look', {
    after: [workloads],
    run: async (_, { kube }) =>
      (await kube.list('pods')).map(({ status }) => status.phase).toSorted((a, b) => a.localeCompare(b)),
  });
  expect((await fresh().install([], { outputs: { seen } })).outputs.seen).toEqual([
    'Running',
    'Running',
    'Running',
    'Running',
    'Succeeded',
  ]);
});

test('a rollout whose old pods are still available is not ready, unless wait is false', async () => {
  const { install, begin } = fresh();
  await install([applying(deployment('web'))]);
  const stuck = { objects: [deployment('web', NOWHERE)], timeout: '8s' };
  const { error } = await timingOut(
    8000,
    () => begin([kubectlApply('m', stuck)]),
    (running) => running.progress(/1 of 2 pods are still old/),
  );
  expect([error.code, error.message]).toEqual([
    'NOT_READY',
    expect.stringMatching(/timed out after 8s: Deployment\/\S+\/web: 1 of 2 pods are still old$/m),
  ]);
  expect((await install([kubectlApply('m', { objects: stuck.objects, wait: false })])).statuses).toEqual({
    m: 'ready',
  });
});

test('a failed Job ends the wait at once, although another object is pending', async () => {
  const { error } = await fresh().attempt([
    applying(job('doomed', NOWHERE, { activeDeadlineSeconds: 1 }), deployment('slow', NOWHERE)),
  ]);
  expect(error.message).toMatch(
    /failed: Job\/\S+\/doomed was stopped at its activeDeadlineSeconds of 1s[^]*Failed is True \(DeadlineExceeded\)/,
  );
});

test('a Job that its TTL removes neither hangs the wait nor hides a failure', async () => {
  const brief = { ttlSecondsAfterFinished: 0 };
  expect((await fresh().attempt([applying(job('quick', {}, brief))])).statuses).toEqual({ m: 'ready' });
  const { error } = await fresh().attempt([
    applying(job('doomed', NOWHERE, { ...brief, activeDeadlineSeconds: 1 })),
  ]);
  expect(error.message).toContain('DeadlineExceeded');
});

test('an unused late-binding claim passes; a missing address and a DaemonSet with no node warn', async () => {
  const { warnings } = await fresh().install([
    applying(
      claim('unused'),
      service('edge', { type: 'LoadBalancer' }),
      workload('DaemonSet', 'agent', NOWHERE),
    ),
  ]);
  expect(warnings.toSorted()).toEqual([
    expect.stringContaining('agent: it matches no node'),
    expect.stringContaining('edge: its load balancer has no address'),
  ]);
});

test('a claim that nothing can bind blocks', async () => {
  const { error } = await timingOut(
    6000,
    () =>
      fresh().begin([applying(claim('data', { storageClassName: 'absent' }))], {
        timeout: '6s',
        validate: false,
      }),
    (running) => running.suspicion(/absent/),
  );
  expect(error.message).toContain('data: not bound to a volume');
});

test("a webhook's Service must have endpoints only where the same step brings it", async () => {
  const { begin, install, kube, namespace } = fresh();
  const webhook = webhookConfiguration(namespace, { service: { namespace, name: 'gate' } });
  const group = `${unique()}.example.com`;
  const aggregated = object('apiregistration.k8s.io/v1', 'APIService', `v1.${group}`, {
    spec: {
      group,
      version: 'v1',
      groupPriorityMinimum: 1,
      versionPriority: 1,
      insecureSkipTLSVerify: true,
      service: { namespace, name: 'later' },
    },
  });
  await install([kubectlApply('base', { objects: [webhook, aggregated] })]);
  // While one is down, no namespace can finish terminating.
  await kube.delete(`apiservice/v1.${group}`);

  const running = begin([applying(webhook, service('gate'))]);
  await running.progress(/Service\/\S+\/gate: a webhook needs it, and it has no ready endpoint/);
  await kube.create(deployment('gate'));
  expect((await running.ended).statuses).toEqual({ m: 'ready' });
});

test('a custom resource passes if its CRD has no status, and with a warning if its controller is silent', async () => {
  const [plain, silent] = [widgets({ status: false }), widgets()];
  const { warnings } = await fresh().install([
    applying(plain.crd, plain.widget('plain'), silent.crd, silent.widget('silent')),
  ]);
  expect(warnings).toEqual([
    expect.stringMatching(/silent: its status gives no sign of readiness.*taken as ready/),
  ]);
});

test('a custom resource waits for a status of its latest generation', async () => {
  const { begin, install, kube } = fresh();
  const { crd, widget, apiVersion } = widgets();
  const report = (observedGeneration) =>
    kube.patch(
      { apiVersion, kind: 'Widget', name: 'w' },
      { status: { observedGeneration, conditions: [{ type: 'Ready', status: 'True' }] } },
      { subresource: 'status' },
    );
  await install([kubectlApply('m', { objects: [crd, widget('w', { spec: { size: 1 } })], wait: false })]);
  await report(1);

  const running = begin([applying(crd, widget('w', { spec: { size: 2 } }))]);
  await running.progress(/its controller has not seen the latest change/);
  await report(2);
  expect((await succeeded(running.ended)).warnings).toEqual([]);
});

test('a failure from before the run is given a moment to clear, and ends the run if it does not', async () => {
  const { begin, attempt, install, kube } = fresh();
  const { crd, widget, apiVersion } = widgets();
  const report = (phase) =>
    kube.patch({ apiVersion, kind: 'Widget', name: 'w' }, { status: { phase } }, { subresource: 'status' });
  await install([kubectlApply('m', { objects: [crd, widget('w')], wait: false })]);
  await report('Failed');
  expect((await attempt([applying(widget('w'))], { giveUpAfter: false })).diagnosis.cause).toBe(
    'resource-failed',
  );

  const running = begin([applying(widget('w', { spec: { mended: true } }))]);
  await running.progress(/its phase is Failed/);
  await report('Running');
  expect((await running.ended).statuses).toEqual({ m: 'ready' });
});

test("a plan's own rule judges a kind", async () => {
  const readiness = {
    ServiceAccount: ({ metadata }) => ({ state: 'failed', message: `${metadata.name} is not welcome` }),
  };
  expect(
    (await fresh().attempt([applying(object('v1', 'ServiceAccount', 'guest'))], { readiness })).error.message,
  ).toContain('guest is not welcome');
});
