import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { plan, render } from 'slipway';
import { certManager, helmChart, kubectlApply } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap, object, webhookConfiguration, widgets } from '../support/objects.ts';
import { LOGIN, REGISTRY, startRegistry } from '../support/registry.ts';

const cluster = useCluster();
afterEach(() => void vi.unstubAllEnvs());

describe.concurrent.each(HELMS)('Helm $major', ({ helm }) => {
  const fresh = () => cluster({ tools: { helm } });

  /** A first install that has made its webhook and then failed, and the steps of another attempt. */
  async function failedInstall() {
    const subject = fresh();
    const { namespace, kube } = subject;
    const namespaceSelector = { matchLabels: { team: '{{ .Values.team }}' } };
    const chart = chartWith({
      'webhook.yaml': webhookConfiguration(
        namespace,
        { url: 'https://gate.invalid' },
        { namespaceSelector, failurePolicy: 'Ignore' },
      ),
      'hook.yaml': object('v1', 'ConfigMap', '{{ .Values.hook }}', {
        metadata: { annotations: { 'helm.sh/hook': 'post-install' } },
      }),
    });
    const steps = (values) => [helmChart('app', { chart, values: { team: 'a', hook: 'fine', ...values } })];
    const { error } = await subject.attempt(steps({ hook: 'Not_A_Name' }));
    expect(error.message).toContain('post-install');
    const ref = `validatingwebhookconfiguration/${namespace}`;
    const edit = (manager, op, path, value) =>
      kube.patch(ref, [{ op, path: `/webhooks/0/${path}`, value }], { type: 'json', manager });
    return { ...subject, steps, edit, webhook: async () => (await kube.get(ref)).webhooks[0] };
  }

  test("a stand-in for AKS's admissions enforcer stops neither a second attempt nor a new selector", async () => {
    const { install, steps, edit, webhook } = await failedInstall();
    const matchExpressions = [{ key: 'kubernetes.azure.com/managedby', operator: 'NotIn', values: ['aks'] }];
    await edit('admissionsenforcer', 'add', 'namespaceSelector/matchExpressions', matchExpressions);
    const runs = [await install(steps()), await install(steps())];
    expect([runs.flatMap(({ warnings }) => warnings), (await webhook()).namespaceSelector]).toEqual([
      [],
      { matchLabels: { team: 'a' }, matchExpressions },
    ]);
    await install(steps({ team: 'b' }));
    expect((await webhook()).namespaceSelector.matchLabels).toEqual({ team: 'b' });
  });

  test('nor does another controller that has taken a field', async () => {
    const { install, steps, edit } = await failedInstall();
    await edit('pilot-discovery', 'replace', 'failurePolicy', 'Fail');
    expect((await install(steps())).statuses).toEqual({ app: 'ready' });
  });

  test('diff tells a chart of the kinds that the cluster serves, where Helm cannot ask by itself', async () => {
    const { diff, install } = fresh();
    const [served, coming] = [widgets(), widgets()];
    const asked = [
      'v1/Pod',
      'apps/v1/Scale',
      `${served.apiVersion}/Widget`,
      served.apiVersion,
      'apps/v1/Absent',
    ];
    const answers = asked.map((one) => `{{ .Capabilities.APIVersions.Has \`${one}\` }}`).join(' ');
    const chart = chartWith({ 'a.yaml': [configMap('answers', { answers }), coming.widget('w')] });
    const first = kubectlApply('first', { objects: [served.crd] });
    await install([first]);
    const steps = [first, helmChart('app', { chart, after: kubectlApply('crd', { objects: [coming.crd] }) })];
    const changes = (await diff(steps)).flatMap((step) => step.changes);
    expect(changes.find(({ after }) => after?.kind === 'ConfigMap').after.data).toEqual({
      answers: 'true true true true false',
    });
  });
});

test.each(HELMS)("on Helm $major, the user's plugins work beside a transform", async ({ helm }) => {
  const { install, kube } = cluster({ tools: { helm } });
  const downloaders = [{ command: 'fetch', protocols: ['vault'] }];
  const data = folderWith({
    'plugins/vault/plugin.yaml': { name: 'vault', version: '1.0.0', downloaders },
    'plugins/vault/fetch': '#!/bin/sh\necho "greeting: from the plugin"\n',
  });
  vi.stubEnv('HELM_DATA_HOME', data).stubEnv('HELM_PLUGINS', undefined);
  const chart = chartWith({ 'a.yaml': configMap('a', { greeting: '{{ .Values.greeting }}' }) });
  const transform = (one) => ({ ...one, data: { ...one.data, edited: 'yes' } });
  await install([helmChart('app', { chart, transform, args: ['--values=vault://values'] })]);
  expect((await kube.get('cm/a')).data).toEqual({ greeting: 'from the plugin', edited: 'yes' });
});

describe('certManager', () => {
  const templates = {
    'a.yaml': configMap('a', {
      leader: '{{ .Values.global.leaderElection.namespace }}',
      level: '{{ .Values.global.logLevel }}',
    }),
  };
  const dataOf = async (options) => {
    const { kubeconfig } = cluster();
    const steps = await render(plan('p', { steps: [certManager(options)] }), { cluster: { kubeconfig } });
    return steps.find(({ id }) => id === 'cert-manager/chart').objects[0].data;
  };

  test('elects its leaders in its own namespace, unless the values name another', async () => {
    const chart = chartWith(templates);
    expect([
      await dataOf({ chart, namespace: 'certs', values: { global: { logLevel: 4 } }, force: true }),
      await dataOf({ chart, values: { global: { leaderElection: { namespace: 'kube-system' } } } }),
    ]).toEqual([
      { leader: 'certs', level: '4' },
      { leader: 'kube-system', level: '' },
    ]);
  });

  test.runIf(REGISTRY ?? process.env.SLIPWAY_REQUIRE_ALL)(
    'finds its OCI chart, whose tags start with "v"',
    async () => {
      const [host, cwd] = [await startRegistry(), folderWith()];
      const repo = `oci://${host}/jetstack/charts`;
      const env = { HELM_REGISTRY_CONFIG: join(cwd, 'config.json') };
      await execa('helm', ['package', chartWith(templates, { name: 'cert-manager', version: 'v1.19.4' })], {
        cwd,
      });
      await execa(
        'helm',
        ['registry', 'login', host, '--plain-http', '--username', LOGIN.username, '--password-stdin'],
        { input: LOGIN.password, env },
      );
      await execa('helm', ['push', 'cert-manager-v1.19.4.tgz', repo, '--plain-http'], { cwd, env });
      for (const source of [
        { repo },
        { chart: `${repo}/cert-manager`, version: '1.19.4' },
        { repo, version: 'v1.19.4' },
      ])
        expect((await dataOf({ ...source, credentials: LOGIN, args: ['--plain-http'] })).leader).toBe(
          'cert-manager',
        );
    },
  );
});
