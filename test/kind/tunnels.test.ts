import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect as connectTo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { helmChart, kubectlApply, portForward, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { deployment, hook, object, podSpec, service } from '../support/objects.ts';
import { freePort } from '../support/servers.ts';

const cluster = useCluster();
const SERVER = `
  console.log('started');
  process.on('SIGTERM', () => process.exit());
  require('http').createServer((request, response) => {
    if (request.url === '/echo') request.pipe(response);
    else response.end(require('os').hostname());
  }).listen(8080, '0.0.0.0');
  require('net').createServer((socket) => socket.on('error', () => {}).end('undeclared')).listen(9090, '0.0.0.0');`;
const container = {
  image: 'node:slim',
  command: ['node', '--eval', SERVER],
  ports: [{ name: 'web', containerPort: 8080 }],
  readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
};
const echo = kubectlApply('echo', {
  objects: [
    deployment('echo', { container }),
    service('echo', { ports: [{ name: 'http', port: 80, targetPort: 'web' }] }),
  ],
});
const sumOf = (bytes) => createHash('sha256').update(Buffer.from(bytes)).digest('hex');

describe('in a running pod', () => {
  const { install, attempt, kube, namespace } = cluster();
  beforeAll(() => install([echo]));
  const through = async (options, use) => {
    const tunnel = portForward('tunnel', { resource: 'service/echo', after: [echo], ...options });
    const used = task('use', { with: tunnel, run: use });
    return attempt([], { outputs: { used, tunnel } });
  };

  test('a tunnel carries many connections and large bodies, on loopback alone, and closes with the run', async () => {
    const bodies = [randomBytes(48 * 2 ** 20), ...Array.from({ length: 60 }, () => randomBytes(100_000))];
    const { outputs, error } = await through({ port: 'http' }, async ({ url, port }) => {
      const echoed = await Promise.all(
        bodies.map(async (body) =>
          sumOf(await (await fetch(`${url}/echo`, { method: 'POST', body })).arrayBuffer()),
        ),
      );
      const others = Object.values(networkInterfaces())
        .flat()
        .filter(({ internal, family }) => !internal && family === 'IPv4');
      const reached = await Promise.all(
        others.map(({ address }) =>
          fetch(`http://${address}:${port}`).then(
            () => address,
            () => [],
          ),
        ),
      );
      return { echoed, reached: reached.flat() };
    });
    expect(error).toBeUndefined();
    expect(outputs.used).toEqual({ echoed: bodies.map(sumOf), reached: [] });
    await expect(once(connectTo(outputs.tunnel.port, '127.0.0.1'), 'connect')).rejects.toThrow(
      'ECONNREFUSED',
    );
  });

  test('a client that has ended its side still gets the answer, at the local port that it chose', async () => {
    const localPort = await freePort();
    const { outputs } = await through({ localPort }, () =>
      text(connectTo(localPort, '127.0.0.1').end('GET / HTTP/1.0\r\n\r\n')),
    );
    expect(outputs.used).toMatch(/^HTTP\/1.1 200 OK[^]*echo-/);
  });

  test('a wrong port says which there are, and one that is merely undeclared works', async () => {
    const failure = async (options) => (await through(options, () => {})).error.message;
    expect(await failure({ port: 8080 })).toContain(
      `Service/${namespace}/echo has no TCP port 8080. Its ports are: 80 (http).`,
    );
    expect(await failure({ resource: 'deploy/echo', port: 8081 })).toContain(
      `Deployment/${namespace}/echo does not listen on port 8081. Its ports are: 8080 (web).`,
    );
    const { outputs } = await through({ resource: 'deploy/echo', port: 9090 }, ({ port }) =>
      text(connectTo(port, '127.0.0.1')),
    );
    expect(outputs.used).toBe('undeclared');
  });

  test('a command gets its arguments and its input as they are, and tells how it ended', async () => {
    const odd = ['a b', '$(id)', '&x=1', 'é\n"', ''];
    expect((await kube.exec('svc/echo', ['printf', '[%s]', ...odd])).stdout).toBe(
      odd.map((one) => `[${one}]`).join(''),
    );
    const input = randomBytes(3 * 2 ** 20).toString('hex');
    expect(sumOf((await kube.exec('deploy/echo', ['cat'], { input })).stdout)).toBe(sumOf(input));

    const failing = ['sh', '-c', 'echo out; echo why >&2; exit 3'];
    expect(await kube.exec('deploy/echo', failing, { reject: false })).toEqual({
      stdout: 'out\n',
      stderr: 'why\n',
      exitCode: 3,
    });
    await expect(kube.exec('deploy/echo', failing)).rejects.toThrow(/^sh in Pod\/\S+ exited with 3: why$/);
    await expect(kube.exec('deploy/echo', ['absent'])).rejects.toThrow(
      /absent in Pod\/\S+ could not run: .*not found/,
    );
    await expect(kube.exec('deploy/echo', ['true'], { container: 'mian' })).rejects.toThrow(
      'has no container "mian". It has: main.',
    );
    await expect(kube.exec('deploy/absent', ['true'])).rejects.toThrow('absent does not exist');
    expect(await kube.logs('deploy/echo', { tail: 5 })).toBe('started\n');
  });

  test('a tunnel moves on when its pod is replaced', async () => {
    const { outputs, error } = await through({}, async ({ url }) => {
      const ask = async () => (await fetch(url, { headers: { connection: 'close' } })).text();
      const first = await ask();
      await kube.delete(`pod/${first}`);
      return new Set([first, await ask()]).size;
    });
    expect([error, outputs.used]).toEqual([undefined, 2]);
  });
});

test.concurrent('a tunnel to pods that cannot start says why', async ({ expect }) => {
  const { attempt } = cluster({ giveUpAfter: '2s' });
  const broken = deployment('broken', { container: { envFrom: [{ secretRef: { name: 'absent' } }] } });
  const applied = kubectlApply('broken', { objects: [broken, service('broken')], wait: false });
  const { diagnosis } = await attempt([
    portForward('tunnel', { resource: 'service/broken', after: [applied] }),
  ]);
  expect(diagnosis.cause).toBe('missing-secret');
});

test.concurrent('the tests of a chart run once, and one that fails is quoted', async ({ expect }) => {
  const { attempt, install, remove, kube } = cluster();
  const command = [
    'sh',
    '-c',
    'echo checking the shop; echo "error: {{ .Values.answer }} is no answer"; exit {{ .Values.code }}',
  ];
  const spec = podSpec({ restartPolicy: 'Never', container: { command } });
  const chart = chartWith({
    'service.yaml': service('shop'),
    'tests/ask.yaml': object('v1', 'Pod', 'ask', { metadata: hook('test'), spec }),
  });
  const tested = (code) => [helmChart('shop', { chart, test: true, values: { code, answer: 'silence' } })];

  const { error, diagnosis } = await attempt(tested(1));
  expect(error.code).toBe('TEST_FAILED');
  expect(error.message).toMatch(
    /the test Pod\/\S+\/ask has failed. Its log ends:\s+\| checking the shop\s+\| error: silence is no answer/,
  );
  expect(diagnosis.summary).toContain('silence is no answer');

  await install(tested(0));
  const { uid } = (await kube.get('pod/ask')).metadata;
  await install(tested(0));
  expect((await kube.get('pod/ask')).metadata.uid).toBe(uid);
  expect((await remove(tested(0))).removed).toContain('Pod/ask');
});
