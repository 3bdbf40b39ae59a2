import { describe, expect, test } from 'vitest';
import { diff, plan, status, text } from 'slipway';
import { check, helmChart, kubectlApply, sandboxCluster, secret, task, waitFor } from 'slipway/steps';
import { clusterFromKubeconfig } from '#kube';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { claim, configMap, deployment, NOWHERE, object, service, widgets } from '../support/objects.ts';
import { proxyTo } from '../support/servers.ts';

const fresh = useCluster();
const step = (id, objects, options) => kubectlApply(id, { objects, ...options });
const summary = (steps) =>
  steps.flatMap(({ changes }) =>
    changes.map(
      ({ action, object: name, unverified }) =>
        `${action} ${name.replace(/\/t-\w+/, '')}${unverified ? '?' : ''}`,
    ),
  );

describe('diff', () => {
  test('is a dry run: it shows changes, drift and what would be pruned, writes nothing, and runs no task', async () => {
    const { install, diff: compare, kubectl, kubeconfigText } = fresh();
    const login = (password) => object('v1', 'Secret', 's', { stringData: { password } });
    const steady = [configMap('same'), configMap('edited', { k: 'v' }), deployment('web')];
    await install([
      step('m', [...steady, login('first-one'), configMap('dropped'), configMap('moved'), claim('data')]),
      step('gone', [configMap('gone')]),
    ]);
    await kubectl(['patch', 'cm/edited', '--patch={"data":{"k":"other"}}']);

    const writes = [];
    const through = await proxyTo(kubeconfigText, (request, _response, forward) => {
      if (request.method !== 'GET' && !request.url.includes('dryRun=All')) writes.push(request.url);
      forward();
    });
    const next = [
      step('m', [...steady, login('second-one'), service('new')]),
      step('other', [configMap('moved')]),
      task('t', { run: () => writes.push('task') }),
    ];
    const cluster = clusterFromKubeconfig(through);
    const steps = await compare(next, { cluster });
    expect(summary(steps)).toEqual([
      'update ConfigMap/edited',
      'update Secret/s',
      'create Service/new',
      'delete ConfigMap/dropped',
      'keep PersistentVolumeClaim/data',
      'keep ConfigMap/gone',
    ]);
    expect(steps[0].changes[2].after.spec.sessionAffinity).toBe('None');
    expect(summary(await compare(next, { cluster, prune: true, purge: true })).slice(-2)).toEqual([
      'delete PersistentVolumeClaim/data',
      'delete ConfigMap/gone',
    ]);
    expect([writes, steps.find(({ id }) => id === 't').notes]).toEqual([[], ['It would run.']]);
    for (const value of ['first-one', 'second-one'])
      expect(JSON.stringify(steps)).not.toMatch(new RegExp(`${value}|${btoa(value)}`));
  });

  test('hides what a secret replaces, and what a value that is not known yet replaces', async () => {
    const { install, diff: compare, kube } = fresh();
    const steps = (password) => {
      const login = secret('login', { keys: { password } });
      const value = login.map((keys) => keys.password);
      const config = text`host=db\nurl=db://admin:${value}@db\n`;
      const env = [{ name: 'PASSWORD', value }];
      return [
        step('m', [configMap('c', { config }), deployment('web', { container: { env } })], { wait: false }),
      ];
    };
    await install(steps('first-one'));
    await kube.patch('secret/login', { stringData: { password: 'second-one' } });
    const rotated = await compare(steps('second-one'));
    expect(rotated[1].changes[0].before.data.config).toBe('host=db\n[redacted] (before)\n');
    await kube.delete('secret/login');
    const lost = await compare(steps('second-one'));
    for (const answer of [rotated, lost]) {
      expect(summary(answer)).toEqual(
        expect.arrayContaining(['update ConfigMap/c', 'update Deployment/web']),
      );
      expect(JSON.stringify(answer)).not.toMatch(/first-one|second-one/);
    }
  });

  test('foresees that a field of a plain kubectl apply goes, and nothing else', async () => {
    const { install, diff: compare, kube, kubectl, createNamespace } = fresh();
    await createNamespace();
    const before = [
      configMap('c', { stays: '1', goes: '2' }),
      object('v1', 'Secret', 's', { data: { k: btoa('same') } }),
      deployment('web'),
    ];
    await kubectl(['apply', '-f', '-'], {
      input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items: before }),
    });
    const same = object('v1', 'Secret', 's', { stringData: { k: 'same' } });
    const steps = [step('m', [configMap('c', { stays: '1' }), same, deployment('web')])];
    const taking = { adopt: true, prune: true };
    const [{ changes }] = await compare(steps, taking);
    await install(steps, taking);
    const changed = changes.filter(
      (one) =>
        JSON.stringify([one.before.data, one.before.spec]) !==
        JSON.stringify([one.after.data, one.after.spec]),
    );
    expect(changed.map(({ after }) => after.data)).toEqual([{ stays: '1' }]);
    expect((await kube.get('cm/c')).data).toEqual({ stays: '1' });
  });

  test('compares on this machine before the namespace, the CRD or the cluster exists', async () => {
    const { crd, widget } = widgets();
    const objects = [crd, widget('w'), configMap('c')];
    const name = `CustomResourceDefinition/${crd.metadata.name}`;
    expect(summary(await fresh().diff([step('m', objects), step('empty', [])]))).toEqual([
      'create Namespace',
      `create ${name}`,
      'create Widget/w?',
      'create ConfigMap/c?',
    ]);

    const app = helmChart('app', { chart: chartWith({ 'c.yaml': configMap('c') }) });
    const steps = await diff(plan('p', { cluster: sandboxCluster('dev'), steps: [app, step('m', [crd])] }));
    expect(summary(steps)).toEqual([
      'create Cluster/dev',
      'create Release/default/app?',
      'create ConfigMap/default/c?',
      `create ${name}?`,
    ]);
    expect(steps[1].notes).toEqual(['Compared on this machine: its cluster is known only after dev.']);
  });

  test('marks what is known only after an earlier step, and takes nothing unknown for dropped', async () => {
    const { install, diff: compare } = fresh();
    const steps = () => {
      const name = task('name', { run: () => 'picked' });
      const address = waitFor('address', {
        resource: 'service/s',
        after: step('s', [service('s')]),
        until: (one) => one.spec.clusterIP,
      });
      return [
        step('read', [configMap('read', { url: text`http://${address}` })]),
        step('value', [configMap('value', { name })]),
        step('named', [configMap(name)]),
        step('gated', [configMap('gated')], { when: name.map(() => true) }),
      ];
    };
    await install(steps());
    const diffs = await compare(steps(), { prune: true });
    const byId = Object.fromEntries(diffs.map((one) => [one.id, one]));
    expect([byId.read.changes, byId.value.changes[0].after.data, byId.value.notes]).toEqual([
      [],
      { name: '(known after name)' },
      ['Some values are placeholders: they are known only after name.'],
    ]);
    expect([byId.gated.notes, summary(diffs).filter((line) => /^(delete|keep)/.test(line))]).toEqual([
      [
        'May be skipped: its "when" is known only after name.',
        'If it is skipped, it may be removed, but for its data.',
      ],
      [],
    ]);
  });
});

describe('status', () => {
  test("shows each step's health now, with its diagnosis", async () => {
    const { install, status: ask, kube, remove } = fresh();
    const current = () => [
      helmChart('app', { chart: chartWith({ 'web.yaml': deployment('web') }) }),
      step('m', [configMap('c')]),
      waitFor('wait', { resource: 'cm/c' }),
      task('task', { run() {} }),
      step('off', [configMap('off')], { when: false }),
    ];
    const states = async () =>
      Object.fromEntries(
        (await ask(current())).map(({ id, state, dropped }) => [id, dropped ? `dropped, ${state}` : state]),
      );
    const nothing = { app: 'absent', m: 'absent', wait: 'absent', task: 'unknown', off: 'skipped' };
    expect(await states()).toEqual(nothing);
    await install([...current(), step('old', [configMap('old')])]);
    expect(await states()).toEqual({
      ...nothing,
      app: 'ready',
      m: 'ready',
      wait: 'ready',
      old: 'dropped, pending',
    });

    await kube.delete('cm/c');
    await kube.patch('deploy/web', { spec: { template: { spec: NOWHERE } } });
    await expect
      .poll(async () => (await ask(current()))[0])
      .toMatchObject({ state: 'pending', diagnosis: { cause: 'unschedulable' } });
    expect((await ask(current()))[1]).toMatchObject({
      state: 'failed',
      message: expect.stringContaining('/c: it is missing'),
    });
    await remove();
    expect(await states()).toEqual(nothing);
  });

  test('says why a check does not hold, as diff does', async () => {
    const { status: look, diff: compare } = fresh();
    const steps = [check('size', { that: false, message: 'It needs three nodes.' })];
    expect(await look(steps)).toMatchObject([{ state: 'absent', message: 'It needs three nodes.' }]);
    expect((await compare(steps))[0].notes).toEqual([
      'As things are now, it would stop the run: It needs three nodes.',
    ]);
  });

  test('creates no cluster', async () => {
    const steps = await status(
      plan('p', { cluster: sandboxCluster('dev'), steps: [step('m', [configMap('c')])] }),
    );
    expect(steps.map(({ state }) => state)).toEqual(['absent', 'absent']);
  });
});

test('the commands diff, status and down', async () => {
  const { namespace, kubeconfig, names } = fresh();
  const objects = `[${JSON.stringify(configMap('c'))}].map((one) => ({ ...one, data: { k: process.env.VALUE } }))`;
  const cwd = folderWith({
    'plan.ts': planFile(
      `const m = kubectlApply('m', { objects: ${objects} });
      export default plan('${namespace}', { namespace: '${namespace}', steps: m, outputs: process.env.VALUE ? { m } : {} });`,
    ),
  });
  const command = (args, VALUE = 'old') =>
    slipway([...args, 'plan.ts'], { cwd, env: { VALUE, KUBECONFIG: kubeconfig } });
  await command(['up']);
  expect(await command(['diff', '--exit-code'])).toMatchObject({ exitCode: 0, stdout: 'No changes.' });
  expect(await command(['status'])).toMatchObject({ exitCode: 0, stdout: 'm  ready  2 objects ready' });
  const changed = await command(['diff', '--exit-code'], 'new\u001b[2J');
  expect([changed.exitCode, changed.stdout]).toEqual([
    1,
    expect.stringMatching(
      /~ update ConfigMap\/\S+\/c\n.*- {2}k: old\n +\+ {2}k: "new\\e\[2J"\n\n1 to update\.$/s,
    ),
  ]);

  expect(await command(['down'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Pass --yes'),
  });
  expect(await names('cm')).toEqual(['c']);
  const { exitCode, stdout } = await command(['down', '--yes']);
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/\[m\] deleted ConfigMap.*Kept Namespace\/\S+: only --purge deletes it\./s),
  ]);
  expect((await command(['status'])).exitCode).toBe(1);
  expect((await command(['output'])).stderr).toContain('Is the plan installed?');
  expect((await command(['output'], '')).stderr).toContain('The plan declares no outputs.');
});
