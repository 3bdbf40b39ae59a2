import { describe, expect, test } from 'vitest';
import { defineStep, group, sensitive } from 'slipway';
import { clusterFromKubeconfig } from 'slipway/kube';
import { existingCluster, kubectlApply, shell, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import {
  claim,
  configMap,
  deployment,
  job,
  NOWHERE,
  object,
  statefulSet,
  HELD,
  widgets,
} from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { proxyTo } from '../support/servers.ts';
import { timingOut } from '../support/timeouts.ts';

const fresh = useCluster();
const step = (id, objects, options) => kubectlApply(id, { objects, ...options });
const maps = (id, ...names) =>
  step(
    id,
    names.map((name) => configMap(name, { k: 'v' })),
  );
const uidOf = async ({ kube }, spec) => (await kube.get(spec))?.metadata.uid;

describe.concurrent('a second run', () => {
  test('changes nothing, not even the record', async () => {
    const { install, kube, namespace } = fresh();
    const steps = () => [
      step('m', [configMap('c'), deployment('web')]),
      task('t', { run: () => 1, undo() {} }),
    ];
    const versions = async () => {
      const record = await kube.list('secrets', {
        namespace: 'slipway',
        selector: { 'slipway/record': namespace },
      });
      const objects = [...record, await kube.get('cm/c'), await kube.get(`ns/${namespace}`)];
      return objects.map(({ metadata }) => metadata.resourceVersion);
    };
    await install(steps());
    const before = await versions();
    await install(steps());
    expect([before.length, await versions()]).toEqual([4, before]);
    expect(await kube.get(`lease/slipway.${namespace}`, { namespace: 'slipway' })).toBeUndefined();
  });

  test('repairs what a person has deleted or edited, and owns what it makes again', async () => {
    const { install, remove, kube, kubectl, names } = fresh();
    await install([maps('m', 'deleted', 'edited')]);
    await kubectl(['delete', 'cm/deleted']);
    await kubectl(['patch', 'cm/edited', '--patch={"data":{"k":"other"}}']);
    const { warnings } = await install([maps('m', 'deleted', 'edited')]);
    expect([warnings, (await kube.get('cm/edited')).data, await names('cm')]).toEqual([
      [],
      { k: 'v' },
      ['deleted', 'edited'],
    ]);
    await remove();
    expect(await names('cm')).toEqual([]);
  });

  test('does not repeat a Job that its time to live has removed, until the Job changes', async ({
    expect,
  }) => {
    const { install, names } = fresh();
    const actionWith = async (image) => {
      const applied = step('m', [job('j', { container: { image } }, { ttlSecondsAfterFinished: 0 })]);
      const { outputs } = await install([], { outputs: { applied } });
      await expect.poll(() => names('jobs')).toEqual([]);
      return outputs.applied.objects[0].action;
    };
    expect([await actionWith('a'), await actionWith('a'), await actionWith('b')]).toEqual([
      'created',
      'unchanged',
      'created',
    ]);
  });

  test('repeats a task, unless it is once and its values are the same', async () => {
    const { install, attempt, remove } = fresh();
    const calls = [];
    const outputs = (size, ready) => ({
      always: task('always', { run: () => void calls.push('always') }),
      once: task('once', {
        once: true,
        with: { size, token: sensitive('hunter2hunter2') },
        run: (values) => (calls.push('once'), { ...values, at: new Date(size), tags: new Set(['a']) }),
        ready,
      }),
      shell: shell('shell', { once: true, run: (_, { $ }) => $`echo $RANDOM$RANDOM` }).map(
        ({ stdout }) => stdout,
      ),
    });
    const neverReady = (_, { giveUp }) => giveUp('not ready');
    expect((await attempt([], { outputs: outputs(1, neverReady) })).error.code).toBe('NOT_READY');
    const [second, third] = [
      await install([], { outputs: outputs(1) }),
      await install([], { outputs: outputs(2) }),
    ];
    expect(second.outputs.once).toEqual({
      size: 1,
      token: 'hunter2hunter2',
      at: new Date(1),
      tags: new Set(['a']),
    });
    expect(JSON.stringify(second.result)).not.toContain('hunter2');
    expect([third.outputs.shell, third.outputs.once.size]).toEqual([second.outputs.shell, 2]);
    await remove();
    await install([], { outputs: outputs(2) });
    expect([calls.filter((one) => one === 'once').length, calls.length]).toEqual([3, 7]);
  });

  test('with "only", runs a step and what it needs, and prunes nothing of the others', async () => {
    const { install, attempt, names } = fresh();
    const plan = (ofA, ofB, ofC) => {
      const a = maps('a', ...ofA);
      return [group('g', { after: a }, () => maps('b', ...ofB)), maps('c', ...ofC)];
    };
    await install([...plan(['a1'], ['b1', 'b2', 'moves'], ['c1', 'c2']), maps('d', 'd1')]);
    const { statuses, removed } = await install(plan(['a1', 'a2'], ['b1'], ['moves']), {
      only: 'g',
      prune: true,
    });
    expect([statuses, removed]).toEqual([{ a: 'ready', 'g/b': 'ready' }, ['ConfigMap/b2']]);
    expect(await names('cm')).toEqual(['a1', 'a2', 'b1', 'c1', 'c2', 'd1', 'moves']);
    expect((await attempt(plan(['a'], ['b'], ['c']), { only: 'g/x' })).error.message).toContain(
      'Did you mean "g/b"?',
    );
  });
});

describe.concurrent('pruning', () => {
  test('comes once the new objects are ready, and not after a failure', async () => {
    const { install, attempt, begin, kube, names } = fresh();
    await install([maps('m', 'old')]);
    expect((await attempt([step('m', [deployment('web', {}, { replicas: -1 })])])).error.code).toBe(
      'INVALID_OBJECT',
    );
    const running = begin([step('m', [deployment('web', NOWHERE)])]);
    await running.progress(/0 of 1 pods/);
    expect(await names('cm')).toEqual(['old']);
    await kube.patch('deploy/web', { spec: { template: { spec: { nodeSelector: null } } } });
    expect([(await succeeded(running.ended)).removed, await names('cm')]).toEqual([['ConfigMap/old'], []]);
  });

  test('spares an object that has moved to another step, and renaming a step deletes nothing', async () => {
    const cluster = fresh();
    await cluster.install([maps('a', 'stays', 'moves')]);
    const uids = () => Promise.all([uidOf(cluster, 'cm/stays'), uidOf(cluster, 'cm/moves')]);
    const before = await uids();
    const first = maps('renamed', 'stays');
    const later = step('b', [configMap('moves', { k: 'v' })], { after: first });
    const { removed, kept } = await cluster.install([later]);
    expect([removed, kept, await uids()]).toEqual([[], {}, before]);
    expect((await cluster.remove()).removed).toEqual(['ConfigMap/moves', 'ConfigMap/stays']);
  });

  test('leaves a claim until a purge', async () => {
    const { install, names } = fresh();
    await install([step('m', [configMap('c'), claim('data')])]);
    expect((await install([maps('m', 'c')])).kept).toEqual({
      'PersistentVolumeClaim/data': 'only --purge deletes it',
    });
    await install([maps('m', 'c')], { purge: true });
    expect(await names('pvc')).toEqual([]);
  });

  test('what two instances hold goes with the last of them, and each leaves the other alone', async () => {
    const { install, remove, kube, names, namespace } = fresh();
    const [one, two] = ['one', 'Two_'].map((name) => ({ instance: `${namespace}.${name}`, purge: true }));
    await install([maps('m', 'shared', 'one')], one);
    await install([maps('m', 'shared', 'two')], two);
    expect((await install([maps('m', 'one')], one)).kept).toEqual({
      'ConfigMap/shared': `it is also owned by "${two.instance}"`,
    });
    await install([step('m', [configMap('shared', { k: 'free to change' }), configMap('two')])], two);
    await remove([], one);
    expect(await names('cm')).toEqual(['shared', 'two']);
    await remove([], two);
    expect(await kube.get(`ns/${namespace}`)).toBeUndefined();
  });
});

describe.concurrent('what Slipway did not make', () => {
  test('is never deleted: not what it found, nor what has taken a name, even as a copy with the mark', async () => {
    const { install, remove, kube, createNamespace, names } = fresh();
    await createNamespace();
    await kube.create(configMap('found', { k: 'v' }));
    await install([maps('m', 'found', 'replaced', 'copied', 'reapplied', 'ours')]);
    for (const name of ['replaced', 'copied', 'reapplied']) {
      const { annotations } = (await kube.get(`cm/${name}`)).metadata;
      await kube.delete(`cm/${name}`);
      await kube.create(configMap(name, { k: 'v' }, name === 'replaced' ? {} : { annotations }));
    }
    const taken = 'another object has taken its name, and Slipway did not make that one';
    expect((await install([maps('m', 'found', 'copied', 'reapplied', 'ours')], { only: 'm' })).kept).toEqual({
      'ConfigMap/replaced': taken,
    });
    const { kept, removed } = await remove([], { purge: true });
    expect([removed, kept['ConfigMap/found']]).toEqual([
      ['ConfigMap/ours'],
      expect.stringContaining('it was there before'),
    ]);
    expect(await names('cm')).toEqual(['copied', 'found', 'reapplied', 'replaced']);
  });

  test('is taken over by "adopt"', async () => {
    const { install, remove, kube, createNamespace, names } = fresh();
    await createNamespace();
    await kube.create(configMap('c', { k: 'theirs' }));
    await install([step('m', [configMap('c', { k: 'ours' })], { adopt: true })]);
    expect((await kube.get('cm/c')).data).toEqual({ k: 'ours' });
    await remove();
    expect(await names('cm')).toEqual([]);
  });

  test('gives up the fields of a client-side apply, so that a dropped one goes', async () => {
    const { install, kube, kubectl, createNamespace } = fresh();
    await createNamespace();
    await kubectl(['apply', '--filename=-'], {
      input: JSON.stringify(configMap('c', { changed: '1', dropped: '1' })),
    });
    await install([step('m', [configMap('c', { changed: '2' })])], { adopt: true, prune: true });
    const { data, metadata } = await kube.get('cm/c');
    expect([data, Object.keys(metadata.annotations), metadata.managedFields.length]).toEqual([
      { changed: '2' },
      [expect.stringContaining('installs.slipway/')],
      1,
    ]);
  });

  test("keeps a namespace and a CRD that hold someone else's objects, until those are gone", async () => {
    const { install, remove, kube, namespace } = fresh();
    const { crd, widget, apiVersion } = widgets({ status: false });
    await install([step('m', [crd, widget('ours')])]);
    await kube.create(widget('theirs'));
    const reason = `it would take other objects with it: Widget/${namespace}/theirs`;
    expect((await remove([], { purge: true })).kept).toEqual({
      [`CustomResourceDefinition/${crd.metadata.name}`]: reason,
      [`Namespace/${namespace}`]: reason,
    });
    await kube.delete({ apiVersion, kind: 'Widget', name: 'theirs' });
    await remove([], { purge: true });
    expect([await kube.get(`crd/${crd.metadata.name}`), await kube.get(`ns/${namespace}`)]).toEqual([
      undefined,
      undefined,
    ]);
  });
});

describe.concurrent('recreate', () => {
  const frozen = (data, name = 'c') => ({ ...configMap(name, data), immutable: true });

  test('replaces an object whose immutable field changes, unless the new one is invalid', async () => {
    const { install, attempt, kube } = fresh();
    await install([step('m', [frozen({ a: '1' })])]);
    expect((await attempt([step('m', [frozen({ a: '2' })])])).error.message).toContain(
      'Set "recreate: true"',
    );
    expect((await attempt([step('m', [frozen({ 'bad key': '2' })], { recreate: true })])).error.code).toBe(
      'INVALID_OBJECT',
    );
    expect((await kube.get('cm/c')).data).toEqual({ a: '1' });
    await install([step('m', [frozen({ a: '2' })], { recreate: true })]);
    expect((await kube.get('cm/c')).data).toEqual({ a: '2' });
  });

  test('runs a failed Job again', async () => {
    const cluster = fresh();
    const doomed = job('j', NOWHERE, { activeDeadlineSeconds: 1 });
    const attempt = () => cluster.attempt([step('m', [doomed], { recreate: true })]);
    await attempt();
    const first = await uidOf(cluster, 'job/j');
    expect((await attempt()).error.message).toContain('DeadlineExceeded');
    expect(await uidOf(cluster, 'job/j')).not.toBe(first);
  });

  test('deletes neither what was found, nor a claim', async () => {
    const { install, attempt, kube, createNamespace } = fresh();
    await createNamespace();
    await kube.create(frozen({ a: '1' }));
    await install([step('m', [claim('data')])]);
    const errorOf = async (one) =>
      (await attempt([step('m', [one], { recreate: true, force: true })])).error.message;
    expect(await errorOf(frozen({ a: '2' }))).toContain('is not deleted: it was there before');
    expect(await errorOf(claim('data', { accessModes: ['ReadWriteMany'] }))).toContain(
      'is not deleted: only --purge',
    );
  });
});

describe.concurrent('down', () => {
  test('goes in reverse, waits for a finalizer, names it, and strips none', async () => {
    const { install, beginDown, kube, names } = fresh();
    const { crd, widget, apiVersion } = widgets({ status: false });
    const operator = step('operator', [crd, deployment('operator')]);
    const between = task('between', { after: operator, run() {} });
    await install([step('resource', [widget('w', { metadata: HELD })], { after: between })]);

    const { error, diagnosis, statuses } = await timingOut(
      6000,
      () => beginDown([], { timeout: '6s' }),
      (stuck) => stuck.suspicion(/finalizer/),
    );
    expect([error.message, diagnosis.cause]).toEqual([
      expect.stringContaining('is held by the finalizer example.com/hold'),
      'finalizer',
    ]);
    expect([statuses.operator, await names('deploy')]).toEqual(['blocked', ['operator']]);

    const running = beginDown();
    await running.progress(/held by the finalizer/);
    await kube.patch({ apiVersion, kind: 'Widget', name: 'w' }, { metadata: { finalizers: null } });
    expect((await succeeded(running.ended)).removed).toEqual(['Widget/w', 'Deployment/operator']);
    expect(await names('pods')).toEqual([]);
  });

  test('runs undo with what was recorded, whatever "when" says today, and after a failure too', async () => {
    const { attempt, remove } = fresh();
    const undone = [];
    const undo = (values, { log }, result) => (log(`token ${values.token}`), undone.push([values, result]));
    const plan = (when, name) => {
      const made = task('made', {
        when,
        with: { name, token: sensitive('hunter2') },
        run: () => 'id-7',
        undo,
      });
      return [task('broke', { with: { made }, run: () => Promise.reject(new Error('half-way')), undo })];
    };
    await attempt(plan(true, 'then'));
    const { logs } = await remove(plan(false, 'now'));
    expect(undone).toEqual([
      [{ made: 'id-7' }, undefined],
      [{ name: 'then', token: 'hunter2' }, 'id-7'],
    ]);
    expect(logs).toContain('token [redacted]');
    await remove(plan(true, 'now'));
    expect(undone).toHaveLength(2);
  });

  test('reports an undo whose step is no longer in the plan', async () => {
    const { install, remove } = fresh();
    await install([task('bucket', { run() {}, undo() {} })]);
    expect((await remove()).kept).toEqual({
      'the undo of "bucket"': expect.stringContaining('its step is no longer in the plan'),
    });
    await remove([], { purge: true });
    expect((await remove()).kept).toEqual({});
  });

  test("keeps a StatefulSet's claims for the next install, and purges them when asked", async () => {
    const cluster = fresh();
    const steps = () => [step('db', [statefulSet('db')])];
    await cluster.install(steps());
    const uid = await uidOf(cluster, 'pvc/data-db-0');
    expect((await cluster.remove()).kept['PersistentVolumeClaim/data-db-0']).toBe('only --purge deletes it');
    expect([
      (await cluster.install(steps(), { purge: true })).kept,
      await uidOf(cluster, 'pvc/data-db-0'),
    ]).toEqual([{}, uid]);
    expect((await cluster.remove([], { purge: true })).removed).toEqual([
      'StatefulSet/db',
      'PersistentVolumeClaim/data-db-0',
      `Namespace/${cluster.namespace}`,
    ]);
  });

  test("removes what a step of the user's holds, and calls its destroy", async () => {
    const { install, remove, names } = fresh();
    const destroyed = [];
    const login = defineStep({
      kind: 'login',
      cluster: 'required',
      apply: async ({ user }, { objects }) => (await objects.apply([object('v1', 'Secret', user)]))[0].name,
      destroy: (options, _context, result) => destroyed.push([options, result]),
    });
    await install([login('l', { user: 'ann' })]);
    await install([login('l', { user: 'bob' })]);
    expect(await names('secrets')).toEqual(['bob']);
    await remove([login('l', { user: 'eve' })]);
    expect([await names('secrets'), destroyed]).toEqual([[], [[{ user: 'bob' }, 'bob']]]);
  });

  test('reaches a second cluster that "when" has since turned off, and reports one that the plan has lost', async ({
    onTestFinished,
  }) => {
    const { install, remove, namespace, names } = fresh();
    const second = await ownSandbox({}, onTestFinished);
    const steps = (when) => {
      const near = maps('near', 'near');
      const far = group('far', { when, after: near }, () => {
        const cluster = existingCluster('cluster', {
          kubeconfigText: second.cluster.kubeconfig.replaceAll('"sandbox"', '"far"'),
        });
        return step('m', [configMap('far')], { cluster });
      });
      return [near, far];
    };
    await install(steps(true));
    expect((await install([maps('near', 'near')])).kept).toEqual({
      [`what was installed at ${second.cluster.server}`]: 'the plan no longer leads to that cluster',
    });
    expect((await remove(steps(false))).removed).toEqual(['ConfigMap/far', 'ConfigMap/near']);
    expect([await second.kube.get('cm/far', { namespace }), await names('cm')]).toEqual([undefined, []]);
  });

  test('deletes an aggregating role before its parts, whose going would bring it back', async ({
    onTestFinished,
  }) => {
    const { install, remove, namespace, kubeconfigText } = fresh();
    const role = (name, more) =>
      object('rbac.authorization.k8s.io/v1', 'ClusterRole', `${namespace}-${name}`, more);
    const labels = { [namespace]: 'part' };
    const parts = ['a', 'b'].map((name) =>
      role(name, { metadata: { name: `${namespace}-${name}`, labels } }),
    );
    const whole = role('whole', { aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] } });
    const deleted = [];
    const kubeconfig = await proxyTo(
      kubeconfigText,
      ({ method, url }, _response, forward) => {
        if (method === 'DELETE' && url.includes('/clusterroles/'))
          deleted.push(url.split('?')[0].split('-').at(-1));
        return forward();
      },
      { cleanUp: onTestFinished },
    );
    await install([step('roles', [...parts, whole])]);
    await remove([], { cluster: clusterFromKubeconfig(kubeconfig) });
    expect([deleted[0], new Set(deleted).size]).toEqual(['whole', 3]);
  });

  test('asks first, and removes nothing on a no', async () => {
    const { install, beginDown, names, namespace } = fresh();
    await install([maps('m', 'c')]);
    const asked = [];
    const { error } = await beginDown([], { confirm: (removal) => !asked.push(removal) }).ended;
    expect([error.message, await names('cm')]).toEqual(['Nothing was removed.', ['c']]);
    expect(asked).toEqual([
      { instance: namespace, steps: ['m'], clusters: [expect.objectContaining({ name: 'sandbox' })] },
    ]);
  });
});
