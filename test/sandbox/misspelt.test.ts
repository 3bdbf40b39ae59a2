import { join } from 'node:path';
import { describe, test } from 'vitest';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartFiles, chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { chartRepository } from '../support/repository.ts';

const cluster = useCluster();
const printing = (name, value) => ({ 'c.yaml': configMap(name, { value: `{{ .Values.${value} }}` }) });
const AUTH = [printing('c', 'auth.enabled'), { 'values.yaml': { auth: { enabled: false } } }];
const SLIP = 'the chart has no value "auth.enable". Did you mean "auth.enabled"?';
const refusalsIn = (steps) => steps.flatMap(({ changes }) => changes.flatMap(({ refusal }) => refusal ?? []));

describe.concurrent('a misspelt name', () => {
  test('of a value is refused, in a packed subchart too, and --no-validate goes on', async ({ expect }) => {
    const { attempt, install, diff, helm, names } = cluster();
    const chart = chartWith(...AUTH);
    const db = folderWith(
      chartFiles(printing('db', 'storage'), { name: 'db', 'values.yaml': { storage: 'a' } }),
    );
    await helm(['package', db, `--destination=${join(chart, 'charts')}`]);
    const valuesFiles = join(folderWith({ 'mine.yaml': 'db: { stroage: b }' }), 'mine.yaml');
    const app = [helmChart('app', { chart, valuesFiles, values: { auth: { enable: true } } })];
    const message = `the chart has no value "db.stroage". Did you mean "db.storage"?\n${SLIP}\nIf this is meant, pass --no-validate.`;

    expect(refusalsIn(await diff(app))).toEqual([{ code: 'INVALID_OPTION', message }]);
    expect((await attempt(app)).error).toMatchObject({
      code: 'INVALID_OPTION',
      message: expect.stringContaining(message),
    });
    expect(await names('cm')).toEqual([]);
    expect(refusalsIn(await diff(app, { validate: false }))).toEqual([]);
    expect((await install(app, { validate: false })).warnings).toEqual([]);
    expect((await attempt(app)).error.message).toContain(SLIP);
  });

  test.for(['namespace', 'release', 'valuesFiles'])(
    'is refused before the option %s is known',
    async (option, { expect }) => {
      const { attempt, diff } = cluster();
      const options = { [option]: task('first', { run: () => 'later' }), values: { auth: { enable: true } } };
      const app = [helmChart('app', { chart: chartWith(...AUTH), ...options })];
      const { error, started } = await attempt(app);
      expect([error.message, started]).toEqual([expect.stringContaining(SLIP), []]);
      expect(refusalsIn(await diff(app))).toHaveLength(1);
    },
  );

  test('is none where a template reaches the key without naming it', async ({ expect }) => {
    const { install, kube } = cluster();
    const value = '{{ $all := .Values.users }}{{ keys $all | sortAlpha | last }} {{ .Values.users.admin }}';
    const chart = chartWith({
      'c.yaml': configMap('c', { value, by: '{{ index .Values.users .Release.Name }}' }),
    });
    await install([helmChart('admins', { chart, values: { users: { admins: 'x' } } })]);
    expect((await kube.get('cm/c')).data.by).toBe('x');
  });

  test('of a variable is refused in manifests and in values files, before its value is known', async ({
    expect,
  }) => {
    const { attempt, install, diff, kube } = cluster();
    const folder = folderWith({
      'm.yaml': configMap('m', { k: '${PASSWORD}' }),
      'v.yaml': 'auth: { enabled: $PASSWORD }',
    });
    const variables = { PASSWROD: task('draw', { run: () => 'drawn' }) };
    const steps = [
      kubectlApply('m', { from: join(folder, 'm.yaml'), variables }),
      helmChart('app', { chart: chartWith(...AUTH), valuesFiles: join(folder, 'v.yaml'), variables }),
    ];
    const { error, started } = await attempt(steps);
    expect(started).toEqual([]);
    expect(error.message).toContain('m.yaml, line 1 has ${PASSWORD}, but the variable is named "PASSWROD".');
    expect(error.message).toContain('v.yaml has $PASSWORD, but the variable is named "PASSWROD".');
    expect(refusalsIn(await diff(steps))).toHaveLength(2);
    await install(steps, { validate: false });
    expect((await kube.get('cm/m')).data.k).toBe('${PASSWORD}');
  });
});

test.for(['a folder', 'a repository'])(
  'a misspelt value stops the run before a task whose result a chart in %s takes',
  async (place, { expect }) => {
    const { attempt, diff } = cluster();
    const repository = await chartRepository();
    await repository.publish('1.0.0', ...AUTH);
    const from =
      place === 'a folder'
        ? { chart: chartWith(...AUTH) }
        : { repo: repository.url, chart: 'demo', version: '1.0.0' };
    const first = task('first', { run: () => true });
    const app = [helmChart('app', { ...from, values: { auth: { enable: first } } })];
    const { error, started } = await attempt(app);
    expect([error.message, started]).toEqual([expect.stringContaining(SLIP), []]);
    expect(refusalsIn(await diff(app))).toMatchObject([{ message: expect.stringContaining(SLIP) }]);
  },
);
