import { createHash } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { sensitive } from 'slipway';
import { helmChart, kubectlApply, shell, task } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { BIN, planFile, slipway } from '../support/command.ts';
import { chartFiles, chartWith, folderWith, writeFiles } from '../support/files.ts';
import { configMap, object } from '../support/objects.ts';
import { serve } from '../support/servers.ts';
import { standInProxy } from '../support/stand-in-proxies.ts';

const cluster = useCluster();
afterEach(() => void vi.unstubAllEnvs());

const sumOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const GREETING = { 'a.yaml': configMap('chart', { greeting: '{{ .Values.greeting }}' }) };

/** Has the API server refuse a ConfigMap from anyone else. */
async function admitOnlyZoe({ kube, namespace, createNamespace }) {
  const api = 'admissionregistration.k8s.io/v1';
  const resourceRules = [
    { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] },
  ];
  const spec = {
    matchConstraints: {
      resourceRules,
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
    },
    validations: [
      {
        expression: "request.userInfo.username == 'zoe' || object.metadata.name == 'kube-root-ca.crt'",
        message: 'only zoe',
      },
    ],
  };
  await createNamespace();
  await kube.create(object(api, 'ValidatingAdmissionPolicy', namespace, { spec }));
  await kube.create(
    object(api, 'ValidatingAdmissionPolicyBinding', namespace, {
      spec: { policyName: namespace, validationActions: ['Deny'] },
    }),
  );
  let attempts = 0;
  await expect
    .poll(() => kube.create(configMap(`probe-${attempts++}`)).catch(({ message }) => message))
    .toContain('only zoe');
}

describe.each(HELMS)('Helm $major', ({ helm }) => {
  const fresh = () => cluster({ tools: { helm } });

  test('and kubectl reach the same cluster, by the same proxy, as the same user, whatever the environment says', async () => {
    const subject = fresh();
    await admitOnlyZoe(subject);
    const { clusters, users } = JSON.parse(subject.kubeconfigText);
    const [{ url: proxy, tunnels }, wrong] = [
      await standInProxy(),
      vi.fn((_, response) => response.writeHead(403).end()),
    ];
    const { url: elsewhere } = await serve(wrong);
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      interactiveMode: 'Never',
      command: './login',
    };
    const cwd = folderWith({
      'access/ca.crt': atob(clusters[0].cluster['certificate-authority-data']),
      // As plugins do that ask another cluster, it finds its token through the user's own KUBECONFIG.
      'access/login': '#!/bin/sh\ncat "$KUBECONFIG.credential"\n',
      'access/config.credential': {
        apiVersion: exec.apiVersion,
        kind: 'ExecCredential',
        status: users[0].user,
      },
      'access/config': {
        contexts: [{ name: 'x', context: { cluster: 'x', user: 'x', namespace: 'kube-public' } }],
        clusters: [
          {
            name: 'x',
            cluster: {
              server: clusters[0].cluster.server,
              'certificate-authority': 'ca.crt',
              'proxy-url': proxy,
              'tls-server-name': 'kubernetes.default',
            },
          },
        ],
        users: [{ name: 'x', user: { exec, as: 'zoe', 'as-groups': ['system:masters'] } }],
      },
      kuberc: {
        apiVersion: 'kubectl.config.k8s.io/v1beta1',
        kind: 'Preference',
        defaults: [{ command: 'create configmap', options: [{ name: 'namespace', default: 'kube-public' }] }],
      },
    });
    const environment = {
      KUBECONFIG: join(cwd, 'access/config'),
      KUBERC: join(cwd, 'kuberc'),
      KUBERNETES_MASTER: elsewhere,
      HELM_KUBEAPISERVER: elsewhere,
      HELM_KUBECONTEXT: 'absent',
      HELM_KUBETOKEN: 'wrong',
      HELM_KUBEASUSER: 'bob',
      HELM_KUBEASGROUPS: 'nobody',
      HELM_KUBECAFILE: join(cwd, 'absent'),
      HELM_KUBETLS_SERVER_NAME: 'wrong',
      HELM_KUBEINSECURE_SKIP_TLS_VERIFY: 'true',
      HELM_NAMESPACE: 'kube-public',
    };
    for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);

    const tunnelsOf = async (command) => {
      const before = tunnels.length;
      await command;
      return tunnels.length - before;
    };
    const app = helmChart('app', { chart: chartWith(GREETING) });
    const own = kubectlApply('own', { objects: [configMap('own')] });
    const commands = shell('commands', {
      after: [app, own],
      tools: ['helm', 'kubectl'],
      run: async (_, { $ }) => [
        await tunnelsOf($`kubectl create configmap shell`),
        await tunnelsOf($`helm status app`),
      ],
    });
    const { outputs } = await subject.install([], { outputs: { commands }, cluster: { context: 'x' } });
    expect(await subject.names('configmaps')).toEqual(expect.arrayContaining(['chart', 'own', 'shell']));
    expect([outputs.commands.map(Boolean), wrong.mock.calls]).toEqual([[true, true], []]);
  });

  test('works where every path has spaces, accents and signs', async () => {
    const { kubeconfigText, namespace, kube } = fresh();
    const root = join(folderWith(), 'Zoë’s #1, "é"');
    const chart = Object.entries(chartFiles(GREETING)).map(([name, content]) => [
      `ma carte 5% é/${name}`,
      content,
    ]);
    writeFiles(root, {
      ...Object.fromEntries(chart),
      'mes valeurs 5% é.yaml': 'greeting: grüß dich',
      'mes objets é/un é.yaml': configMap('folder'),
      'mon accès': kubeconfigText,
      'mes entrées.env': '',
      'tmp é/.keep': '',
      'cache é/bin/.keep': '',
      'mon plan 5% é.ts':
        planFile(`export default plan('p', { namespace: '${namespace}', stateNamespace: '${namespace}', steps: [
        helmChart('app', { chart: './ma carte 5% é', valuesFiles: 'mes valeurs 5% é.yaml', transform: (one) => void (one.data.seen = 'yes') }),
        kubectlApply('m', { from: 'mes objets é' }),
      ] });`),
    });
    symlinkSync(helm, join(root, 'cache é/bin/helm'));
    const env = { PATH: '', TMPDIR: join(root, 'tmp é'), SLIPWAY_CACHE: join(root, 'cache é') };
    const args = ['up', 'mon plan 5% é.ts', '--kubeconfig', 'mon accès', '--inputs', 'mes entrées.env'];
    const { all, exitCode } = await slipway([...args, '--instance', namespace], {
      cwd: root,
      env,
      all: true,
    });
    expect(exitCode === 0 || all).toBe(true);
    expect((await kube.get('cm/chart')).data).toEqual({ greeting: 'grüß dich', seen: 'yes' });
    expect(await kube.get('cm/folder')).toBeDefined();
  });
});

test('manifests, values and charts can be pinned, and what has changed is not installed', async () => {
  const { install, attempt, names, kube } = cluster();
  const folder = folderWith({ 'm.yaml': configMap('url'), 'v.yaml': 'greeting: pinned', page: '<html>' });
  await execa('helm', ['package', chartWith(GREETING), '--destination', folder]);
  await execa('helm', ['repo', 'index', folder]);
  const { url } = await serve((request, response) => response.end(readFileSync(join(folder, request.url))));
  const pin = (name) => ({ url: `${url}/${name}`, sha256: sumOf(readFileSync(join(folder, name))) });
  const { url: chart, sha256 } = pin('demo-1.0.0.tgz');
  const stale = sumOf('');

  const mismatch = `but ${stale} was expected.`;
  for (const [step, message] of [
    [kubectlApply('m', { from: { ...pin('m.yaml'), sha256: stale } }), mismatch],
    [kubectlApply('m', { from: { ...pin('m.yaml'), sha256: 'abc' } }), 'with 64 hex digits'],
    [helmChart('app', { chart, valuesFiles: [{ ...pin('v.yaml'), sha256: stale }] }), mismatch],
    [helmChart('app', { chart, sha256: stale }), mismatch],
    [helmChart('app', { repo: url, chart: 'demo', sha256: stale }), mismatch],
    [helmChart('app', { chart: chartWith({}), sha256 }), 'pins an archive'],
    [helmChart('app', { chart: `${url}/page` }), 'answered with an HTML page'],
  ]) {
    expect((await attempt([step])).error.message).toContain(message);
  }
  expect(await names('configmaps')).toEqual([]);

  await install([
    kubectlApply('m', { from: pin('m.yaml') }),
    helmChart('app', { chart, sha256, valuesFiles: pin('v.yaml') }),
  ]);
  expect([await names('configmaps'), (await kube.get('cm/chart')).data]).toEqual([
    ['chart', 'url'],
    { greeting: 'pinned' },
  ]);
});

const PASSWORD = 'hunter2 <"&\\é\u001b\'> and more';
const secretWith = (fields) => object('v1', 'Secret', 's', fields);

test.each([
  [
    'a map in the place of text',
    { objects: [secretWith({ stringData: { config: { password: PASSWORD } } })] },
  ],
  ['a list in the place of a map', { objects: [secretWith({ stringData: [PASSWORD] })] }],
  ['text in the place of a map', { objects: [secretWith({ stringData: PASSWORD })] }],
  [
    'what transform has put in',
    { objects: [secretWith({})], transform: (one) => void (one.stringData = { password: [PASSWORD] }) },
  ],
])('no part of a Secret shows when the server refuses %s', async (_name, options) => {
  const { error, events } = await cluster().attempt([kubectlApply('m', options)]);
  expect(error.message).toMatch(/Secret\/\S+\/s .*\[redacted]/);
  expect(JSON.stringify([error.message, events])).not.toMatch(/hunter2|and more/);
});

test.each(HELMS)('no part of a secret value shows when Helm $major quotes it', async ({ helm }) => {
  const forms = ['', '| quote', '| toJson', '| toJson | quote', '| b64enc'].map(
    (filter) => `(.Values.password ${filter})`,
  );
  const chart = chartWith({ 'a.yaml': `{{ fail (cat ${forms.join(' ')}) }}` });
  const password = sensitive(task('password', { run: () => PASSWORD }));
  const { error } = await cluster({ tools: { helm } }).attempt([
    helmChart('app', { chart, values: { password } }),
  ]);
  expect(error.message).toContain(': [redacted] "[redacted]" "[redacted]" "\\"[redacted]\\"" [redacted]');
});

test('a URL for kustomize may hold no password, which would show in argv', async () => {
  const { error } = await cluster().attempt([
    kubectlApply('m', { kustomize: 'https://me:hunter2@127.0.0.1:1/a.git' }),
  ]);
  expect(error.message).toMatch(/holds a secret, which would show in argv[^2]*$/);
});

// The files of a service account have one fixed place, so the stand-in pod gets a mount namespace of its own.
const canMount = !(
  await execa('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/var/run'], { reject: false })
).failed;

test.runIf(canMount)(
  "in a stand-in pod, Slipway and its children are the pod's service account, as kubectl is",
  async () => {
    const { kubeconfigText, namespace, createNamespace, userWith, kube } = cluster();
    await createNamespace();
    const everything = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
    const { token } = JSON.parse((await userWith(everything)).kubeconfig).users[0].user;
    const { server, 'certificate-authority-data': authority } =
      JSON.parse(kubeconfigText).clusters[0].cluster;
    const whoAmI = ['auth', 'whoami', '--output=jsonpath={.status.userInfo.username}'];
    const cwd = folderWith({
      'secrets/kubernetes.io/serviceaccount/token': token,
      'secrets/kubernetes.io/serviceaccount/ca.crt': atob(authority),
      'secrets/kubernetes.io/serviceaccount/namespace': 'kube-public',
      'plan.ts':
        planFile(`export default plan('p', { namespace: '${namespace}', stateNamespace: '${namespace}', steps: [
      helmChart('app', { chart: ${JSON.stringify(chartWith(GREETING))} }),
      shell('who', { run: (_, { $ }) => $\`kubectl \${${JSON.stringify(whoAmI)}} > who\`.then(() => {}) }),
    ] });`),
    });
    const { hostname, port } = new URL(server);
    const env = {
      KUBERNETES_SERVICE_HOST: hostname,
      KUBERNETES_SERVICE_PORT: port,
      KUBERNETES_MASTER: 'http://127.0.0.1:1',
    };
    const script = 'mount -t tmpfs none /var/run && cp -r secrets /var/run && exec "$@"';
    const inPod = (...command) =>
      execa('unshare', ['-rm', 'sh', '-c', script, 'sh', ...command], { cwd, env });

    await inPod(process.execPath, BIN, 'up', 'plan.ts');
    const account = `system:serviceaccount:${namespace}:user`;
    expect([readFileSync(join(cwd, 'who'), 'utf8'), (await inPod('kubectl', ...whoAmI)).stdout]).toEqual([
      account,
      account,
    ]);
    expect(await kube.get('cm/chart')).toBeDefined();
  },
);
