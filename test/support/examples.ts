import { ago, event, evidenceFor, live, pod, unstarted } from './evidence.ts';
import { configMap, deployment, job, object, service, widgets, workload } from './objects.ts';
import { killed, listening, LOADING, overdue, REFUSED, timedLog, unready, unserved } from './probes.ts';

// For each rule that no recording brings out: evidence, and what `cause: summary hint` of its first finding must match.

const ref = (kind, name) => ({ apiVersion: 'v1', kind, name, namespace: 'shop' });
const withStatus = (one, status) => ({ ...one, status: { ...one.status, ...status } });
const withState = (one, state) =>
  withStatus(one, { containerStatuses: [{ ...one.status.containerStatuses[0], state }] });

const crashing = (log, spec, others = [], more = {}) =>
  evidenceFor([pod('web', 'crashed', spec), ...others], { logs: { web: log }, ...more });
const mounting = (source, securityContext = { runAsUser: 1001 }) => ({
  volumes: [{ name: 'v', ...source }],
  container: { volumeMounts: [{ name: 'v', mountPath: '/data' }], securityContext },
});
const CLAIMING = mounting({ persistentVolumeClaim: { claimName: 'data' } });
const OLD_CLAIM = object('v1', 'PersistentVolumeClaim', 'data', {
  metadata: { creationTimestamp: ago(900) },
});
const WAITS = { container: { readinessProbe: { exec: {} } } };

const needy = withStatus(
  pod('web', 'unready', { container: { envFrom: [{ secretRef: { name: 'tls' } }] } }),
  {
    phase: 'Pending',
  },
);
const TLS = ref('Secret', 'tls');
const lacking = (more, others = []) => evidenceFor([needy, ...others], { missing: [TLS], ...more });

const FAILED = { conditions: [{ type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded' }] };
const migration = live(withStatus(job('migrate'), FAILED));
const failing = (log) =>
  evidenceFor([migration, pod('web', 'crashed', { restartPolicy: 'Never' }, migration)], {
    logs: { web: log },
  });

const CALL = 'failed calling webhook "w": Post "https://gate.shop.svc:443/": no endpoints';
const gate = [service('gate', { ports: [{ port: 443 }] }), pod('gate', 'crashed')];
const refused = (message, others = []) =>
  evidenceFor([workload('StatefulSet', 'db'), ...others], {
    events: [event('StatefulSet/db', 'FailedCreate', message)],
  });
const obstructed = (obstacle, objects) => evidenceFor(objects, { role: 'resources', suspects: { obstacle } });

const bus = (generation, status) =>
  live({ ...workload('StatefulSet', 'bus', {}, { replicas: 3 }), status }, { generation });
const rolling = live({
  ...deployment('web'),
  status: { replicas: 2, updatedReplicas: 1, availableReplicas: 1 },
});
const current = live(
  { ...workload('ReplicaSet', 'web-2'), status: { replicas: 1 } },
  { ownerReferences: [{ apiVersion: 'apps/v1', kind: 'Deployment', ...rolling.metadata }] },
);
const leaving = (metadata) => live(pod('web', 'unready'), { deletionTimestamp: ago(10), ...metadata });
const { crd, widget } = widgets({ properties: { status: { properties: { phase: {} } } } });

const RBAC = 'rbac.authorization.k8s.io/v1';
const watching = (group) => [
  object(RBAC, 'ClusterRole', 'r', {
    rules: [{ apiGroups: [group], resources: ['*'], verbs: ['list', 'watch'] }],
  }),
  object(RBAC, 'ClusterRoleBinding', 'b', {
    roleRef: { kind: 'ClusterRole', name: 'r' },
    subjects: [{ kind: 'ServiceAccount', name: 'default', namespace: 'shop' }],
  }),
];
const UNSYNCED = 'FATAL timed out waiting for the caches to sync';
const NO_TLS = 'ERROR secrets "tls" not found';
const ELSEWHERE = { container: { args: ['--leader-namespace=x', '--secret-namespace=default'] } };
const withInit = (log, init, main) => {
  const web = pod('web', 'crashed', { container: init });
  const { containers: initContainers, ...spec } = web.spec;
  const containers = [{ ...initContainers[0], name: 'app', ...main }];
  const status = { phase: 'Pending', initContainerStatuses: web.status.containerStatuses };
  const waiting = [{ name: 'app', state: { waiting: { reason: 'PodInitializing' } } }];
  const volumes = [{ name: 'v', emptyDir: {} }];
  return evidenceFor(
    [
      {
        ...web,
        spec: { ...spec, initContainers, containers, volumes },
        status: { ...status, containerStatuses: waiting },
      },
    ],
    { logs: { web: log } },
  );
};
const variables = (...names) => ({ env: names.map((name) => ({ name, value: 'x' })) });
const FROM_SECRET = {
  container: { env: [{ name: 'DB_KEY', valueFrom: { secretKeyRef: { name: 'db', key: 'key' } } }] },
};
const NEW_SECRET = object('v1', 'Secret', 'db', { data: { key: '' }, facts: { writtenAt: ago(20) } });
const impatient = live(withStatus(job('migrate', {}, { backoffLimit: 1 }), FAILED));

const GLIBC = "/data/sh: /lib/libc.so.6: version `GLIBC_2.38' not found (required by /data/sh)";
const killedAfter = (seconds) => ({
  events: [
    event('Pod/web', 'Started', 'Started container main', { firstTimestamp: ago(200) }),
    event('Pod/web', 'Killing', 'Container main failed liveness probe', {
      lastTimestamp: ago(200 - seconds),
    }),
  ],
});
const WATCHED = { container: { livenessProbe: { tcpSocket: { port: 80 } } } };

const OVER_USR = {
  volumes: [{ name: 'v', emptyDir: {} }],
  container: { volumeMounts: [{ name: 'v', mountPath: '/usr/local' }] },
};
const done = live(withStatus(job('setup'), { completionTime: ago(20) }));
const besideJob = (log) =>
  evidenceFor(
    [
      pod('web', 'unready', WAITS),
      done,
      withStatus(pod('setup', 'crashed', {}, done), { phase: 'Succeeded' }),
    ],
    {
      logs: { web: 'waiting for the schema', setup: log },
    },
  );
const mixed = live(
  {
    ...workload('StatefulSet', 'db', {}, { replicas: 2 }),
    status: { updateRevision: 'new', observedGeneration: 2 },
  },
  { generation: 2 },
);
const ofRevision = (name, state, hash) =>
  live(pod(name, state, WAITS, mixed), { labels: { 'controller-revision-hash': hash } });
const PEERS = {
  container: { ...WAITS.container, args: ['until ping db-$i.db-peers.shop.svc; do sleep 1; done'] },
};

const AS_ROBOT = { serviceAccountName: 'robot' };
const boundBy = (kind, namespace) => [
  object(RBAC, 'ClusterRole', 'r', {
    rules: [{ apiGroups: [''], resources: ['services'], verbs: ['list', 'watch'] }],
  }),
  object(RBAC, kind, 'b', {
    roleRef: { kind: 'ClusterRole', name: 'r' },
    subjects: [{ kind: 'ServiceAccount', name: 'robot', namespace }],
  }),
];

export const EXAMPLES = [
  [crashing('FATAL listen tcp: lookup tcp/x: unknown port'), /^crash-loop: /],
  [crashing('what is -x\nUsage:\n  -y value'), /^crash-loop: .*what is -x/],
  [
    crashing(UNSYNCED, AS_ROBOT, boundBy('RoleBinding', 'shop')),
    /^missing-permission: .*grants that only in "shop"/,
  ],
  [
    crashing(UNSYNCED, AS_ROBOT, boundBy('ClusterRoleBinding', 'other')),
    /^missing-permission: .*in the namespace "other"/,
  ],
  [crashing(UNSYNCED, AS_ROBOT, boundBy('ClusterRoleBinding', 'shop')), /^crash-loop: .*A cache stays empty/],
  [
    crashing(
      UNSYNCED,
      { ...AS_ROBOT, container: { args: ['--namespace=shop'] } },
      boundBy('RoleBinding', 'shop'),
    ),
    /^crash-loop: /,
  ],
  [
    crashing('FATAL "a.example.io/v1": the server could not find the requested resource'),
    /^missing-api: .*a.example.io\/v1.*CRD/,
  ],
  [
    crashing('cannot write ./a.yaml: Permission denied', {
      container: { workingDir: '/etc', securityContext: { runAsUser: 7 } },
    }),
    /^file-permission: .*\/etc\/a.yaml/,
  ],
  [
    crashing('cannot write a.yaml: Permission denied', { container: { securityContext: { runAsUser: 7 } } }),
    /^crash-loop: .*runs as user 7/,
  ],
  [
    crashing('ERROR no servers available', {
      container: { env: [{ name: 'BUS', value: 'nats://bus:4222' }] },
    }),
    /^missing-service: .*no Service "bus"/,
  ],
  [
    crashing('ERROR timed out while starting, port 80', {}, [service('db', { ports: [{ port: 80 }] })]),
    /^crash-loop: /,
  ],
  [
    crashing('ERROR timed out: connection to pg port 80', {}, [service('db', { ports: [{ port: 80 }] })]),
    /^missing-service: .*"pg"/,
  ],
  [crashing('run.sh: line 5: 11 Killed server\ntrying again'), /says: run.sh: line 5: 11 Killed/],
  [
    crashing('cp: b is not a directory', {
      container: { command: ['cp', 'a', 'b'], args: ['cp', 'a', 'b'] },
    }),
    /"cp" is given twice/,
  ],
  [
    crashing(
      '',
      {},
      [],
      timedLog([
        [2, 'plugin a needs b 1.55, yet the list has 1.54'],
        [2, 'fetching plugins'],
      ]),
    ),
    /says: plugin a needs b/,
  ],
  [
    crashing(
      '',
      {},
      [],
      timedLog([
        [3, 'fetching all the plugins of the list'],
        [2, 'b is too new'],
      ]),
    ),
    /says: b is too new/,
  ],
  [
    crashing('FATAL dial 127.0.0.1:5432: refused', { container: { env: [{ name: 'DB_HOST' }] } }, [
      service('db', { ports: [{ port: 5432 }] }),
    ]),
    /its own pod.*DB_HOST is empty/,
  ],
  [
    crashing('sh: exec: line 1: node: not found', OVER_USR),
    /^missing-file: .*"node".*mounted at \/usr\/local/,
  ],
  [crashing('sh: /app/run: not found', OVER_USR), /^crash-loop: /],
  [
    crashing('ERROR no key was made\nCause: Io(PermissionDenied)', CLAIMING),
    /^file-permission: .*probably has no permission for \/data/,
  ],
  [crashing('ERROR permission denied for schema public', CLAIMING), /^crash-loop: /],
  [
    crashing('ERROR The settings were rejected\nProblems:\n1) Nothing used a.b\n-----'),
    /^crash-loop: .*rejected Problems: 1\) Nothing used a\.b/,
  ],
  [crashing('waiting for the peers', PEERS), /^crash-loop: /],
  [
    besideJob('ERROR the option --store is missing'),
    /^readiness-probe: .*Job\/shop\/setup has succeeded, although.*--store/,
  ],
  [
    besideJob('ERROR db refused, retrying\nERROR the table already exists\ndone'),
    /^readiness-probe: (?!.*Job)/,
  ],
  [
    evidenceFor([mixed, ofRevision('db-0', 'ready', 'old'), ofRevision('db-1', 'unready', 'new')], {
      logs: { 'db-1': 'ERROR the call failed: Unimplemented' },
    }),
    /older revision still run: db-0/,
  ],
  [
    unready(
      { httpGet: { port: 80 } },
      'HTTP probe failed with statuscode: 404',
      timedLog([
        [5, 'ERROR the call failed'],
        [2, 'ERROR the call failed'],
      ]),
    ),
    /^readiness-probe: \S+ is not ready: .*the call failed/,
  ],
  [
    killed('liveness', 'context deadline exceeded'),
    /^liveness-probe: .*waits 1s for an answer.*raise timeoutSeconds/,
  ],
  [crashing(GLIBC), /^bad-command: .*cannot run \/data\/sh with the libraries of the image busybox/],
  [crashing('App\nUsage: app COMMAND\n  start  Run it'), /^bad-command: .*prints its usage/],
  [crashing('ERROR unknown flag --x\nUsage: app COMMAND'), /^crash-loop: .*unknown flag/],
  [
    crashing('ERROR the schema is dirty', WATCHED, [], killedAfter(30)),
    /^liveness-probe: .*killed in its first start.*only 30s.*schema is dirty/,
  ],
  [crashing('ERROR the schema is dirty', WATCHED, [], killedAfter(120)), /^crash-loop: /],
  [
    killed('liveness', REFUSED, timedLog([[25, 'The worker is ready']])),
    /^liveness-probe: .*had started, so it probably never listens on port 80/,
  ],
  [
    crashing('ERROR lookup db.data: no such host', {}, [service('db')]),
    /^missing-service: .*wrong namespace/,
  ],
  [crashing('ERROR lookup db.com: no such host', {}, [service('db')]), /^crash-loop: /],
  [
    crashing('ERROR cannot connect to cache:6379', {
      container: { env: [{ name: 'CACHE_HOST', value: 'cache' }] },
    }),
    /^missing-service: .*has no Service "cache"/,
  ],
  [
    crashing('ERROR no matches for kind "Pool" in version "farm.example.com/v1"'),
    /^missing-api: .*Pool in farm.example.com\/v1.*its CRD is not installed/,
  ],
  [
    crashing('ERROR failed to list *v1beta1.Ingress: the server could not find the requested resource'),
    /^missing-api: .*Ingress in v1beta1, which Kubernetes no longer serves.*Upgrade/,
  ],
  [
    crashing('ERROR no matches for kind "Service" in version "serving.example.com/v1beta1"'),
    /^missing-api: .*its CRD is not installed/,
  ],
  [
    crashing('FATAL failed to sync *v1.Ingress: context deadline exceeded', {}, watching('extensions')),
    /^missing-permission: .*list ingresses.networking.k8s.io/,
  ],
  [
    crashing(
      'FATAL failed to sync *v1.Ingress: context deadline exceeded',
      {},
      watching('networking.k8s.io'),
    ),
    /^crash-loop: /,
  ],
  [
    crashing(UNSYNCED, {}, watching('a.example.com'), { apiGroups: [] }),
    /^missing-api: .*names a.example.com/,
  ],
  [crashing(UNSYNCED, {}, watching('a.example.com'), { apiGroups: ['a.example.com'] }), /^crash-loop: /],
  [
    crashing(NO_TLS, {}, [], { missing: [TLS] }),
    /^missing-object: .*the Secret "tls", and that does not exist/,
  ],
  [crashing(NO_TLS), /^crash-loop: /],
  [
    crashing(NO_TLS, ELSEWHERE, [], { missing: [{ ...TLS, namespace: 'default' }] }),
    /^missing-object: .*namespace "default", which its setting --secret-namespace names/,
  ],
  [
    crashing('Put one in the variable APP_ADMIN_PASSWORD\nversion 2\nNo admin password was given.'),
    /^missing-variable: .*needs the variable APP_ADMIN_PASSWORD/,
  ],
  [crashing('The variable APP_LOG_LEVEL is optional\nNo admin password was given.'), /^crash-loop: /],
  [
    crashing('The key comes from DB_KEY\nERROR invalid hex digit', FROM_SECRET),
    /^crash-loop: .*DB_KEY, which is the key "key" of the Secret "db"\.$/,
  ],
  [
    crashing('starting\nstopping', { ...CLAIMING, ...FROM_SECRET }, [OLD_CLAIM, NEW_SECRET]),
    /^crash-loop: .*The Secret "db" was written after the claim "data"/,
  ],
  [
    withInit("cp: can't create '/data/x': No such file", {}, CLAIMING.container),
    /^missing-file: .*"app" mounts the volume "v".*and "main" does not/,
  ],
  [
    withInit('ERROR no database', variables('A'), variables('A', 'B')),
    /^init-container: .*of "app", but not B\.$/,
  ],
  [
    withInit('ERROR no database', variables('A'), variables('A', 'B', 'C')),
    /^init-container: .*has succeeded\.$/,
  ],
  [
    evidenceFor([
      withState(pod('web', 'unready', mounting({ hostPath: { path: '/srv' } })), {
        waiting: { reason: 'CreateContainerConfigError', message: 'stat /srv: no such file or directory' },
      }),
    ]),
    /^volume-mount: .*hostPath \/srv does not exist on the node/,
  ],
  [
    crashing('ERROR lookup queue-0.bus.shop.svc: no such host', {}, [
      service('bus', { clusterIP: 'None', selector: { app: 'bus-0' } }),
      pod('bus-0', 'ready'),
    ]),
    /^dns: .*has no pod "queue-0", but bus-0/,
  ],
  [
    evidenceFor(
      [
        impatient,
        pod('web', 'crashed', { restartPolicy: 'Never' }, impatient),
        service('db'),
        pod('db', 'ready'),
      ],
      { logs: { web: 'ERROR db:80 gives no answer' } },
    ),
    /^job-failed: .*gave up before Service\/shop\/db answered.*backoffLimit from 1/,
  ],
  [
    crashing(
      'ERROR: 1 check has failed\n[1]: vm.max_map_count is too low\nERROR: ended abnormally, see /var/log/a.log',
    ),
    /^crash-loop: .*max_map_count/,
  ],
  [
    unready({ tcpSocket: { port: 80 } }, REFUSED, {
      logs: { web: 'ERROR the store is not valid\n'.repeat(3) + 'waiting for the schema\n'.repeat(3) },
    }),
    /^readiness-probe: .*Its log says: waiting for the schema\./,
  ],
  [
    unready(
      { httpGet: { port: 80 } },
      'statuscode: 404',
      timedLog([
        [9, 'retrying'],
        [2, 'retrying'],
      ]),
    ),
    /^readiness-probe: \S+ is not ready/,
  ],
  [unready({ httpGet: { port: 'http' } }, 'no port'), /^readiness-probe: .*no port named "http"/],
  [unready({ httpGet: { port: 81 } }, REFUSED, listening([80])), /^readiness-probe: .* has a wrong.*port 80/],
  [unready({ httpGet: { port: 80 } }, REFUSED, listening([81])), /^readiness-probe: .*probably.*port 81/],
  [unready({ httpGet: { port: 80, host: '127.0.0.1' } }, REFUSED), /^readiness-probe: .*is the node/],
  [unready({ exec: {} }, 'sh: curl: not found'), /^readiness-probe: .*no program "curl"/],
  [
    unready({ httpGet: { port: 80, scheme: 'HTTPS' } }, 'server gave HTTP response to HTTPS client'),
    /^readiness-probe: .*scheme to HTTP\./,
  ],
  [
    unready({ httpGet: { port: 80 } }, 'context deadline exceeded', {
      answers: { 'shop/web/main': { asProbed: { status: 200, body: '', tookMs: 3000 } } },
    }),
    /^readiness-probe: .*answers after 3s, and timeoutSeconds is 1/,
  ],
  [unready({ httpGet: { port: 80 } }, 'statuscode: 401'), /^readiness-probe: .*wants a login/],
  [killed('startup', REFUSED, timedLog(LOADING)), /^startup-probe: .*allows it only 20s/],
  [overdue(), /^job-deadline: Job.*activeDeadlineSeconds of 20s/],
  [
    evidenceFor([
      withStatus(pod('web', 'crashed', { activeDeadlineSeconds: 9 }), {
        phase: 'Failed',
        reason: 'DeadlineExceeded',
      }),
    ]),
    /^job-deadline: Pod.*activeDeadlineSeconds of 9s/,
  ],
  [unserved('v2'), /^unserved-version: .*serves only \S+\/v1\./],
  [evidenceFor([widget('w')]), /^resource-pending: .*no controller has written its status/],
  [failing('ERROR connection refused'), /^job-failed: .*connection refused/],
  [
    evidenceFor([
      migration,
      withState(pod('web', 'unready', {}, migration), { waiting: { reason: 'ErrImagePull' } }),
    ]),
    /^image-pull: /,
  ],
  [
    evidenceFor([rolling, current, pod('web', 'crashed', CLAIMING, current)], {
      logs: { web: 'ERROR cannot acquire the lock' },
    }),
    /^rollout-deadlock: .*lock/,
  ],
  [
    lacking(
      {
        suspects: { resources: [{ ...ref('Widget', 'tls'), apiVersion: widget('tls').apiVersion }] },
        toCome: [],
      },
      [widget('tls'), crd],
    ),
    /^no-controller: Widget\/shop\/tls/,
  ],
  [lacking({ suspects: { heldHooks: [TLS] } }), /^hook-deadlock: /],
  [
    lacking({
      role: 'resources',
      suspects: { hook: { ref: ref('Pod', 'web'), event: 'pre-install' }, afterHook: [TLS] },
    }),
    /^hook-order: /,
  ],
  [lacking({ toCome: [{ id: 'tls', isAfter: true, makes: [TLS] }] }), /^step-order: .*the step "tls"/],
  [obstructed('error looking up service account shop/robot: not found', gate), /^missing-service-account: /],
  [obstructed('namespaces "shop" not found', gate), /^never-appeared: There is no namespace "shop"/],
  [obstructed(CALL, gate), /^crash-loop: Pod\/shop\/gate/],
  [refused(CALL, gate), /^crash-loop: Pod\/shop\/gate/],
  [refused('Error creating: it is Sunday'), /^pod-refused: .*it is Sunday/],
  [
    evidenceFor([
      object('apiregistration.k8s.io/v1', 'APIService', 'v1.example.com', {
        spec: { service: { name: 'gate', namespace: 'shop' } },
      }),
      ...gate,
    ]),
    /^crash-loop: Pod\/shop\/gate/,
  ],
  [crashing('exec /app: exec format error'), /^bad-command: .*another system/],
  [
    crashing('invalid port "tcp://10.96.0.9:80"', {}, [service('app', { clusterIP: '10.96.0.9' })]),
    /^service-links: .*APP_PORT/,
  ],
  [
    crashing('invalid size $(SIZE)', { container: { args: ['$(SIZE)'] } }),
    /^missing-variable: .*no variable SIZE/,
  ],
  [
    crashing('DB_HOST is not set', { container: { env: [{ name: 'DB_HOTS' }] } }),
    /^missing-variable: .*DB_HOTS/,
  ],
  [
    crashing('forbidden: User "system:serviceaccount:shop:web" cannot list resource "pods" in API group ""'),
    /^missing-permission: .*list pods/,
  ],
  [crashing('bind :80: permission denied'), /^file-permission: .*port 80/],
  [crashing('write /data/x: read-only file system', CLAIMING), /^file-permission: .*is mounted read-only/],
  [
    crashing('error: read-only file system', mounting({ emptyDir: {} }, { readOnlyRootFilesystem: true })),
    /^file-permission: .*outside its volumes/,
  ],
  [
    crashing(
      'open /data/key: permission denied',
      mounting({ secret: { secretName: 's', defaultMode: 0o400 } }),
    ),
    /^file-permission: .*mode 0400/,
  ],
  [crashing('chown /data: permission denied', CLAIMING), /^file-permission: .*change the owner/],
  [crashing('mkdir /var/x: permission denied', CLAIMING), /^file-permission: .*belongs to the image/],
  [crashing('mkdir /data/x: permission denied', CLAIMING), /^file-permission: .*no fsGroup/],
  [
    crashing('open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file'),
    /^missing-permission: .*automountServiceAccountToken/,
  ],
  [
    crashing('open /data/a.yml: no such file', mounting({ configMap: { name: 'c' } }), [
      configMap('c', { b: '' }),
    ]),
    /^missing-file: .*has only b/,
  ],
  [crashing('open /data/a.yml: no such file', mounting({ emptyDir: {} })), /^missing-file: .*hides/],
  [
    crashing('open /etc/a.yml: no such file', mounting({ configMap: { name: 'c' } }), [
      configMap('c', { 'a.yml': '' }),
    ]),
    /^missing-file: .*is mounted at \/data/,
  ],
  [
    crashing('FATAL: authentication failed', { container: { envFrom: [{ secretRef: { name: 's' } }] } }, [
      object('v1', 'Secret', 's', { data: { password: '' }, facts: { endInNewline: ['password'] } }),
    ]),
    /^refused-login: .*newline/,
  ],
  [crashing('ERROR lookup db: no such host', {}, [service('shop-db')]), /^missing-service: .*"shop-db"/],
  [crashing('ERROR cannot connect to web:80', {}, [service('web')]), /^waits-for-itself: /],
  [crashing('FATAL: incompatible data', CLAIMING, [OLD_CLAIM]), /^crash-loop: .*an earlier install/],
  [
    evidenceFor([bus(1, { observedGeneration: 1 }), pod('bus-0', 'unready', WAITS, bus(1))], {
      logs: { 'bus-0': 'waiting for a quorum' },
    }),
    /^ordered-start: /,
  ],
  [
    evidenceFor([
      bus(2, { observedGeneration: 2, updateRevision: 'b' }),
      live(pod('bus-0', 'crashed', {}, bus(2)), { labels: { 'controller-revision-hash': 'a' } }),
    ]),
    /^stuck-rollout: /,
  ],
  [
    evidenceFor([pod('web', 'ready', { restartPolicy: 'Never' })], { logs: { web: 'listening on :80' } }),
    /^never-ends: .*port 80/,
  ],
  [
    evidenceFor([pod('wait', 'ready', { restartPolicy: 'Never' }), pod('web', 'ready')], {
      logs: { wait: 'waiting for a pod with app=wbe' },
      listed: ['Pod *'],
    }),
    /^never-appeared: .*app=web/,
  ],
  [
    evidenceFor(
      [object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'r', { spec: { parentRefs: [{ name: 'g' }] } })],
      {
        role: 'silent',
        toCome: [],
      },
    ),
    /^route-target: .*Gateway "g"/,
  ],
  [evidenceFor([leaving({ finalizers: ['example.com/hold'] })]), /^finalizer: /],
  [
    evidenceFor([leaving()], { missing: [{ apiVersion: 'v1', kind: 'Node', name: 'node' }] }),
    /^node-not-ready: /,
  ],
  [evidenceFor([leaving()]), /^slow-shutdown: /],
  [
    evidenceFor([service('web', { type: 'LoadBalancer' })], {
      events: [
        event('Service/web', 'SyncLoadBalancerFailed', 'over quota', {
          type: 'Warning',
          count: 5,
          firstTimestamp: ago(100),
        }),
      ],
    }),
    /^no-load-balancer: /,
  ],
  [
    evidenceFor([withState(pod('web', 'unready'), { waiting: { reason: 'ContainerCreating' } })], {
      events: [event('Pod/web', 'Pulling', 'Pulling image', { lastTimestamp: ago(20) })],
    }),
    /^slow-pull: /,
  ],
  [
    evidenceFor([pod('web', 'unready')], {
      events: [event('Pod/web', 'Odd', 'it is Sunday', { type: 'Warning' })],
    }),
    /^warning: .*it is Sunday/,
  ],
  [evidenceFor([unstarted('web')]), /^not-started: /],
  [
    evidenceFor([live(deployment('web'), { generation: 1, creationTimestamp: ago(40) })]),
    /^no-controller-manager: .*probably/,
  ],
  [
    evidenceFor([
      live(deployment('web'), { generation: 1 }),
      object('coordination.k8s.io/v1', 'Lease', 'kube-controller-manager', {
        metadata: { namespace: 'kube-system' },
        spec: { renewTime: ago(90) },
      }),
    ]),
    /^no-controller-manager: .*its Lease/,
  ],
  [
    evidenceFor([bus(1, { observedGeneration: 1 }), pod('bus-0', 'crashed', {}, bus(1))], {
      logs: { 'bus-0': 'FATAL: no quorum of 5' },
    }),
    /^missing-peer: .*5 members/,
  ],
  [
    crashing(
      'FATAL: db:80: authentication failed',
      { container: { envFrom: [{ secretRef: { name: 's' } }] } },
      [
        object('v1', 'Secret', 's', { data: { password: '' }, facts: { writtenAt: ago(5) } }),
        service('db'),
        pod('db', 'ready', CLAIMING),
        OLD_CLAIM,
      ],
      { listed: ['Pod *', 'Service *'] },
    ),
    /^refused-login: .*has changed/,
  ],
];
