import fc from 'fast-check';
import pLimit from 'p-limit';
import { afterEach, describe, expect, test } from 'vitest';
import { kubectlApply } from 'slipway/steps';
import { checkFit, viewOf } from '#kube';
import { useCluster } from '../support/cluster.ts';
import { configMap, deployment, object, workload } from '../support/objects.ts';
import { randomNode, randomPod, randomSecurity } from '../support/random-pods.ts';
import { fileSandbox } from '../support/sandbox.ts';

// The scheduler is real. The nodes are stand-ins with no kubelet, so their pods are placed and never start.
const sandbox = await fileSandbox();
const fresh = useCluster(sandbox.cluster.kubeconfig);
const { kube } = fresh();
await kube.delete('node/sandbox');

const { SLIPWAY_FIT_BATCHES = '3' } = process.env;
const clear = async () => {
  const pods = await kube.list('pods', { allNamespaces: true });
  await pLimit(16).map(pods, ({ metadata: { name, namespace } }) =>
    kube.delete(`pod/${name}`, { namespace, gracePeriodSeconds: 0 }),
  );
  await pLimit(16).map(await kube.list('nodes'), ({ metadata }) => kube.delete(`node/${metadata.name}`));
};
afterEach(clear);

async function addNode(name, { labels, taints = null, allocatable }) {
  const status = {
    allocatable: { pods: '110', ...allocatable },
    conditions: [{ type: 'Ready', status: 'True' }],
  };
  await kube.create(
    object('v1', 'Node', name, {
      metadata: { labels: { ...labels, 'kubernetes.io/hostname': name } },
      status,
    }),
  );
  await kube.patch(`node/${name}`, { spec: { taints } });
}

async function ownNamespace(metadata) {
  const cluster = fresh();
  await kube.create(object('v1', 'Namespace', cluster.namespace, { metadata }));
  await cluster.kube.apply(object('v1', 'ServiceAccount', 'default'));
  return cluster;
}

function misfitsOf(objects, namespace) {
  const changes = objects.map((one) => ({
    action: 'create',
    object: '',
    after: { ...one, metadata: { namespace, ...one.metadata } },
  }));
  const step = { id: 'app', changes, state: 'checked', follows: () => false, waitsFor: () => true };
  return checkFit([step], {
    view: viewOf(kube, new AbortController().signal),
    isSandbox: false,
    scrub: (text) => text,
  });
}

describe('with random pods and nodes', () => {
  const round = (workloads) =>
    fc.record({
      nodes: fc.array(randomNode, { minLength: 1, maxLength: 3 }),
      residents: fc.array(randomPod, { maxLength: 2 }),
      workloads,
    });
  const replicated = (most) =>
    fc.record({ template: randomPod, replicas: fc.integer({ min: 1, max: most }) });

  /** Each round has nodes and a namespace of its own, so that many can be played at once. */
  async function play(rounds) {
    const staged = await pLimit(8).map(rounds, async (one) => {
      const cluster = await ownNamespace();
      for (const [index, node] of one.nodes.entries())
        await addNode(`${cluster.namespace}-${index}`, {
          ...node,
          labels: { ...node.labels, round: cluster.namespace },
        });
      return { ...one, cluster };
    });
    // The scheduler sees nodes in order, so once it uses this one it knows them all.
    const last = await ownNamespace();
    await addNode(last.namespace, { labels: { round: last.namespace } });
    await schedule(
      last,
      [{ metadata: {}, spec: { containers: [{ name: 'c', image: 'none' }] } }],
      ({ spec }) => spec.nodeName,
    );

    return pLimit(4).map(staged, async ({ cluster, nodes, residents, workloads }) => {
      for (const { metadata } of await schedule(cluster, residents).then((pods) =>
        pods.filter(({ spec }) => !spec.nodeName),
      ))
        await cluster.kube.delete(`pod/${metadata.name}`);
      const objects = workloads.map(({ template, replicas }, index) =>
        object('apps/v1', 'Deployment', `w${index}`, {
          spec: { replicas, template: inRound(template, cluster) },
        }),
      );
      const misfits = await misfitsOf(objects, cluster.namespace);
      const pods = await schedule(
        cluster,
        workloads.flatMap(({ template, replicas }) => Array.from({ length: replicas }, () => template)),
      );
      return {
        misfits: misfits.map(({ diagnosis, doubt }) => [diagnosis.summary, doubt]),
        isPlaced: pods.every(({ spec }) => spec.nodeName),
        nodes,
        residents,
        workloads,
      };
    });
  }

  const inRound = ({ metadata, spec }, { namespace }) => ({
    metadata,
    spec: { ...spec, nodeSelector: { ...spec.nodeSelector, round: namespace } },
  });
  const isJudged = ({ spec, status }) =>
    spec.nodeName ?? status?.conditions?.some(({ reason }) => reason === 'Unschedulable');
  let made = 0;

  async function schedule(cluster, templates, hasEnded = isJudged) {
    const names = templates.map(() => `p${made++}`);
    for (const [index, template] of templates.entries())
      await cluster.kube.create(object('v1', 'Pod', names[index], inRound(template, cluster)));
    return cluster.kube.watch('pods', {}, ({ objects }) => {
      const pods = objects.filter(({ metadata }) => names.includes(metadata.name));
      return pods.length === names.length && pods.every(hasEnded) ? pods : undefined;
    });
  }

  async function playAll(workloads) {
    const outcomes = [];
    for (let seed = 1; seed <= Number(SLIPWAY_FIT_BATCHES); seed++) {
      outcomes.push(...(await play(fc.sample(round(workloads), { seed, numRuns: 25, unbiased: true }))));
      await clear();
    }
    const tally = (isRefused, isPlaced) =>
      outcomes.filter((one) => one.misfits.length > 0 === isRefused && one.isPlaced === isPlaced);
    const [wrong, missed] = [tally(true, true), tally(false, false)];
    const [refused, placed] = [tally(true, false).length, tally(false, true).length];
    if (process.env.SLIPWAY_FIT_BATCHES)
      console.log({ refused, placed, wrong: wrong.length, missed: missed.length });
    expect(Math.min(refused, placed)).toBeGreaterThan(outcomes.length / 10);
    expect(outcomes.flatMap(({ misfits }) => misfits.filter(([, doubt]) => doubt))).toEqual([]);
    return { wrong, missed };
  }

  test('one pod is refused exactly if the scheduler cannot place it', async () => {
    const { wrong, missed } = await playAll(fc.tuple(replicated(1)));
    // For a pod that asks for nothing, the cluster's pods are not read.
    const asks = ({ workloads }) =>
      /"(cpu|memory|example.com\/gpu|hostPort|podAntiAffinity)"/.test(JSON.stringify(workloads));
    expect([wrong, missed.filter(asks)]).toEqual([[], []]);
  });

  test('several workloads are refused only if the scheduler cannot place them all', async () => {
    expect((await playAll(fc.array(replicated(3), { minLength: 1, maxLength: 2 }))).wrong).toEqual([]);
  });
});

test.for(['baseline', 'restricted', 'privileged'])(
  'the level %s and a LimitRange of a namespace that is still to be made refuse the pods that the server would',
  async (level) => {
    const labels = { 'pod-security.kubernetes.io/enforce': level };
    const bounds = { type: 'Container', min: { memory: '512Mi' }, max: { cpu: '1' } };
    const ranges =
      level === 'privileged' ? [object('v1', 'LimitRange', 'bounds', { spec: { limits: [bounds] } })] : [];
    const real = await ownNamespace({ labels });
    for (const range of ranges) await real.kube.create(range);
    const verdicts = await pLimit(4).map(
      fc.sample(randomSecurity, { seed: 1, numRuns: 80, unbiased: true }),
      async (spec) => {
        const isAdmitted = await real.kube.create(object('v1', 'Pod', 'p', { spec }), { dryRun: true }).then(
          () => true,
          () => false,
        );
        const namespace = object('v1', 'Namespace', 'new', { metadata: { labels, namespace: undefined } });
        const misfits = await misfitsOf(
          [namespace, ...ranges, object('apps/v1', 'Deployment', 'w', { spec: { template: { spec } } })],
          'new',
        );
        return {
          spec,
          isAdmitted,
          isRefused: misfits.some(({ diagnosis }) => diagnosis.cause !== 'unschedulable'),
        };
      },
    );
    expect(verdicts.filter(({ isAdmitted, isRefused }) => isAdmitted === isRefused)).toEqual([]);
    expect(new Set(verdicts.map(({ isAdmitted }) => isAdmitted)).size).toBe(2);
  },
);

describe('up', () => {
  const asking = (name, memory, replicas) =>
    deployment(name, { container: { resources: { requests: { memory } } } }, { replicas });
  const twoNodes = () =>
    Promise.all(['a', 'b'].map((name) => addNode(name, { allocatable: { cpu: '2', memory: '3Gi' } })));

  test('gives the figures for all the steps together, and blames the one at which the install would stop', async () => {
    await twoNodes();
    const { attempt, kube: own, names } = await ownNamespace();
    await own.create(
      object('v1', 'Pod', 'other', {
        spec: { ...asking('other', '900Mi').spec.template.spec, nodeName: 'a' },
      }),
    );
    const db = kubectlApply('db', { objects: [configMap('first'), asking('db', '2Gi', 2)] });
    const web = kubectlApply('web', { objects: [asking('web', '1Gi', 4)], after: db });
    const { diagnosis, statuses } = await attempt([
      kubectlApply('jobs', { objects: [asking('jobs', '1Gi', 4)], after: web }),
    ]);
    expect(diagnosis.summary).toMatch(
      /\/web and the rest of the install need 12 GiB of memory, and the 2 nodes have 5\.1 GiB free\.$/,
    );
    expect(statuses).toMatchObject({ web: 'failed' });
    expect(await names('configmaps')).toEqual([]);
  });

  test('counts a DaemonSet on each node', async () => {
    await twoNodes();
    const agent = workload('DaemonSet', 'agent', {
      container: { resources: { requests: { memory: '2Gi' } } },
    });
    const { diagnosis } = await fresh().attempt(
      kubectlApply('app', { objects: [agent, asking('web', '1500Mi', 1)] }),
    );
    expect(diagnosis.summary).toContain('need more than the 2 nodes can take');
  });

  test('only warns where the cluster has an autoscaler', async ({ onTestFinished }) => {
    await twoNodes();
    const status = configMap('cluster-autoscaler-status', {}, { namespace: 'kube-system' });
    await kube.create(status);
    onTestFinished(() => kube.delete('configmap/cluster-autoscaler-status', { namespace: 'kube-system' }));
    const [{ notes, changes }] = await fresh().diff(
      kubectlApply('app', { objects: [asking('web', '4Gi', 1)] }),
    );
    expect(changes.filter(({ refusal }) => refusal)).toEqual([]);
    expect(notes[0]).toMatch(
      /needs 4 GiB of memory for a pod, and the emptiest of the 2 nodes has 3 GiB free\. An autoscaler may still add a node\.$/,
    );
  });
});
