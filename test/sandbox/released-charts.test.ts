import { describe, test } from 'vitest';
import { plan as makePlan } from 'slipway';
import { helmChart } from 'slipway/steps';
import { planOf } from '../recordings/ae60c4c/charts/plans.mjs';
import { chartWith } from '../support/files.ts';
import { restore, settled } from '../support/recordings.ts';
import { fileSandbox } from '../support/sandbox.ts';

// The recording is what ae60c4c and its Helm left of the plans beside it. It must never be written anew.
const RECORDED = 'test/recordings/ae60c4c/charts';
const KINDS = ['secrets', 'cm', 'deploy', 'jobs', 'pvc', 'gadgets.example.com'];

const sandbox = await fileSandbox({ cwd: RECORDED });
const { kube } = sandbox;
await restore(kube, `${RECORDED}/cluster.json`);
await settled(kube);

function recorded(scene, helm) {
  const list = (kind, selector) => kube.list(kind, { namespace: `${scene}-${helm}`, selector });
  const byName = async (kind, pick) =>
    Object.fromEntries(
      (await list(kind, 'owner!=helm'))
        .filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt')
        .map((object) => [object.metadata.name, pick(object)]),
    );
  return {
    plan: planOf(scene, { helm }),
    smaller: planOf(scene, { helm, extra: false }),
    byName,
    passwords: () => byName('secrets', ({ data }) => data.password),
    settings: async () => Object.values(await byName('cm', ({ data }) => data)),
    versions: async () =>
      Object.fromEntries(
        (await Promise.all(KINDS.map((kind) => list(kind))))
          .flat()
          .filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt')
          .map(({ kind, metadata }) => [`${kind}/${metadata.name}`, metadata.resourceVersion]),
      ),
    /** The statuses of each release's revisions, oldest first. */
    async histories() {
      const histories = {};
      for (const { metadata } of await list('secrets', 'owner=helm'))
        (histories[metadata.labels.name] ??= []).push(metadata.labels.status);
      return histories;
    },
  };
}

describe.concurrent.each([3, 4])('what ae60c4c has installed with Helm %i', (helm) => {
  test('is unchanged by the first run, and can be upgraded and removed', async ({ expect }) => {
    const { plan, smaller, byName, passwords, settings, versions } = recorded('finished', helm);
    const [before, oldPasswords] = [await versions(), await passwords()];
    expect((await sandbox.diff(plan)).flatMap(({ changes }) => changes)).toEqual([]);
    const events = [];
    await sandbox.up(plan, { onEvent: (event) => events.push(event) });
    expect(await versions()).toEqual(before);
    const warnings = events.filter(({ type, id }) => type === 'warning' && id === 'sloppy');
    expect(warnings.map(({ message }) => message)).toEqual(
      helm === 3 ? [expect.stringMatching(/sloppy is neither checked for drift .*imagePulPolicy/s)] : [],
    );

    await sandbox.up(smaller);
    const env = [{ name: 'MODE', value: 'first' }];
    // An autoscaler has taken the replicas of the first two.
    expect(
      await byName('deploy', ({ spec }) => [spec.replicas, spec.template.spec.containers[0].env]),
    ).toEqual({
      plain: [2, env],
      edited: [2, env],
      ...(helm === 3 && { sloppy: [1, env] }),
    });
    expect(await settings()).toEqual(Array(helm === 3 ? 3 : 2).fill({ colour: 'blue' }));
    expect(await passwords()).toEqual(oldPasswords);

    await sandbox.down(smaller);
    expect(Object.keys(await versions())).toEqual([
      'Secret/login',
      'Secret/plain',
      'PersistentVolumeClaim/plain',
    ]);
  });

  test('goes on from an install, an upgrade, a repair and a rollback that were killed', async ({
    expect,
  }) => {
    const { plan, smaller, passwords, settings, versions, histories } = recorded('killed', helm);
    const oldPasswords = await passwords();
    expect(await histories()).toEqual({
      installing: ['pending-install'],
      upgrading: ['deployed', 'pending-upgrade'],
      repairing: ['deployed', 'pending-upgrade'],
      returning: ['deployed', 'failed', 'pending-rollback'],
    });

    await sandbox.up(plan);
    expect(await histories()).toEqual({
      installing: ['failed', 'deployed'],
      upgrading: ['superseded', 'failed', 'deployed'],
      repairing: ['superseded', 'failed', 'deployed'],
      returning: ['superseded', 'failed', 'failed', 'deployed'],
    });
    expect(await settings()).toEqual(Array(4).fill({ colour: 'blue', extra: 'present' }));

    await sandbox.up(smaller);
    expect([await settings(), await passwords()]).toEqual([Array(4).fill({ colour: 'blue' }), oldPasswords]);
    await sandbox.down(smaller);
    expect(await versions()).toEqual({});
  });
});

// Both Helms leave the same revision there, so each of the two is taken another way.
describe.concurrent('an uninstall of ae60c4c that was killed in its pre-delete hook', () => {
  test('is finished by down', async ({ expect }) => {
    const { plan, versions, histories } = recorded('leaving', 3);
    expect(await histories()).toEqual({ leaving: ['uninstalling'] });
    await sandbox.down(plan);
    expect(await versions()).toEqual({});
  });

  test('is taken back by up', async ({ expect }) => {
    const { plan, versions, histories } = recorded('leaving', 4);
    const before = await versions();
    expect(await histories()).toEqual({ leaving: ['uninstalling'] });
    await sandbox.up(plan);
    expect([await histories(), await versions()]).toEqual([
      { leaving: ['deployed'] },
      { ...before, 'Secret/sh.helm.release.v1.leaving.v1': expect.any(String) },
    ]);
    await sandbox.down(plan);
    expect(await versions()).toEqual({});
  });
});

// It comes last, since the tests above share this CRD.
test("a CRD that ae60c4c has made from a chart's crds/ is upgraded", async ({ expect }) => {
  const { apiVersion, kind, metadata, spec } = await kube.get('crd/gadgets.example.com');
  const names = { ...spec.names, shortNames: ['gdg'] };
  const versions = [...spec.versions, { ...spec.versions[0], name: 'v2', storage: false }];
  const crd = { apiVersion, kind, metadata: { name: metadata.name }, spec: { ...spec, names, versions } };
  const steps = helmChart('plain', { chart: chartWith({}, { 'crds/gadgets.yaml': crd }) });
  await sandbox.up(makePlan('finished-4', { namespace: 'finished-4', steps }), { prune: true });
  expect((await kube.get('crd/gadgets.example.com')).spec).toEqual(crd.spec);
});
