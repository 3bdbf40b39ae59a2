import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { describe, test } from 'vitest';
import { defineStep } from 'slipway';
import { helmChart, kubectlApply } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap, deployment, hook, job, object, service, widgets } from '../support/objects.ts';
import { actionsIn } from '../support/ways.ts';

const cluster = useCluster();
const appOf = (objects, options, files) => [
  helmChart('app', { chart: chartWith({ 'all.yaml': objects }, files), ...options }),
];
const RBAC = 'rbac.authorization.k8s.io/v1';
const PODS = { apiGroups: [''], resources: ['pods'], verbs: ['get'] };

async function expiredCertificate() {
  const chart = chartWith({ 'all.yaml': 'crt: {{ b64enc (genCA "ca" 0).Cert }}' });
  return atob(/crt: (.*)/.exec((await execa(HELMS[1].helm, ['template', chart])).stdout)[1]);
}

function fresh(options) {
  const subject = cluster(options);
  const revisions = () => subject.kube.list('secrets', { selector: 'owner=helm' });
  const history = async () =>
    (await revisions()).map(({ metadata: { labels } }) => `${labels.version} ${labels.status}`);
  return { ...subject, revisions, history };
}

describe.concurrent.each(HELMS)('a release that Helm $major has installed', ({ helm: program }) => {
  async function installedBy(objects) {
    const subject = fresh({ tools: { helm: program } });
    const chart = chartWith({ 'all.yaml': objects });
    await subject.helm(['install', 'app', chart, '--create-namespace']);
    const app = [helmChart('app', { chart, adopt: true })];
    await subject.install(app);
    return { ...subject, app };
  }

  test('is repaired where someone has added a key to a selector or a rule to a list', async ({ expect }) => {
    const { install, diff, kubectl, kube, app, history } = await installedBy([
      service('web', { selector: { app: 'web' } }),
      deployment('web', { nodeSelector: { 'kubernetes.io/os': 'linux' } }, { replicas: 0 }),
      object(RBAC, 'Role', 'web', { rules: [PODS] }),
      object('networking.k8s.io/v1', 'NetworkPolicy', 'web', {
        spec: { podSelector: { matchLabels: { app: 'web' } } },
      }),
    ]);
    const state = () =>
      Promise.all(
        ['svc', 'deploy', 'role', 'netpol'].map(async (kind) => {
          const { spec, rules } = await kube.get(`${kind}/web`);
          return spec ?? rules;
        }),
      );
    const before = await state();
    for (const [kind, path, value] of [
      ['svc', '/spec/selector/track', 'blue'],
      ['deploy', '/spec/template/spec/nodeSelector/disk', 'ssd'],
      ['role', '/rules/-', { ...PODS, resources: ['secrets'] }],
      ['netpol', '/spec/podSelector/matchLabels/track', 'blue'],
    ])
      await kubectl([
        'patch',
        kind,
        'web',
        '--type=json',
        `--patch=${JSON.stringify([{ op: 'add', path, value }])}`,
      ]);
    expect(Object.keys(actionsIn(await diff(app))).toSorted()).toEqual([
      'Deployment/web',
      'NetworkPolicy/web',
      'Release/app',
      'Role/web',
      'Service/web',
    ]);
    await install(app);
    await install(app);
    expect([await state(), await history()]).toEqual([before, ['1 superseded', '2 deployed']]);
  });

  test('loses a field that the chart drops, and can change to Recreate', async ({ expect }) => {
    const { install, diff, kube } = await installedBy([
      deployment('web', {}, { minReadySeconds: 1, replicas: 0 }),
    ]);
    const next = appOf(deployment('web', {}, { strategy: { type: 'Recreate' }, replicas: 0 }));
    const foreseen = (await diff(next))[0].changes.find((one) => one.object.startsWith('Deployment')).after
      .spec;
    await install(next);
    const { spec } = await kube.get('deploy/web');
    expect([spec.strategy, spec.minReadySeconds, foreseen]).toEqual([{ type: 'Recreate' }, undefined, spec]);
  });
});

test.concurrent('a repair with a hook passes over a misspelt field that Helm 3 has installed', async ({
  expect,
}) => {
  const { install, helm, kube, names } = fresh({ tools: { helm: HELMS[0].helm } });
  const objects = [
    configMap('c'),
    { ...configMap('misspelt'), daat: {} },
    configMap('hook', {}, hook('pre-upgrade')),
  ];
  const chart = chartWith({ 'all.yaml': objects });
  await helm(['install', 'app', chart, '--create-namespace', '--disable-openapi-validation']);
  const app = [helmChart('app', { chart, adopt: true })];
  await install(app);
  await kube.delete('cm/c');
  await install(app);
  expect(await names('cm')).toEqual(['c', 'hook', 'misspelt']);
});

describe.concurrent('a chart', () => {
  test('whose pre-delete hook has refused down is deployed again by up, which deletes nothing', async ({
    expect,
  }) => {
    const { install, beginDown, diff, kube, history } = fresh();
    const app = appOf([
      configMap('c'),
      job('guard', {}, { activeDeadlineSeconds: 1, parallelism: 0 }, hook('pre-delete')),
    ]);
    await install(app);
    const { uid } = (await kube.get('cm/c')).metadata;
    expect((await beginDown().ended).error.message).toMatch(/pre-delete hook Job\/\S+\/guard has failed/);
    expect(actionsIn(await diff(app))).toEqual({ 'Release/app': 'update' });
    expect((await install(app)).removed).toEqual([]);
    expect([await history(), (await kube.get('cm/c')).metadata.uid]).toEqual([['1 deployed'], uid]);
  });

  test('keeps a CRD that moves from its templates to crds/, and back', async ({ expect }) => {
    const { install, kube } = fresh();
    const { crd, widget } = widgets({ status: false });
    const uidNow = async () => (await kube.get(`crd/${crd.metadata.name}`)).metadata.uid;
    await install(appOf([crd, widget('w')]));
    const uid = await uidNow();
    for (const app of [appOf(widget('w'), {}, { 'crds/w.yaml': crd }), appOf([crd, widget('w')])]) {
      const { removed, kept } = await install(app);
      expect([removed, kept, await uidNow()]).toEqual([[], {}, uid]);
    }
  });

  test('sees the kinds of its own crds/, and is rendered once to install and once to upgrade', async ({
    expect,
  }) => {
    const { crd, group } = widgets();
    const folder = folderWith({ helm: `#!/bin/sh\necho "$1" >> "$0.log"\nexec "${HELMS[1].helm}" "$@"\n` });
    const { install, remove, kube } = fresh({ tools: { helm: `${folder}/helm` } });
    const seen = configMap('seen', {
      kind: `{{ .Capabilities.APIVersions.Has \`${group}/v1/Widget\` }}`,
      word: '{{ .Values.word }}',
    });
    const chart = chartWith({ 'all.yaml': seen }, { 'crds/w.yaml': crd });
    await install([helmChart('app', { chart, values: { word: 'one' } })]);
    expect((await kube.get('cm/seen')).data.kind).toBe('true');
    for (const word of ['two', 'two']) await install([helmChart('app', { chart, values: { word } })]);
    await remove();
    expect(readFileSync(`${folder}/helm.log`, 'utf8')).toBe('install\nupgrade\n');
  });

  test('is rendered again where an earlier step of the run changes what it looks up', async ({ expect }) => {
    const { install, kube } = fresh();
    const copy = configMap('copy', {
      word: '{{ dig `data` `word` `none` (lookup `v1` `ConfigMap` .Release.Namespace `given`) }}',
    });
    await install(
      appOf(copy, { after: kubectlApply('given', { objects: [configMap('given', { word: 'hello' })] }) }),
    );
    expect((await kube.get('cm/copy')).data.word).toBe('hello');
  });

  test('has a change of transform alone verified before any write', async ({ expect }) => {
    const { install, attempt, kube } = fresh();
    const chart = chartWith({ 'all.yaml': configMap('c') });
    const plan = (word, transform) => [
      helmChart('app', {
        chart,
        transform,
        after: kubectlApply('first', { objects: [configMap('first', { word })] }),
      }),
    ];
    await install(plan('old', (one) => one));
    const { error } = await attempt(plan('new', (one) => ({ ...one, daat: {} })));
    expect([error.code, (await kube.get('cm/first')).data.word]).toEqual(['INVALID_OBJECT', 'old']);
  });

  test('is not refused for a fixed field where its own hook runs first', async ({ expect }) => {
    const { install, diff } = fresh();
    const fixed = (word) => ({ ...configMap('fixed', { word }), immutable: true });
    const refusalsOf = async (...objects) =>
      (await diff(appOf(objects)))[0].changes.flatMap(({ refusal }) => refusal?.code ?? []);
    await install(appOf(fixed('old')));
    expect([
      await refusalsOf(fixed('new')),
      await refusalsOf(fixed('new'), job('clear', {}, {}, hook('pre-upgrade'))),
    ]).toEqual([['IMMUTABLE_FIELD'], []]);
  });

  test('honours --labels, --description, --history-max and --no-hooks', async ({ expect }) => {
    const { install, helm, history, revisions, names } = fresh();
    const args = ['--labels=team=a', '--description', 'by the plan', '--history-max=2', '--no-hooks'];
    for (const word of ['1', '2', '3'])
      await install(
        appOf([configMap('c', { word }), configMap('hook', {}, hook('pre-install,pre-upgrade'))], { args }),
      );
    const { description } = JSON.parse(await helm(['history', 'app', '--output=json'])).at(-1);
    expect([
      await history(),
      (await revisions())[1].metadata.labels.team,
      description,
      await names('cm'),
    ]).toEqual([['2 superseded', '3 deployed'], 'a', 'by the plan', ['c']]);
  });

  test('keeps a certificate with its key and its bundle, and renews them together', async ({ expect }) => {
    const { install, kube } = fresh();
    const text = `{{ $ca := genCA "ca" 365 }}{{ $own := genSignedCert .Values.host nil (list .Values.host) 365 $ca }}
{ apiVersion: v1, kind: Secret, metadata: { name: tls }, data: { crt: {{ b64enc $own.Cert }}, key: {{ b64enc $own.Key }} } }
---
{ apiVersion: v1, kind: ConfigMap, metadata: { name: trust }, data: { caBundle: {{ b64enc $ca.Cert }}, word: {{ .Values.word }} } }`;
    const chart = chartWith({ 'all.yaml': text });
    const run = async (values, options) => {
      const { warnings } = await install([helmChart('app', { chart, values })], options);
      const [{ crt, key }, { caBundle }] = [
        (await kube.get('secret/tls')).data,
        (await kube.get('cm/trust')).data,
      ];
      const [own, ca] = [crt, caBundle].map((pem) => new X509Certificate(atob(pem)));
      expect([own.verify(ca.publicKey), own.checkPrivateKey(createPrivateKey(atob(key)))]).toEqual([
        true,
        true,
      ]);
      return { crt, warnings };
    };
    const first = await run({ host: 'a.example', word: 'one' });
    expect(await run({ host: 'a.example', word: 'two' })).toEqual(first);
    const rotated = await run({ host: 'a.example', word: 'two' }, { rotate: 'app' });
    const moved = await run({ host: 'b.example', word: 'two' });
    expect([new Set([first.crt, rotated.crt, moved.crt]).size, moved.warnings]).toEqual([
      3,
      [expect.stringContaining('are renewed')],
    ]);
  });

  test.for([
    ['renews a certificate of its own', 'crt: {{ b64enc (genCA "ca" 0).Cert }}', '2 deployed'],
    ['leaves a certificate that the values give', 'crt: {{ b64enc .Values.crt }}', '1 deployed'],
  ])('that has not changed %s when that expires', async ([_what, field, latest], { expect }) => {
    const { install, history } = fresh();
    const metadata = '{ name: tls, annotations: { roll: r{{ randAlpha 8 }} } }';
    const text = `{ apiVersion: v1, kind: Secret, metadata: ${metadata}, data: { ${field} } }`;
    const app = appOf(text, { values: { crt: await expiredCertificate() } });
    await install(app);
    await install(app);
    expect((await history()).at(-1)).toBe(latest);
  });

  test('with a generated value in stringData gets no new revision from a refresh', async ({ expect }) => {
    const { install, history } = fresh();
    const app = appOf(object('v1', 'Secret', 's', { stringData: { key: '{{ randAlpha 12 }}' } }), {
      refresh: true,
    });
    await install(app);
    await install(app);
    expect(await history()).toEqual(['1 deployed']);
  });

  test('reads its values after a task on no cluster has written them', async ({ expect }) => {
    const { install, kube } = fresh();
    const valuesFiles = `${folderWith({ 'values.yaml': 'word: old' })}/values.yaml`;
    const run = async () => {
      // The check before the run is over once the first step has written.
      await expect.poll(() => kube.get('cm/first'), { timeout: 30_000 }).toBeDefined();
      writeFileSync(valuesFiles, 'word: new');
    };
    const after = defineStep({ kind: 'write', cluster: 'none', apply: run })('write');
    await install([
      kubectlApply('first', { objects: [configMap('first')] }),
      ...appOf(configMap('c', { word: '{{ .Values.word }}' }), { valuesFiles, after }),
    ]);
    expect((await kube.get('cm/c')).data.word).toBe('new');
  });

  test('that changes is not known yet to the diff of a step that uses its revision', async ({ expect }) => {
    const { install, diff } = fresh();
    const plan = (word) => {
      const [app] = appOf(configMap('c', { word }));
      return [
        kubectlApply('note', {
          objects: [configMap('note', { revision: app.map(({ revision }) => `${revision}`) })],
        }),
      ];
    };
    await install(plan('old'));
    expect([
      actionsIn(await diff(plan('old'))),
      actionsIn(await diff(plan('new')))['ConfigMap/note'],
    ]).toEqual([{}, 'update']);
  });
});
