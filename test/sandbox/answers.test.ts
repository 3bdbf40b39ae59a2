import { describe, test } from 'vitest';
import { helmChart, kubectlApply, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { deployment, job, NOWHERE, object, service, widgets } from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { fileSandbox, freshNamespace } from '../support/sandbox.ts';

const fresh = useCluster();
const WAYS = {
  manifest: (objects, options) => kubectlApply('m', { objects, ...options }),
  chart: (objects, options) => helmChart('m', { chart: chartWith({ 'all.yaml': objects }), ...options }),
};
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };
const STALLED = { conditions: [{ type: 'Stalled', status: 'True' }] };
const OLD = /its status is from before the latest change/;
const AS_OPERATOR = { subresource: 'status', manager: 'operator' };

/** A Widget's CRD in the cluster, and a stand-in for an operator that writes no observedGeneration. */
async function withWidgets({ kube, createNamespace }, more) {
  const { crd, widget, apiVersion } = widgets();
  Object.assign(crd.spec.versions[0], more);
  await Promise.all([createNamespace(), kube.create(crd)]);
  const ref = { apiVersion, kind: 'Widget', name: 'w' };
  return {
    crd,
    ref,
    sized: (size) => [widget('w', { spec: { size } })],
    report: (status) => kube.patch(ref, { status }, AS_OPERATOR),
  };
}

describe.concurrent('an answer that has not come', () => {
  test.for(Object.keys(WAYS))(
    'a %s does not pass on the old status, nor in the next run',
    async (way, { expect }) => {
      const cluster = fresh();
      const { ref, sized, report } = await withWidgets(cluster);
      const stepsOf = (size, options) => [WAYS[way](sized(size), options)];
      await cluster.install(stepsOf(1, { wait: false }));
      await report(READY);

      const stopping = new AbortController();
      const first = cluster.begin(stepsOf(2), { signal: stopping.signal });
      await first.progress(OLD);
      stopping.abort();
      await first.ended;
      expect(await cluster.status(stepsOf(2))).toMatchObject([
        { state: 'pending', message: expect.stringMatching(OLD) },
      ]);

      const waits = ['ready', { condition: 'Ready' }].map((until, index) =>
        waitFor(`w${index}`, { resource: ref, until }),
      );
      const runs = [
        cluster.begin(stepsOf(2)),
        ...waits.map((one) => cluster.begin([one], { instance: `${cluster.namespace}-w` })),
      ];
      await Promise.all(runs.map((one) => one.progress(OLD)));
      await report(STALLED);
      for (const { ended } of runs) expect((await ended).error.message).toContain('Stalled is True');
    },
  );

  test('an old status passes once its operator has had its time, unless that is down', async ({ expect }) => {
    const cluster = fresh();
    const { kube, install, begin, status } = cluster;
    const { ref, sized, report } = await withWidgets(cluster);
    const steps = [WAYS.manifest(sized(2))];
    await install([WAYS.manifest(sized(1), { wait: false })]);
    await report(READY);
    await install([WAYS.manifest(sized(2), { wait: false })]);
    // As if a minute had passed. The server drops a change of times alone.
    const { managedFields } = (await kube.get(ref)).metadata;
    const earlier = managedFields.map((one) => ({
      ...one,
      ...(one.subresource && { manager: 'an-earlier-operator' }),
      time: new Date(Date.parse(one.time) - 60_000).toISOString(),
    }));
    await kube.patch(ref, { metadata: { managedFields: earlier } });
    expect([(await install(steps)).warnings, await status(steps)]).toMatchObject([[], [{ state: 'ready' }]]);

    await kube.create(deployment('the-operator', NOWHERE));
    await expect.poll(() => status(steps)).toMatchObject([{ state: 'pending' }]);
    const running = begin(steps);
    await running.progress(/no controller has acted on/);
    await report({ ...READY, size: 2 });
    await succeeded(running.ended);
  });

  test('a kind with a Ready column waits for its first status', async ({ expect }) => {
    const cluster = fresh();
    const jsonPath = '.status.conditions[?(@.type=="Ready")].status';
    const { sized, report } = await withWidgets(cluster, {
      additionalPrinterColumns: [{ name: 'Ready', type: 'string', jsonPath }],
    });
    const running = cluster.begin([WAYS.manifest(sized(1))]);
    await running.progress(/its controller has not answered yet/);
    await report(STALLED);
    expect((await running.ended).error.message).toContain('Stalled is True');
  });

  test.for(Object.keys(WAYS))(
    'a %s does not pass with a load balancer that the cloud refuses',
    async (way, { expect }) => {
      const { kube, install, attempt, status, namespace } = fresh();
      const stepsOf = (options) => [WAYS[way]([service('edge', { type: 'LoadBalancer' })], options)];
      await install(stepsOf({ wait: false }));
      const { uid } = (await kube.get('svc/edge')).metadata;
      const involvedObject = { apiVersion: 'v1', kind: 'Service', namespace, name: 'edge', uid };
      const said = { type: 'Warning', reason: 'SyncLoadBalancerFailed', message: 'quota exceeded' };
      await kube.create(object('v1', 'Event', 'edge.1', { involvedObject, ...said }));
      const { error, diagnosis } = await attempt(stepsOf(), { giveUpAfter: '1s' });
      expect([error.message, diagnosis.cause]).toEqual([
        expect.stringContaining('refused: quota exceeded'),
        'no-load-balancer',
      ]);
      expect(await status(stepsOf())).toMatchObject([{ state: 'pending' }]);

      await kube.patch(
        'svc/edge',
        { status: { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } } },
        AS_OPERATOR,
      );
      await kube.create(
        object('v1', 'Event', 'edge.2', { involvedObject, type: 'Normal', reason: 'EnsuredLoadBalancer' }),
      );
      expect((await install(stepsOf())).warnings).toEqual([]);
    },
  );

  test.for(Object.keys(WAYS))('a %s does not pass with a Job that went unseen', async (way, { expect }) => {
    const { kube, begin } = fresh();
    const running = begin([WAYS[way]([job('migrate', NOWHERE, { ttlSecondsAfterFinished: 0 })])]);
    await running.progress(/0 of 1 pods have completed/);
    await kube.delete('job/migrate');
    expect((await running.ended).error.message).toContain('removed before its outcome was seen');
  });
});

describe('in a sandbox', async () => {
  const sandbox = await fileSandbox();

  test('status agrees with up on a resource whose operator does not run', async ({ expect }) => {
    const { crd, widget } = widgets({ group: 'cert-manager.io' });
    crd.metadata.name = 'clusterissuers.cert-manager.io';
    Object.assign(crd.spec, { scope: 'Cluster', names: { kind: 'ClusterIssuer', plural: 'clusterissuers' } });
    const subject = freshNamespace().applying(crd, { ...widget('ca'), kind: 'ClusterIssuer' });
    await sandbox.up(subject);
    expect(await sandbox.status(subject)).toMatchObject([{ state: 'ready' }]);
  });

  test('a played controller that repeats its status has answered', async ({ expect }) => {
    const { crd, widget, group } = widgets();
    const { applying } = freshNamespace();
    sandbox.controller(`widgets.${group}`, () => READY);
    await sandbox.up(applying(crd, widget('w', { spec: { size: 1 } })));
    const subject = applying(crd, widget('w', { spec: { size: 2 } }));
    // Without an answer it would wait for longer than this.
    await sandbox.up(subject, { timeout: '18s' });
    expect(await sandbox.status(subject)).toMatchObject([{ state: 'ready' }]);
  });

  test('the load balancer removes its finalizer', async ({ expect }) => {
    const { applying, namespace } = freshNamespace();
    const edge = service('edge', { type: 'LoadBalancer' });
    edge.metadata.finalizers = ['service.kubernetes.io/load-balancer-cleanup'];
    sandbox.loadBalancer('192.0.2.1');
    await sandbox.up(applying(edge));
    await sandbox.down(applying(edge));
    expect(await sandbox.kube.get('svc/edge', { namespace })).toBeUndefined();
  });
});
