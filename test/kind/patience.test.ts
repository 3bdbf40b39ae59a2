import { test } from 'vitest';
import { kubectlApply, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { deployment, job, object, service, widgets } from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';

const fresh = useCluster();
const script = (text, more) => ({ container: { command: ['sh', '-c', text], ...more } });
const exists = (path) => ({ readinessProbe: { exec: { command: ['test', '-e', path] }, periodSeconds: 1 } });
/** A folder of the node that the pods of one test share. */
const sharing = (namespace, text, more) => ({
  ...script(text, { volumeMounts: [{ name: 'shared', mountPath: '/shared' }], ...more }),
  volumes: [{ name: 'shared', hostPath: { path: `/tmp/${namespace}`, type: 'DirectoryOrCreate' } }],
});
const serving = (script, more = {}) => ({
  container: {
    command: ['sh', '-c', `${script}; exec httpd -f -p 8080`],
    ports: [{ containerPort: 8080 }],
    readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
  },
  ...more,
});
const suspected = (events) =>
  new Set(events.flatMap(({ diagnoses = [] }) => diagnoses.map(({ cause }) => cause)));

test.concurrent('a crash loop that ends when its database starts, long after the patience has run out', async ({
  expect,
}) => {
  const { install, namespace } = fresh();
  const app = deployment(
    'app',
    sharing(namespace, 'test -e /shared/up && touch /tmp/ok && exec sleep 999', exists('/tmp/ok')),
  );
  const database = deployment(
    'database',
    sharing(namespace, 'sleep 20; touch /shared/up; exec sleep 999', exists('/shared/up')),
  );
  const { events } = await install(
    [kubectlApply('app', { objects: [app] }), kubectlApply('database', { objects: [database] })],
    { giveUpAfter: '8s', timeout: '170s' },
  );
  expect(suspected(events)).toContain('crash-loop');
  expect(events.findLast(({ type, id }) => type === 'diagnosis' && id === 'app').diagnoses).toEqual([]);
});

test.concurrent('a Job that fails once', async ({ expect }) => {
  const { install, namespace, kube } = fresh();
  await install([
    kubectlApply('job', {
      objects: [job('flaky', sharing(namespace, 'test -e /shared/tried || ! touch /shared/tried'))],
    }),
  ]);
  expect((await kube.get('job/flaky')).status).toMatchObject({ failed: 1, succeeded: 1 });
});

test.concurrent('a pod that needs 70 seconds, with the default patience of 60', async ({ expect }) => {
  const slow = deployment('slow', script('sleep 70; touch /tmp/ok; exec sleep 999', exists('/tmp/ok')));
  const { events } = await fresh().install([kubectlApply('slow', { objects: [slow] })], { timeout: '170s' });
  expect(suspected(events)).toContain('readiness-probe');
});

test.concurrent('a Secret that comes late, while a task is at work on it', async ({ expect }) => {
  const { begin, kube } = fresh();
  const web = kubectlApply('web', {
    objects: [deployment('web', script('exec sleep 999', { envFrom: [{ secretRef: { name: 'late' } }] }))],
  });
  const issue = task('issue', {
    async run() {
      await running.suspicion(/needs the Secret "late"/);
      await new Promise((resolve) => setTimeout(resolve, 15_000));
      await kube.create(object('v1', 'Secret', 'late'));
    },
  });
  const running = begin([web, issue], { giveUpAfter: '8s' });
  expect((await succeeded(running.ended)).statuses).toEqual({ web: 'ready', issue: 'ready' });
});

test.concurrent('a broken rollout is not held against the one that mends it, nor against a wait beside it', async ({
  expect,
}) => {
  const { attempt } = fresh();
  const web = (image, options) =>
    kubectlApply('web', { objects: [deployment('web', { container: { image } })], ...options });
  expect((await attempt([web('busybox:')])).diagnosis.cause).toBe('invalid-image');
  expect((await attempt([waitFor('wait', { resource: 'deploy/web' })])).diagnosis.cause).toBe(
    'invalid-image',
  );

  const later = task('later', { run: () => new Promise((resolve) => setTimeout(resolve, 6000)) });
  const { statuses } = await attempt([
    waitFor('wait', { resource: 'deploy/web' }),
    web('busybox:stable', { after: [later] }),
  ]);
  expect(statuses).toEqual({ wait: 'ready', later: 'ready', web: 'ready' });
});

test.concurrent('a slow start, and a crash loop that waits for it, get no cause but their own', async ({
  expect,
}) => {
  const { install, namespace } = fresh();
  const reach = `nc -w 1 db.${namespace}.svc.cluster.local. 8080 </dev/null`;
  const objects = [
    service('db', { ports: [{ port: 8080 }] }),
    deployment('db', serving('echo "serving metrics on :9090"; echo "WARN no cache was found"; sleep 15')),
    deployment('web', serving(`${reach} || { echo "ERROR cannot connect to db:8080"; exit 1; }`)),
  ];
  const { events } = await install([kubectlApply('app', { objects })], { giveUpAfter: '30s' });
  const causes = events.flatMap(({ diagnoses = [] }) => diagnoses.map(({ cause }) => cause));
  // On a busy machine, a pod really may not have started.
  expect(causes.filter((cause) => !/^(crash-loop|readiness-probe|not-started)$/.test(cause))).toEqual([]);
});

test.concurrent('custom resources that never get a status pass, with one warning', async ({ expect }) => {
  const { crd, widget } = widgets();
  const { warnings } = await fresh().install([
    kubectlApply('app', { objects: [crd, ...'abcde'.split('').map((name) => widget(name))] }),
  ]);
  expect(warnings).toEqual([expect.stringMatching(/and 2 more: their status gives no sign/)]);
});

test.concurrent('one that is meant to get a status fails, if no controller is installed', async ({
  expect,
}) => {
  const { crd, widget } = widgets({
    properties: { status: { type: 'object', properties: { phase: { type: 'string' } } } },
  });
  const { diagnosis } = await fresh().attempt([kubectlApply('app', { objects: [crd, widget('w')] })], {
    giveUpAfter: '3s',
  });
  expect(diagnosis).toMatchObject({ cause: 'no-controller' });
});

test.concurrent('a route with a misspelt parent ends the run before its timeout', async ({ expect }) => {
  const group = 'gateway.networking.k8s.io';
  // Stand-ins for the CRDs of the Gateway API.
  const crdOf = (kind) => {
    const { crd } = widgets({ group });
    const plural = `${kind.toLowerCase()}s`;
    const metadata = {
      name: `${plural}.${group}`,
      annotations: { 'api-approved.kubernetes.io': 'unapproved, a stand-in' },
    };
    return { ...crd, metadata, spec: { ...crd.spec, names: { kind, plural } } };
  };
  const objects = [
    ...['Gateway', 'HTTPRoute'].map(crdOf),
    object(`${group}/v1`, 'Gateway', 'public', { spec: { listeners: [{ name: 'http' }] } }),
    object(`${group}/v1`, 'HTTPRoute', 'web', { spec: { parentRefs: [{ name: 'pubilc' }] } }),
  ];
  const { error } = await fresh().attempt([kubectlApply('app', { objects })], { giveUpAfter: '3s' });
  expect(error.message).toMatch(/^.*names the Gateway "pubilc".*Did you mean "public"\?\n[^]*gave up/);
});
