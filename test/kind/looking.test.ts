import { test } from 'vitest';
import { kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { deployment, job, widgets } from '../support/objects.ts';

// What only a real pod can show: its ports, the times of its log, and what is left of it once it has gone.

const fresh = useCluster();
const script = (text) => ({ command: ['/bin/sh', '-c', `PATH=/bin; ${text}`] });
const probe = { httpGet: { port: 8080 }, periodSeconds: 1 };
const serving = (address, more) =>
  deployment('web', {
    container: {
      ...script(`exec httpd -f -p ${address}`),
      ports: [{ containerPort: 8080 }],
      readinessProbe: probe,
      ...more,
    },
  });
/** The runtime then finds no `cat`, as in an image that has only its program. */
const WITHOUT_CAT = { env: [{ name: 'PATH', value: '/absent' }] };

test.concurrent.for([
  ['its own list', serving('127.0.0.1:8080'), /wrong probe: it listens only on 127\.0\.0\.1:8080/],
  ['its own list, on another port', serving('7311'), /wrong probe: it listens on port 7311, and not on 8080/],
  ['a tunnel', serving('127.0.0.1:8080', WITHOUT_CAT), /wrong probe: it listens only on localhost:8080/],
  ['a tunnel, on another port', serving('3000', WITHOUT_CAT), /wrong probe: it listens on port 3000/],
])('where a container listens is found by %s', async ([, web, says], { expect, onTestFinished }) => {
  const { begin, kube, namespace } = fresh();
  const controller = new AbortController();
  const running = begin([kubectlApply('web', { objects: [web] })], { signal: controller.signal });
  onTestFinished(() => kube.delete(`ns/${namespace}`));
  const { cause } = await running.suspicion(says);
  controller.abort();
  await running.ended;
  expect(cause).toBe('readiness-probe');
});

test.concurrent('a probe that kills a container at work is the cause, and its last cry is not', async ({
  expect,
}) => {
  const work =
    'trap "echo ERROR interrupted; exit 1" TERM; for i in $(seq 999); do echo part $i; sleep 1; done';
  const web = deployment('web', {
    container: { ...script(work), startupProbe: { ...probe, failureThreshold: 6 } },
  });
  const controller = new AbortController();
  const running = fresh().begin([kubectlApply('web', { objects: [web] })], { signal: controller.signal });
  const { summary, hint } = await running.suspicion(/still at work/);
  controller.abort();
  await running.ended;
  expect(`${summary} ${hint}`).toMatch(/allows it only 6s.*advancing: part \d+\. .*failureThreshold/);
});

test.concurrent("a status that is only its CRD's default leads to the missing controller", async ({
  expect,
}) => {
  const status = { type: 'object', default: { ready: true }, properties: { ready: { type: 'boolean' } } };
  const { crd, widget } = widgets({ properties: { status } });
  const { diagnosis } = await fresh().attempt([kubectlApply('w', { objects: [crd, widget('w')] })], {
    giveUpAfter: '3s',
  });
  expect(diagnosis).toMatchObject({ cause: 'no-controller' });
});

test.concurrent('without the rights to look into a pod, its spec is what there is', async ({ expect }) => {
  const { begin, createNamespace, userWith, namespace } = fresh();
  await createNamespace();
  const [resources, stateNamespace] = [
    ['pods', 'events', 'replicasets', 'deployments'],
    `${namespace}-state`,
  ];
  const cluster = await userWith([{ apiGroups: ['', 'apps'], resources, verbs: ['*'] }], stateNamespace);
  const web = serving('7311', { ports: [{ containerPort: 80 }] });
  const controller = new AbortController();
  const running = begin([kubectlApply('web', { objects: [web] })], {
    cluster,
    stateNamespace,
    signal: controller.signal,
  });
  const { summary } = await running.suspicion(/wrong probe/);
  controller.abort();
  expect([summary, (await running.ended).warnings]).toEqual([
    expect.stringContaining('declares only port 80'),
    [],
  ]);
});

// After the others: its pod must start before the deadline, which takes a node that is not overloaded.
test('a Job past its deadline keeps the log of its deleted pod', async ({ expect }) => {
  const late = job(
    'copy',
    { container: script('echo copying the tables; sleep 999') },
    { activeDeadlineSeconds: 20 },
  );
  const { diagnosis } = await fresh().attempt([kubectlApply('copy', { objects: [late] })]);
  expect(diagnosis).toMatchObject({
    cause: 'job-deadline',
    summary: expect.stringMatching(/activeDeadlineSeconds of 20s.*copying the tables/),
  });
});
