import { describe, test } from 'vitest';
import { helmChart, kubectlApply, shell } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, object, PROBED, secretWith } from '../support/objects.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const web = (image = 'web:1', spec = { replicas: 1 }) =>
  deployment('web', { container: { ...PROBED, image, command: undefined } }, spec);
const setContainer = (kube, fields, manager) =>
  kube.patch(
    'deploy/web',
    { spec: { template: { spec: { containers: [{ name: 'main', ...fields }] } } } },
    { type: 'strategic', manager },
  );
const scale = (kube, replicas, manager) =>
  kube.patch('deploy/web', { spec: { replicas } }, { subresource: 'scale', manager });
const specIn = async (kube) => (await kube.get('deploy/web')).spec;
const objectsIn = (steps) => Object.keys(actionsIn(steps)).filter((name) => !name.startsWith('Release/'));

describe.concurrent.each(WAYS)('in $way', ({ stepOf }) => {
  test('the plan wins over a person and over an unknown client, in diff and in up', async ({ expect }) => {
    const { install, diff, kube, kubectl } = cluster();
    const steps = [stepOf([web(), configMap('conf', { level: '1' })])];
    await install(steps);
    const planned = await specIn(kube);
    await kubectl(['rollout', 'pause', 'deploy/web']);
    await kubectl(['label', 'deploy/web', 'team=shop']);
    await setContainer(kube, { command: ['sleep', 'inf'] }, 'kubectl-edit');
    await setContainer(kube, { image: 'other', env: [{ name: 'DEBUG', value: '1' }] }, 'a-script');
    await kube.patch('cm/conf', { data: { more: 'x' } }, { manager: 'k9s' });
    await kube.patch('cm/conf', { data: { state: 'x' } }, { manager: 'the-program' });

    const changes = (await diff(steps))[0].changes;
    expect(changes.find(({ after }) => after.kind === 'Deployment').after.spec).toEqual(planned);
    expect((await install(steps)).warnings).toEqual([]);
    const live = await kube.get('deploy/web');
    expect([live.spec, live.metadata.labels.team]).toEqual([planned, 'shop']);
    expect((await kube.get('cm/conf')).data).toEqual({ level: '1', state: 'x' });
    expect(actionsIn(await diff(steps))).toEqual({});
  });

  test('a restart by hand, a field in ignoreFields and a key that a program has filled in stay', async ({
    expect,
  }) => {
    const { install, diff, kube, kubectl } = cluster();
    const ignoreFields = ['spec.template.spec.containers[*].command'];
    const stepsFor = (level) => [
      stepOf([web('web:1', { replicas: 0 }), secretWith('certs', { token: '', level })], { ignoreFields }),
    ];
    await install(stepsFor('first'));
    await kubectl(['rollout', 'restart', 'deploy/web']);
    await setContainer(kube, { command: ['sleep', 'inf'] }, 'kubectl-edit');
    await kube.patch('secret/certs', { stringData: { token: 'filled' } }, { manager: 'the-program' });
    await kube.patch('secret/certs', { stringData: { mine: 'by hand' } }, { manager: 'kubectl-edit' });
    const edited = await specIn(kube);
    expect(actionsIn(await diff(stepsFor('first')))).toEqual({});
    expect((await install(stepsFor('second'))).warnings).toEqual([]);
    expect([await specIn(kube), (await kube.get('secret/certs')).data]).toEqual([
      edited,
      { token: btoa('filled'), level: btoa('second'), mine: btoa('by hand') },
    ]);
  });

  test('an autoscaler decides on the replicas for as long as the plan has it', async ({ expect }) => {
    const { install, diff, kube } = cluster();
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    const autoscaler = object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
      spec: { scaleTargetRef, maxReplicas: 5 },
    });
    const stepsFor = (replicas, ...more) => [stepOf([web('web:1', { replicas }), ...more], { wait: false })];
    await install(stepsFor(1, autoscaler));
    await scale(kube, 3, 'kube-controller-manager');
    expect(actionsIn(await diff(stepsFor(1, autoscaler)))).toEqual({});
    await install(stepsFor(2, autoscaler));
    expect((await specIn(kube)).replicas).toBe(3);
    await scale(kube, 4, 'kubectl');
    await install(stepsFor(2, autoscaler));
    expect((await specIn(kube)).replicas).toBe(4);
    await install(stepsFor(2));
    expect((await specIn(kube)).replicas).toBe(2);
  });

  test("another controller's field stays until the plan changes it, and another install's is contested", async ({
    expect,
  }) => {
    const { install, attempt, kube } = cluster();
    const stepsFor = (replicas, more) => [stepOf([web('web:1', { replicas })], { wait: false, ...more })];
    const replicasAfter = async (steps) => [(await install(steps)).warnings, (await specIn(kube)).replicas];
    await install(stepsFor(1));
    await scale(kube, 3, 'keda');
    expect([await replicasAfter(stepsFor(1)), await replicasAfter(stepsFor(2))]).toEqual([
      [[], 3],
      [[], 2],
    ]);

    await scale(kube, 4, 'slipway/other');
    const told = 'spec.replicas is managed by "slipway/other"';
    expect(await replicasAfter(stepsFor(2))).toEqual([[expect.stringContaining(told)], 4]);
    const { error } = await attempt(stepsFor(1));
    expect([error.code, error.message]).toEqual([
      'CONFLICT',
      expect.stringContaining(`${told}. Set "force: true"`),
    ]);
    expect(await replicasAfter(stepsFor(1, { ignoreFields: ['spec.replicas'] }))).toEqual([[], 4]);
    expect(await replicasAfter(stepsFor(1, { force: true }))).toEqual([[], 1]);
  });

  test('a key that leaves stringData leaves the Secret', async ({ expect }) => {
    const { install, diff, kube } = cluster();
    await install([stepOf([secretWith('s', { stays: 'one', goes: 'two' })])]);
    const steps = [stepOf([secretWith('s', { stays: 'one' })])];
    expect(objectsIn(await diff(steps))).toEqual(['Secret/s']);
    await install(steps);
    expect((await kube.get('secret/s')).data).toEqual({ stays: btoa('one') });
  });
});

test.concurrent('so does one that Helm has applied as stringData', async ({ expect }) => {
  const { install, diff, helm, kube } = cluster();
  const chartOf = (keys) => chartWith({ 's.yaml': secretWith('s', keys) });
  const old = chartOf({ stays: 'one', goes: 'two' });
  await helm(['install', 'app', old, '--create-namespace']);
  await install([helmChart('app', { chart: old, adopt: true })]);
  const steps = [helmChart('app', { chart: chartOf({ stays: 'one' }) })];
  expect(objectsIn(await diff(steps))).toEqual(['Secret/s']);
  await install(steps);
  expect((await kube.get('secret/s')).data).toEqual({ stays: btoa('one') });
});

test.concurrent('what a step of the plan adds with kubectl is no drift', async ({ expect }) => {
  const { install, kube, namespace } = cluster();
  const steps = [
    shell('debug', {
      once: true,
      after: [kubectlApply('web', { objects: [web('web:1', { replicas: 0 })] })],
      run: async (_values, { $ }) => (await $`kubectl set env deploy/web -n ${namespace} OURS=1`).stdout,
    }),
  ];
  await install(steps);
  await setContainer(kube, { env: [{ name: 'THEIRS', value: '1' }] }, 'kubectl-set');
  await install(steps);
  expect((await specIn(kube)).template.spec.containers[0].env).toEqual([{ name: 'OURS', value: '1' }]);
});

test.concurrent('a take-over does not remove a field that was added by hand, without --prune', async ({
  expect,
}) => {
  const { attempt, install, kube, createNamespace } = cluster();
  await createNamespace();
  await kube.create(configMap('conf', { level: '1' }));
  await kube.patch('cm/conf', { data: { more: 'x' } }, { manager: 'kubectl-edit' });
  const steps = [kubectlApply('conf', { objects: [configMap('conf', { level: '1' })], adopt: true })];
  expect((await attempt(steps)).error.message).toContain(
    'would remove what the plan does not set: data.more.',
  );
  await install(steps, { prune: true });
  expect((await kube.get('cm/conf')).data).toEqual({ level: '1' });
});
