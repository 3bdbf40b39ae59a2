import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { chartFiles, chartWith, folderWith } from './files.ts';
import {
  configMap,
  deployment,
  hook,
  job,
  secretWith,
  service,
  webhookConfiguration,
  widgets,
} from './objects.ts';
import { startRegistry } from './registry.ts';
import { chartRepository } from './repository.ts';
import { HERE, saying, sha256 } from './vendor.ts';

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
const sayingSo = (name) => ({
  'a.yaml': configMap(name, { said: '{{ .Values.said | default `nothing` }}' }),
});

export const EVERYTHING = `import { readFile } from 'node:fs/promises';
import { CoreV1Api } from '@kubernetes/client-node';
import { group, input, installed, plan, text } from 'slipway';
import * as s from 'slipway/steps';
import * as v from 'valibot';
import settings from './settings.cjs';

const cluster = s.kindCluster('dev', { name: input('cluster', v.string()) });
const built = s.image('app', { context: './app' });
const login = s.secret('login', { keys: { password: { generate: 16 }, hash: { bcrypt: 'password' } } });
const site = s.configMap('site', { files: ['./site'] });
const distro = s.detectDistro('distro');
const checks = [
  s.check('own', { that: true, message: 'never' }),
  s.checkVersion('version', { range: '>=1.20' }),
  s.checkDistro('kind', { oneOf: ['kind'] }),
  s.checkApiGroup('apps', { group: 'apps' }),
  s.checkStorageClass('storage'),
  s.checkPermissions('rights', { can: [{ resources: ['pods'], verbs: ['list'] }] }),
];
const shared = s.prerequisite('shared', {
  detect: ({ kube }) => kube.get('configmap/shared', { namespace: 'everything' }).then(Boolean),
  install: () => s.kubectlApply('install', { from: './shared.yaml' }),
});
const charts = group('charts', {}, () => [
  s.helmChart('folder', { chart: './chart', args: ['--dependency-update'], valuesFiles: ['./values.yaml'] }),
  s.helmChart('archive', { chart: './archive-1.0.0.tgz', values: { said: settings.default.said } }),
  s.helmChart('repository', { repo: 'REPOSITORY', chart: 'demo', version: '^1', valuesFiles: ['REPOSITORY/values.yaml'] }),
  s.helmChart('sops', { chart: './sealed', valuesFiles: ['./secret.enc.yaml'] }),
  s.helmChart('registry', { chart: 'oci://REGISTRY/charts/registry', version: '1.0.0', args: ['--plain-http'] }),
]);
const manifests = [
  s.kubectlApply('url', { from: 'REPOSITORY/url.yaml' }),
  s.kubectlApply('overlay', { kustomize: './overlay' }),
  s.kubectlApply('remote-base', { kustomize: './remote' }),
  s.kubectlApply('upgrade', { from: './upgrade.yaml', when: installed().map(({ isUpgrade }) => isUpgrade) }),
];
const web = s.kubectlApply('web', { from: './k8s', variables: { IMAGE: built }, after: [login, site] });
const patched = s.patch('patch', { resource: 'configmap/url', merge: { data: { patched: 'yes' } }, after: manifests });
const tunnel = s.portForward('tunnel', { resource: 'service/web', port: 80, after: [web] });
const smoke = s.waitFor('smoke', { url: text\`\${tunnel.map(({ url }) => url)}/said\` });
const seed = s.task('seed', { run: () => readFile(new URL('./seed.txt', import.meta.url), 'utf8') });
const read = s.task('read', {
  with: { site },
  run: async ({ site }, { kubeConfig }) => (await (await kubeConfig()).makeApiClient(CoreV1Api).readNamespacedConfigMap(site)).data.said,
});
const asked = s.shell('ask', {
  tools: ['kubectl'],
  after: [patched],
  run: async (_, { $ }) => (await $\`kubectl get configmap url -o jsonpath={.data.patched}\`).stdout,
});
const greeter = s.tool('greeter', { version: '1.0.0', downloads: { '${HERE}': { url: 'REPOSITORY/greeter', sha256: '${sha256(saying('by a tool'))}' } } });
const greeted = s.shell('greet', { tools: [greeter], run: async (_, { $ }) => (await $\`greeter\`).stdout });
const same = s.existingCluster('same', { context: 'other', when: input('other', v.optional(v.boolean(), false)) });
const elsewhere = s.kubectlApply('elsewhere', { from: './shared.yaml', cluster: s.sandboxCluster('spare') });

export default plan('everything', {
  version: '1.0.0',
  cluster,
  namespace: 'everything',
  files: ['./seed.txt'],
  steps: [checks, shared, s.certManager({ chart: './issuers', timeout: '1m' }), charts, smoke, same, elsewhere],
  outputs: { seed, read, asked, greeted, distro: distro.map(({ distro }) => distro) },
  actions: { note: { steps: [s.kubectlApply('note', { from: './note.yaml' })] } },
});
`;

/** A project whose plan has every built-in step and every kind of source. `vanish` takes the remote ones away. */
export async function everything(encrypted) {
  let stopRegistry;
  const registry = await startRegistry({ isOpen: true, onStop: (stop) => (stopRegistry = stop) });
  const repository = await chartRepository();
  await repository.publish('1.0.0', {
    'a.yaml': configMap('{{ .Release.Name }}-demo', { said: '{{ .Values.said | default `nothing` }}' }),
  });
  repository.put({
    'url.yaml': configMap('url'),
    greeter: saying('by a tool'),
    'base.yaml': configMap('base'),
    'values.yaml': { said: 'by a URL' },
  });

  const serving = { command: ['sh', '-c', 'exec httpd -f -p 8080 -h /www'], image: '${IMAGE}' };
  const labels = {
    'app.kubernetes.io/name': 'cert-manager',
    'app.kubernetes.io/component': 'controller',
    'app.kubernetes.io/version': 'v1.19.4',
  };
  const issuers = JSON.stringify(widgets({ group: 'cert-manager.io' }).crd)
    .replaceAll('Widget', 'Issuer')
    .replaceAll('widget', 'issuer');
  const ofIssuers = {
    apiGroups: ['cert-manager.io'],
    apiVersions: ['v1'],
    operations: ['CREATE'],
    resources: ['*'],
  };
  const prefixer = {
    apiVersion: 'builtin',
    kind: 'PrefixTransformer',
    metadata: { name: 'p' },
    prefix: 'new-',
    fieldSpecs: [{ path: 'metadata/name' }],
  };
  const cwd = folderWith({
    'plan.ts': EVERYTHING.replaceAll('REPOSITORY', repository.url).replace('REGISTRY', registry),
    'settings.cjs':
      "Object.defineProperty(exports, '__esModule', { value: true }); exports.default = { said: 'by CommonJS' };",
    'seed.txt': 'by a task',
    'site/said': 'by a folder',
    'values.yaml': { said: 'by a file' },
    'secret.enc.yaml': encrypted,
    ...Object.fromEntries(['shared', 'upgrade', 'note'].map((name) => [`${name}.yaml`, configMap(name)])),
    ...within('app', { Dockerfile: 'FROM busybox:stable\nCOPY said /www/', said: 'by an image' }),
    ...within('k8s', {
      'web.yaml': deployment('web', { container: serving }),
      'service.yaml': service('web', { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 8080 }] }),
    }),
    ...within(
      'chart',
      chartFiles({
        ...sayingSo('folder'),
        'hook.yaml': job('hook', { container: { command: ['true'] } }, {}, hook('pre-install')),
      }),
    ),
    'chart/Chart.yaml': {
      apiVersion: 'v2',
      name: 'top',
      version: '1.0.0',
      dependencies: [{ name: 'demo', version: '1.0.0', repository: repository.url }],
    },
    ...within(
      'issuers',
      chartFiles({
        'a.yaml': [
          { ...deployment('controller'), metadata: { name: 'controller', labels } },
          JSON.parse(issuers),
          webhookConfiguration('default', { url: 'https://127.0.0.1:1' }, { rules: [ofIssuers] }),
        ],
      }),
    ),
    ...within('sealed', chartFiles({ 'a.yaml': secretWith('sops', { said: '{{ .Values.said }}' }) })),
    ...within('overlay', {
      'kustomization.yaml': { resources: ['a.yaml'], transformers: ['transformers'] },
      'a.yaml': configMap('overlay'),
      'transformers/kustomization.yaml': { resources: ['prefix.yaml'] },
      'transformers/prefix.yaml': prefixer,
    }),
    'remote/kustomization.yaml': { resources: [`${repository.url}/base.yaml`] },
  });
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  const work = folderWith();
  await execa('helm', ['package', chartWith(sayingSo('archive'), { name: 'archive' }), '--destination', cwd]);
  await execa('helm', [
    'package',
    chartWith(sayingSo('registry'), { name: 'registry' }),
    '--destination',
    work,
  ]);
  await execa('helm', ['push', `${work}/registry-1.0.0.tgz`, `oci://${registry}/charts`, '--plain-http']);
  async function vanish() {
    repository.stop();
    await stopRegistry();
  }
  return { cwd, vanish };
}
