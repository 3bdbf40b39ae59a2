import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { down, plan } from 'slipway';
import { kindCluster, kubectlApply, task, waitFor } from 'slipway/steps';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { containersOf, deleteCluster, engine } from '../support/kind.ts';
import { configMap, deployment, unique } from '../support/objects.ts';
import { attempt, start, succeeded } from '../support/runs.ts';
import { freePort, serve } from '../support/servers.ts';

afterEach(() => void vi.unstubAllEnvs());

function clusterName() {
  const name = unique('slipway-test');
  onTestFinished(() => deleteCluster(name));
  return name;
}
const only = (cluster) => plan('p', { steps: [cluster] });

test(
  'a cluster is made with its ports and mounts, started again when stopped, and never recreated',
  { timeout: 400_000 },
  async () => {
    const [name, port] = [clusterName(), await freePort()];
    const cwd = folderWith({ 'site/index.html': 'hello', kubeconfig: 'current-context: mine\n' });
    vi.stubEnv('KUBECONFIG', join(cwd, 'kubeconfig'));
    const options = {
      ports: [{ host: port, container: 30_080 }],
      mounts: [{ host: 'site', container: '/site' }],
      images: ['busybox:stable'],
    };
    const web = deployment('web', {
      container: {
        command: ['httpd', '-f', '-h', '/site'],
        ports: [{ containerPort: 80, hostPort: 30_080 }],
        volumeMounts: [{ name: 'site', mountPath: '/site' }],
      },
      volumes: [{ name: 'site', hostPath: { path: '/site' } }],
    });
    const dns = task('dns', {
      namespace: 'kube-system',
      async run(_, { kube }) {
        const pods = await kube.list('pods', { selector: 'k8s-app=kube-dns' });
        const ask = ({ metadata }) =>
          kube.request(`/api/v1/namespaces/kube-system/pods/${metadata.name}:8181/proxy/ready`);
        return Promise.any(pods.map(ask));
      },
    });
    const install = () => {
      const site = kubectlApply('site', { objects: [web] });
      const page = waitFor('page', { url: `http://127.0.0.1:${port}`, after: [site] }).map(
        ({ body }) => body,
      );
      const subject = plan('p', { cluster: kindCluster(name, options), steps: [], outputs: { page, dns } });
      return succeeded(attempt(subject, { cwd }));
    };

    const first = await install();
    expect(first.outputs).toEqual({ page: 'hello', dns: 'OK' });
    expect(first.events).toContainEqual(
      expect.objectContaining({
        type: 'cluster',
        name: `kind-${name}`,
        hint: expect.stringContaining(`kind export kubeconfig --name ${name}`),
      }),
    );
    expect(readFileSync(join(cwd, 'kubeconfig'), 'utf8')).toBe('current-context: mine\n');

    const containers = await containersOf(name);
    await engine('stop', ...containers);
    const second = await install();
    expect(second.outputs).toEqual({ page: 'hello', dns: 'OK' });
    expect(second.events).toContainEqual(
      expect.objectContaining({ message: `starting the stopped node ${name}-control-plane` }),
    );

    const errorWith = async (change) =>
      (await attempt(only(kindCluster(name, { ...options, ...change })), { cwd })).error.message;
    expect(await errorWith({ workers: 1, ports: [1] })).toContain(
      'it does not publish 1:1/tcp, and it has 0 worker nodes, not 1',
    );
    expect(await errorWith({ config: { networking: { podSubnet: '10.9.0.0/16' } } })).toContain(
      'it was made from another configuration',
    );
    expect(await containersOf(name)).toEqual(containers);
  },
);

test('a busy host port is named, and nothing is left', async () => {
  const name = clusterName();
  const { port } = (await serve(() => {})).server.address();
  expect((await attempt(only(kindCluster(name, { ports: [port] })))).error.message).toContain(
    `host port ${port} is in use. Choose another port, or stop the program that this shows: sudo lsof -nP -iTCP:${port}`,
  );
  expect(await containersOf(name)).toEqual([]);
});

test('a node that misses its time to boot gets three tries, with a stand-in for kind', async () => {
  const script =
    '#!/bin/sh\necho "$1" >> "$0.calls"\necho "ERROR: could not find a log line that matches" >&2\nexit 1\n';
  const kind = join(folderWith({ kind: script }), 'kind');
  chmodSync(kind, 0o755);
  const { error } = await attempt(only(kindCluster(clusterName())), { tools: { kind } });
  expect([error.message, readFileSync(`${kind}.calls`, 'utf8')]).toEqual([
    expect.stringContaining('a node did not boot'),
    'create\n'.repeat(3),
  ]);
});

test('an aborted creation leaves no container', async () => {
  const [name, controller] = [clusterName(), new AbortController()];
  const running = start(only(kindCluster(name)), { signal: controller.signal, gracePeriod: 0 });
  await running.progress(/starting control-plane/);
  controller.abort();
  expect([(await running.ended).statuses, await containersOf(name)]).toEqual([{ [name]: 'cancelled' }, []]);
});

test(
  'a killed creation is made anew by one of two runs, and deleted only by a purge, once no other install is in it',
  { timeout: 400_000 },
  async () => {
    const name = clusterName();
    const cwd = folderWith({
      'plan.ts': planFile(`export default plan('p', { steps: [kindCluster('${name}')] });`),
    });
    vi.stubEnv('SLIPWAY_CACHE', cwd);
    const creating = slipway(['up', 'plan.ts'], { cwd });
    for await (const line of creating) {
      if (line.includes('writing configuration')) creating.kill('SIGKILL');
    }
    const killed = await containersOf(name);
    const subject = plan('p', {
      cluster: kindCluster(name),
      steps: [kubectlApply('m', { objects: [configMap('c')] })],
    });
    const runs = await Promise.all([1, 2].map(() => succeeded(attempt(subject))));
    expect(runs.flatMap(({ logs }) => logs)).toEqual([
      expect.stringContaining('a run was killed while it was creating'),
    ]);
    expect([killed.length, (await containersOf(name)).includes(killed[0])]).toEqual([1, false]);

    const reasonOf = async (options) =>
      (await down(subject, options)).kept.find(({ id }) => id === name)?.reason;
    expect(await reasonOf({})).toBe('only --purge deletes it');
    await succeeded(attempt(subject, { instance: 'guest' }));
    expect(await reasonOf({ purge: true })).toBe('it also holds "guest"');
    expect(await reasonOf({ purge: true, instance: 'guest' })).toBe('the install "p" made it');

    // The namespace is spared for the stranger's sake, and then goes with the cluster.
    const stranger = task('stranger', {
      namespace: 'shop',
      run: (_, { kube }) => kube.create(configMap('c')),
      after: kubectlApply('n', { namespace: 'shop', objects: [configMap('ours')] }),
    });
    await succeeded(attempt(plan('p', { cluster: kindCluster(name), steps: [stranger] })));
    expect([(await down(subject, { purge: true })).kept, await containersOf(name)]).toEqual([[], []]);
    expect([await reasonOf({ purge: true }), await containersOf(name)]).toEqual([undefined, []]);
  },
);

test('an engine that does not answer, or is not installed, is named', async () => {
  const folder = folderWith({ podman: '#!/bin/sh\necho "Cannot connect to Podman" >&2\nexit 125\n' });
  vi.stubEnv('KIND_EXPERIMENTAL_PROVIDER', 'podman');
  const errorWith = async (podman) => (await attempt(only(kindCluster('dev')), { tools: { podman } })).error;
  expect((await errorWith(join(folder, 'podman'))).message).toMatch(
    /the container engine does not answer.*Cannot connect to Podman/,
  );
  expect((await errorWith(join(folder, 'absent'))).code).toBe('MISSING_TOOL');
});
