import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { diff, down, plan } from 'slipway';
import { kindCluster, kubectlApply, task } from 'slipway/steps';
import { engineTool } from '#steps';
import { eventsIn, slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { containersOf, deleteCluster, engine } from '../support/kind.ts';
import { deployment, unique } from '../support/objects.ts';
import { REGISTRY } from '../support/registry.ts';
import { attempt, succeeded } from '../support/runs.ts';
import { buildPublicImages } from '../support/web-app.ts';

const linesOf = async (...args) => (await engine(...args)).stdout.split('\n').filter(Boolean);
const volumesOf = (name) => linesOf('volume', 'ls', '--quiet', `--filter=label=slipway/registry-of=${name}`);

function clusterName() {
  const name = unique('slipway-test');
  onTestFinished(async () => {
    await deleteCluster(name);
    await engine('rm', '--force', `${name}-registry`).catch(() => {});
    for (const volume of await volumesOf(name)) await engine('volume', 'rm', volume);
  });
  return name;
}

/** The size of each blob that the registry's container has been sent, by its own log. */
async function uploadsTo(container, host) {
  const log = (await engine('logs', container)).stdout;
  const digests = [...log.matchAll(/"PUT \S+\/blobs\/uploads\/\S+digest=(\S+) /g)].map(([, one]) => one);
  const sizeOf = async (digest) => {
    const { headers } = await fetch(`http://${host}/v2/hello/blobs/${digest}`, { method: 'HEAD' });
    return Number(headers.get('content-length'));
  };
  return Promise.all(digests.map(sizeOf));
}

/** Run in a container, with a kubeconfig's parts as its input. It checks the server's certificate. */
const CLIENT = `const { server, ...tls } = JSON.parse(fs.readFileSync(0));
https.get(server + '/api/v1/namespaces/kube-public/configmaps/local-registry-hosting', tls, (answer) => answer.pipe(process.stdout));`;

function hostingSeenFromContainer(name) {
  const ask = task('ask', {
    with: { internal: kindCluster(name).map(({ internal }) => internal) },
    async run({ internal }, { exec }) {
      const { clusters, users } = parse(internal.kubeconfig);
      const [{ cluster }, { user }] = [clusters[0], users[0]];
      const input = JSON.stringify({
        server: cluster.server,
        ca: atob(cluster['certificate-authority-data']),
        cert: atob(user['client-certificate-data']),
        key: atob(user['client-key-data']),
      });
      const args = ['run', '--rm', '--interactive', '--network=kind', 'node:slim', 'node', '-e', CLIENT];
      const { stdout } = await exec(engineTool(), args, { input });
      return parse(JSON.parse(stdout).data['localRegistryHosting.v1']);
    },
  });
  return succeeded(attempt(plan('look', { outputs: { ask } }))).then(({ outputs }) => outputs.ask);
}

test.runIf(REGISTRY)('the quickstart with a registry, from its first run to its purge', async () => {
  onTestFinished(await buildPublicImages(['node:22-slim', 'registry:2']));
  onTestFinished(async () => {
    const images = await linesOf('images', '--format={{.Repository}}:{{.Tag}}');
    for (const one of images.filter((image) => tags.has(image.split('/').at(-1)))) await engine('rmi', one);
  });
  const [name, cwd, tags] = [clusterName(), folderWith(), new Set()];
  const container = `${name}-registry`;
  cpSync('examples/local-registry', cwd, { recursive: true });
  const edit = (file, from, to) =>
    writeFiles(cwd, { [file]: readFileSync(join(cwd, file), 'utf8').replace(from, to) });
  const command = (verb, ...flags) =>
    slipway([verb, 'plan.ts', ...flags], { cwd, all: true, env: { KIND_CLUSTER_NAME: name } });
  const resultOf = async (...args) => {
    const { stdout, exitCode, all } = await command(...args, '--json');
    expect(exitCode && all).toBe(0);
    return eventsIn(stdout).at(-1);
  };
  const up = async () => {
    const { outputs, notes } = await resultOf('up');
    const image = notes.split(' ')[0];
    tags.add(image.split('/').at(-1));
    return { ...outputs, image };
  };
  expect(readFileSync(join(cwd, 'plan.ts'), 'utf8').split('\n').length).toBeLessThan(40);

  expect((await command('diff')).all).toContain(`Registry/${container}`);
  const first = await up();
  const [host, port] = [first.registry, first.registry.split(':')[1]];
  expect(first).toEqual({
    page: 'Hello from kind',
    registry: expect.stringMatching(/^localhost:50\d\d$/),
    serverForContainers: `https://${name}-control-plane:6443`,
    image: expect.stringContaining(`${host}/hello:`),
  });
  expect(await linesOf('port', container)).toEqual([`5000/tcp -> 127.0.0.1:${port}`]);
  expect(await hostingSeenFromContainer(name)).toMatchObject({
    host,
    hostFromClusterNetwork: `${container}:5000`,
  });
  expect((await command('diff')).all).not.toMatch(/Registry\/|Image\/|Deployment\//);

  // A rebuild sends one small layer and the image's configuration.
  const before = await uploadsTo(container, `127.0.0.1:${port}`);
  edit('app/server.cjs', 'Hello from', 'Changed on');
  const second = await up();
  const sent = (await uploadsTo(container, `127.0.0.1:${port}`)).slice(before.length);
  expect([second.page, sent.length]).toEqual(['Changed on kind', 2]);
  expect(Math.max(...before)).toBeGreaterThan(10_000_000);
  expect(sent[0] + sent[1]).toBeLessThan(20_000);

  // It was stopped, and another program has taken its port. It moves, and still has its images.
  await engine('stop', container);
  const squatter = createServer((client) => client.destroy()).listen(port, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  expect((await command('status')).all).toContain('its registry is stopped');
  const third = await up();
  expect([third.page, third.registry === host]).toEqual(['Changed on kind', false]);
  expect(third.image).toBe(second.image.replace(host, third.registry));
  expect(await uploadsTo(container, third.registry)).toEqual([]);

  // Without the option, images are loaded again, and the registry stays until a purge.
  edit('plan.ts', 'registry: true', 'registry: false');
  expect((await up()).image).toMatch(/^hello:/);
  expect((await resultOf('down', '--yes')).kept).toContainEqual(
    expect.objectContaining({ object: `registry "${container}"`, reason: 'only --purge deletes it' }),
  );
  const { removed } = await resultOf('down', '--purge', '--yes');
  expect(removed.map(({ object }) => object)).toContain(`registry "${container}"`);
  const left = await linesOf('ps', '--all', '--quiet', `--filter=name=${name}`);
  expect([left, await volumesOf(name)]).toEqual([[], []]);
});

test("someone else's container of the registry's name stops the run before a cluster is made, and outlasts a purge", async () => {
  const name = clusterName();
  const { stdout: id } = await engine('create', `--name=${name}-registry`, 'busybox:stable');
  const subject = plan('p', { steps: [kindCluster(name, { registry: true })] });
  const fault = expect.stringContaining(`a container "${name}-registry" exists, and Slipway did not make it`);
  expect((await diff(subject))[0].changes[1].refusal.message).toEqual(fault);
  expect([(await attempt(subject)).error.message, await containersOf(name)]).toEqual([fault, []]);
  expect((await down(subject, { purge: true })).removed).toEqual([]);
  expect(await linesOf('inspect', '--format={{.Id}}', `${name}-registry`)).toEqual([id]);
});

test('a plan that requests more memory than the engine has gets no cluster, unless it may still work', async () => {
  const name = clusterName();
  const objects = [deployment('web', { container: { resources: { requests: { memory: '100Ti' } } } })];
  const planWith = (options) =>
    plan('p', { cluster: kindCluster(name), steps: [kubectlApply('web', { objects, ...options })] });
  const fault = expect.stringContaining("The plan's pods request 102400 GiB");
  expect([(await attempt(planWith())).error.message, await containersOf(name)]).toEqual([fault, []]);

  const refusalOf = async (...args) => (await diff(...args))[0].changes[0].refusal?.message;
  expect([
    await refusalOf(planWith()),
    await refusalOf(planWith({ wait: false })),
    await refusalOf(planWith({ when: false })),
    await refusalOf(planWith({ after: task('first', { run() {} }) })),
    await refusalOf(planWith(), { validate: false }),
  ]).toEqual([fault, undefined, undefined, undefined, undefined]);
});
