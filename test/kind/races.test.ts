import { describe, expect, inject, test } from 'vitest';
import { detectDistro, helmChart, kindCluster, kubectlApply, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import {
  configMap,
  deployment,
  GATED,
  hook,
  job,
  object,
  service,
  webhookConfiguration,
} from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { selfSigned } from '../support/servers.ts';
import { timingOut } from '../support/timeouts.ts';

const cluster = useCluster();
const shellIn = (script, more) => ({ container: { command: ['sh', '-c', script], ...more } });

test('a wait outlasts a namespace that does not exist yet', async () => {
  const { begin, install, kube, namespace } = cluster();
  const running = begin([], {
    outputs: { pods: waitFor('pods', { resource: 'pods', selector: 'app=late' }) },
  });
  await running.progress(/does not exist yet/);
  expect(await kube.get(`ns/${namespace}`)).toBeUndefined();
  await install([kubectlApply('late', { objects: [deployment('late')], wait: false })], {
    instance: 'other',
  });
  const [pod] = (await succeeded(running.ended)).outputs.pods;
  expect(pod.status.containerStatuses).toMatchObject([
    { ready: true, containerID: expect.stringMatching(/^containerd:/) },
  ]);
});

test('a running cluster is used as it is, and is known for kind', async () => {
  const platform = detectDistro('platform', { cluster: kindCluster(inject('kindName')) });
  const { outputs, events } = await cluster().install([], { outputs: { platform }, cluster: undefined });
  expect(outputs.platform).toMatchObject({ distro: 'kind', virtual: false });
  expect(events).toContainEqual(expect.objectContaining({ type: 'progress', message: 'running' }));
});

/** A stand-in webhook. Its pod has no probe, so it is Ready at once, and it listens only when a file tells it to. */
const LATE_LISTENER = `
  process.on('SIGTERM', () => process.exit());
  const server = require('https').createServer({ cert: process.env.CERT, key: process.env.KEY }, async (request, response) => {
    const { apiVersion, kind, request: { uid } } = await require('stream/consumers').json(request);
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ apiVersion, kind, response: { uid, allowed: true } }));
  });
  setInterval(() => require('fs').existsSync('/go') && !server.listening && server.listen(8443), 200);`;

describe('with real pods,', () => {
  test("a chart installs although a webhook's pod is Ready before it listens, and its install-only hook runs", async () => {
    const { begin, kube, namespace, kubectl } = cluster();
    const { cert, key, caBundle } = await selfSigned(`gate.${namespace}.svc`);
    const env = [
      { name: 'CERT', value: cert },
      { name: 'KEY', value: key },
    ];
    const gate = kubectlApply('gate', {
      objects: [
        deployment('gate', {
          container: { image: 'node:slim', command: ['node', '-e', LATE_LISTENER], env },
        }),
        service('gate', { ports: [{ port: 443, targetPort: 8443 }] }),
        webhookConfiguration(namespace, { service: { namespace, name: 'gate' }, caBundle }),
      ],
    });
    const chart = chartWith({
      'all.yaml': [
        configMap('gated', {}, GATED),
        job('first-time', shellIn('echo seeded'), {}, hook('post-install')),
      ],
    });
    const running = begin([helmChart('app', { chart, after: [gate] })]);
    await running.progress(/failed calling webhook/);
    await kubectl(['exec', `--namespace=${namespace}`, 'deploy/gate', '--', 'sh', '-c', ': > /go']);
    await succeeded(running.ended);

    expect(await kube.get('cm/gated')).toBeDefined();
    expect(await kubectl(['logs', 'job/first-time'])).toBe('seeded');
  });

  test('a chart whose pod mounts a Secret made by its post-install hook installs with default options', async () => {
    const { install, kubectl } = cluster();
    const pod = {
      ...shellIn('cat /tls/key; exec sleep 3600', { volumeMounts: [{ name: 'tls', mountPath: '/tls' }] }),
      volumes: [{ name: 'tls', secret: { secretName: 'tls' } }],
    };
    const secret = object('v1', 'Secret', 'tls', {
      metadata: hook('post-install'),
      stringData: { key: 'from the hook\n' },
    });
    // The Job goes first, so that the pod is surely left waiting for its Secret.
    const delay = job(
      'issue',
      shellIn('sleep 2'),
      {},
      { annotations: { ...hook('post-install').annotations, 'helm.sh/hook-weight': '-1' } },
    );
    await install([
      helmChart('app', { chart: chartWith({ 'all.yaml': [deployment('operator', pod), delay, secret] }) }),
    ]);
    await expect.poll(() => kubectl(['logs', 'deployment/operator'])).toBe('from the hook');
  });

  test('a chart with a Deployment that never gets ready fails, and its dependants never start', async () => {
    const unready = deployment('web', {
      container: { readinessProbe: { exec: { command: ['false'] }, periodSeconds: 1 } },
    });
    const app = helmChart('app', { chart: chartWith({ 'web.yaml': unready }), timeout: '12s' });
    const { statuses, error, started } = await timingOut(
      12_000,
      () => cluster().begin([task('dependant', { after: [app], run() {} })]),
      (running) => running.suspicion(/readiness probe/),
    );
    expect([statuses, started]).toEqual([{ app: 'failed', dependant: 'blocked' }, ['app']]);
    expect([error.code, error.message]).toEqual([
      'NOT_READY',
      expect.stringMatching(/Deployment\/\S+\/web: 0 of 1 pods are available/),
    ]);
  });
});
