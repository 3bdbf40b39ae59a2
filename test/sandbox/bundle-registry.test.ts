import http from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { useCluster } from '../support/cluster.ts';
import { planFile } from '../support/command.ts';
import { chartFiles, folderWith } from '../support/files.ts';
import { deployment, hook, job, object } from '../support/objects.ts';
import { canRun } from '../support/programs.ts';
import { LOGIN, REGISTRY, startRegistry } from '../support/registry.ts';
import { selfSigned, serve } from '../support/servers.ts';

const cluster = useCluster();
const ARCH = process.arch === 'arm64' ? 'arm64' : 'amd64';
const OTHER_ARCH = ARCH === 'arm64' ? 'amd64' : 'arm64';
const AUTH = btoa(`${LOGIN.username}:${LOGIN.password}`);
const PASSWORD = { SLIPWAY_REGISTRY_PASSWORD: LOGIN.password };

/** A vendor with one image, `app:stable`, in a manifest, in Jobs, and in a second namespace in a prerequisite and a chart with hooks. */
async function vendor() {
  const own = cluster();
  const { namespace, kubeconfig } = own;
  const source = await startRegistry({ isOpen: true });
  const image = `${source}/team/app:stable`;
  const using = { container: { image } };
  // The server stores this otherwise.
  const asPeopleWriteIt = { image, env: [], resources: { limits: { cpu: 0.5, memory: '1024Mi' } } };
  const chart = chartFiles({
    'a.yaml': [
      deployment('worker', using),
      job('before', using, {}, hook('pre-install')),
      job('after', using, {}, hook('pre-delete')),
      job('never-run', { container: { image: `${source}/absent:1` } }, {}, hook('test')),
    ],
  });
  const cwd = folderWith({
    ...Object.fromEntries(Object.entries(chart).map(([name, content]) => [`chart/${name}`, content])),
    'web.yaml': [
      deployment('web', { container: { image: '${IMAGE}' } }),
      job('seed', { container: asPeopleWriteIt }),
    ],
    'operator.yaml': deployment('operator', using),
    'backup.yaml': job('backup', using),
    'plan.ts': planFile(`import { input } from 'slipway';
      import { prerequisite } from 'slipway/steps';
      const anyText = { '~standard': { version: 1, vendor: 'test', validate: (value = '${image}') => ({ value }) } };
      export default plan('${namespace}', { namespace: '${namespace}', steps: [
        kubectlApply('web', { from: './web.yaml', variables: { IMAGE: input('image', anyText) } }),
        helmChart('worker', { chart: './chart', namespace: '${namespace}-work' }),
        prerequisite('operator', {
          name: '${namespace}',
          namespace: '${namespace}-work',
          detect: ({ kube }) => kube.get('deployment/operator').then(Boolean),
          install: () => kubectlApply('install', { from: './operator.yaml' }),
        }),
      ], actions: { backup: { steps: [kubectlApply('backup', { from: './backup.yaml' })] } } });`),
  });
  async function publish(content, archs = [ARCH]) {
    const work = folderWith({ content });
    const crane = (...args) => execa('crane', args, { cwd: work });
    await execa('tar', ['-cf', 'layer.tar', 'content'], { cwd: work });
    for (const arch of archs) {
      await crane('append', '-f', 'layer.tar', '-t', `${image}-${arch}`);
      await crane('mutate', `--set-platform=linux/${arch}`, `${image}-${arch}`);
    }
    await crane('index', 'append', '-t', image, ...archs.flatMap((arch) => ['-m', `${image}-${arch}`]));
  }
  const machine = bareMachine({ KUBECONFIG: kubeconfig });
  return {
    ...own,
    image,
    async release(content, archs) {
      await publish(content, archs);
      const flags = archs
        ? [`--image-platform=${archs.map((arch) => `linux/${arch}`).join()}`]
        : ['--images'];
      const { file } = await bundleOf(cwd, flags);
      return (args, env, options) => machine(file, args.split(' '), { all: true, env, ...options });
    },
    podOf: async (name, where = namespace) =>
      (await own.kube.get(name, { namespace: where })).spec.template.spec,
  };
}

/** Stands before a registry, as one with TLS or with rules of its own. `refuses` gives the error for a request. */
async function frontOf(target, { tls, refuses = () => undefined, seen = [] } = {}) {
  const { url } = await serve(
    (request, response) => {
      const { method, headers } = request;
      seen.push(`${method} ${request.url}`);
      const code = refuses(request);
      if (code) return void response.writeHead(400).end(JSON.stringify({ errors: [{ code }] }));
      const onward = http.request(`http://${target}${request.url}`, {
        method,
        headers: { ...headers, 'x-forwarded-proto': tls ? 'https' : 'http' },
      });
      request.pipe(
        onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
      );
    },
    { tls },
  );
  return new URL(url).host;
}

describe.runIf(canBundle && REGISTRY && canRun('crane'))(
  "a customer's registry",
  { timeout: 400_000 },
  () => {
    test('one login serves the push, every pod and later releases, and goes to no other registry', async () => {
      const { namespace, kube, release, podOf, names } = await vendor();
      const [one, host] = [await release('one'), await startRegistry()];
      const login = `--registry=${host}/shop --registry-username=${LOGIN.username}`;
      expect((await one(`up ${login}`)).all).toContain('needs the password in SLIPWAY_REGISTRY_PASSWORD');
      const first = await one(`up ${login} --json`, PASSWORD, { reject: true });
      expect(first.all).not.toMatch(new RegExp(`${LOGIN.password}|${AUTH}`));

      const [name, work] = [`${namespace}-registry`, `${namespace}-work`];
      const pods = [
        await podOf('deployment/web'),
        await podOf('job/seed'),
        await podOf('deployment/worker', work),
        await podOf('job/before', work),
      ];
      expect(pods.map(({ imagePullSecrets }) => imagePullSecrets)).toEqual(Array(4).fill([{ name }]));
      const [secret, early] = await Promise.all(
        [`secret/${name}`, 'job/before'].map((one) => kube.get(one, { namespace: work })),
      );
      expect(JSON.parse(atob(secret.data['.dockerconfigjson']))).toEqual({
        auths: { [host]: { auth: AUTH } },
      });
      expect(Number(secret.metadata.resourceVersion)).toBeLessThan(Number(early.metadata.resourceVersion));
      expect((await one('diff --exit-code')).exitCode).toBe(0);
      expect((await one('render')).all).not.toMatch(new RegExp(`${LOGIN.password}|${AUTH}`));

      // A new image under the old tag rolls the pods, and does not repeat a Job that is done.
      const seeded = (await kube.get('job/seed')).metadata.uid;
      const two = await release('two');
      expect((await two('up', {}, { reject: true })).all).toContain('1 image of 1 pushed');
      expect((await podOf('deployment/web')).containers[0].image).not.toBe(pods[0].containers[0].image);
      expect((await podOf('deployment/worker', work)).containers[0].image).not.toBe(
        pods[2].containers[0].image,
      );
      expect([(await kube.get('job/seed')).metadata.uid, (await two('status')).exitCode]).toEqual([
        seeded,
        0,
      ]);
      expect((await one('up', {}, { reject: true })).all).toContain('0 images of 1 pushed');

      // An action may be given the password, and cannot take the pull secret from the other steps.
      expect((await one('backup', { SLIPWAY_REGISTRY_PASSWORD: 'wrong' })).exitCode).not.toBe(0);
      await one('backup', PASSWORD, { reject: true });
      const open = await startRegistry({ isOpen: true });
      await one(`backup --input=bundle.registry=${open}`, {}, { reject: true });
      expect(await names('secrets')).toEqual([name]);

      const authorizations = [];
      const other = await frontOf(await startRegistry(), {
        refuses: ({ headers }) => void authorizations.push(headers.authorization),
      });
      expect((await one(`up --registry=${other}`)).all).toContain('--registry-username for a user');
      expect(new Set(authorizations)).toEqual(new Set([undefined]));
      await one(`up --registry=${open}`, {}, { reject: true });
      await one('backup', {}, { reject: true });
      expect(await podOf('deployment/operator', work)).toMatchObject({
        containers: [{ image: expect.stringContaining(open) }],
      });
      expect([await names('secrets'), (await podOf('deployment/web')).imagePullSecrets]).toEqual([
        [],
        undefined,
      ]);

      await one(`up ${login}`, PASSWORD, { reject: true });
      expect((await podOf('deployment/operator', work)).imagePullSecrets).toHaveLength(1);
      await one('down --yes', {}, { reject: true });
      expect([await names('secrets'), await kube.get(`secret/${name}`, { namespace: work })]).toEqual([
        [],
        undefined,
      ]);
    });

    test("push needs no cluster, and the customer's own pull secret serves from then on", async () => {
      const { namespace, kube, release, podOf, names } = await vendor();
      const [one, host] = [await release('one'), await startRegistry()];
      const pushed = await one(`push --registry=${host} --registry-username=${LOGIN.username}`, {
        ...PASSWORD,
        KUBECONFIG: '/absent',
      });
      expect([pushed.exitCode, pushed.all]).toEqual([0, expect.stringContaining('1 image of 1 pushed')]);

      const provide = async (where) => {
        await kube.create(object('v1', 'Namespace', where));
        const stringData = {
          '.dockerconfigjson': JSON.stringify({ auths: { [host]: { auth: AUTH } }, credsStore: 'absent' }),
        };
        await kube.create(
          object('v1', 'Secret', 'mine', { type: 'kubernetes.io/dockerconfigjson', stringData }),
          { namespace: where },
        );
      };
      await provide(namespace);
      const up = `up --registry=${host} --pull-secret=mine`;
      expect((await one(up)).all).toContain(`the namespace "${namespace}-work" has no such Secret`);
      expect(await names('deployments')).toEqual([]);
      await provide(`${namespace}-work`);
      expect((await one(up, {}, { reject: true })).all).toContain('0 images of 1 pushed');
      expect([(await podOf('deployment/web')).imagePullSecrets, (await one('status')).exitCode]).toEqual([
        [{ name: 'mine' }],
        0,
      ]);
      await one('down --yes', {}, { reject: true });
      expect(await names('secrets')).toEqual(['mine']);
    });

    test('a tag that cannot be moved stops the push only if a split reference has it', async () => {
      const [source, work] = [await startRegistry({ isOpen: true }), folderWith({ content: 'one' })];
      await execa('tar', ['-cf', 'layer.tar', 'content'], { cwd: work });
      for (const name of ['whole', 'split'])
        await execa('crane', ['append', '-f', 'layer.tar', '-t', `${source}/${name}:1.2.3`], { cwd: work });
      const spec = { image: { repository: `${source}/split`, tag: '1.2.3' } };
      const cwd = folderWith({
        'a.yaml': [
          deployment('web', { container: { image: `${source}/whole:1.2.3` } }),
          object('example.com/v1', 'Database', 'db', { spec }),
        ],
        'plan.ts': planFile(
          `export default plan('p', { steps: [kubectlApply('a', { from: './a.yaml' })] });`,
        ),
      });
      const { file } = await bundleOf(cwd, ['--images']);
      const pushWithFixed = async (name) => {
        const refuses = ({ method, url }) =>
          method === 'PUT' && url.endsWith(`/${name}/manifests/1.2.3`) && 'TAG_INVALID';
        const host = await frontOf(await startRegistry({ isOpen: true }), { refuses });
        const { exitCode, all } = await bareMachine()(file, ['push', `--registry=${host}`], { all: true });
        return [exitCode, all];
      };
      expect(await pushWithFixed('whole')).toEqual([0, expect.stringContaining('could not be moved')]);
      expect(await pushWithFixed('split')).toEqual([1, expect.stringContaining('would not get this image')]);
    });

    test('a registry with a private CA and no nested paths is named, and then works', async () => {
      const { release, podOf } = await vendor();
      const [one, tls] = [await release('one'), await selfSigned()];
      // As OpenShift's registry, it takes only PROJECT/NAME.
      const refuses = ({ url }) => /^\/v2\/([^/]+\/){3,}(blobs|manifests)\//.test(url) && 'NAME_INVALID';
      const host = await frontOf(await startRegistry({ isOpen: true }), { tls, refuses });
      const ca = join(folderWith({ 'ca.pem': tls.cert.replaceAll('\n', '\r\n') }), 'ca.pem');

      expect((await one(`up --registry=${host}/shop`)).all).toContain('pass --registry-ca');
      expect((await one(`up --registry=${host}/shop --registry-ca=${ca}`)).all).toContain(
        'pass --registry-flat',
      );
      await one(`up --registry=${host}/shop --registry-ca=${ca} --registry-flat`, {}, { reject: true });
      expect((await podOf('deployment/web')).containers[0].image).toMatch(
        /^[\d.:]+\/shop\/app-[\da-f]{8}:stable@sha256:/,
      );
      expect((await one('diff --exit-code')).exitCode).toBe(0);
    });

    test('an image that is not in the bundle, or not for the nodes, is refused before any push', async () => {
      const { kube, namespace, image, release, podOf } = await vendor();
      const seen = [];
      const host = await frontOf(await startRegistry({ isOpen: true }), { seen });
      const foreign = await (await release('one', [OTHER_ARCH]))(`up --registry=${host}`);
      expect([foreign.exitCode, foreign.all]).toEqual([
        3,
        expect.stringContaining(`the cluster's nodes are linux/${ARCH}`),
      ]);

      const both = await release('one', [OTHER_ARCH, ARCH]);
      const lacking = await both(`up --registry=${host} --input=image=${image}-2`);
      expect([lacking.exitCode, lacking.all]).toEqual([
        2,
        expect.stringContaining(`${image}-2 is not in the bundle`),
      ]);
      expect([seen, await kube.get(`namespace/${namespace}`)]).toEqual([[], undefined]);

      await both(`up --registry=${host} --input=image=${host}/their/own:1`, {}, { reject: true });
      const { stdout } = await execa('crane', ['manifest', (await podOf('job/seed')).containers[0].image]);
      expect(JSON.parse(stdout).manifests.map(({ platform }) => platform.architecture)).toEqual([
        OTHER_ARCH,
        ARCH,
      ]);
      expect((await both('diff --input=image=elsewhere:1')).exitCode).toBe(2);
      await both('up --input=image=elsewhere:1 --allow-other-images', {}, { reject: true });
      expect((await podOf('deployment/web')).containers[0].image).toBe('elsewhere:1');
    });
  },
);
