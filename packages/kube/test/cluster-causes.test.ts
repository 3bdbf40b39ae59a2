import { describe, expect, test } from 'vitest';
import { ago, event, findingsFor, live, pod, unstarted } from '../../../test/support/evidence.ts';
import { claim, deployment, job, object, workload } from '../../../test/support/objects.ts';

const first = (objects, options) => {
  const [found] = findingsFor(objects, options);
  return found ? `${found.cause} ${found.outlook}: ${found.summary} ${found.hint}` : 'nothing';
};
const mounting = (source, mount) => ({
  volumes: [{ name: 'v', ...source }],
  container: { volumeMounts: [{ name: 'v', mountPath: '/data', ...mount }] },
});
const DATA = { persistentVolumeClaim: { claimName: 'data' } };

describe('a pod that has not started', () => {
  const sandboxed = { conditions: [{ type: 'PodReadyToStartContainers', status: 'True' }] };
  test.each([
    [unstarted('web', {}, { containerStatuses: [] }), /kubelet of the node "node" has reported nothing/],
    [unstarted('web'), /has not made its sandbox/],
    [unstarted('web', mounting(DATA)), /still attaching or mounting its volume "v"/],
    [unstarted('web', {}, sandboxed), /has not started its container "main" \(ContainerCreating\)/],
    [unstarted('web', { nodeName: undefined }), /scheduler "default-scheduler" has given it no node/],
  ])('is told its stage (%#)', (web, stage) => {
    const said = first([web], { events: [event('Pod/web', 'Queued', 'it is queued')] });
    expect([said, said]).toEqual([expect.stringMatching(/^not-started slow/), expect.stringMatching(stage)]);
  });

  test('gets its time, and counts for a Job too', () => {
    expect(first([live(unstarted('web'), { creationTimestamp: ago(5) })])).toBe('nothing');
    const seed = live({ ...job('seed'), status: { active: 1 } });
    expect(first([seed, unstarted('web', {}, {}, seed)])).toMatch(/^not-started/);
  });
});

describe('a volume that is not attached', () => {
  const attacher = (name, spec) => live(deployment(name, { container: { name: 'csi-attacher' } }, spec));
  const [ours, theirs] = [attacher('files-controller'), attacher('disks-controller', { replicas: 0 })];
  test.each([
    [{}, [], /^volume-attach slow.*no attacher of the driver "files.csi.example.com".*probably none runs/],
    [{ metadata: { creationTimestamp: ago(90) } }, [theirs], /^volume-attach may-heal.*probably none runs/],
    [{}, [attacher('files-controller', { replicas: 0 })], /files-controller has 0 replicas/],
    [{}, [ours, pod('sidecar', 'crashed', {}, ours)], /^crash-loop may-heal: Pod\/shop\/sidecar/],
    [{ metadata: { finalizers: ['external-attacher/files'] } }, [], /^volume-attach slow.*still at it/],
    [
      { status: { attachError: { message: 'rpc error: code = NotFound desc = no vol-1' } } },
      [],
      /says: no vol-1/,
    ],
    [{ status: { attached: true } }, [], /^not-started/],
  ])('is followed to its attacher (%#)', (fields, others, expected) => {
    const spec = {
      attacher: 'files.csi.example.com',
      nodeName: 'node',
      source: { persistentVolumeName: 'pv' },
    };
    const attachment = object('storage.k8s.io/v1', 'VolumeAttachment', 'csi-1', { spec, ...fields });
    const objects = [
      unstarted('web', mounting(DATA)),
      claim('data', { volumeName: 'pv' }),
      attachment,
      ...others,
    ];
    expect(first(objects, { listed: ['VolumeAttachment *'] })).toMatch(expected);
  });
});

describe('a workload that no controller has seen', () => {
  const lease = (seconds) =>
    object('coordination.k8s.io/v1', 'Lease', 'kube-controller-manager', {
      metadata: { namespace: 'kube-system' },
      spec: { renewTime: ago(seconds), leaseDurationSeconds: 15 },
    });
  const made = (seconds, one = deployment('web')) =>
    live(one, { generation: 1, creationTimestamp: ago(seconds) });
  const changed = live({ ...deployment('web'), status: { observedGeneration: 1 } }, { generation: 2 });
  const manager = live(pod('kube-controller-manager-a', 'crashed'), { namespace: 'kube-system' });
  test.each([
    [[made(10), lease(90)], /^no-controller-manager may-heal.*is down, and has not renewed/],
    [[made(10), lease(40)], /^no-controller-manager slow/],
    [[made(10, job('seed')), lease(90)], /^no-controller-manager may-heal/],
    [[changed, lease(90), manager], /^no-controller-manager.*kube-controller-manager-a crashes/],
    [[changed, lease(2)], /^nothing/],
    [[made(10), lease(2)], /^nothing/],
    [[made(40), lease(2)], /^no-controller-manager slow.*probably.*far behind/],
    [[made(40)], /^no-controller-manager slow.*probably.*is down/],
  ])('is put down to the controller manager (%#)', (objects, expected) => {
    expect(first(objects)).toMatch(expected);
  });
});

describe('a lock on a volume', () => {
  const set = live({ ...workload('ReplicaSet', 'web'), status: { replicas: 2 } });
  const other = (source = DATA, owner = set, mount) => pod('other', 'ready', mounting(source, mount), owner);
  const judge = (log, rival) =>
    first([pod('web', 'crashed', mounting(DATA), set), set, rival], {
      logs: { web: log },
      listed: ['Pod *'],
    });

  test.each([
    'FATAL: lock file "postmaster.pid" already exists',
    'Unable to lock ./ibdata1 error: 11',
    'Error: database is locked',
    'DBPathInUse: the data directory cannot be used',
    'failed to obtain node locks',
    'cannot open /data/x.db: storage is in use by another process',
    'flock: resource temporarily unavailable',
  ])('is put down to the other replica: %s', (log) => {
    expect(judge(log, other())).toMatch(
      /^shared-volume may-heal.*the claim "data" with the other replica Pod\/shop\/other/,
    );
  });

  test.each([
    ['database is locked', other(DATA, live(deployment('backup'))), /with the other pod/],
    [
      'database is locked',
      other(DATA, { ...set, metadata: { ...set.metadata, uid: 'old' } }),
      /old pod.*Recreate/,
    ],
    ['database is locked', other({ persistentVolumeClaim: { claimName: 'else' } }), /^crash-loop/],
    ['database is locked', other(DATA, set, { subPath: 'b' }), /^crash-loop/],
    ['database is locked', other(DATA, set, { readOnly: true }), /^crash-loop/],
    ['listen tcp :80: bind: address already in use', other(), /^crash-loop/],
    ['could not acquire the migration lock', other(), /^crash-loop/],
  ])('%s (%#)', (log, rival, expected) => {
    expect(judge(`ERROR ${log}`, rival)).toMatch(expected);
  });
});

describe('peers', () => {
  const PEERS = [{ name: 'PEERS', value: 'bus-0.bus:7000,bus-1.bus:7000,bus-2.bus:7000' }];
  test.each([
    [
      'ERROR lookup bus-2.bus: no such host',
      {},
      /^missing-peer.*bus-2, which its log names.*only 2 replicas/,
    ],
    ['waiting for a quorum', { env: PEERS }, /^missing-peer.*bus-2, which its variable PEERS names/],
    [
      'no leader yet, retrying',
      { args: ['-bootstrap-expect=3'] },
      /^missing-peer.*3 members.*-bootstrap-expect/,
    ],
    [
      'waiting for peers',
      { env: [{ name: 'MINIMUM_MASTER_NODES', value: '3' }] },
      /^missing-peer.*3 members/,
    ],
    ['waiting for members: 2 of 3 nodes are up', {}, /^missing-peer.*3 members by its log/],
    ['waiting for members: 1 of 2 nodes are up', {}, /^readiness-probe/],
    ['waiting for peers, try 3 of 30', {}, /^readiness-probe/],
    ['waiting for 30 seconds for peers', {}, /^readiness-probe/],
    ['waiting for a quorum', { args: ['--quorum=2', '--image=bus-7.2'] }, /^readiness-probe/],
    ['ERROR the disk is full', { env: PEERS }, /^readiness-probe/],
  ])('with the log "%s" and %j', (log, container, expected) => {
    const spec = { replicas: 2, podManagementPolicy: 'Parallel' };
    const set = live(
      { ...workload('StatefulSet', 'bus', {}, spec), status: { observedGeneration: 1 } },
      { generation: 1 },
    );
    const member = pod(
      'bus-0',
      'unready',
      { container: { readinessProbe: { exec: {} }, ...container } },
      set,
    );
    expect(first([set, member], { logs: { 'bus-0': log } })).toMatch(expected);
  });

  test('are found in the command of an init container that waits in silence', () => {
    const set = live(workload('StatefulSet', 'bus'));
    const member = pod(
      'bus-0',
      'unready',
      { container: { args: ['until nslookup bus-1.bus; do :; done'] } },
      set,
    );
    member.spec = { ...member.spec, initContainers: member.spec.containers, containers: [] };
    member.status = { phase: 'Pending', initContainerStatuses: member.status.containerStatuses };
    expect(first([member, set])).toMatch(/^missing-peer.*bus-1, which its command names/);
  });

  test('may be remembered on a claim from an earlier install', () => {
    const set = live(workload('StatefulSet', 'bus'));
    const objects = [
      pod('bus-0', 'crashed', mounting(DATA), set),
      set,
      live(claim('data'), { creationTimestamp: ago(900) }),
    ];
    expect(first(objects, { logs: { 'bus-0': 'FATAL: no master among bus-0 bus-1' } })).toMatch(
      /^missing-peer.*an earlier install/,
    );
  });
});

test.each([
  [
    { nodeSelector: { disk: 'ssd' } },
    "didn't match Pod's node affinity/selector",
    /no node has the label disk=ssd.*"hdd"/,
  ],
  [{}, 'had untolerated taint(s)', /the taint gpu=true:NoSchedule/],
  [
    { tolerations: [{ operator: 'Exists' }] },
    'had untolerated taint(s), 1 Insufficient cpu',
    /none has enough cpu/,
  ],
])('what rules the nodes out is named (%#)', (spec, said, expected) => {
  const conditions = [
    { type: 'PodScheduled', status: 'False', message: `0/1 nodes are available: 1 node(s) ${said}.` },
  ];
  const node = object('v1', 'Node', 'a', {
    metadata: { labels: { disk: 'hdd' } },
    spec: { taints: [{ key: 'gpu', value: 'true', effect: 'NoSchedule' }] },
  });
  const web = unstarted('web', { nodeName: undefined, ...spec }, { conditions });
  expect(first([web, node], { listed: ['Node *'] })).toMatch(expected);
});

test.each([
  [
    'failed calling webhook "w": Post "https://gate.shop.svc:443/": EOF',
    /in the MutatingWebhookConfiguration "gate"\./,
  ],
  ['admission webhook "w" denied the request: no.', /no\. The webhook is in the .*"gate" and the .*"other"/],
])("a webhook's configuration is named (%#)", (message, expected) => {
  const configurations = ['gate', 'other'].map((name) =>
    object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', name, {
      webhooks: [{ name: 'w', clientConfig: { service: { name, namespace: 'shop' } } }],
    }),
  );
  const more = {
    events: [event('StatefulSet/db', 'FailedCreate', message)],
    listed: ['MutatingWebhookConfiguration *'],
  };
  expect(first([workload('StatefulSet', 'db'), ...configurations], more)).toMatch(expected);
});

test.each([
  [{}, /delete the Job/],
  [{ 'slipway/occasion': 'backup' }, /made anew when its action/],
])('a failed Job with the annotations %j gets the hint %s', (annotations, expected) => {
  const status = { conditions: [{ type: 'Failed', status: 'True' }] };
  expect(first([{ ...job('seed', {}, {}, { annotations }), status }])).toMatch(expected);
});

test.each([
  [5, []],
  [40, ['volume-mount']],
])('a token that could not be mounted for %i s gives the causes %j', (seconds, causes) => {
  const message = 'MountVolume.SetUp failed for volume "kube-api-access-x" : failed to fetch token';
  const events = [
    event('Pod/web', 'FailedMount', message, { type: 'Warning', firstTimestamp: ago(seconds) }),
  ];
  const found = findingsFor([live(unstarted('web'), { creationTimestamp: ago(seconds) })], { events });
  expect(found.map(({ cause }) => cause)).toEqual(causes);
});
