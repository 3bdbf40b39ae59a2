import {
  configMap,
  deployment,
  hook,
  job,
  NOWHERE,
  object,
  service,
  webhookConfiguration,
  widgets,
  workload,
} from './objects.ts';

// Ways to break an install. Each gives the objects, and the diagnosis that they must get.
// The kind suite produces them for real, and the unit suite judges what it recorded.

const script = (text, more) => ({ command: ['sh', '-c', text], ...more });
const web = (container, pod, spec) => deployment('web', { container, ...pod }, spec);
const mounting = (volume) =>
  web({ volumeMounts: [{ name: 'data', mountPath: '/data' }] }, { volumes: [{ name: 'data', ...volume }] });
const claim = (spec) =>
  object('v1', 'PersistentVolumeClaim', 'data', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } }, ...spec },
  });
const CLAIMING = mounting({ persistentVolumeClaim: { claimName: 'data' } });
const FALSE = {
  exec: { command: ['sh', '-c', 'echo not today; false'] },
  periodSeconds: 1,
  timeoutSeconds: 30,
};
const POD = /^Pod\/[\w-]+\/web-/;
const DEPLOYMENT = /^Deployment\/[\w-]+\/web$/;

const fault = (name, cause, outlook, where, says, evidence, objects, options) => ({
  name,
  cause,
  outlook,
  where,
  says,
  evidence,
  objects,
  ...options,
});

export const FAULTS = [
  fault(
    'unreachable-registry',
    'image-pull',
    'may-heal',
    POD,
    /cannot be reached\. The same goes for 2 more pods\./,
    /connection refused/,
    [web({ image: '127.0.0.1:1/absent:1' }, {}, { replicas: 3 })],
  ),
  fault(
    'never-pulled',
    'image-pull',
    'hopeless',
    POD,
    /may never pull the image "absent:1"/,
    /ErrImageNeverPull/,
    [web({ image: 'absent:1', imagePullPolicy: 'Never' })],
  ),
  fault(
    'invalid-image',
    'invalid-image',
    'hopeless',
    POD,
    /"busybox:", which is not a valid name/,
    /invalid reference format/,
    [web({ image: 'busybox:' })],
  ),
  fault(
    'crash',
    'crash-loop',
    'may-heal',
    POD,
    /crashes: "main" ends with exit code 3/,
    /\| FATAL: no database/,
    [web(script('echo FATAL: no database; exit 3', { readinessProbe: FALSE }))],
  ),
  fault(
    'killed-not-oom',
    'crash-loop',
    'may-heal',
    POD,
    /exit code 137 \(SIGKILL\)/,
    /^Error, exit code 137/,
    [web(script('exit 137', { readinessProbe: FALSE }))],
  ),
  fault('clean-exit', 'container-exits', 'may-heal', POD, /"main" ends, with exit code 0/, /\| daemonised/, [
    web(script('echo daemonised', { readinessProbe: FALSE })),
  ]),
  fault('out-of-memory', 'out-of-memory', 'may-heal', POD, /whose limit is 24Mi/, /OOMKilled/, [
    web(
      script('sleep 1; exec tail /dev/zero', {
        resources: { limits: { memory: '24Mi' } },
        readinessProbe: FALSE,
      }),
    ),
  ]),
  fault('bad-command', 'bad-command', 'hopeless', POD, /exec: "\/bin\/absent"/, /no such file/, [
    web({ command: ['/bin/absent'] }),
  ]),
  fault('runs-as-root', 'security-context', 'hopeless', POD, /image will run as root/, /runAsNonRoot/, [
    web({ securityContext: { runAsNonRoot: true } }),
  ]),
  fault(
    'init-fails',
    'init-container',
    'may-heal',
    POD,
    /init container "migrate" fails with exit code 2/,
    /\| no such table/,
    [
      web(
        {},
        {
          initContainers: [
            { name: 'migrate', image: 'busybox:stable', ...script('echo no such table; exit 2') },
          ],
        },
      ),
    ],
  ),
  fault(
    'init-hangs',
    'init-container',
    'slow',
    POD,
    /init container "wait" is still running/,
    /\| waiting for db/,
    [
      web(
        {},
        {
          initContainers: [
            { name: 'wait', image: 'busybox:stable', ...script('echo waiting for db; sleep 999') },
          ],
        },
      ),
    ],
  ),
  fault(
    'readiness-probe',
    'readiness-probe',
    'slow',
    POD,
    /\(GET \/healthz on port 80\) fails: it answers 404/,
    /statuscode: 404/,
    [
      web({
        command: ['httpd', '-f'],
        readinessProbe: { httpGet: { path: '/healthz', port: 80 }, periodSeconds: 1, initialDelaySeconds: 1 },
      }),
    ],
  ),
  fault(
    'startup-probe',
    'startup-probe',
    'slow',
    POD,
    /\(TCP on port 81\) fails: the connection is refused/,
    /connection refused/,
    [web({ startupProbe: { tcpSocket: { port: 81 }, periodSeconds: 1, failureThreshold: 999 } })],
  ),
  fault(
    'liveness-probe',
    'liveness-probe',
    'may-heal',
    POD,
    /restarted because the liveness probe .* fails: not today/,
    /Liveness probe failed/,
    [web({ livenessProbe: { ...FALSE, failureThreshold: 1 }, readinessProbe: FALSE })],
  ),
  fault(
    'post-start-fails',
    'lifecycle-hook',
    'may-heal',
    POD,
    /postStart hook of "main" fails/,
    /The hook runs: sh -c exit 4/,
    [web({ lifecycle: { postStart: { exec: script('exit 4') } } })],
  ),
  fault(
    'post-start-hangs',
    'hanging-hook',
    'slow',
    POD,
    /probably stuck in the postStart hook/,
    /The hook runs: sleep 999/,
    [web({ lifecycle: { postStart: { exec: { command: ['sleep', '999'] } } } })],
  ),
  fault(
    'readiness-gate',
    'readiness-gate',
    'slow',
    POD,
    /gate "example.com\/registered" is not true/,
    /example.com\/registered/,
    [web({}, { readinessGates: [{ conditionType: 'example.com/registered' }] })],
  ),
  fault(
    'missing-secret',
    'missing-secret',
    'may-heal',
    POD,
    /needs the Secret "tls" for its volume "data"/,
    /ecret "tls"( was)? not found/,
    [mounting({ secret: { secretName: 'tls' } })],
  ),
  fault(
    'missing-config-map',
    'missing-config-map',
    'may-heal',
    POD,
    /ConfigMap "settings" for its environment/,
    /"settings"( was)? not found/,
    [web({ envFrom: [{ configMapRef: { name: 'settings' } }] })],
  ),
  fault(
    'missing-key',
    'missing-key',
    'may-heal',
    POD,
    /key "pasword" of the Secret "db" for its variable PASSWORD/,
    /Its keys are: password/,
    [
      object('v1', 'Secret', 'db', { stringData: { password: 'swordfish' } }),
      web({ env: [{ name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'pasword' } } }] }),
    ],
  ),
  fault(
    'missing-claim',
    'missing-claim',
    'may-heal',
    POD,
    /PersistentVolumeClaim "data"/,
    /"data"( was)? not found/,
    [CLAIMING],
  ),
  fault(
    'missing-storage-class',
    'missing-storage-class',
    'may-heal',
    /^PersistentVolumeClaim\/.*\/data$/,
    /storage class "fast"/,
    /storage classes: standard/,
    [claim({ storageClassName: 'fast' }), CLAIMING],
  ),
  fault(
    'unbound-claim',
    'unbound-claim',
    'may-heal',
    /^PersistentVolumeClaim\/.*\/data$/,
    /no volume fits it/,
    /no persistent volumes available/,
    [claim({ storageClassName: '' }), CLAIMING],
  ),
  fault(
    'host-path',
    'volume-mount',
    'may-heal',
    POD,
    /cannot mount its volume "data": hostPath type check failed/,
    /\/absent is not a directory/,
    [mounting({ hostPath: { path: '/absent', type: 'Directory' } })],
  ),
  fault(
    'unattached-volume',
    'volume-attach',
    'slow',
    POD,
    /claim "data" to be attached .* no attacher of the driver "files.example.com"/,
    /^VolumeAttachment\/csi-/,
    (namespace) => [
      object('v1', 'PersistentVolume', namespace, {
        spec: {
          capacity: { storage: '1Mi' },
          accessModes: ['ReadWriteOnce'],
          csi: { driver: 'files.example.com', volumeHandle: namespace },
        },
      }),
      claim({ storageClassName: '', volumeName: namespace }),
      CLAIMING,
    ],
  ),
  fault(
    'shared-volume',
    'shared-volume',
    'may-heal',
    POD,
    /shares the folder \/tmp\/[\w-]+ of the node .* with the other replica/,
    /\| FATAL: the lock is held/,
    (namespace) => [
      web(
        script('mkdir /data/lock && exec sleep 999; echo FATAL: the lock is held; exit 1', {
          volumeMounts: [{ name: 'data', mountPath: '/data' }],
          readinessProbe: { exec: script('pidof sleep'), periodSeconds: 1 },
        }),
        { volumes: [{ name: 'data', hostPath: { path: `/tmp/${namespace}`, type: 'DirectoryOrCreate' } }] },
        { replicas: 2 },
      ),
    ],
  ),
  fault(
    'absent-peer',
    'missing-peer',
    'slow',
    /^Pod\/.*\/bus-0$/,
    /waits for bus-1, which its log names, and StatefulSet\S+ has only 1 replica/,
    /waiting for the peer bus-1/,
    [
      workload('StatefulSet', 'bus', {
        container: script('echo waiting for the peer bus-1.bus; sleep 999', { readinessProbe: FALSE }),
      }),
    ],
  ),
  fault('too-much-cpu', 'unschedulable', 'may-heal', POD, /none has enough cpu/, /Insufficient cpu/, [
    web({ resources: { requests: { cpu: '999' } } }),
  ]),
  fault(
    'node-selector',
    'unschedulable',
    'may-heal',
    POD,
    /no node has the label absent=true/,
    /didn't match Pod's node affinity/,
    [web({}, NOWHERE)],
  ),
  fault(
    'scheduling-gate',
    'scheduling-gated',
    'may-heal',
    POD,
    /gate example.com\/queue/,
    /schedulingGates/,
    [web({}, { schedulingGates: [{ name: 'example.com/queue' }] })],
  ),
  fault(
    'no-scheduler',
    'no-scheduler',
    'may-heal',
    POD,
    /probably because the scheduler "batch"/,
    /no PodScheduled/,
    [web({}, { schedulerName: 'batch' })],
  ),
  fault(
    'absent-node',
    'node-not-ready',
    'may-heal',
    POD,
    /node "gone", which does not exist/,
    /nodeName: gone/,
    [web({}, { nodeName: 'gone' })],
  ),
  fault(
    'forbidden-sysctl',
    'node-rejected',
    'hopeless',
    /^Pod\/.*\/web$/,
    /refused by its node.*kernel.msgmax/,
    /SysctlForbidden/,
    [
      object('v1', 'Pod', 'web', {
        spec: web({}, { securityContext: { sysctls: [{ name: 'kernel.msgmax', value: '1' }] } }).spec.template
          .spec,
      }),
    ],
  ),
  fault(
    'runtime-handler',
    'pod-sandbox',
    'may-heal',
    POD,
    /cannot get its sandbox/,
    /"absent"/,
    (namespace) => [
      object('node.k8s.io/v1', 'RuntimeClass', namespace, { handler: 'absent' }),
      web({}, { runtimeClassName: namespace }),
    ],
  ),
  fault(
    'service-account',
    'missing-service-account',
    'may-heal',
    DEPLOYMENT,
    /service account "robot" does not exist/,
    /serviceaccount "robot" not found/,
    [web({}, { serviceAccountName: 'robot' })],
  ),
  fault(
    'priority-class',
    'missing-class',
    'may-heal',
    /^StatefulSet\/.*\/db$/,
    /PriorityClass "urgent"/,
    /no PriorityClass/,
    [workload('StatefulSet', 'db', { priorityClassName: 'urgent' })],
  ),
  fault(
    'pod-security',
    'pod-security',
    'hopeless',
    DEPLOYMENT,
    /PodSecurity level "restricted:latest"/,
    /allowPrivilegeEscalation/,
    (namespace) => [
      object('v1', 'Namespace', namespace, {
        metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
      }),
      web(),
    ],
  ),
  fault('quota', 'quota', 'may-heal', DEPLOYMENT, /would exceed the quota "small"/, /limited: pods=0/, [
    object('v1', 'ResourceQuota', 'small', { spec: { hard: { pods: '0' } } }),
    web(),
  ]),
  fault(
    'limit-range',
    'limit-range',
    'hopeless',
    /^DaemonSet\/.*\/agent$/,
    /maximum memory usage per Container is 64Mi/,
    /but limit is 1Gi/,
    [
      object('v1', 'LimitRange', 'small', {
        spec: { limits: [{ type: 'Container', max: { memory: '64Mi' } }] },
      }),
      workload('DaemonSet', 'agent', { container: { resources: { limits: { memory: '1Gi' } } } }),
    ],
  ),
  fault(
    'invalid-pod',
    'invalid-pod',
    'hopeless',
    DEPLOYMENT,
    /leading or trailing whitespace/,
    /is invalid: spec.containers/,
    [web({ image: 'busybox:stable ' })],
  ),
  fault(
    'job-fails',
    'job-failed',
    'hopeless',
    /^Job\/.*\/migrate$/,
    /"main" ends with exit code 5/,
    /\| duplicate column/,
    [job('migrate', { container: script('echo duplicate column; exit 5') }, { backoffLimit: 0 })],
  ),
  fault(
    'selector-typo',
    'no-endpoints',
    'may-heal',
    /^Service\/.*\/gate$/,
    /no pod matches app=gaet/,
    /app=gaet/,
    (namespace) => [
      service('gate', { selector: { app: 'gaet' } }),
      webhookConfiguration(namespace, { service: { namespace, name: 'gate' } }),
    ],
  ),
  fault(
    'own-condition',
    'resource-failed',
    'may-heal',
    /^Widget\/.*\/w$/,
    /Ready is False \(ConfigError\): no such region/,
    /ConfigError/,
    () => {
      const { crd, widget } = widgets({ status: false });
      return [
        crd,
        widget('w', {
          status: {
            conditions: [
              { type: 'Ready', status: 'False', reason: 'ConfigError', message: 'no such region' },
            ],
          },
        }),
      ];
    },
  ),
  fault(
    'deleted-hook',
    'hook-failed',
    'hopeless',
    /^Job\/.*\/seed$/,
    /^The pre-install hook .* exit code 6/,
    /\| seed data is corrupt/,
    [
      configMap('c'),
      job(
        'seed',
        { container: script('echo seed data is corrupt; exit 6') },
        { backoffLimit: 0 },
        {
          annotations: { ...hook('pre-install').annotations, 'helm.sh/hook-delete-policy': 'hook-failed' },
        },
      ),
    ],
    { chart: true },
  ),
  fault(
    'blocked-hook',
    'image-pull',
    'hopeless',
    /^Pod\/.*\/seed-/,
    /It holds up the release, as a post-install hook/,
    /ErrImageNeverPull/,
    [job('seed', { container: { image: 'absent:1', imagePullPolicy: 'Never' } }, {}, hook('post-install'))],
    { chart: true },
  ),
];

export function expectedDiagnosis({ cause, where, says, evidence }, expect) {
  return {
    cause,
    object: expect.stringMatching(where),
    summary: expect.stringMatching(says),
    evidence: expect.arrayContaining([expect.stringMatching(evidence)]),
  };
}
