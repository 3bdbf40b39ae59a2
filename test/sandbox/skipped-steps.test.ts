import { describe, test } from 'vitest';
import { z } from 'zod';
import { all, group, input } from 'slipway';
import { kubectlApply, patch, prerequisite, secret, shell, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { claim, configMap } from '../support/objects.ts';
import { entriesOf } from '../support/recordings.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const on = input('on', z.boolean());
const turned = (value, more) => ({ inputs: { on: value }, ...more });
const maps = (id, more) => kubectlApply(id, { objects: [configMap(id)], ...more });
const lacks = (name) => task('lacks', { run: async (_, { kube }) => !(await kube.get(`cm/${name}`)) });

describe.concurrent.each(WAYS)('in $way', ({ stepOf }) => {
  test('a step that is turned off goes, but for its data, and comes back to that', async ({ expect }) => {
    const { install, diff, kube, names } = cluster();
    const steps = () =>
      group('g', { when: on }, () => [
        stepOf([configMap('c'), claim('data')]),
        secret('login', { keys: { password: { generate: 16 } } }),
      ]);
    const data = async () => [
      (await kube.get('pvc/data')).metadata.uid,
      (await kube.get('secret/login')).data,
    ];
    await install(steps(), turned(true));
    const before = await data();
    expect(actionsIn(await diff(steps(), turned(false)))).toMatchObject({
      'ConfigMap/c': 'delete',
      'PersistentVolumeClaim/data': 'keep',
      'Secret/login': 'keep',
    });
    await install(steps(), turned(false));
    expect([await names('cm'), (await install(steps())).started]).toEqual([[], []]);
    await install(steps(), turned(true));
    expect([await names('cm'), await data()]).toEqual([['c'], before]);
  });

  test('"only" removes it, and no other step that is off', async ({ expect }) => {
    const { install, diff, names } = cluster();
    const steps = () => [
      group('g', { when: on }, () => stepOf([configMap('c')])),
      maps('other', { when: on }),
    ];
    await install(steps(), turned(true));
    const options = turned(false, { only: 'g' });
    const foretold = actionsIn(await diff(steps(), options));
    await install(steps(), options);
    expect([foretold['ConfigMap/c'], foretold['ConfigMap/other'], await names('cm')]).toEqual([
      'delete',
      undefined,
      ['other'],
    ]);
  });
});

describe.concurrent('a step that is turned off', () => {
  test('takes back its patch, its prerequisite, and the steps that are skipped with it', async ({
    expect,
  }) => {
    const { install, kube, names, namespace } = cluster();
    const steps = (when) => {
      const detect = (context) => context.kube.get('cm/operator');
      const operator = prerequisite('p', {
        name: namespace,
        namespace,
        when,
        detect,
        install: () => maps('operator'),
      });
      return [
        patch('label', { resource: 'cm/base', labels: { a: 'b' }, after: maps('base'), when }),
        maps('user', { when: operator.map((found) => found !== undefined) }),
      ];
    };
    await install(steps(true));
    await install(steps(false));
    expect([await names('cm'), (await kube.get('cm/base')).metadata.labels]).toEqual([['base'], undefined]);
  });

  test('is undone once, and stays done where nothing has undone it', async ({ expect }) => {
    const { install } = cluster();
    const calls = [];
    const once = (id, more) => task(id, { once: true, when: on, run: () => void calls.push(id), ...more });
    const steps = [
      once('bucket', { undo: (_, { purge }) => void calls.push(purge ? 'purge' : 'undo') }),
      once('migrate', { after: maps('db') }),
      once('fill-cache', { after: maps('cache', { when: on }) }),
      once('fill-disk', { after: kubectlApply('disk', { objects: [claim('disk')], when: on }) }),
    ];
    const callsOf = async (options) => (await install(steps, options), calls.splice(0).toSorted());
    await callsOf(turned(true));
    expect([await callsOf(turned(false)), await callsOf()]).toEqual([['undo'], []]);
    expect(await callsOf(turned(true))).toEqual(['bucket', 'fill-cache']);
    expect([await callsOf(turned(false)), await callsOf({ purge: true })]).toEqual([['undo'], ['purge']]);
  });

  test('leaves no gap in the order of the others', async ({ expect }) => {
    const { install, kube, namespace } = cluster();
    const steps = [maps('c', { after: maps('b', { when: on, after: maps('a') }) })];
    await install(steps, turned(true));
    await install(steps, turned(false));
    expect(JSON.parse((await entriesOf(kube, namespace)).c).after).toEqual(['a']);
  });

  test("by a task, or by someone else's object, goes too", async ({ expect }) => {
    const { install, diff, kube, createNamespace, names } = cluster();
    await createNamespace();
    await kube.create(configMap('flags', { debug: 'yes' }));
    let isWanted = true;
    const steps = [
      maps('a', { when: task('flag', { run: () => isWanted }) }),
      maps('b', { when: waitFor('flags', { resource: 'cm/flags' }).map(({ data }) => data.debug === 'yes') }),
    ];
    await install(steps);
    isWanted = false;
    await kube.patch('cm/flags', { data: { debug: 'no' } });
    expect(actionsIn(await diff(steps))).toEqual({ 'ConfigMap/b': 'delete' });
    await install(steps);
    expect(await names('cm')).toEqual(['flags']);
  });
});

describe.concurrent('a step that is skipped because it is installed', () => {
  test('stays with its group, even with prune, until something else turns it off', async ({ expect }) => {
    const { install, names } = cluster();
    const when = all({ on, isMissing: lacks('a') }).map((given) => given.on && given.isMissing);
    const steps = group('g', { when }, () => [maps('a'), maps('b')]);
    await install(steps, turned(true));
    const { kept } = await install(steps, { prune: true });
    expect([kept['ConfigMap/b'], await names('cm')]).toEqual([
      expect.stringContaining('because "lacks" finds it installed'),
      ['a', 'b'],
    ]);
    await install(steps, turned(false));
    expect(await names('cm')).toEqual([]);
  });

  test('stays until prune where a program has looked', async ({ expect }) => {
    const { install, namespace } = cluster();
    const found = shell('found', {
      run: async (_, { $ }) => (await $`kubectl get cm a --namespace ${namespace} --ignore-not-found`).stdout,
    });
    const steps = [maps('a', { when: found.map((text) => text === '') })];
    await install(steps);
    expect([
      (await install(steps)).kept['ConfigMap/a'],
      (await install(steps, { prune: true })).removed,
    ]).toEqual([expect.stringContaining('Pass --prune'), ['ConfigMap/a']]);
  });
});
