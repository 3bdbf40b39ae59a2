import { describe, expect, test } from 'vitest';
import * as v from 'valibot';
import { input, plan } from 'slipway';
import {
  checkApiGroup,
  checkDistro,
  checkVersion,
  detectDistro,
  existingCluster,
  kindCluster,
  kubectlApply,
  task,
  waitFor,
} from 'slipway/steps';
import { failureOf, startSandbox } from 'slipway/testing';
import { configMap, deployment, GATED, object, podSpec, unique } from '../support/objects.ts';
import { fileSandbox, freshNamespace, ownSandbox } from '../support/sandbox.ts';

// With these, any use of the plan's own cluster is an error.
const NO_KIND = { kind: '/nonexistent/kind', docker: '/nonexistent/docker', podman: '/nonexistent/podman' };
const sandbox = await fileSandbox({ tools: NO_KIND });

test.concurrent.for([
  ['kind', () => kindCluster('dev')],
  ['existing', () => existingCluster('prod', { context: 'prod' })],
])(
  "it takes the place of a plan's %s cluster through a whole life cycle",
  async ([, makeCluster], { expect }) => {
    const namespace = unique();
    const size = input('size', v.optional(v.string(), 'small'));
    const settings = kubectlApply('settings', { objects: [configMap('settings', { size })] });
    const told = task('told', { run: (_, context) => context.sandbox });
    const subject = plan(namespace, {
      cluster: makeCluster(),
      namespace,
      steps: [settings],
      outputs: { size, told },
    });
    const changes = async (options) =>
      (await sandbox.diff(subject, options)).flatMap((step) => step.changes.map(({ action }) => action));
    const state = async () => (await sandbox.status(subject)).find(({ id }) => id === 'settings').state;

    expect([await state(), await changes()]).toEqual(['absent', ['create', 'create']]);
    await sandbox.up(subject, { inputs: { size: 'large' } });
    expect((await sandbox.up(subject)).outputs).toEqual({ size: 'large', told: true });
    expect([await state(), await changes(), await changes({ inputs: { size: 'huge' } })]).toEqual([
      'ready',
      [],
      ['update'],
    ]);
    expect((await sandbox.down(subject, { purge: true })).removed).toContainEqual({
      id: 'settings',
      object: `ConfigMap/${namespace}/settings`,
    });
    expect(await sandbox.kube.get('cm/settings', { namespace })).toBeUndefined();
  },
);

test("a step's own cluster is replaced too, and never read or removed", async () => {
  const { namespace, planOf } = freshNamespace();
  const subject = planOf([kubectlApply('m', { objects: [configMap('c')], cluster: kindCluster('edge') })]);
  await sandbox.up(subject);
  expect(await sandbox.kube.get('cm/c', { namespace })).toBeDefined();
  expect((await sandbox.diff(subject)).flatMap(({ changes }) => changes)).toEqual([]);
  expect((await sandbox.status(subject)).map(({ state }) => state)).toEqual(['ready', 'ready']);
  await sandbox.down(subject, { purge: true });
  expect(await sandbox.kube.get('cm/c', { namespace })).toBeUndefined();
});

test('an expectation that does not come true says what happened instead', async () => {
  const { planOf } = freshNamespace();
  const fine = sandbox.up(planOf([task('t', { run() {} })]));
  await expect(fine.reports(/stuck/)).rejects.toThrow('The run never reported /stuck/. It succeeded.');
  await expect(failureOf(fine)).rejects.toThrow('Expected the run to fail, but it succeeded.');
  const refused = sandbox.up(planOf([]), { keepGong: true });
  await expect(refused.reports('stuck')).rejects.toThrow(/never reported 'stuck'. It failed: .*"keepGong"/);
  expect(await failureOf(refused)).toMatchObject({ code: 'INVALID_OPTION', step: undefined });
  await expect(sandbox.webhook('a.b.c')).rejects.toThrow('Start it with { webhooks: true }.');
});

test('faults strike the runs that start while they are on', async () => {
  const subject = plan('faulty', { steps: [kubectlApply('m', { objects: [deployment('web')] })] });
  const { injected } = await sandbox.faults({ seed: 1, rate: 0.2, kinds: ['server-error'] });
  await sandbox.up(subject);
  expect([injected['server-error'] > 0, injected.reset]).toEqual([true, 0]);

  const outage = await sandbox.faults({ seed: 1, rate: 1 });
  outage.stop();
  expect((await sandbox.down(subject)).ok).toBe(true);
});

test('pods follow their script across a restart of the API server', async () => {
  const { namespace, applying } = freshNamespace();
  const pods = sandbox.pods({ namespace }).slow();
  const running = sandbox.up(applying(object('v1', 'Pod', 'p', { spec: podSpec() })), { timeout: '2m' });
  await running.reports(/Pod\/\S+\/p: running, but not ready/);
  await sandbox.stopApiServer();
  pods.recover();
  await sandbox.startApiServer();
  expect((await running).ok).toBe(true);
});

describe('posing', () => {
  test.for([
    [{ distro: 'talos', provider: 'civo' }, 'civo'],
    [{ distro: 'k3s' }, 'unknown'],
    [{ distro: 'openshift' }, 'unknown', 'route.openshift.io/v1'],
    [{ distro: 'eks' }, 'aws'],
  ])('as %j', async ([pose, provider, group = 'v1']) => {
    const { up } = await ownSandbox(pose);
    const steps = [
      checkDistro('distro', { oneOf: pose.distro }),
      checkVersion('version', { range: '>=1.30' }),
      checkApiGroup('group', { group }),
    ];
    const { outputs } = await up(plan('p', { steps, outputs: { platform: detectDistro('platform') } }));
    expect(outputs.platform).toMatchObject({ distro: pose.distro, provider });
  });

  test.for([
    [{ distro: 'Talos' }, 'startSandbox(): "distro" must be one of talos, k3s, '],
    [{ distro: 'eks', provider: 'gce' }, 'startSandbox(): eks does not run on gce.'],
    [{ webhook: true }, 'Did you mean "webhooks"?'],
  ])('%j is refused', async ([options, message]) => {
    await expect(startSandbox(options)).rejects.toThrow(message);
  });
});

test('stopping ends the runs that are under way, and refuses more', async () => {
  const { up, stop } = await ownSandbox();
  const subject = freshNamespace().planOf([waitFor('w', { resource: 'cm/never', timeout: '1h' })]);
  const running = up(subject);
  await running.reports('does not exist yet');
  await stop();
  expect((await failureOf(running)).code).toBe('ABORTED');
  await expect(up(subject)).rejects.toThrow('This sandbox has been stopped.');
});

test("stopping reports a handler's error that no run has", async () => {
  const { webhook, kube, stop } = await ownSandbox({ webhooks: true });
  const slip = new Error('a slip');
  await webhook('gate.example.com', { on: 'configmaps', ...GATED, deny: () => Promise.reject(slip) });
  await expect(kube.create(configMap('c', {}, GATED))).rejects.toThrow("the test's handler threw");
  await expect(stop()).rejects.toBe(slip);
});
