import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, test } from 'vitest';
import { logs, plan, run, sensitive } from 'slipway';
import { helmChart, kubectlApply } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap, deployment, NOWHERE, object } from '../support/objects.ts';
import { freshNamespace, ownSandbox } from '../support/sandbox.ts';

const cluster = useCluster();
const CONFIG = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n';
const LINES = 'user=kite-Zq7\r\n  pin: 8Wv3\r\n';
const LEAKS = /kite|Zq7|Wv3|[A-Z2-7]{16}/i;
const changeOf = (steps, kind) =>
  steps.flatMap(({ changes }) => changes).find((change) => change.object.startsWith(`${kind}/`));

test.concurrent('a secret of several lines is in no file of a report', async ({ expect }) => {
  const env = [LINES, 'kite\nZq7-Wv3', 'a\u001B"kite"\u00A0'].map((value, index) => ({
    name: `V${index}`,
    value: sensitive(value),
  }));
  const objects = [deployment('web', { ...NOWHERE, container: { env } })];
  const report = folderWith();
  await cluster().attempt([kubectlApply('m', { objects, giveUpAfter: '1s' })], { report });
  const saved = readdirSync(report, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
  expect(saved).toContain('name: V2');
  expect(saved).not.toMatch(/kite|Zq7/);
});

test.concurrent('nor in the logs of a later run', async ({ expect, onTestFinished }) => {
  const sandbox = await ownSandbox({}, onTestFinished);
  const { namespace, applying } = freshNamespace();
  const container = {
    env: [{ name: 'V', value: sensitive(LINES) }],
    envFrom: [{ secretRef: { name: 's' } }],
  };
  const app = applying(
    object('v1', 'Secret', 's', { stringData: { file: 'one-kite\ntwo-kite' } }),
    deployment('web', { container }),
  );
  await sandbox.up(app);
  sandbox.pods({ namespace }).neverReady({ log: `V=${LINES}1 one-kite\n2 two-kite` });
  const read = async () => {
    const lines = [];
    await logs(app, { cluster: { kubeconfig: sandbox.kubeconfig }, onLine: ({ line }) => lines.push(line) });
    return lines;
  };
  await expect.poll(read).toEqual(['V=[redacted]', '  [redacted]', '1 [redacted]', '2 [redacted]']);
});

test.concurrent("a diff hides the values of another install's object", async ({ expect }) => {
  const { install, diff, namespace, kubeconfig } = cluster();
  const chart = chartWith({ 'c.yaml': `${CONFIG}  token: {{ .Values.token | quote }}\n` });
  const token = sensitive('kite-Zq7');
  const theirs = [
    kubectlApply('m', { objects: [configMap('m', { token, left: sensitive('kite-Wv3') })] }),
    helmChart('app', { chart, values: { token } }),
  ];
  await run(plan(`${namespace}-other`, { namespace, steps: theirs }), { cluster: { kubeconfig } });
  await install([kubectlApply('own', { objects: [configMap('own')] })]);

  const objects = ['m', 'c'].map((name) => configMap(name, { token: 'mine' }));
  const shown = [
    await diff([kubectlApply('m', { objects, force: true })]),
    await diff([helmChart('app', { chart, values: { token: 'mine' }, adopt: true })]),
    await diff([helmChart('second', { chart, values: { token: 'mine' }, adopt: true })]),
  ];
  expect(JSON.stringify(shown)).not.toMatch(/kite|isOthers/);
  expect(changeOf(shown[0], 'ConfigMap')).toMatchObject({
    before: { data: { token: '[redacted] (before)', left: '[redacted]' } },
    after: { data: { token: 'mine', left: '[redacted]' } },
  });
});

describe.concurrent.each(HELMS)('on Helm $major', ({ helm }) => {
  const tools = { helm };

  test('a chart that indents a secret of several lines does not show it', async ({ expect }) => {
    const { install, diff } = cluster({ tools });
    const chart = chartWith({
      'c.yaml': `${CONFIG}  file: |\n    nested:{{ .Values.text | nindent 6 }}\n    {{- dict "k" .Values.text | toYaml | nindent 4 }}\n`,
    });
    const appOf = (text) => [helmChart('app', { chart, values: { text } })];
    const shown = [await diff(appOf(sensitive('user=kite-Zq7\npin: 8Wv3')))];
    await install(appOf(sensitive('user=kite-Zq7\npin: 8Wv3')));
    shown.push(await diff(appOf('none')));
    expect(JSON.stringify(shown)).not.toMatch(LEAKS);
  });

  test("the schema's error does not show a secret with quotes", async ({ expect }) => {
    const schema = { properties: { password: { type: 'string', pattern: '^[a-z]+$' } } };
    const chart = chartWith({ 'c.yaml': CONFIG }, { 'values.schema.json': JSON.stringify(schema) });
    const { error, events } = await cluster({ tools }).attempt([
      helmChart('app', { chart, values: { password: sensitive(String.raw`kite's "Zq7" \Wv3`) } }),
    ]);
    expect(error.message).toContain('does not match pattern');
    expect(JSON.stringify([error.message, events])).not.toMatch(LEAKS);
  });

  describe('a Secret that a chart looks up', () => {
    const READ =
      '{{- $password := dig "data" "password" "" (lookup "v1" "Secret" .Release.Namespace "login") | b64dec }}\n';
    async function withLogin() {
      const scene = cluster({ tools });
      await scene.kube.apply(object('v1', 'Namespace', scene.namespace));
      await scene.kube.apply(object('v1', 'Secret', 'login', { stringData: { password: 'Zq7 kite/Wv3' } }));
      return scene;
    }

    test('is masked in any encoding, and after the chart has dropped it', async ({ expect }) => {
      const { install, diff } = await withLogin();
      const inner = chartWith(
        {
          'c.yaml': `${READ}${CONFIG}  mode: slow-and-steady
  url: db://app:{{ $password }}@db
  base32: {{ b32enc $password }}
  listed: {{ range (lookup "v1" "Secret" .Release.Namespace "").items }}{{ .data.password | default "" | b64dec | upper }}{{ end }}
  templated: {{ tpl .Values.text . }}\n`,
        },
        { name: 'inner' },
      );
      const chart = chartWith({ 'NOTES.txt': `${READ}Log in with {{ swapcase $password }}.` });
      await execa(helm, ['package', inner, '--destination', join(chart, 'charts')]);
      const text = '{{ ("login" | lookup "v1" "Secret" .Release.Namespace).data.password | b64dec | lower }}';
      const app = helmChart('app', { chart, values: { inner: { text } } });

      const shown = [await diff([app])];
      for (const _run of [1, 2]) shown.push((await install([], { outputs: { app } })).events);
      shown.push(await diff([helmChart('app', { chart: chartWith({ 'c.yaml': `${CONFIG}  a: b` }) })]));
      expect(JSON.stringify(shown)).not.toMatch(LEAKS);
      expect(changeOf(shown[0], 'ConfigMap').after.data).toMatchObject({
        mode: 'slow-and-steady',
        url: 'db://app:[redacted]@db',
      });
    });

    test('is masked in an error, whose other words stay', async ({ expect }) => {
      const { attempt, diff } = await withLogin();
      const chart = chartWith({
        'c.yaml': `${READ.trim()}{{ fail (printf "cannot log in with %s here" (upper $password)) }}`,
      });
      const steps = [helmChart('app', { chart })];
      for (const message of [(await attempt(steps)).error.message, await diff(steps).catch(String)])
        expect(message).toContain('cannot log in with [redacted] here');
    });

    test('leaves the rest readable where the chart takes no stand-in for it', async ({ expect }) => {
      const { diff } = await withLogin();
      const chart = chartWith({
        'c.yaml': `${READ}{{ if and $password (not (hasPrefix "Zq7" $password)) }}{{ fail "no" }}{{ end }}
${CONFIG}  mode: slow-and-steady\n  base32: {{ b32enc $password | quote }}\n`,
      });
      expect(changeOf(await diff([helmChart('app', { chart })]), 'ConfigMap').after.data).toEqual({
        mode: 'slow-and-steady',
        base32: '[redacted]',
      });
    });
  });
});
