import { describe, test } from 'vitest';
import { diff, down, history, installed, list, plan, runAction, status } from 'slipway';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { claim, configMap, job } from '../support/objects.ts';
import { gate, start, succeeded } from '../support/runs.ts';

const cluster = useCluster();
const apply = (id, objects = [configMap(id)], more = {}) => kubectlApply(id, { objects, ...more });
const onUpgrade = () => installed().map(({ isUpgrade }) => isUpgrade);
const failing = (after) => task('crash', { after, run: () => Promise.reject(new Error('it crashes')) });

function product() {
  const own = cluster();
  const { namespace, kubeconfig, kube } = own;
  const options = { cluster: { kubeconfig }, timeout: '2m' };
  const at = (version, steps, more) =>
    plan(namespace, {
      namespace,
      stateNamespace: `${namespace}-state`,
      ...(version && { version }),
      steps,
      ...more,
    });
  return {
    ...own,
    at,
    options,
    attempt: (subject, more) => start(subject, { ...options, ...more }).ended,
    up: (subject, more) => succeeded(start(subject, { ...options, ...more }).ended),
    changes: async (subject, more) =>
      (await diff(subject, { ...options, ...more })).flatMap(({ changes }) =>
        changes.map(
          ({ action, object, note }) =>
            `${action} ${object.startsWith('Version/') ? note : object.replace(`/${namespace}`, '')}`,
        ),
      ),
    troubles: async (subject) =>
      (await status(subject, options)).filter(({ state }) => /pending|failed|absent/.test(state)),
    listed: async () => (await list(options)).find(({ instance }) => instance === namespace),
    uidOf: async (name) => (await kube.get(name))?.metadata.uid,
    recordVersions: async () =>
      (await kube.list('secrets', { namespace: `${namespace}-state` })).map(
        ({ metadata }) => metadata.resourceVersion,
      ),
  };
}

describe.concurrent('versions', () => {
  test('a version shows in diff, status, history and list, and an unchanged run writes nothing', async ({
    expect,
  }) => {
    const { at, up, changes, options, listed, namespace, recordVersions } = product();
    const [one, two] = ['1.0.0', '2.0.0'].map((version) =>
      at(version, [apply('a')], { description: 'A shop' }),
    );
    expect((await changes(one))[0]).toBe('create 1.0.0');
    await up(one);
    expect(await changes(two)).toEqual(['update 1.0.0 → 2.0.0']);
    expect((await status(two, options))[0]).toMatchObject({
      state: 'pending',
      message: '1.0.0 is installed, this is 2.0.0',
    });

    const { events } = await up(two);
    expect(events.find(({ type }) => type === 'version')).toMatchObject({ from: '1.0.0', to: '2.0.0' });
    expect((await status(two, options))[0]).toMatchObject({ state: 'ready', message: '2.0.0 is installed' });
    const runs = await history(two, options);
    expect(runs.map(({ version }) => version)).toEqual(['1.0.0', '2.0.0']);
    expect(await listed()).toEqual({
      instance: namespace,
      plan: namespace,
      version: '2.0.0',
      ok: true,
      time: runs[1].time,
      neededBy: [],
      description: 'A shop',
      stateNamespace: `${namespace}-state`,
    });

    const before = await recordVersions();
    await up(two);
    expect([await changes(two), await recordVersions()]).toEqual([[], before]);
  });

  test('a lower version, a jump and a plan with no version are refused before any change', async ({
    expect,
  }) => {
    const { at, up, attempt, names, options, recordVersions } = product();
    await up(at('2.0.0', [apply('a')]));
    const before = await recordVersions();
    for (const [subject, code] of [
      [at('1.0.0', [apply('a'), apply('b')]), 'DOWNGRADE'],
      [at('4.0.0', [apply('a'), apply('b')], { upgradesFrom: '>=3.0.0' }), 'WRONG_VERSION'],
    ]) {
      const { error, started } = await attempt(subject);
      expect([error.code, started, await recordVersions()]).toEqual([code, [], before]);
      expect((await diff(subject, options))[0].refusal).toEqual({ code, message: error.message });
    }
    expect((await attempt(at(undefined, [apply('a'), apply('b')]))).error.code).toBe('DOWNGRADE');
    expect(await names('configmaps')).toEqual(['a']);
  });

  test('after an upgrade that has failed, the way back names what has run, and drops its steps', async ({
    expect,
  }) => {
    const { at, up, attempt, names, listed, troubles } = product();
    const two = at('2.0.0', [apply('a')]);
    await up(two);
    const migrate = task('migrate', { after: [apply('new')], run() {} });
    await attempt(at('3.0.0', [apply('a'), apply('late', undefined, { after: [failing(migrate)] })]));
    expect(await listed()).toMatchObject({ version: '2.0.0', begun: '3.0.0', ok: false });
    expect((await troubles(two))[0].message).toContain('2.0.0 is installed, 3.0.0 was begun');
    expect((await attempt(two)).error.message).toContain('may have changed the data: new, migrate, crash.');

    await up(two, { allowDowngrade: true });
    expect([await names('configmaps'), await troubles(two), (await listed()).begun]).toEqual([
      ['a'],
      [],
      undefined,
    ]);
  });

  test('a run that ends before any change has begun nothing, and --only finishes nothing', async ({
    expect,
  }) => {
    const { at, up, attempt, listed } = product();
    const one = at('1.0.0', [apply('a')]);
    await up(one);
    const never = apply('a', undefined, { ready: () => false, timeout: '3s' });
    expect((await attempt(at('2.0.0', [never]))).error.code).toBe('NOT_READY');
    expect(await listed()).toMatchObject({ ok: false });
    await up(one);
    expect(await listed()).toMatchObject({ version: '1.0.0', ok: true });

    await up(at('2.0.0', [apply('a'), apply('b')]), { only: 'b' });
    expect(await listed()).toMatchObject({ version: '1.0.0', begun: '2.0.0' });
  });

  test('a higher version prunes the steps that it has dropped, but not their data or a slip', async ({
    expect,
  }) => {
    const { at, up, attempt, names, changes, namespace } = product();
    await up(at('1.0.0', [apply('a'), apply('old', [configMap('old'), claim('data')])]));
    expect((await attempt(at('1.0.0', [apply('a')]))).error.code).toBe('NEEDS_PRUNE');
    const moved = at('2.0.0', [apply('a', undefined, { namespace: `${namespace}-x` })]);
    expect((await attempt(moved)).error.code).toBe('NEEDS_PRUNE');

    const two = at('2.0.0', [apply('a')]);
    expect(await changes(two)).toContain('delete ConfigMap/old');
    expect(Object.keys((await up(two)).kept)).toEqual(['PersistentVolumeClaim/data']);
    await up(two);
    expect([await names('configmaps'), await names('pvc')]).toEqual([['a'], ['data']]);
  });

  test.for([
    ['a manifest', (more) => apply('backup', [job('backup')], more)],
    ['a chart', (more) => helmChart('backup', { chart: chartWith({ 'a.yaml': job('backup') }), ...more })],
  ])('the Job of %s runs once for each upgrade, and rests in between', async ([, stepWith], { expect }) => {
    const { at, up, attempt, uidOf, changes, troubles } = product();
    const [seen, undone] = [[], []];
    const backup = stepWith({ when: onUpgrade() });
    const note = task('note', {
      when: onUpgrade(),
      with: { from: installed().map(({ version }) => version) },
      run: ({ from }) => void seen.push(from),
      undo: () => void undone.push('note'),
    });
    const release = (version, ...more) => at(version, [apply('a'), backup, note, ...more]);
    await up(release('1.0.0'));
    expect(await uidOf('job/backup')).toBeUndefined();

    await up(release('2.0.0'));
    const first = await uidOf('job/backup');
    expect([await changes(release('2.0.0')), await troubles(release('2.0.0'))]).toEqual([[], []]);
    const { removed, kept } = await up(release('2.0.0'), { prune: true });
    expect([removed, kept, undone, await uidOf('job/backup')]).toEqual([[], {}, [], first]);

    await attempt(release('3.0.0', failing([backup, note])));
    const second = await uidOf('job/backup');
    expect(second).not.toBe(first);
    // The data may be half migrated by now, so the backup of before stands.
    await up(release('3.0.1'));
    expect([await uidOf('job/backup'), seen]).toEqual([second, ['1.0.0', '2.0.0', '2.0.0']]);
  });

  test('a new try does not repeat a Job that an action has replaced, or that down has removed', async ({
    expect,
  }) => {
    const { at, up, attempt, options, uidOf, troubles } = product();
    const backup = apply('backup', [job('backup')], { when: onUpgrade() });
    const release = (version, ...more) =>
      at(version, [apply('data', [claim('data')], { wait: false }), backup, ...more], {
        actions: { backup: { steps: [backup] } },
      });
    await up(release('1.0.0'));
    const bad = release('2.0.0', failing([backup]));
    await attempt(bad);
    await runAction(bad, 'backup', options);
    const ofAction = await uidOf('job/backup');
    await attempt(bad);
    expect([ofAction, await uidOf('job/backup')]).toEqual([expect.any(String), ofAction]);

    await down(bad, options);
    expect((await troubles(bad))[0].message).toBe('it is not installed, and the kept data is that of 2.0.0');
    await up(release('2.0.1'));
    expect(await uidOf('job/backup')).toBeUndefined();
    await up(release('3.0.0'));
    expect(await uidOf('job/backup')).toBeDefined();
  });

  test('of two upgrades at once, the second finds that it is none', async ({ expect }) => {
    const { at, up, options } = product();
    const [entered, release] = [gate(), gate()];
    let runs = 0;
    const migrate = task('migrate', {
      when: onUpgrade(),
      async run() {
        runs += 1;
        entered.open();
        await release.opened;
      },
    });
    await up(at('1.0.0', [apply('a')]));
    const first = start(at('2.0.0', [apply('a'), migrate]), options);
    await entered.opened;
    const second = start(at('2.0.0', [apply('a'), migrate]), options);
    await second.event('lock');
    release.open();
    await succeeded(first.ended);
    expect([(await succeeded(second.ended)).statuses.migrate, runs]).toEqual(['skipped', 1]);
  });

  test('the version lasts as long as the data does', async ({ expect }) => {
    const { at, up, attempt, options, listed } = product();
    const [one, two] = ['1.0.0', '2.0.0'].map((version) => at(version, [apply('a', [claim('data')])]));
    await up(two);
    await succeeded(start(one, options, down).ended);
    expect([(await listed()).state, (await attempt(one)).error.code]).toEqual(['removed', 'DOWNGRADE']);
    await succeeded(start(one, { ...options, purge: true }, down).ended);
    await up(one);
  });

  test('an install from before versions is upgraded', async ({ expect }) => {
    const { at, up, attempt } = product();
    await up(at(undefined, [apply('a')]));
    const outputs = { before: installed() };
    await attempt(at('1.0.0', [apply('a'), failing([])], { outputs }));
    const { outputs: found } = await up(at('1.0.0', [apply('a')], { outputs }));
    expect(found.before).toEqual({ version: undefined, isUpgrade: true });
  });
});
