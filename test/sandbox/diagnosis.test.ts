import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { doctor } from 'slipway';
import { clusterFromKubeconfig } from 'slipway/kube';
import { helmChart, kubectlApply, task, waitFor } from 'slipway/steps';
import { diagnosing } from '../../packages/kube/src/diagnosis/monitor.ts';
import { useCluster } from '../support/cluster.ts';
import { eventsIn, planFile, slipway } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import {
  configMap,
  deployment,
  GATED,
  hook,
  job,
  NOWHERE,
  object,
  podSpec,
  service,
  webhookConfiguration,
  widgets,
} from '../support/objects.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { proxyTo } from '../support/servers.ts';
import { timingOut } from '../support/timeouts.ts';

const anyCluster = useCluster();
/** These are about the wait, so nothing is to be refused before it. */
const fresh = () => anyCluster({ validate: false });
const applying = (...objects) => kubectlApply('m', { objects });
const unwaited = (...objects) => kubectlApply('set-up', { objects, wait: false });
const SOON = { giveUpAfter: '3s' };
const needing = (name, container) => ({
  ...NOWHERE,
  container: { envFrom: [{ secretRef: { name } }], ...container },
});

test('a wait that ends just as it is given up keeps its cause', async () => {
  const { attempt, namespace } = fresh();
  const late = task('late', {
    after: unwaited(deployment('web', NOWHERE)),
    async run(_, context) {
      const web = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', namespace };
      const suspects = () => ({ objects: context.signal.aborted ? [] : [web] });
      await diagnosing(context, { suspects }, () => once(context.signal, 'abort'));
      context.signal.throwIfAborted();
    },
  });
  expect((await attempt([late], SOON)).diagnosis?.cause).toBe('unschedulable');
});

test('a wait is diagnosed as an apply is', async () => {
  const { attempt } = fresh();
  const { diagnosis, error } = await attempt(
    [waitFor('w', { resource: 'deploy/web', after: [unwaited(deployment('web', NOWHERE))] })],
    SOON,
  );
  expect(diagnosis.cause).toBe('unschedulable');
  expect(error.message).toMatch(
    /^Step "w" \(waitFor\) failed: Pod\/\S+ fits no node.*\n {4}0\/1 nodes.*\n {2}Hint: .*\n {2}The step's own error: gave up, since nothing had moved for 3s/,
  );
});

test('a last look whose reads come too late does not replace a diagnosis', async () => {
  const { begin, kubeconfigText } = fresh();
  let isSlow = false;
  const through = await proxyTo(kubeconfigText, (request, _response, forward) =>
    isSlow && request.url.endsWith('/secrets/tls') ? undefined : forward(),
  );
  const options = { cluster: clusterFromKubeconfig(through), timeout: '9s' };
  const { diagnosis } = await timingOut(
    9000,
    () => begin([applying(deployment('db', needing('tls')))], options),
    (running) => running.suspicion(/Secret "tls"/).then(() => (isSlow = true)),
  );
  expect(diagnosis.cause).toBe('missing-secret');
});

test('such a look still adds the log that a container has written meanwhile', async () => {
  const sandbox = await ownSandbox();
  sandbox.pods({ name: 'web' }).neverReady();
  let isLast = false;
  const through = await proxyTo(sandbox.cluster.kubeconfig, (request, response, forward) => {
    if (request.url.includes('/log?')) return response.end(isLast ? 'waiting for the database\n' : '');
    return isLast && request.url.includes('/nodes/') ? undefined : forward();
  });
  const options = { cluster: clusterFromKubeconfig(through), timeout: '7s' };
  const container = { readinessProbe: { tcpSocket: { port: 80 } } };
  const { diagnosis } = await timingOut(
    7000,
    () => fresh().begin([applying(deployment('web', { container }))], options),
    (running) => running.suspicion(/readiness probe .* fails/).then(() => (isLast = true)),
  );
  expect(diagnosis.evidence).toContain('| waiting for the database');
});

test('giving up can be turned off for a step, which then ends at its timeout with the same diagnosis', async () => {
  const step = kubectlApply('m', {
    objects: [deployment('web', NOWHERE)],
    giveUpAfter: false,
    timeout: '8s',
  });
  const { diagnosis, error } = await timingOut(
    8000,
    () => fresh().begin([step], { giveUpAfter: 0 }),
    // By then, a run that may give up has done so.
    (running) => running.suspicion(/fits no node/).then(() => sleep(4000)),
  );
  expect([diagnosis.cause, error.message]).toEqual([
    'unschedulable',
    expect.stringContaining('timed out after 8s'),
  ]);
});

test('a webhook that does not answer is traced to what keeps its pod from running', async () => {
  const { install, attempt, namespace, kube } = fresh();
  const gate = unwaited(
    deployment('gate', NOWHERE),
    service('gate', { ports: [{ port: 443 }] }),
    webhookConfiguration(namespace, { service: { namespace, name: 'gate' } }),
  );
  await install([gate], { instance: 'gate' });
  await expect
    .poll(() => kube.apply(configMap('probe', {}, GATED), { dryRun: true }).catch(String))
    .toMatch(/webhook/);
  const [step] = (await attempt([applying(configMap('c', {}, GATED))], SOON)).result.steps;
  expect([step.diagnosis, ...step.otherDiagnoses]).toMatchObject([
    { cause: 'unschedulable', object: expect.stringContaining('/gate-') },
    { cause: 'webhook-unavailable', object: `Service/${namespace}/gate` },
  ]);
});

test("a policy's denial of a controller's pods ends the run, whatever the patience", async () => {
  const { attempt, namespace, kube, createNamespace } = fresh();
  const policy = (kind, spec) =>
    kube.create(object('admissionregistration.k8s.io/v1', kind, namespace, { spec }));
  const resourceRules = [
    { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] },
  ];
  const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': namespace } };
  await createNamespace();
  await policy('ValidatingAdmissionPolicy', {
    matchConstraints: { resourceRules, namespaceSelector },
    validations: [{ expression: 'false', message: 'no busybox' }],
  });
  await policy('ValidatingAdmissionPolicyBinding', { policyName: namespace, validationActions: ['Deny'] });
  const probe = object('v1', 'Pod', 'probe', { spec: deployment('x').spec.template.spec });
  await expect.poll(() => kube.apply(probe, { dryRun: true }).catch(String)).toMatch(/no busybox/);
  const { diagnosis } = await attempt([applying(job('migrate'))], { giveUpAfter: false });
  expect(diagnosis).toMatchObject({
    cause: 'admission-denied',
    summary: expect.stringContaining('denies them: no busybox'),
  });
});

test.for([
  ['missing-service-account', /ServiceAccount\/\S+\/robot does not exist/, { serviceAccountName: 'robot' }],
  [
    'unschedulable',
    /resource claim "gpu"/,
    { resourceClaims: [{ name: 'gpu', resourceClaimName: 'absent' }] },
  ],
])('a bare pod is diagnosed as %s', async ([cause, says, spec], { skip }) => {
  const { attempt, kube } = fresh();
  const { groups } = await kube.request('/apis');
  skip('resourceClaims' in spec && !groups.some(({ name }) => name === 'resource.k8s.io'), 'it came in 1.34');
  const { diagnosis } = await attempt([applying(object('v1', 'Pod', 'p', { spec: podSpec(spec) }))], SOON);
  expect(diagnosis).toMatchObject({ cause, summary: expect.stringMatching(says) });
});

test('a custom resource is traced to the workload that its operator made', async () => {
  const { install, attempt, kube } = fresh();
  const { crd, widget, apiVersion } = widgets({ status: false });
  const database = widget('db', { status: { phase: 'Creating' } });
  await install([unwaited(crd, database)]);
  const { uid } = (await kube.get({ apiVersion, kind: 'Widget', name: 'db' })).metadata;
  await kube.create({
    ...deployment('db', needing('tls')),
    metadata: { name: 'db', ownerReferences: [{ apiVersion, kind: 'Widget', name: 'db', uid }] },
  });
  expect((await attempt([applying(database)], SOON)).diagnosis.cause).toBe('missing-secret');
});

test.concurrent.for([
  {
    cause: 'no-load-balancer',
    objects: [service('edge', { type: 'LoadBalancer' })],
    wait: { resource: 'svc/edge', until: (one) => one.status.loadBalancer.ingress },
  },
  { cause: 'never-appeared', objects: [configMap('other')], wait: { resource: 'cm/absent' } },
])('$cause gets its whole timeout', async ({ cause, objects, wait }, { expect }) => {
  const { diagnosis, error } = await fresh().attempt(
    [waitFor('w', { ...wait, timeout: '10s', after: [unwaited(...objects)] })],
    { giveUpAfter: 0 },
  );
  expect([diagnosis.cause, error.message]).toEqual([cause, expect.stringContaining('timed out after 10s')]);
});

test('a user who may read no events, logs or Secrets gets a thinner diagnosis, not an error', async () => {
  const { attempt, createNamespace, userWith, namespace } = fresh();
  await createNamespace();
  const stateNamespace = `${namespace}-state`;
  const cluster = await userWith(
    [{ apiGroups: ['', 'apps'], resources: ['pods', 'replicasets', 'deployments'], verbs: ['*'] }],
    stateNamespace,
  );
  const { diagnosis, warnings } = await attempt([applying(deployment('web', needing('tls')))], {
    ...SOON,
    cluster,
    stateNamespace,
    report: folderWith(),
  });
  expect([diagnosis.cause, warnings]).toEqual(['unschedulable', []]);
});

test("a report saves the objects and events of what failed, and no Secret's data", async () => {
  const { attempt, kube, createNamespace, namespace } = fresh();
  await createNamespace();
  await kube.apply(
    object('v1', 'Secret', 'tls', {
      stringData: { key: 'canary-value' },
      metadata: { annotations: { copy: 'canary-value' } },
    }),
  );
  const report = folderWith();
  await attempt(
    [applying(deployment('web', needing('tls', { env: [{ name: 'COPY', value: 'canary-value' }] })))],
    { ...SOON, report },
  );

  const files = readdirSync(report, { recursive: true }).filter((name) =>
    statSync(join(report, name)).isFile(),
  );
  const names = files.map((name) => name.split('/').at(-1));
  expect(names).toEqual(
    expect.arrayContaining([
      'events.txt',
      `Deployment_${namespace}_web.yaml`,
      `Secret_${namespace}_tls.yaml`,
      expect.stringMatching(/^Pod_/),
    ]),
  );
  const everything = files.map((name) => readFileSync(join(report, name), 'utf8')).join();
  expect(everything).toContain('FailedScheduling');
  expect(everything).not.toMatch(new RegExp(`canary-value|${btoa('canary-value')}`));
});

describe('in a chart,', () => {
  const attempt = (objects, options, runOptions) =>
    fresh().attempt(
      [helmChart('app', { chart: chartWith({ 'all.yaml': objects }), ...options })],
      runOptions,
    );

  test('a hook that Helm is blocked on is diagnosed', async () => {
    const { diagnosis } = await attempt([job('seed', NOWHERE, {}, hook('pre-install'))], {}, SOON);
    expect(diagnosis).toMatchObject({
      cause: 'unschedulable',
      summary: expect.stringContaining('It holds up the release, as a pre-install hook.'),
    });
  });

  test('the diagnosis and the evidence are from before the rollback', async () => {
    const [report, subject] = [folderWith(), fresh()];
    const app = helmChart('app', {
      chart: chartWith({ 'web.yaml': deployment('web', NOWHERE) }),
      wait: 'helm',
      rollbackOnFailure: true,
    });
    const { diagnosis } = await subject.attempt([app], { ...SOON, report });
    expect([diagnosis.cause, await subject.kube.get('deploy/web')]).toEqual(['unschedulable', undefined]);
    expect(readdirSync(report, { recursive: true })).toContainEqual(expect.stringMatching(/objects\/Pod_/));
  });

  test("under wait: 'helm', a pod that needs a hook is a deadlock, at once", async () => {
    const objects = [
      deployment('web', needing('tls')),
      object('v1', 'Secret', 'tls', { metadata: hook('post-install') }),
    ];
    expect((await attempt(objects, { wait: 'helm' }, { giveUpAfter: false })).diagnosis.cause).toBe(
      'hook-deadlock',
    );
  });
});

test('each reporter of the command shows the suspicion, and the flags reach the run', async () => {
  const { kubeconfig, namespace } = fresh();
  const cwd = folderWith({
    'web.yaml': deployment('web', NOWHERE),
    'plan.ts': planFile(
      `export default plan('p', { namespace: '${namespace}', steps: [kubectlApply('web', { from: 'web.yaml' })] });`,
    ),
  });
  const up = (...flags) =>
    slipway(['up', 'plan.ts', '--kubeconfig', kubeconfig, '--give-up-after', '2s', ...flags], { cwd });
  const { stdout, stderr, exitCode } = await up('--report', 'out');
  expect([exitCode, stdout, stderr]).toEqual([
    1,
    expect.stringMatching(/\[web\] suspected: Pod\S+ fits no node[^]*Report: .*out\/index.html/),
    expect.stringContaining('Hint: '),
  ]);
  const events = eventsIn((await up('--json')).stdout);
  expect(events.find(({ type }) => type === 'diagnosis').diagnoses[0].cause).toBe('unschedulable');
  expect(Object.keys(events.at(-1).steps[0].diagnosis)).toEqual([
    'cause',
    'object',
    'summary',
    'evidence',
    'hint',
  ]);
});

describe('doctor', () => {
  test('finds each cause once with no plan, in a namespace or in all', async () => {
    const { install, kube, kubeconfig, namespace } = fresh();
    const { crd, widget } = widgets({ status: false });
    const broken = widget('w', {
      status: { conditions: [{ type: 'Ready', status: 'False', reason: 'ConfigError' }] },
    });
    const held = { ...deployment('held'), metadata: { name: 'held', finalizers: ['example.com/hold'] } };
    await install([
      unwaited(
        deployment('fine'),
        deployment('a', needing('tls'), { replicas: 2 }),
        deployment('b', needing('tls')),
        crd,
        broken,
        held,
      ),
    ]);
    await kube.delete('deploy/held');

    const examine = async () =>
      (await doctor({ namespace, cluster: { kubeconfig } })).map(
        ({ cause, summary }) => `${cause}: ${summary}`,
      );
    await expect
      .poll(examine, { interval: 1000 })
      .toEqual([
        expect.stringMatching(/^missing-secret: .* The same goes for 2 more pods\.$/),
        expect.stringMatching(/^resource-failed: Widget/),
        expect.stringMatching(/^finalizer: .*example.com\/hold/),
      ]);
    const { stdout, exitCode } = await slipway(['doctor', '-A', '--json', '--kubeconfig', kubeconfig]);
    expect([exitCode, eventsIn(stdout)]).toEqual([
      1,
      expect.arrayContaining([expect.objectContaining({ object: `Deployment/${namespace}/held` })]),
    ]);
  });

  test('says when nothing is stuck, and gives no all-clear for a namespace that does not exist', async () => {
    const { kubeconfig } = fresh();
    const run = (namespace) => slipway(['doctor', '-n', namespace, '--kubeconfig', kubeconfig]);
    expect(await run('kube-public')).toMatchObject({
      exitCode: 0,
      stdout: 'Nothing is stuck in the namespace "kube-public".',
    });
    expect(await run('kube-publik')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Did you mean "kube-public"'),
    });
  });
});
