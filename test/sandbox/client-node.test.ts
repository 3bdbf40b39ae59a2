import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { inspect } from 'node:util';
import { gunzipSync } from 'node:zlib';
import * as k8s from '@kubernetes/client-node';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { existingCluster, helmChart, shell, task } from 'slipway/steps';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { useCluster } from '../support/cluster.ts';
import { eventsIn, slipway } from '../support/command.ts';
import { chartWith, folderWith, writeFiles } from '../support/files.ts';
import * as objects from '../support/objects.ts';
import { projectWithTarball } from '../support/package.ts';
import { standInProxy, standInSocks } from '../support/stand-in-proxies.ts';

const cluster = useCluster();
const PLUGIN = 'client.authentication.k8s.io/v1';

const entriesOf = ({ kubeconfigText }) => {
  const { clusters, users } = JSON.parse(kubeconfigText);
  return { entry: clusters[0].cluster, admin: users[0].user };
};
const textOf = (entry, user) =>
  JSON.stringify({
    'current-context': 'x',
    contexts: [{ name: 'x', context: { cluster: 'x', user: 'x', namespace: 'kube-public' } }],
    clusters: [{ name: 'x', cluster: entry }],
    users: [{ name: 'x', user }],
  });
const whoIs = async (config) =>
  (await config.makeApiClient(k8s.AuthenticationV1Api).createSelfSubjectReview({ body: {} })).status.userInfo;

test.for([
  ['HTTP', standInProxy],
  ['SOCKS', standInSocks],
])("a task's KubeConfig has the step's user and namespace, through a proxy for %s", async ([, start]) => {
  const subject = cluster();
  const [{ entry, admin }, { url, tunnels }] = [entriesOf(subject), await start()];
  const cwd = folderWith({
    login: '#!/bin/sh\necho >> "$0.runs"; cat "$0.json"\n',
    'login.json': { apiVersion: PLUGIN, kind: 'ExecCredential', status: admin },
  });
  const user = {
    exec: { apiVersion: PLUGIN, command: './login', interactiveMode: 'Never' },
    as: 'zoe',
    'as-groups': ['crew', 'system:masters'],
    'as-user-extra': { team: ['a', 'b'] },
  };
  const kubeconfigText = textOf(
    { ...entry, 'proxy-url': url, 'tls-server-name': 'kubernetes.default' },
    user,
  );
  await subject.createNamespace();
  const own = task('own', {
    cluster: existingCluster('there', { kubeconfigText }),
    async run(_, { kubeConfig, namespace }) {
      const [config, before] = [await kubeConfig(), tunnels.length];
      const made = await k8s.KubernetesObjectApi.makeApiClient(config).create(objects.configMap('made'));
      const query = { fieldSelector: 'metadata.name=made' };
      // It is left open, for the run to end it.
      const watched = await new Promise(
        (resolve, reject) =>
          void new k8s.Watch(config).watch(
            `/api/v1/namespaces/${namespace}/configmaps`,
            query,
            resolve,
            reject,
          ),
      );
      const upgrade = await new k8s.Exec(config)
        .exec(namespace, 'absent', 'main', 'true', process.stdout, null, null, false)
        .catch(({ message }) => message);
      return { config, made, watched, upgrade, who: await whoIs(config), isProxied: tunnels.length > before };
    },
  });
  // A cluster that is made of it loses nothing that the library has no field for.
  const again = task('again', {
    cluster: existingCluster('copy', { kubeConfig: own.map(({ config }) => config) }),
    run: async (_, { kubeConfig }) => whoIs(await kubeConfig()),
  });
  const { outputs } = await subject.install([], { cwd, cluster: undefined, outputs: { own, again } });
  const who = {
    username: 'zoe',
    groups: ['crew', 'system:masters', 'system:authenticated'],
    extra: { team: ['a', 'b'] },
  };
  const made = { metadata: { namespace: subject.namespace } };
  expect(outputs).toMatchObject({
    own: { made, watched: 'ADDED', upgrade: 'Unexpected server response: 404', who, isProxied: true },
    again: who,
  });
  expect(outputs.own.config).toBeInstanceOf(k8s.KubeConfig);
  expect(readFileSync(join(cwd, 'login.runs'), 'utf8')).toBe('\n');
});

test("a task's KubeConfig shows no credential, and gives none to another context", async () => {
  const subject = cluster();
  await subject.createNamespace();
  const { entry } = entriesOf(subject);
  const { token } = entriesOf({ kubeconfigText: (await subject.userWith([])).kubeconfig }).admin;
  const own = task('own', {
    cluster: existingCluster('there', { kubeconfigText: textOf(entry, { token }) }),
    async run(_, { kubeConfig, log }) {
      const [config, copy] = [await kubeConfig(), new k8s.KubeConfig()];
      const shown = inspect(config, { depth: 9 }) + JSON.stringify(config);
      log(`${config.exportConfig()} ${config.getCurrentUser().token}`);
      copy.loadFromString(config.exportConfig());
      const names = [(await whoIs(config)).username, (await whoIs(copy)).username];
      config.loadFromString(textOf(entry, {}));
      return { shown, names, refusal: await whoIs(config).catch(({ code }) => code) };
    },
  });
  const { outputs, logs } = await subject.install([], { cluster: undefined, outputs: { own } });
  const name = `system:serviceaccount:${subject.namespace}:user`;
  expect(outputs.own).toMatchObject({ names: [name, name], refusal: expect.toBeOneOf([401, 403]) });
  expect(outputs.own.shown + logs.join()).not.toContain(token.slice(-20));
});

test('a plan runs on a KubeConfig, with Helm and a shell, and records nothing of it', async () => {
  const subject = cluster();
  const { entry, admin } = entriesOf(subject);
  const folder = folderWith({
    'ca.crt': atob(entry['certificate-authority-data']),
    login: '#!/bin/sh\ncat "$0.json"\n',
    'login.json': { apiVersion: PLUGIN, kind: 'ExecCredential', status: admin },
  });
  const near = (name) => relative(process.cwd(), join(folder, name));
  const kubeConfig = new k8s.KubeConfig();
  const exec = {
    apiVersion: PLUGIN,
    command: near('login'),
    env: [{ name: 'KEY', value: 'the-plugins-key' }],
  };
  kubeConfig.loadFromOptions({
    clusters: [{ name: 'c', server: entry.server, caFile: near('ca.crt'), caData: btoa('unused') }],
    users: [{ name: 'u', exec }],
    contexts: [{ name: 'prod', cluster: 'c', user: 'u' }],
    currentContext: 'other',
  });
  const on = { cluster: existingCluster('prod', { kubeConfig, context: 'prod' }) };
  const chart = helmChart('app', { ...on, chart: chartWith({ 'a.yaml': objects.configMap('chart') }) });
  const asked = shell('ask', {
    ...on,
    after: [chart],
    run: async (_, { $ }) => (await $`kubectl get configmap chart -o name; helm list -q`).stdout,
  });
  const options = { cluster: undefined, cwd: folderWith(), stateNamespace: subject.namespace };
  const { outputs, events } = await subject.install([asked], { ...options, outputs: { asked } });
  expect(outputs.asked).toBe('configmap/chart\napp\n');
  const stored = (await subject.kube.list('secrets')).flatMap(({ data }) => Object.values(data).map(opened));
  expect(stored.join()).toContain('helmChart');
  expect(JSON.stringify([stored, events])).not.toContain('the-plugins-key');
  expect(await subject.status([chart], options)).toMatchObject([{ state: 'ready' }, { state: 'ready' }]);
  await subject.remove([asked], options);
  expect(await subject.names('configmaps')).toEqual([]);
});

function opened(value) {
  const bytes = Buffer.from(value, 'base64');
  return String(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes);
}

test.runIf(canBundle)(
  'the packed package and its bundle go both ways, and pack files but no secret',
  { timeout: 400_000 },
  async () => {
    const { namespace, kubeconfig, kube } = cluster();
    const { project: cwd, home, manifest } = await projectWithTarball();
    const logo = Buffer.from([0xff, 0, 0x80]);
    const planWith = (licence) => `import { CoreV1Api, KubeConfig } from '@kubernetes/client-node';
      import { input, plan } from 'slipway';
      import { configMap, existingCluster, secret, task } from 'slipway/steps';
      import * as v from 'valibot';
      const kubeConfig = new KubeConfig();
      kubeConfig.loadFromDefault();
      const site = configMap('site', { files: ['./site'] });
      const keys = secret('keys', { keys: {
        licence: { file: ${licence} }, ca: { file: './ca.crt', secret: false }, hash: { bcrypt: 'licence' },
      } });
      const logo = task('logo', { with: { site }, async run({ site: { name, namespace } }, context) {
        const api = (await context.kubeConfig()).makeApiClient(CoreV1Api);
        return (await api.readNamespacedConfigMap({ name, namespace })).binaryData.logo;
      } });
      export default plan('${namespace}', {
        namespace: '${namespace}', cluster: existingCluster('own', { kubeConfig }), steps: [keys], outputs: { logo },
      });`;
    writeFiles(cwd, {
      'site/logo': logo,
      'site/private/.env': '',
      'ca.crt': 'public',
      licence: 'of-the-author',
    });
    writeFiles(cwd, { 'plan.ts': planWith("'./licence'") });
    const env = { KUBECONFIG: kubeconfig };
    const ended = { ok: true, outputs: { logo: logo.toString('base64') } };
    const up = await execa(process.execPath, [join(home, manifest.bin.slipway), 'up', 'plan.ts', '--json'], {
      cwd,
      env,
    });
    expect(eventsIn(up.stdout).at(-1)).toMatchObject(ended);
    expect((await slipway(['bundle', 'plan.ts', '--out', 'out'], { cwd, env })).stderr).toContain(
      '"keys" cannot be bundled: ./licence is a secret',
    );

    writeFiles(cwd, { 'plan.ts': planWith("input('licence', v.string())") });
    const [{ file }, run] = [await bundleOf(cwd, [], env), bareMachine(env)];
    const contents = eventsIn((await run(file, ['contents', '--json'])).stdout);
    expect(contents.flatMap(({ type, name }) => (type === 'file' ? name : []))).toEqual([
      'ca.crt',
      'site/logo',
    ]);
    const licence = join(folderWith({ licence: 'of-the-user' }), 'licence');
    const { stdout } = await run(file, ['up', '--json', '--input', `licence=${licence}`]);
    expect(eventsIn(stdout).at(-1)).toMatchObject(ended);
    expect((await kube.get('secret/keys')).data).toMatchObject({
      licence: btoa('of-the-user'),
      ca: btoa('public'),
    });
  },
);
