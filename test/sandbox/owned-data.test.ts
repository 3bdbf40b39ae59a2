import { describe, test } from 'vitest';
import { helmChart, kubectlApply, secret } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import {
  claim,
  configMap,
  deployment,
  hook,
  NOWHERE,
  object,
  statefulSet,
  widgets,
} from '../support/objects.ts';
import { actionsIn, ownedBy, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const ONLY_PURGE = 'only --purge deletes it';
const CLAIM = 'PersistentVolumeClaim/data-db-0';

const database = (policy = { whenDeleted: 'Delete' }, spec = {}) => {
  const set = statefulSet('db');
  return { ...set, spec: { ...set.spec, persistentVolumeClaimRetentionPolicy: policy, ...spec } };
};
const mounting = (name, claimName, spec) =>
  deployment(name, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] }, spec);

/** With no owner left, the garbage collector will never come for it. */
async function safeUidOf({ kube }, spec) {
  const { uid, ownerReferences, deletionTimestamp } = (await kube.get(spec))?.metadata ?? {};
  return ownerReferences || deletionTimestamp ? 'at risk' : uid;
}

describe.concurrent.each(WAYS)('in $way', ({ stepOf }) => {
  const installed = async (objects, expect) => {
    const subject = cluster();
    await subject.install([stepOf([configMap('c'), ...objects])]);
    const read = async () => (await subject.kube.get('pvc/data-db-0')).metadata;
    await expect.poll(async () => (await read()).ownerReferences).toHaveLength(1);
    return { ...subject, uid: (await read()).uid };
  };

  test('down keeps the claims of a StatefulSet that would delete them, until a purge', async ({ expect }) => {
    const subject = await installed([database()], expect);
    const { kept, removed } = await subject.remove();
    expect([kept[CLAIM], await safeUidOf(subject, 'pvc/data-db-0')]).toEqual([ONLY_PURGE, subject.uid]);
    expect(removed).toEqual(expect.arrayContaining(['StatefulSet/db', 'ConfigMap/c']));
    expect((await subject.remove([], { purge: true })).removed).toContain(CLAIM);
  });

  test('so does a run that drops it, as diff foretells', async ({ expect }) => {
    const subject = await installed([database()], expect);
    const smaller = [stepOf([configMap('c')])];
    expect(actionsIn(await subject.diff(smaller))).toMatchObject({
      'StatefulSet/db': 'delete',
      [CLAIM]: 'keep',
    });
    expect(actionsIn(await subject.diff(smaller, { purge: true }))[CLAIM]).toBe('delete');
    const { kept, removed } = await subject.install(smaller);
    expect([kept, removed, await safeUidOf(subject, 'pvc/data-db-0')]).toEqual([
      { [CLAIM]: ONLY_PURGE },
      ['StatefulSet/db'],
      subject.uid,
    ]);
  });

  test('so does recreate', async ({ expect }) => {
    const { install, kube, uid } = await installed([database()], expect);
    const { removed } = await install([
      stepOf([configMap('c'), database(undefined, { serviceName: 'other' })], { recreate: true }),
    ]);
    const { metadata } = await kube.get('pvc/data-db-0');
    expect([removed, metadata.uid, metadata.deletionTimestamp]).toEqual([['StatefulSet/db'], uid, undefined]);
  });

  test('scaling down needs a purge where that deletes claims', async ({ expect }) => {
    const { install, attempt, diff, names } = cluster();
    const sized = (replicas) => [stepOf([database({ whenScaled: 'Delete' }, { replicas })])];
    await install(sized(2));
    expect(JSON.stringify(await diff(sized(1)))).toMatch(/the run would stop: .*data-db-1/);
    const { error } = await attempt(sized(1));
    expect([error.code, await names('pods')]).toEqual(['NEEDS_PURGE', ['db-0', 'db-1']]);
    await install(sized(1), { purge: true });
    await expect.poll(() => names('pvc')).toEqual(['data-db-0']);
  });

  test("an operator's claim keeps its resource and the operator, at any depth, and goes with a purge", async ({
    expect,
  }) => {
    const { install, attempt, remove, kube, names } = cluster();
    const { crd, widget, apiVersion } = widgets({ status: false });
    const operator = kubectlApply('operator', { objects: [crd, deployment('operator')] });
    const later = kubectlApply('later', { objects: [configMap('later')] });
    const plan = (...objects) => [later, stepOf([configMap('c'), ...objects], { after: operator })];
    await install(plan(widget('db')));
    const owner = await kube.get({ apiVersion, kind: 'Widget', name: 'db' });
    await kube.create(ownedBy(await kube.create(ownedBy(owner, configMap('between'))), claim('data')));

    const dropping = await attempt(plan());
    expect([dropping.error?.code, dropping.kept['PersistentVolumeClaim/data'], dropping.removed]).toEqual([
      undefined,
      ONLY_PURGE,
      [],
    ]);
    const { kept, removed } = await remove();
    expect([
      kept['Widget/db'],
      await names('deploy'),
      removed.filter((one) => one.startsWith('ConfigMap')).toSorted(),
    ]).toEqual([
      expect.stringMatching(/^it owns PersistentVolumeClaim\/\S+\/data/),
      ['operator'],
      ['ConfigMap/c', 'ConfigMap/later'],
    ]);
    expect((await remove([], { purge: true })).removed).toEqual(
      expect.arrayContaining(['Widget/db', 'PersistentVolumeClaim/data']),
    );
    expect(await names('pvc')).toEqual([]);
  });

  test('a purge keeps a claim that another install has since come to use', async ({ expect }) => {
    const subject = cluster();
    const [plan, second] = [[stepOf([statefulSet('db')])], { instance: `${subject.namespace}-second` }];
    await subject.install(plan);
    await subject.remove();
    const uid = await safeUidOf(subject, 'pvc/data-db-0');
    await subject.install(plan, second);
    const { kept } = await subject.remove([], { purge: true });
    expect([kept[CLAIM], await safeUidOf(subject, 'pvc/data-db-0')]).toEqual([
      expect.stringMatching(/^it is in use by StatefulSet\/\S+\/db/),
      uid,
    ]);
    await subject.remove([], second);
    expect((await subject.remove([], { purge: true })).kept[CLAIM]).toContain(
      `also owned by "${second.instance}"`,
    );
    expect((await subject.remove([], { ...second, purge: true })).removed).toContain(CLAIM);
  });
});

describe.concurrent('data that something else owns or uses', () => {
  test('is cut loose from a built-in owner, also from one without a namespace', async ({ expect }) => {
    const subject = cluster();
    const { install, remove, kube, namespace, names } = subject;
    const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', namespace);
    await install([kubectlApply('m', { objects: [role, configMap('c')] })]);
    const kept = object('v1', 'Secret', 'key', { metadata: { annotations: { 'slipway/keep': 'true' } } });
    const made = [
      await kube.create(ownedBy(await kube.get(`clusterrole/${namespace}`), claim('data'))),
      await kube.create(ownedBy(await kube.get('cm/c'), kept)),
    ];
    await kube.create(ownedBy(await kube.get('cm/c'), object('v1', 'Secret', 'plain')));
    expect((await remove()).kept).toMatchObject({
      'PersistentVolumeClaim/data': ONLY_PURGE,
      'Secret/key': ONLY_PURGE,
    });
    expect([await safeUidOf(subject, 'pvc/data'), await safeUidOf(subject, 'secret/key')]).toEqual(
      made.map(({ metadata }) => metadata.uid),
    );
    await expect.poll(() => names('secrets')).toEqual(['key']);
  });

  test("does not include a pod's ephemeral volume", async ({ expect }) => {
    const { install, remove, names } = cluster();
    const volumes = [{ name: 'scratch', ephemeral: { volumeClaimTemplate: { spec: claim('').spec } } }];
    await install([kubectlApply('m', { objects: [deployment('web', { volumes })] })]);
    expect(Object.keys((await remove()).kept)).toEqual([expect.stringMatching(/^Namespace/)]);
    await expect.poll(() => names('pvc')).toEqual([]);
  });

  test("outlives a purge for someone's workload, even one with no pod, and not for our own", async ({
    expect,
  }) => {
    const { install, remove, kube, names } = cluster();
    await install([
      secret('login', { keys: { password: { generate: 12 } } }),
      kubectlApply('data', { objects: [claim('theirs'), claim('ours')], wait: false }),
      kubectlApply('web', { objects: [mounting('web', 'ours')] }),
    ]);
    await kube.create(mounting('backup', 'theirs', { replicas: 0 }));
    await kube.create(deployment('reader', { container: { envFrom: [{ secretRef: { name: 'login' } }] } }));
    expect((await remove([], { purge: true })).kept).toMatchObject({
      'PersistentVolumeClaim/theirs': expect.stringMatching(/^it is in use by Deployment\/\S+\/backup$/),
      'Secret/login': expect.stringMatching(/^it is in use by Deployment\/\S+\/reader/),
    });
    expect([await names('pvc'), await names('secrets')]).toEqual([['theirs'], ['login']]);
  });
});

describe.concurrent('a chart', () => {
  const fresh = () => cluster();
  const appOf = (objects, options) => [
    helmChart('app', { chart: chartWith({ 'all.yaml': objects }), ...options }),
  ];
  const hooked = (events, one) => ({ ...one, metadata: { ...one.metadata, ...hook(events) } });

  test('the rollback of a first install keeps the claims', async ({ expect }) => {
    const subject = fresh();
    const broken = appOf([database(), deployment('web', NOWHERE)], {
      rollbackOnFailure: true,
      giveUpAfter: '2s',
    });
    const { error, kept } = await subject.attempt(broken);
    expect([error.message, kept[CLAIM], await safeUidOf(subject, 'pvc/data-db-0')]).toEqual([
      expect.stringContaining('so it has been uninstalled'),
      ONLY_PURGE,
      expect.stringMatching(/^[\da-f-]{36}$/),
    ]);
  });

  test('a claim that is a hook is not made anew without a purge: not by an upgrade, a repair or an install', async ({
    expect,
  }) => {
    const subject = fresh();
    const { install, attempt, diff, remove, kube } = subject;
    const version = (k) => appOf([hooked('pre-install,pre-upgrade', claim('data')), configMap('c', { k })]);
    const first = version('1');
    await install(first);
    const uid = await safeUidOf(subject, 'pvc/data');
    const refusal = /has a hook that would replace PersistentVolumeClaim\/\S+\/data, but only --purge/;
    expect((await diff(version('2')))[0].changes[0].note).toMatch(refusal);
    expect((await attempt(version('2'))).error).toMatchObject({
      code: 'NEEDS_PURGE',
      message: expect.stringMatching(refusal),
    });

    await kube.delete('cm/c');
    await install(first);
    expect((await kube.get('cm/c')).data).toEqual({ k: '1' });
    await remove();
    expect([(await attempt(first)).error.code, await safeUidOf(subject, 'pvc/data')]).toEqual([
      'NEEDS_PURGE',
      uid,
    ]);
    expect((await install(first, { purge: true })).removed).toEqual(['PersistentVolumeClaim/data']);
  });

  test('down leaves a hook that another release has since made, and runs none in its place', async ({
    expect,
  }) => {
    const { install, remove, kube, helm: runHelm, names } = fresh();
    const hooks = [
      hooked('pre-install', configMap('setup')),
      hooked('pre-install,pre-delete', configMap('both')),
    ];
    await install(appOf([...hooks, hooked('pre-install', configMap('ours')), configMap('c')]));
    await runHelm(['install', 'other', chartWith({ 'all.yaml': hooks })]);
    const uids = async () =>
      (await kube.list('cm'))
        .filter(({ metadata }) => /setup|both/.test(metadata.name))
        .map(({ metadata }) => metadata.uid);
    const theirs = await uids();
    const { kept } = await remove();
    expect([kept['ConfigMap/setup'], await names('cm'), await uids()]).toEqual([
      expect.stringContaining('has taken its name'),
      ['both', 'setup'],
      theirs,
    ]);
  });

  test("a hook does not take the place of a person's object", async ({ expect }) => {
    const { attempt, kube, createNamespace } = fresh();
    await createNamespace();
    await kube.create(configMap('setup', { by: 'a person' }));
    const { error } = await attempt(appOf([hooked('pre-install', configMap('setup'))]));
    expect([error.code, (await kube.get('cm/setup')).data]).toEqual(['CONFLICT', { by: 'a person' }]);
  });
});
