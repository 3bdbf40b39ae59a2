import { afterAll, expect, test } from 'vitest';
import { kubectlApply, secret, task, waitFor } from 'slipway/steps';
import { startSandbox } from '#sandbox';
import { useCluster } from '../support/cluster.ts';
import { configMap, deployment, NOWHERE, widgets } from '../support/objects.ts';
import { gate, succeeded } from '../support/runs.ts';
import { holdTimeouts } from '../support/timeouts.ts';

const sandbox = await startSandbox();
afterAll(sandbox.stop);
const fresh = useCluster(sandbox.cluster.kubeconfig);

test('what a starting API server says of rights and kinds is not believed', async () => {
  const cluster = fresh();
  const { crd, group, widget } = widgets({ status: false });
  await cluster.install([kubectlApply('m', { objects: [crd, widget('w')] })]);
  const user = await cluster.userWith([{ apiGroups: [group], resources: ['widgets'], verbs: ['get'] }]);
  const { open, opened } = gate();
  let isBack = false;
  const read = (index) =>
    task(`read-${index}`, {
      async run(_, { kube }) {
        const names = new Set();
        while (!isBack) {
          names.add((await kube.get('widget/w'))?.metadata.name);
          open();
        }
        return [...names];
      },
    });
  // Several, so that one of them tries in the first moments.
  const readers = Array.from({ length: 8 }, (_, index) => read(index));
  const running = cluster.begin([], { outputs: Object.fromEntries(readers.entries()), cluster: user });
  await opened;
  await sandbox.stopApiServer();
  await sandbox.startApiServer();
  isBack = true;
  expect(Object.values((await succeeded(running.ended)).outputs)).toEqual(readers.map(() => ['w']));
});

test('an API server that never comes back is named at the deadline, whatever a step was doing', async () => {
  const [waiting, writing] = [gate(), gate()];
  const timeout = '10s';
  const held = (id, { opened }) =>
    task(id, { after: kubectlApply('first', { objects: [configMap('c')] }), run: () => opened });
  const beginWith = async (until, makeStep) => {
    const running = fresh().begin([makeStep({ timeout, after: held('held', until) })]);
    await running.event('finished');
    return running;
  };
  const stuck = configMap('stuck', {}, { finalizers: ['example.com/never'] });
  const removing = fresh();
  await removing.install([kubectlApply('step', { objects: [stuck] })]);
  const release = holdTimeouts(10_000);
  const runs = await Promise.all([
    beginWith(waiting, (common) => kubectlApply('step', { objects: [deployment('d', NOWHERE)], ...common })),
    beginWith(waiting, (common) => waitFor('step', { resource: 'cm/absent', ...common })),
    beginWith(writing, (common) => kubectlApply('step', { objects: [configMap('d')], ...common })),
    beginWith(writing, (common) => waitFor('step', { resource: 'jobs/unseen', ...common })),
    beginWith(writing, (common) => secret('step', { keys: { a: 'b' }, ...common })),
  ]);
  runs.push(removing.beginDown([], { timeout }));
  waiting.open();
  await Promise.all([
    runs[0].progress(/Deployment/),
    runs[1].progress(/not exist/),
    runs[5].progress(/finalizer/),
  ]);
  await sandbox.stopApiServer();
  release(10_000);
  writing.open();

  const errors = await Promise.all(runs.map(async ({ ended }) => (await ended).error));
  const message = expect.stringContaining(`timed out after 10s: ${sandbox.cluster.server} does not answer`);
  expect(errors.map((error) => [error.code, error.message])).toEqual(
    runs.map(() => ['UNREACHABLE', message]),
  );
});
