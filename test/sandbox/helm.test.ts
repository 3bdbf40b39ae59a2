import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { sensitive } from 'slipway';
import { helmChart } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import {
  configMap,
  deployment,
  GATED,
  hook,
  job,
  NOWHERE,
  object,
  webhookConfiguration,
  widgets,
} from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { serve, standInWebhook } from '../support/servers.ts';

const cluster = useCluster();
afterEach(() => void vi.unstubAllEnvs());

const ECHO =
  'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: echo}\ndata:\n  values: {{ toJson .Values | b64enc | quote }}\n';
const echoed = async (kube) => JSON.parse(Buffer.from((await kube.get('cm/echo')).data.values, 'base64'));

describe.each(HELMS)('Helm $major', ({ helm: program }) => {
  const fresh = () => cluster({ tools: { helm: program } });
  const history = async ({ helm }) =>
    JSON.parse(await helm(['history', 'app', '--output=json'])).map(({ status }) => status);

  test('installs a folder into a new namespace, waits for it, and yields the release', async () => {
    const { install, namespace, kube } = fresh();
    const chart = chartWith({
      'web.yaml': deployment('web'),
      'hook.yaml': job('setup', {}, {}, hook('post-install')),
      'NOTES.txt': 'Hello, {{ .Release.Name }}',
    });
    const { outputs } = await install([], { outputs: { app: helmChart('app', { chart }) } });
    const objects = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', namespace }];
    expect(outputs.app).toEqual({ release: 'app', namespace, revision: 1, notes: 'Hello, app', objects });
    expect((await kube.get('deploy/web')).status.availableReplicas).toBe(1);
  });

  test('merges values in order, keeps text as text, deletes by null, and resets what is no longer given', async () => {
    const { install, kube } = fresh();
    const chart = chartWith({ 'echo.yaml': ECHO }, { 'values.yaml': { a: 'chart', gone: 1, kept: 'chart' } });
    const cwd = folderWith({
      'first, "odd".yaml': Buffer.from('\uFEFFa: first\r\nb: first\r\nc: é\r\n', 'utf16le'),
    });
    const { url } = await serve((_, response) => response.end('b: second\nd: second'));
    const text = 'a,b=c {{ x }} "q" \\ \n--- \u0085\u2028 😀 0644';
    await install(
      [
        helmChart('app', {
          chart,
          valuesFiles: ['first, "odd".yaml', url],
          values: { d: text, gone: null, kept: undefined },
        }),
      ],
      { cwd },
    );
    expect(await echoed(kube)).toEqual({ a: 'first', b: 'second', c: 'é', d: text, kept: 'chart' });
    await install([helmChart('app', { chart })]);
    expect(await echoed(kube)).toEqual({ a: 'chart', gone: 1, kept: 'chart' });
  });

  test('puts no value in argv, and is not redirected by the environment', async () => {
    const folder = folderWith({
      helm: `#!/bin/sh\necho "$@" >> "$(dirname "$0")/argv"\nexec '${program}' "$@"\n`,
    });
    const { install, kube } = cluster({ tools: { helm: join(folder, 'helm') } });
    vi.stubEnv('HELM_NAMESPACE', 'kube-public')
      .stubEnv('HELM_KUBEAPISERVER', 'https://127.0.0.1:1')
      .stubEnv('HELM_KUBECONTEXT', 'other');
    await install([
      helmChart('app', {
        chart: chartWith({ 'echo.yaml': ECHO }),
        values: { password: sensitive('swordfish') },
      }),
    ]);
    expect(await echoed(kube)).toEqual({ password: 'swordfish' });
    expect(readFileSync(join(folder, 'argv'), 'utf8')).toMatch(/^install app /m);
    expect(readFileSync(join(folder, 'argv'), 'utf8')).not.toContain('swordfish');
  });

  test('rides out a webhook, and the install-only hook still runs', async () => {
    const subject = fresh();
    const { begin, kube, namespace, createNamespace } = subject;
    const { clientConfig, listen } = await standInWebhook();
    await createNamespace();
    await kube.apply(webhookConfiguration(namespace, clientConfig));
    await expect
      .poll(() => kube.apply(configMap('probe', {}, GATED), { dryRun: true }).catch(String))
      .toMatch(/webhook/);

    const chart = chartWith({
      'all.yaml': [
        configMap('gated', {}, GATED),
        configMap('free'),
        configMap('installed', {}, hook('post-install')),
        configMap('upgraded', {}, hook('post-upgrade')),
      ],
    });
    const running = begin([helmChart('app', { chart })]);
    await running.progress(/failed calling webhook/);
    const { uid } = (await kube.get('cm/free')).metadata;
    await listen();
    await succeeded(running.ended);
    expect(await subject.names('cm')).toEqual(['free', 'gated', 'installed']);
    expect((await kube.get('cm/free')).metadata.uid).toBe(uid);
    expect((await history(subject)).at(-1)).toBe('deployed');
  });

  test('waits for a CRD that comes from elsewhere', async () => {
    const { begin, kube } = fresh();
    const { crd, widget } = widgets({ status: false });
    const running = begin([helmChart('app', { chart: chartWith({ 'w.yaml': widget('w') }) })]);
    await running.progress(/Widget/);
    await kube.create(crd);
    expect((await running.ended).statuses).toEqual({ app: 'ready' });
  });

  test.each([
    [
      'a template error',
      { 'a.yaml': '{{ required "host is needed" .Values.host }}' },
      {},
      'INVALID_MANIFEST',
      /templates\/a\.yaml.*host is needed/,
    ],
    [
      'a values-schema error',
      {},
      { 'values.schema.json': { required: ['host'] } },
      'INVALID_MANIFEST',
      /host/,
    ],
    [
      'a removed API',
      { 'a.yaml': object('policy/v1beta1', 'PodDisruptionBudget', 'a') },
      {},
      'REMOVED_API',
      /Use policy\/v1\./,
    ],
    [
      'an invalid object',
      { 'a.yaml': deployment('web', {}, { replicas: -1 }) },
      {},
      'INVALID_OBJECT',
      /spec\.replicas: Invalid value/,
    ],
  ])('%s fails at once', async (_name, templates, files, code, message) => {
    const { error } = await fresh().attempt([helmChart('app', { chart: chartWith(templates, files) })]);
    expect([error.code, error.message]).toEqual([code, expect.stringMatching(message)]);
  });

  test("another release's object fails at once", async () => {
    const { install, attempt } = fresh();
    const chart = chartWith({ 'a.yaml': configMap('shared') });
    const first = helmChart('first', { chart });
    await install([first]);
    const { error } = await attempt([helmChart('second', { chart, after: first })]);
    expect([error.code, error.message]).toEqual([
      'CONFLICT',
      expect.stringMatching(/part of Release\/\S+\/first/),
    ]);
  });

  test('recovers from a failed upgrade, and from an uninstall that kept its history', async () => {
    const subject = fresh();
    const web = (replicas) =>
      helmChart('app', { chart: chartWith({ 'a.yaml': deployment('web', {}, { replicas }) }) });
    await subject.install([web(0)]);
    await subject.attempt([web(-1)], { validate: false });
    await subject.install([web(0)]);
    expect(await history(subject)).toEqual(['superseded', 'failed', 'deployed']);
    await subject.helm(['uninstall', 'app', '--keep-history']);
    await subject.install([web(0)]);
    expect((await history(subject)).at(-1)).toBe('deployed');
  });

  test('explains a release that another Helm holds, and an abort leaves none pending', async () => {
    const subject = fresh();
    const controller = new AbortController();
    const stuck = helmChart('app', {
      chart: chartWith({ 'hook.yaml': job('never', NOWHERE, {}, hook('post-install')) }),
    });
    const running = subject.begin([stuck], { signal: controller.signal, gracePeriod: 0 });
    await expect.poll(() => subject.kube.get('job/never')).toBeDefined();

    const { error } = await subject.attempt([stuck], { instance: `${subject.namespace}-other` });
    expect(error.message).toMatch(
      new RegExp(`has been pending-install for \\d.*"helm uninstall app --namespace ${subject.namespace}"`),
    );
    controller.abort();
    expect((await running.ended).statuses).toEqual({ app: 'cancelled' });
    expect(await history(subject)).toEqual(['failed']);
  });

  test('waits for an uninstall that is under way', async () => {
    const subject = fresh();
    const app = helmChart('app', {
      chart: chartWith({
        'all.yaml': [configMap('c'), job('farewell', {}, { suspend: true }, hook('post-delete'))],
      }),
    });
    await subject.install([app]);
    const uninstalling = subject.helm(['uninstall', 'app']);
    await expect.poll(() => subject.kube.get('job/farewell')).toBeDefined();
    const running = subject.begin([app]);
    await running.progress(/is being uninstalled/);
    await subject.kube.patch('job/farewell', { spec: { suspend: false } });
    await Promise.all([uninstalling, succeeded(running.ended)]);
    expect(await history(subject)).toEqual(['deployed']);
  });

  test("wait: false does not wait, and wait: 'helm' holds a hook until the pods are ready", async () => {
    const chart = chartWith({
      'all.yaml': [deployment('web', NOWHERE), configMap('after', {}, hook('post-install'))],
    });
    const [eager, patient] = [fresh(), fresh()];
    await eager.install([helmChart('app', { chart, wait: false })]);
    expect(await eager.kube.get('cm/after')).toBeDefined();

    const running = patient.begin([helmChart('app', { chart, wait: 'helm' })]);
    await expect.poll(async () => (await patient.kube.get('deploy/web'))?.status.replicas).toBe(1);
    expect(await patient.kube.get('cm/after')).toBeUndefined();
    await patient.kube.patch('deploy/web', { spec: { template: { spec: { nodeSelector: null } } } });
    await succeeded(running.ended);
    expect(await patient.kube.get('cm/after')).toBeDefined();
  });

  test('crds/ are created and upgraded, unless they are skipped or their subchart is off', async () => {
    const { install, kube } = fresh();
    const [old, skipped, off] = [widgets(), widgets(), widgets()];
    const next = widgets({ group: old.group, properties: { size: { type: 'integer' } } });
    const subchart = {
      'Chart.yaml': {
        apiVersion: 'v2',
        name: 'demo',
        version: '1.0.0',
        dependencies: [{ name: 'sub', version: '1.0.0', condition: 'sub.enabled' }],
      },
      'values.yaml': { sub: { enabled: false } },
      'charts/sub/Chart.yaml': { apiVersion: 'v2', name: 'sub', version: '1.0.0' },
      'charts/sub/crds/off.yaml': off.crd,
    };
    const withCrd = ({ crd }, options) =>
      install([helmChart('app', { chart: chartWith({}, { ...subchart, 'crds/w.yaml': crd }), ...options })]);
    const stored = ({ crd }) => kube.get(`crd/${crd.metadata.name}`);
    const hasSize = async () => JSON.stringify((await stored(old)).spec).includes('size');

    await withCrd(old);
    expect([(await withCrd(next)).warnings, await hasSize()]).toEqual([[], true]);
    await withCrd(skipped, { crds: 'skip' });
    expect([await stored(skipped), await stored(off)]).toEqual([undefined, undefined]);
  });

  test('transform changes and drops objects and hooks, and its error is the one reported', async () => {
    const { install, attempt, kube } = fresh();
    const chart = chartWith({
      'all.yaml': [
        configMap('keep', { mode: '0644' }),
        configMap('drop'),
        configMap('hooked', {}, hook('post-install')),
      ],
    });
    const transform = (one) =>
      one.metadata.name === 'keep' ? { ...one, data: { ...one.data, on: 'yes' } } : null;
    await install([helmChart('app', { chart, transform })]);
    const data = Object.fromEntries((await kube.list('cm')).map((one) => [one.metadata.name, one.data]));
    expect([data.keep, 'drop' in data, 'hooked' in data]).toEqual([
      { mode: '0644', on: 'yes' },
      false,
      false,
    ]);
    const { error } = await attempt([
      helmChart('app', { chart, transform: () => Promise.reject(new Error('mine')) }),
    ]);
    expect(error.message).toMatch(/"transform" failed on ConfigMap\/\w+: mine$/);
  });
});
