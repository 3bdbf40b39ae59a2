import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { claim, deployment, job, object, statefulSet, workload } from '../../../test/support/objects.ts';
import { checkFit } from '../src/fit/check-fit.ts';
import { describeNeeds } from '../src/fit/needs.ts';
import { keyOf, refOf } from '../src/objects/object.ts';
import { whyNoNode } from '../src/scheduling/node-match.ts';
import { canPack } from '../src/scheduling/packing.ts';
import { resourcesOf } from '../src/scheduling/requests.ts';
import { roomsOf } from '../src/scheduling/rooms.ts';

const CLUSTER_WIDE = /^(Node|Namespace|PersistentVolume|Cluster.*|.*Class|.*Configuration)$/;
const placed = (one) =>
  CLUSTER_WIDE.test(one.kind) ? one : { ...one, metadata: { namespace: 'shop', ...one.metadata } };
const node = (name, { labels, memory = '4Gi', ...spec } = {}) =>
  object('v1', 'Node', name, {
    metadata: { labels: { 'kubernetes.io/hostname': name, ...labels } },
    spec,
    status: { allocatable: { cpu: '2', memory, pods: '110' } },
  });
const asks = (memory, more) => ({ container: { resources: { requests: { memory } }, ...more } });
const running = (name, pod, metadata) =>
  object('v1', 'Pod', name, {
    metadata,
    spec: { nodeName: 'a', ...deployment(name, pod).spec.template.spec },
  });
const ownedBy = (name) => ({
  labels: { app: name, 'pod-template-hash': 'old' },
  ownerReferences: [{ kind: 'ReplicaSet', name: `${name}-old` }],
});
const settled = (one) => ({ ...one, status: { replicas: 1, updatedReplicas: 1, availableReplicas: 1 } });
const apart = (more) => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [
        { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'web' } }, ...more },
      ],
    },
  },
});
const ON_PORT = { container: { ports: [{ containerPort: 80, hostPort: 80 }] } };
const mayWrite = (resources, apiGroups = ['']) => [
  object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'r', {
    rules: [{ apiGroups, resources, verbs: ['*'] }],
  }),
  object('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', 'r', {
    roleRef: { kind: 'ClusterRole', name: 'r' },
    subjects: [{ kind: 'ServiceAccount', name: 'robot', namespace: 'shop' }],
  }),
  object('v1', 'ServiceAccount', 'robot'),
  deployment('robot', { serviceAccountName: 'robot' }),
];

/** Each misfit as a sentence. The cluster is a list of objects, and the server tries no pod. */
async function misfits(cluster, objects, { groups = [], hidden = [] } = {}) {
  const live = [object('v1', 'Namespace', 'shop'), ...cluster].map(placed);
  const find = (ref) => live.find((one) => keyOf(refOf(one)) === keyOf(ref));
  const view = {
    list: async (kind) => (hidden.includes(kind) ? undefined : live.filter((one) => one.kind === kind)),
    get: async (ref) => find(ref) ?? null,
    namesOf: async () => [],
    apiGroups: async () => groups,
    tryPod: async () => undefined,
  };
  const changes = objects
    .map(placed)
    .map((after) => ({ action: find(refOf(after)) ? 'update' : 'create', object: '', after }));
  const step = { id: 'app', changes, state: 'checked', follows: () => false, waitsFor: () => true };
  const found = await checkFit([step], { view, isSandbox: false, scrub: (text) => text });
  return found.map(
    ({ diagnosis, doubt }) => `${doubt ? 'warn' : 'refuse'}: ${diagnosis.summary}${doubt ? ` ${doubt}` : ''}`,
  );
}

const LARGE = deployment('web', asks('5Gi'));
const storageClass = (provisioner) =>
  object('storage.k8s.io/v1', 'StorageClass', 'local', {
    provisioner,
    metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
  });
const volume = (name, spec) =>
  object('v1', 'PersistentVolume', name, {
    spec: {
      storageClassName: 'local',
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      ...spec,
    },
  });
const twice = (set) => ({ ...set, spec: { ...set.spec, replicas: 2 } });

/** The cluster, the plan, and what is said. */
const VERDICTS = {
  'a pod that is too large': [
    [node('a')],
    [LARGE],
    /^refuse: Deployment\/shop\/web cannot be scheduled: it needs 5 GiB of memory for a pod, and the node has 4 GiB free\.$/,
  ],
  'one that takes exactly what is free': [
    [node('a'), running('other', asks('1Gi'))],
    [deployment('web', asks('3Gi'))],
  ],
  'replicas that are too many': [
    [node('a'), node('b')],
    [deployment('web', asks('3Gi'), { replicas: 4 })],
    /^refuse: .* needs 12 GiB of memory, and the 2 nodes have 8 GiB free/,
  ],
  'replicas that an autoscaler may remove': [
    [node('a')],
    [
      deployment('web', asks('3Gi'), { replicas: 2 }),
      object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
        spec: { scaleTargetRef: { name: 'web' } },
      }),
    ],
    /^warn/,
  ],
  'Jobs, which can take turns': [[node('a')], [job('one', asks('3Gi')), job('two', asks('3Gi'))]],
  "room that a Job's pod will give back": [
    [node('a'), running('batch', { ...asks('3Gi'), restartPolicy: 'Never' })],
    [deployment('web', asks('3Gi'))],
    /^warn: .* other pods have ended/,
  ],
  'room that a pod of a lower priority has': [
    [node('a'), running('spare', { ...asks('3Gi'), priority: -1 })],
    [deployment('web', asks('3Gi'))],
  ],
  'a cordoned node': [
    [node('a', { unschedulable: true })],
    [deployment('web')],
    /^warn: .* no node takes new pods, since each is cordoned/,
  ],
  'a node that is still starting': [
    [node('a', { taints: [{ key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' }] })],
    [deployment('web')],
  ],
  'another scheduler': [[node('a')], [deployment('web', { ...asks('5Gi'), schedulerName: 'volcano' })]],
  'a CronJob': [
    [node('a')],
    [object('batch/v1', 'CronJob', 'nightly', { spec: { jobTemplate: job('', asks('5Gi')) } })],
    /^warn: .* does not wait for its pods/,
  ],
  'no replicas': [[node('a')], [deployment('web', asks('5Gi'), { replicas: 0 })]],
  'a DaemonSet that no node matches': [
    [node('a')],
    [workload('DaemonSet', 'agent', { nodeSelector: { gpu: 'true' } })],
  ],
  'the same, which also lacks a Secret': [
    [node('a')],
    [
      workload('DaemonSet', 'agent', {
        nodeSelector: { os: 'windows' },
        container: { envFrom: [{ secretRef: { name: 'absent' } }] },
      }),
    ],
  ],
  'a DaemonSet, and a full node that is down': [
    [
      node('a'),
      node('b', { memory: '1Gi', taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }] }),
    ],
    [workload('DaemonSet', 'agent', asks('2Gi'))],
  ],
  "a DaemonSet's pods, in a quota": [
    [node('a'), node('b'), object('v1', 'ResourceQuota', 'q', { spec: { hard: { pods: '1' } } })],
    [workload('DaemonSet', 'agent')],
    /^refuse: .* needs 2 pods, and the ResourceQuota "q" has 1 of 1 left/,
  ],
  "a DaemonSet's host port": [
    [node('a'), node('b'), running('old', ON_PORT)],
    [workload('DaemonSet', 'agent', ON_PORT)],
    /^refuse: .* does not fit the node "a": its host port 80 is taken by Pod\/shop\/old/,
  ],
  'more replicas with a host port than nodes': [
    [node('a')],
    [deployment('web', ON_PORT, { replicas: 2 })],
    /^refuse: .* needs 2 nodes for its 2 replicas, since each takes the host port 80, and can use only 1 node/,
  ],
  'two workloads with one host port': [
    [node('a')],
    [workload('DaemonSet', 'agent', ON_PORT), deployment('web', ON_PORT)],
    /^refuse: .* need more nodes, since the pods of "agent" and "web" take the same host port 80/,
  ],
  'more replicas apart than nodes': [
    [node('a'), node('b')],
    [deployment('web', apart(), { replicas: 3 })],
    /^refuse: .* needs 3 nodes .* anti-affinity/,
  ],
  'a pod affinity that nothing meets': [
    [node('a')],
    [deployment('api', { affinity: { podAffinity: apart().affinity.podAntiAffinity } })],
    /^refuse: .* asks for a pod with app=web/,
  ],
  'an upgrade that needs the room of its old pod': [
    [node('a'), settled(deployment('web', asks('3Gi'))), running('web-1', asks('3Gi'), ownedBy('web'))],
    [deployment('web', asks('2Gi'))],
    /^refuse: .* cannot roll out: .* needs 2 GiB of memory for a pod, and the node has 1 GiB free/,
  ],
  'the same, where the old pod goes first': [
    [node('a'), settled(deployment('web', asks('3Gi'))), running('web-1', asks('3Gi'), ownedBy('web'))],
    [deployment('web', asks('4Gi'), { strategy: { rollingUpdate: { maxUnavailable: 1 } } })],
  ],
  'going back from a rollout that is stuck': [
    [
      node('a'),
      { ...LARGE, status: { replicas: 2, updatedReplicas: 1, availableReplicas: 1 } },
      running('web-1', asks('3Gi'), ownedBy('web')),
    ],
    [deployment('web', asks('3Gi'))],
  ],
  'an upgrade whose anti-affinity meets its old pod': [
    [node('a'), settled(deployment('web')), running('web-1', {}, ownedBy('web'))],
    [deployment('web', apart())],
    /^refuse: .* cannot roll out: .* anti-affinity keeps it away from Pod\/shop\/web-1/,
  ],
  'the same, where that is only for one revision': [
    [node('a'), settled(deployment('web')), running('web-1', {}, ownedBy('web'))],
    [deployment('web', apart({ matchLabelKeys: ['pod-template-hash'] }))],
  ],
  'one more replica, beside one on a node that would no longer take it': [
    [
      node('a', { taints: [{ key: 'old', effect: 'NoSchedule' }] }),
      node('b'),
      deployment('web', asks('3Gi')),
      running('web-1', asks('3Gi'), ownedBy('web')),
    ],
    [deployment('web', asks('3Gi'), { replicas: 2 })],
  ],
  'a change that makes no new pod': [
    [node('a'), LARGE],
    [{ ...LARGE, metadata: { name: 'web', labels: { team: 'a' } } }],
  ],
  'no node at all': [[], [LARGE], /^warn: .* An autoscaler may still add a node/],
  "the plan's own autoscaler": [
    [node('a')],
    [LARGE, deployment('scaler', { container: { image: 'example.com/cluster-autoscaler:1' } })],
    /^warn: .* An autoscaler/,
  ],
  'a label that the plan may give a node': [
    [node('a')],
    [deployment('web', { nodeSelector: { gpu: 'true' } }), ...mayWrite(['nodes'])],
    /^warn: .* Deployment\/shop\/robot, which may write nodes, may still mend that/,
  ],
  'a GPU that no node has': [
    [node('a')],
    [deployment('web', { container: { resources: { limits: { 'example.com/gpu': 1 } } } })],
    /^refuse: .* needs 1 of example.com\/gpu for a pod, and the node has none free/,
  ],
  'a GPU, and its device plugin': [
    [node('a')],
    [
      deployment('web', { container: { resources: { limits: { 'example.com/gpu': 1 } } } }),
      workload('DaemonSet', 'plugin', {
        volumes: [{ name: 'v', hostPath: { path: '/var/lib/kubelet/device-plugins' } }],
      }),
    ],
    /^warn: .* DaemonSet\/shop\/plugin may still mend that/,
  ],
  'a webhook that may change the pod': [
    [
      node('a'),
      object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'sizer', {
        webhooks: [{ rules: [{ apiGroups: [''], resources: ['pods'], operations: ['CREATE'] }] }],
      }),
    ],
    [LARGE],
    /^warn: .* MutatingWebhookConfiguration\/sizer may still change the pod/,
  ],
  'no default storage class': [
    [node('a')],
    [statefulSet('db')],
    /^refuse: StatefulSet\/shop\/db has the claim "data-db-0", which names no storage class, and the cluster has no default one\. The cluster has none/,
  ],
  "the plan's own storage class": [[node('a')], [storageClass('example.com/disk'), statefulSet('db')]],
  'a storage class that an operator may make': [
    [node('a')],
    [statefulSet('db'), ...mayWrite(['storageclasses'], ['storage.k8s.io'])],
    /^warn/,
  ],
  'claims that exist already': [[node('a'), claim('data-db-0')], [statefulSet('db')]],
  'too few volumes': [
    [
      node('a'),
      storageClass('kubernetes.io/no-provisioner'),
      volume('one'),
      volume('taken', { claimRef: { name: 'x' } }),
    ],
    [twice(statefulSet('db'))],
    /^refuse: .* "local" has no provisioner\. It takes 2 free volumes of 1 MiB with ReadWriteOnce, and the cluster has 1/,
  ],
  'enough volumes, with those of the plan': [
    [node('a'), storageClass('kubernetes.io/no-provisioner'), volume('one')],
    [volume('two'), twice(statefulSet('db'))],
  ],
  'a quota for pods of another priority': [
    [
      node('a'),
      object('v1', 'ResourceQuota', 'q', {
        spec: {
          hard: { pods: '0' },
          scopeSelector: {
            matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: ['high'] }],
          },
        },
      }),
    ],
    [deployment('web')],
  ],
  'a quota that the plan raises': [
    [node('a'), object('v1', 'ResourceQuota', 'q', { spec: { hard: { pods: '0' } } })],
    [object('v1', 'ResourceQuota', 'q', { spec: { hard: { pods: '1' } } }), deployment('web')],
  ],
};

test.for(Object.entries(VERDICTS))('%s', async ([, [cluster, objects, said]]) => {
  expect(await misfits(cluster, objects)).toEqual(
    [said ?? []].flat().map((one) => expect.stringMatching(one)),
  );
});

test('Karpenter is known by its API, and what cannot be read refuses nothing', async () => {
  expect(await misfits([node('a')], [LARGE], { groups: ['karpenter.sh'] })).toEqual([
    expect.stringMatching(/^warn/),
  ]);
  expect(
    await misfits([node('a')], [LARGE, statefulSet('db')], { hidden: ['Node', 'StorageClass'] }),
  ).toEqual([]);
});

describe('the sentence for a pod that no node matches', () => {
  const nodes = [
    node('a', { labels: { disk: 'hdd' } }),
    node('b', { labels: { zone: 'x' }, taints: [{ key: 'team', value: 'ml', effect: 'NoSchedule' }] }),
  ];
  const wanting = (...matchExpressions) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
      },
    },
  });
  test.for([
    [
      { nodeSelector: { disk: 'ssd' } },
      'no node has the label disk=ssd, which its nodeSelector asks for (they have "hdd")',
    ],
    [
      wanting({ key: 'disk', operator: 'Exists' }, { key: 'zone', operator: 'In', values: ['y'] }),
      'no node has the labels that its node affinity asks for: zone in (y) (they have "x")',
    ],
    [
      { nodeSelector: { zone: 'x' } },
      'it does not tolerate the taint team=ml:NoSchedule, and no node that it may use is without',
    ],
    [
      { topologySpreadConstraints: [{ topologyKey: 'rack', whenUnsatisfiable: 'DoNotSchedule' }] },
      'no node has the label rack, by which its topologySpreadConstraints spread it',
    ],
    [{ nodeName: 'b' }, undefined],
  ])('%j', ([spec, sentence]) => expect(whyNoNode(spec, nodes)).toBe(sentence));
});

test('a pod requests the most that runs at once, and its overhead', () => {
  const container = (cpu, restartPolicy) => ({ resources: { requests: { cpu } }, restartPolicy });
  const cpuOf = (spec) =>
    resourcesOf(
      { containers: [container('100m'), { resources: { limits: { cpu: 0.7 } } }], ...spec },
      'requests',
    ).get('cpu');
  expect(cpuOf({})).toBe(800);
  expect(cpuOf({ initContainers: [container('1'), container('300m', 'Always')] })).toBe(1100);
  expect(
    cpuOf({ initContainers: [container('300m', 'Always'), container('1')], overhead: { cpu: '50m' } }),
  ).toBe(1350);
  expect(cpuOf({ resources: { requests: { cpu: '2' } } })).toBe(2000);
});

test('the search finds an arrangement exactly if trying them all does', () => {
  const sizes = (most) => fc.array(fc.integer({ min: 1, max: most }), { minLength: 1, maxLength: 3 });
  const fitsIn = ([size, ...rest], free) =>
    size === undefined || free.some((room, at) => room >= size && fitsIn(rest, free.with(at, room - size)));
  const agrees = (free, requests, counts) => {
    const rooms = roomsOf(
      free.map((memory, index) => node(`n${index}`, { memory })),
      [],
    );
    const demands = requests.map((size, index) => ({
      pod: running('p', asks(size)),
      count: counts[index] ?? 1,
      rooms,
    }));
    expect(canPack(demands)).toBe(
      fitsIn(
        requests.flatMap((size, index) => Array(counts[index] ?? 1).fill(size)),
        free,
      ),
    );
  };
  fc.assert(fc.property(sizes(9), sizes(5), sizes(3), agrees), { seed: 1, numRuns: 500 });
});

test('the totals name what is not needed too', () => {
  expect(
    describeNeeds([
      { cpu: 0.1, memory: 0, storage: 2 ** 30 },
      { cpu: 1.2, memory: 0, storage: 0 },
    ]),
  ).toBe('1.3 CPU, no memory and 1 GiB of storage');
});
