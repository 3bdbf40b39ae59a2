import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { input, plan, report, runAction, text } from 'slipway';
import { helmChart, kubectlApply, prerequisite, secret } from 'slipway/steps';
import { failureOf } from 'slipway/testing';
import { filesInReport } from '../support/bundle.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap, deployment, job, object, secretWith } from '../support/objects.ts';
import { fileSandbox, freshNamespace } from '../support/sandbox.ts';
import { proxyTo } from '../support/servers.ts';
import { clusterFromKubeconfig } from '#kube';

const sandbox = await fileSandbox({ giveUpAfter: '1s' });
const fromSecret = (name, key) => ({ name: key, valueFrom: { secretKeyRef: { name, key } } });
const outFile = () => join(folderWith(), 'report.tar.gz');

describe('a report', () => {
  test('has a broken install, with no secret and nothing of its neighbours', async () => {
    const { namespace } = freshNamespace();
    const SECRETS = {
      given: 'the <given> "licence"',
      theirs: 'their-own-value',
      written: 'written-in-the-plan',
      logged: 'known-to-nobody',
    };
    await sandbox.kube.create(object('v1', 'Namespace', namespace));
    for (const other of [secretWith('theirs', { key: SECRETS.theirs }), deployment('neighbour')])
      await sandbox.kube.create(other, { namespace });

    const licence = input('licence', v.string(), { secret: true });
    const login = secret('login', { keys: { password: { generate: 20 } } });
    const env = [
      fromSecret('login', 'password'),
      fromSecret('theirs', 'key'),
      { name: 'API_TOKEN', value: SECRETS.written },
    ];
    const chart = chartWith({
      'a.yaml': [
        configMap('of-chart', { use: '{{ .Values.use | b64enc }}' }),
        secretWith('made', { key: '{{ randAlphaNum 20 }}' }),
      ],
    });
    const first = [
      helmChart('chart', { chart, values: { use: licence } }),
      kubectlApply('first', {
        objects: [
          job('migrate'),
          configMap('settings', { file: text`use ${licence}\nas ${login.map(({ password }) => password)}` }),
        ],
      }),
    ];
    const web = kubectlApply('web', { objects: [deployment('web', { container: { env } })], after: first });
    const shop = plan(namespace, { version: '1.0.0', namespace, steps: [web] });
    await sandbox.up(shop, { inputs: { licence: SECRETS.given }, only: ['chart', 'first'] });
    const stored = async (name, key) =>
      atob((await sandbox.kube.get(`secret/${name}`, { namespace })).data[key]);
    const all = [...Object.values(SECRETS), await stored('login', 'password'), await stored('made', 'key')];
    const log = `<script>alert(1)</script>\nwith ${all.filter((one) => one !== SECRETS.logged && one !== SECRETS.written).join(' and ')}\nto postgres://shop:${SECRETS.logged}@db\nFATAL: no space left\n`;
    sandbox.pods({ namespace, name: 'web' }).crash({ log });
    await failureOf(sandbox.up(shop));

    const out = outFile();
    expect(await report(shop, { cluster: sandbox.cluster, out })).toEqual({ healthy: false, gaps: [] });
    const files = await filesInReport(out);
    const names = Object.keys(files).map((name) =>
      name.replace(`${namespace}_`, '').replaceAll(/-[bcdfghj-np-tv-z\d]{5,}/g, ''),
    );
    expect(names).toEqual(
      expect.arrayContaining([
        'index.html',
        'report.json',
        'status.json',
        'history.json',
        'events.txt',
        'nodes.yaml',
        ...[
          'Deployment_web',
          'ReplicaSet_web',
          'Pod_web',
          'Job_migrate',
          'Pod_migrate',
          'Secret_login',
          'ConfigMap_of-chart',
        ].map((name) => `objects/${name}.yaml`),
        'logs/web_main.log',
        'logs/migrate_main.log',
      ]),
    );
    const whole = Object.entries(files).flat().join('\n');
    const forms = all.flatMap((one) => [
      one,
      btoa(one),
      one.replaceAll('"', '\\"'),
      one.replaceAll(/[<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`),
    ]);
    expect(
      [...forms, 'neighbour', '<script>alert'].filter((one) =>
        (one.startsWith('<') ? files['index.html'] : whole).includes(one),
      ),
    ).toEqual([]);
    expect(JSON.parse(files['report.json'])).toMatchObject({
      format: 1,
      version: '1.0.0',
      begun: { version: '1.0.0' },
      clusters: [{ version: expect.stringMatching(/1\.\d+/) }],
    });
    expect(JSON.parse(files['status.json']).find(({ id }) => id === 'web').diagnosis.cause).toBe(
      'crash-loop',
    );
    expect(files['index.html']).toMatch(/is not healthy[^]*no space left/);
    for (const [, link] of files['index.html'].matchAll(/href="(.*?)"/g))
      expect(files).toHaveProperty([link]);
    expect(statSync(out).mode & 0o777).toBe(0o600);
  });

  test('has a healthy install with its prerequisite, and masks the secrets that no diagnosis has read', async () => {
    const { namespace } = freshNamespace();
    const SECRETS = {
      theirs: 'their-own-value',
      ofAction: 'given-to-an-action',
      ofChart: 'given-to-a-chart',
    };
    await sandbox.kube.create(object('v1', 'Namespace', namespace));
    await sandbox.kube.create(secretWith('theirs', { key: SECRETS.theirs }), { namespace });
    const secretly = (name) => input(name, v.string(), { secret: true });
    const jobWith = (name, arg) => job(name, { container: { args: [arg] } });
    const operator = prerequisite('operator', {
      name: namespace,
      detect: ({ kube }) => kube.get('deployment/operator').then(Boolean),
      install: () => kubectlApply('install', { objects: [deployment('operator')] }),
    });
    const web = kubectlApply('web', {
      objects: [deployment('web', { container: { env: [fromSecret('theirs', 'key')] } })],
    });
    const steps = [
      kubectlApply('restore', { objects: [jobWith('restore', secretly('ofAction'))] }),
      helmChart('chart', {
        chart: chartWith({ 'a.yaml': jobWith('send', '{{ .Values.to }}') }),
        values: { to: secretly('ofChart') },
      }),
    ];
    const shop = plan(namespace, { namespace, steps: [operator, web], actions: { restore: { steps } } });
    const { cluster } = sandbox;
    await sandbox.up(shop);
    const { theirs, ...inputs } = SECRETS;
    await runAction(shop, 'restore', { cluster, inputs });
    await sandbox.kube.patch(
      'deployment/web',
      { metadata: { annotations: { said: theirs } } },
      { namespace },
    );

    const out = outFile();
    expect(await report(shop, { cluster, out })).toEqual({ healthy: true, gaps: [] });
    const files = await filesInReport(out);
    for (const name of ['Job_NS_restore', 'Job_NS_send', 'Deployment_NS_web'])
      expect(files[`objects/${name.replace('NS', namespace)}.yaml`]).toContain('[redacted]');
    expect(files).toHaveProperty([`objects/Deployment_${namespace}_operator.yaml`]);
    const whole = Object.values(files).join('\n');
    expect(Object.values(SECRETS).filter((one) => whole.includes(one))).toEqual([]);
  });

  test('says what it may not read, and leaves out a log that could show that', async () => {
    const { namespace, applying } = freshNamespace();
    await sandbox.kube.create(object('v1', 'Namespace', namespace));
    await sandbox.kube.create(secretWith('theirs', { key: 'value' }), { namespace });
    const shop = applying(deployment('web', { container: { env: [fromSecret('theirs', 'key')] } }));
    await sandbox.up(shop);
    const forbidding = (request, response, forward) => {
      if (!/\/(nodes|secrets\/theirs)(\?|$)/.test(request.url)) return forward();
      return response
        .writeHead(403, { 'content-type': 'application/json' })
        .end(JSON.stringify({ kind: 'Status', code: 403, message: 'not for you' }));
    };
    const [out, cluster] = [
      outFile(),
      clusterFromKubeconfig(await proxyTo(sandbox.cluster.kubeconfig, forbidding)),
    ];
    const { healthy, gaps } = await report(shop, { cluster, out });
    expect([healthy, gaps.map((gap) => gap.replace(/[:/].*|-.*/, ''))]).toEqual([
      true,
      ['Secret', 'The logs of web', 'The nodes'],
    ]);
    expect(Object.keys(await filesInReport(out)).filter((name) => name.startsWith('logs/'))).toEqual([]);
  });

  test('is written where nothing is installed, over an earlier one, and over no other file', async () => {
    const shop = freshNamespace().applying(configMap('a'));
    const [out, other] = [outFile(), join(folderWith({ 'notes.txt': 'mine' }), 'notes.txt')];
    for (const _time of ['first', 'second'])
      expect((await report(shop, { cluster: sandbox.cluster, out })).healthy).toBe(false);
    await expect(report(shop, { cluster: sandbox.cluster, out: other })).rejects.toThrow(
      'exists, and is no report',
    );
    expect(readFileSync(other, 'utf8')).toBe('mine');
  });
});
