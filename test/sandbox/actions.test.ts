import * as v from 'valibot';
import { describe, test } from 'vitest';
import { diff, down, history, input, installed, outputs, plan, runAction, status } from 'slipway';
import { kubectlApply, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { configMap, job, NOWHERE } from '../support/objects.ts';
import { gate, start, succeeded } from '../support/runs.ts';

const cluster = useCluster();
const apply = (id, objects = [configMap(id)], more = {}) => kubectlApply(id, { objects, ...more });

function product() {
  const own = cluster();
  const options = { cluster: { kubeconfig: own.kubeconfig }, timeout: '2m' };
  const begin = (subject, name, more) =>
    start(subject, { ...options, ...more }, (given, all) => runAction(given, name, all));
  return {
    ...own,
    options,
    begin,
    planOf: (more) => plan(own.namespace, { namespace: own.namespace, ...more }),
    up: (subject, more) => succeeded(start(subject, { ...options, ...more }).ended),
    act: (...args) => succeeded(begin(...args).ended),
    uidOf: async (name) => (await own.kube.get(name))?.metadata.uid,
    isAtRest: async (subject) =>
      (await diff(subject, options)).every(({ changes }) => changes.length === 0) &&
      (await status(subject, options)).every(({ state }) => !/pending|failed|absent/.test(state)),
  };
}

describe.concurrent('actions', () => {
  test("an action runs each time with the install's outputs, and leaves the next up alone", async ({
    expect,
  }) => {
    const { planOf, up, act, begin, uidOf, kube, options, isAtRest, names } = product();
    const [size, from] = [input('size', v.string()), input('from', v.string())];
    const login = secret('login', { keys: { password: { generate: 12 } } });
    const env = [
      { name: 'FROM', value: from },
      { name: 'SIZE', value: size },
    ];
    const restore = apply('restore', [job('restore', { container: { env } })], { after: [login] });
    const length = task('length', {
      with: { login },
      after: [restore],
      run: (given) => given.login.password.length,
    });
    const token = task('token', { run: () => 'of the install' });
    const shop = planOf({
      steps: [login, apply('a', [configMap('a', { size })])],
      outputs: { token },
      actions: { restore: { steps: [restore], outputs: { length } } },
    });
    const refused = await begin(shop, 'restore', { inputs: { from: 'x', size: 'big' } }).ended;
    expect([refused.error.code, refused.error.message]).toEqual([
      'NOT_FOUND',
      expect.stringContaining('is not installed'),
    ]);

    await up(shop, { inputs: { size: 'big' } });
    expect(await uidOf('job/restore')).toBeUndefined();
    const done = await act(shop, 'restore', { inputs: { from: 'monday' } });
    expect([done.started, done.outputs]).toEqual([['restore', 'length'], { length: 12 }]);
    const { metadata, spec } = await kube.get('job/restore');
    expect(spec.template.spec.containers[0].env.map(({ value }) => value)).toEqual(['monday', 'big']);
    await act(shop, 'restore', { inputs: { from: 'monday' } });
    const again = await uidOf('job/restore');
    expect(again).not.toBe(metadata.uid);

    expect((await begin(shop, 'restore').ended).error.message).toContain('Input "from" is missing');
    expect([await isAtRest(shop), await outputs(shop, options)]).toEqual([true, { token: 'of the install' }]);
    expect([(await up(shop, { prune: true })).kept, await uidOf('job/restore')]).toEqual([{}, again]);
    expect((await history(shop, options)).map(({ action, ok }) => `${action} ${ok}`)).toEqual([
      'up true',
      'restore true',
      'restore true',
    ]);
    await succeeded(start(shop, options, down).ended);
    expect(await names('jobs')).toEqual([]);
  });

  test('an action holds the lock, is diagnosed, and is in the history when it fails', async ({ expect }) => {
    const { planOf, up, begin, options, isAtRest } = product();
    const [entered, release] = [gate(), gate()];
    const hold = task('hold', { run: () => (entered.open(), release.opened) });
    const actions = { hold: { steps: [hold] }, stuck: { steps: [apply('stuck', [job('stuck', NOWHERE)])] } };
    const shop = planOf({ steps: [apply('a')], actions });
    await up(shop);

    const holding = begin(shop, 'hold');
    await entered.opened;
    const waiting = start(shop, options);
    await waiting.event('lock');
    release.open();
    await Promise.all([succeeded(holding.ended), succeeded(waiting.ended)]);

    expect((await begin(shop, 'stuck', { giveUpAfter: '2s' }).ended).diagnosis.cause).toBe('unschedulable');
    expect((await history(shop, options)).map(({ action, ok }) => `${action} ${ok}`)).toEqual([
      'up true',
      'hold true',
      'stuck false',
    ]);
    expect(await isAtRest(shop)).toBe(true);
  });

  test('an action runs a step that up has only for upgrades, and only on its own version', async ({
    expect,
  }) => {
    const { planOf, up, act, begin, uidOf, isAtRest } = product();
    const backup = apply('backup', [job('backup')], { when: installed().map(({ isUpgrade }) => isUpgrade) });
    const seed = apply('seed', [job('seed')]);
    const at = (version) =>
      planOf({ version, steps: [seed, backup], actions: { backup: { steps: [backup, seed] } } });
    await up(at('1.0.0'));
    const seeded = await uidOf('job/seed');
    await act(at('1.0.0'), 'backup');
    const asked = await uidOf('job/backup');
    expect([asked, await isAtRest(at('1.0.0'))]).toEqual([expect.any(String), true]);
    expect(await uidOf('job/seed')).not.toBe(seeded);

    expect((await begin(at('2.0.0'), 'backup').ended).error.message).toContain(
      'The install has 1.0.0, and this plan has 2.0.0.',
    );
    await up(at('2.0.0'));
    expect(await uidOf('job/backup')).not.toBe(asked);
  });

  test('an input that an earlier plan recorded is not taken for that of an action', async ({ expect }) => {
    const { planOf, up, begin } = product();
    const from = input('from', v.string());
    await up(planOf({ steps: [apply('a')], inputs: [from] }), { inputs: { from: 'last year' } });
    const later = planOf({
      steps: [apply('a')],
      actions: { restore: { steps: [task('restore', { with: { from }, run() {} })] } },
    });
    expect((await begin(later, 'restore').ended).error.code).toBe('INVALID_INPUT');
  });

  test('the command runs an action, lists the install, and grants the action its rights', async ({
    expect,
  }) => {
    const { namespace, kubeconfig, names } = cluster();
    const cwd = folderWith({
      'plan.ts': planFile(`export default plan('${namespace}', {
        namespace: '${namespace}', version: '1.0.0', description: 'A shop',
        steps: [kubectlApply('a', { objects: [${JSON.stringify(configMap('a'))}] })],
        actions: { backup: { steps: [kubectlApply('backup', { objects: [${JSON.stringify(job('backup'))}] })], notes: 'Saved.' } },
      });`),
    });
    const said = async (...args) =>
      (await slipway(args, { cwd, env: { KUBECONFIG: kubeconfig }, reject: true })).stdout;
    expect(await said('up', 'plan.ts')).toContain('Version 1.0.0');
    expect(await said('do', 'plan.ts', 'backup')).toMatch(
      /Running backup of \S+ 1\.0\.0: 1 step[^]*1 done\.\n\nSaved\./,
    );
    expect(await names('jobs')).toEqual(['backup']);
    expect(await said('history', 'plan.ts')).toMatch(/ACTION +VERSION[^]* backup +1\.0\.0 /);
    // The column of who needs an install is there only if another test has a prerequisite.
    expect(await said('list')).toMatch(
      new RegExp(`^${namespace} +${namespace} +1\\.0\\.0 +ok +\\S+Z +(- +)?A shop$`, 'm'),
    );
    expect(await said('role', 'plan.ts')).toContain('- jobs');
    expect(await said('images', 'plan.ts')).toBe('busybox:stable');
  });
});
