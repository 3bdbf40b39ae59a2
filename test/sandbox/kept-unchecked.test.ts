import { describe, test } from 'vitest';
import { helmChart, kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { claim, configMap, database, secretWith } from '../support/objects.ts';
import { ownedBy, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const FOUND = 'it was there before, and Slipway did not make it';

describe.concurrent.each(WAYS)('a user who may not list claims, in $way,', ({ stepOf }) => {
  const rules = [
    { apiGroups: ['', 'apps'], resources: ['configmaps', 'secrets', 'statefulsets', 'pods'], verbs: ['*'] },
  ];
  const limited = async () => {
    const subject = cluster();
    await subject.createNamespace();
    const stateNamespace = `${subject.namespace}-state`;
    return {
      ...subject,
      options: { cluster: await subject.userWith(rules, stateNamespace), stateNamespace },
    };
  };

  test('keeps a StatefulSet that would delete its claims, and its step', async ({ expect }) => {
    const { install, remove, kube, options } = await limited();
    const set = database();
    set.spec.persistentVolumeClaimRetentionPolicy = { whenDeleted: 'Delete' };
    await install([stepOf([set, secretWith('login', { password: 'a' }), configMap('c')])], options);
    const { kept, removed } = await remove([], options);
    expect([
      kept['StatefulSet/db'],
      removed,
      (await kube.get('pvc/data-db-0')).metadata.deletionTimestamp,
    ]).toEqual([
      expect.stringMatching(/might lose data.*cannot list resource "persistentvolumeclaims"/),
      [],
      undefined,
    ]);
    expect((await remove([], { ...options, purge: true })).removed).toContain('StatefulSet/db');
  });

  test('deletes a ConfigMap without what it owns', async ({ expect }) => {
    const { install, remove, kube, names, options } = await limited();
    await install([stepOf([configMap('c')])], options);
    await kube.create(ownedBy(await kube.get('cm/c'), claim('data')));
    await remove([], options);
    const { ownerReferences, deletionTimestamp } = (await kube.get('pvc/data')).metadata;
    expect([await names('cm'), ownerReferences, deletionTimestamp]).toEqual([[], undefined, undefined]);
  });
});

describe.concurrent('down reports', () => {
  test('the release and the objects that the plan names, and that it has never installed', async ({
    expect,
  }) => {
    const { remove, helm, kube, createNamespace } = cluster();
    const chart = chartWith({ 'all.yaml': configMap('part') });
    await createNamespace();
    await helm(['install', 'app', chart]);
    await kube.create(configMap('theirs'));
    const { kept } = await remove([
      helmChart('app', { chart }),
      kubectlApply('m', { objects: [configMap('theirs'), configMap('absent')] }),
    ]);
    expect(kept).toEqual({ 'Release/app': FOUND, 'ConfigMap/theirs': FOUND });
  });

  test('a namespace that was there before', async ({ expect }) => {
    const { install, remove, createNamespace, namespace } = cluster();
    await createNamespace();
    await install([kubectlApply('m', { objects: [configMap('c')] })]);
    expect((await remove([], { purge: true })).kept).toEqual({ [`Namespace/${namespace}`]: FOUND });
  });
});
