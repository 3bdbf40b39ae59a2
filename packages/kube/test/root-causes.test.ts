import { describe, expect, test } from 'vitest';
import { ago, findingsFor, live, pod } from '../../../test/support/evidence.ts';
import { configMap, deployment, object, service, widgets, workload } from '../../../test/support/objects.ts';

const first = (objects, options) => {
  const [found] = findingsFor(objects, options);
  return found ? `${found.cause} ${found.outlook}: ${found.summary} ${found.hint}` : 'nothing';
};
const RBAC = 'rbac.authorization.k8s.io/v1';
const role = (kind, rule) => object(RBAC, kind, 'r', { rules: [{ verbs: ['list'], ...rule }] });
const binding = (kind, name, namespace = 'shop') =>
  object(RBAC, `${kind}Binding`, 'b', {
    roleRef: { kind, name: 'r' },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  });

describe('a host that cannot be reached', () => {
  const db = service('db', { clusterIP: '10.96.0.9', ports: [{ port: 5432 }] });
  const server = pod('db', 'ready', { container: { ports: [{ containerPort: 5432 }] } });
  const policy = (spec) =>
    object('networking.k8s.io/v1', 'NetworkPolicy', 'p', { spec: { podSelector: {}, ...spec } });
  const from = (app) =>
    policy({ policyTypes: ['Ingress'], ingress: [{ from: [{ podSelector: { matchLabels: { app } } }] }] });
  const [REFUSED, LOOKUP] = ['dial tcp 10.96.0.9:5432: connection refused', 'lookup db: no such host'];

  test.each([
    [LOOKUP, [service('shop-db')], /^missing-service may-heal.*There is "shop-db"/],
    [LOOKUP, [live(db, { namespace: 'data' })], /Use the host name "db.data"/],
    [LOOKUP, [db, server, policy({ policyTypes: ['Egress'] })], /^network-policy.*DNS on port 53/],
    ['lookup example.org: no such host', [db], /^crash-loop.*example.org/],
    ['cannot connect to db:3306', [db, server], /^service-port.*port 3306, but has only port 5432/],
    [REFUSED, [db, pod('db', 'crashed')], /^crash-loop may-heal: Pod\/shop\/db .*no superuser/],
    [
      REFUSED,
      [{ ...db, spec: { ...db.spec, selector: { app: 'bd' } } }, deployment('db')],
      /^no-endpoints.*have app=db/,
    ],
    [
      REFUSED,
      [db, pod('db', 'ready', { container: { ports: [{ containerPort: 5433 }] } })],
      /^service-port.*5433/,
    ],
    [REFUSED, [db, server, from('other')], /^network-policy.*no ingress from this pod on port 5432/],
    [REFUSED, [db, server, from('web')], /^crash-loop may-heal: Pod\/shop\/web/],
    ['connect ECONNREFUSED 127.0.0.1:5432', [db, server], /probably means Service\/shop\/db/],
  ])('%s (%#)', (log, others, expected) => {
    const logs = { web: `ERROR ${log}`, db: 'Error: no superuser is set' };
    expect(first([pod('web', 'crashed'), ...others], { logs })).toMatch(expected);
  });

  test("is put down to the node's DNS under hostNetwork", () => {
    const web = pod('web', 'crashed', { hostNetwork: true, dnsPolicy: 'ClusterFirst' });
    expect(first([web, db, server], { logs: { web: LOOKUP } })).toMatch(/^dns.*ClusterFirstWithHostNet/);
  });

  test('is only slow while nothing like its Service exists, and is no cause where Services cannot be read', () => {
    const [web, logs] = [
      pod('web', 'unready', { container: { readinessProbe: { exec: {} } } }),
      { web: LOOKUP },
    ];
    expect(first([web], { logs })).toMatch(/^missing-service slow/);
    expect(first([web], { logs, listed: [] })).toMatch(/^readiness-probe slow/);
  });
});

describe('a line of a log', () => {
  const mounting = (source, securityContext = { runAsUser: 1001 }) => ({
    volumes: [{ name: 'v', ...source }],
    container: { volumeMounts: [{ name: 'v', mountPath: '/data' }], securityContext },
  });
  const FORBIDDEN =
    'User "system:serviceaccount:shop:web" cannot list resource "pods" in API group "" at the cluster scope: forbidden';
  const pods = { apiGroups: [''], resources: ['pods'] };
  test.each([
    [
      'mkdir /data/x: permission denied',
      mounting({ persistentVolumeClaim: { claimName: 'c' } }),
      [],
      /user 1001.*claim "c".*no fsGroup/,
    ],
    [
      'open /data/key: permission denied',
      mounting({ secret: { secretName: 's', defaultMode: 0o400 } }),
      [],
      /mode 0400/,
    ],
    [
      'write /tmp/x: read-only file system',
      mounting({ emptyDir: {} }, { readOnlyRootFilesystem: true }),
      [],
      /readOnlyRootFilesystem/,
    ],
    [
      'open /data/a.yml: no such file',
      mounting({ configMap: { name: 'c' } }),
      [configMap('c', { 'a.yaml': '' })],
      /^missing-file.*only a.yaml/,
    ],
    ['bind :80: permission denied', mounting({ emptyDir: {} }), [], /NET_BIND_SERVICE/],
    [
      'invalid port "tcp://10.96.0.9:80"',
      {},
      [service('my-app', { clusterIP: '10.96.0.9' })],
      /^service-links.*MY_APP_PORT/,
    ],
    [
      'DB_PASSWORD is not set',
      { container: { env: [{ name: 'DB_PASWORD' }] } },
      [],
      /^missing-variable.*DB_PASWORD/,
    ],
    [FORBIDDEN, {}, [role('Role', pods), binding('Role', 'web')], /grants that only in "shop"/],
    [
      FORBIDDEN,
      {},
      [role('ClusterRole', pods), binding('ClusterRole', 'web', 'default')],
      /namespace "default", not in "shop"/,
    ],
    [FORBIDDEN, {}, [binding('ClusterRole', 'web')], /"r", which does not exist/],
    [FORBIDDEN, {}, [role('ClusterRole', pods), binding('ClusterRole', 'web')], /^crash-loop/],
  ])('%s is followed (%#)', (log, spec, others, expected) => {
    const [found] = findingsFor([pod('web', 'crashed', spec), ...others], { logs: { web: log } });
    expect(`${found.cause} ${found.summary} ${found.hint}`).toMatch(expected);
    expect(found.evidence.join()).toMatch(/exit code 1/);
  });
});

describe('a custom resource with no status', () => {
  const properties = { status: { properties: { phase: {} } } };
  const { crd, widget, group } = widgets({ properties });
  const rule = { apiGroups: [group], resources: ['widgets'] };
  const operator = (container, spec) => ({
    ...deployment('op', { serviceAccountName: 'op', container }, spec),
    status: { replicas: 1, updatedReplicas: 1, availableReplicas: 1, readyReplicas: 1 },
  });
  const rights = [role('ClusterRole', rule), binding('ClusterRole', 'op')];
  const watching = (value) => operator({ env: [{ name: 'WATCH_NAMESPACE', value }] });
  test.each([
    [[operator(), ...rights], [], /^nothing/],
    [[watching('shop,other'), ...rights], [], /^nothing/],
    [[watching('other'), ...rights], [], /^idle-controller.*only the namespace "other"/],
    [[operator({}, { replicas: 0 }), ...rights], [], /^idle-controller.*0 replicas/],
    [
      [operator(), role('ClusterRole', { ...rule, resources: ['widget'] }), rights[1]],
      [],
      /^missing-permission.*list widgets/,
    ],
    [[], [], /^no-controller/],
    [[], [{ id: 'later', isAfter: true, makes: undefined }], /^nothing/],
    [[operator(), role('ClusterRole', { apiGroups: ['*'], resources: ['*'] }), rights[1]], [], /^nothing/],
  ])('is judged by its controller (%#)', (others, toCome, expected) => {
    expect(first([widget('w'), crd, ...others], { role: 'silent', toCome })).toMatch(expected);
  });

  test('passes where its kind has no such status', () => {
    const plain = widgets();
    expect(first([plain.widget('w'), plain.crd], { role: 'silent', toCome: [] })).toBe('nothing');
  });
});

describe('a route', () => {
  const API = 'gateway.networking.k8s.io/v1';
  const gateway = object(API, 'Gateway', 'public', { spec: { listeners: [{ name: 'http' }] } });
  const route = (parent, backend = {}) =>
    object(API, 'HTTPRoute', 'r', {
      spec: {
        parentRefs: [{ name: 'public', ...parent }],
        rules: [{ backendRefs: [{ name: 'web', port: 80, ...backend }] }],
      },
    });
  test.each([
    [route(), /^nothing/],
    [route({ name: 'pubilc' }), /^route-target.*Did you mean "public"/],
    [route({ sectionName: 'https' }), /has only "http"/],
    [route({}, { port: 8080 }), /has only port 80/],
  ])('is compared with its parent and its backend (%#)', (one, expected) => {
    expect(first([one, gateway, service('web')], { role: 'silent', toCome: [] })).toMatch(expected);
  });

  test('may get its backend in a later step', () => {
    const makes = [{ apiVersion: 'v1', kind: 'Service', name: 'web', namespace: 'shop' }];
    expect(first([route(), gateway], { role: 'silent', toCome: [{ id: 'web', isAfter: true, makes }] })).toBe(
      'nothing',
    );
  });
});

describe('a StatefulSet', () => {
  const setOf = (spec, status = {}) =>
    live({ ...workload('StatefulSet', 'bus', {}, { replicas: 3, ...spec }), status }, { generation: 1 });
  const member = (set) => pod('bus-0', 'unready', { container: { readinessProbe: { exec: {} } } }, set);
  test.each([
    [{}, 'waiting for a quorum', /^ordered-start/],
    [{}, 'replaying the journal', /^readiness-probe/],
    [{ podManagementPolicy: 'Parallel' }, 'waiting for a quorum', /^readiness-probe/],
  ])('with %j and the log "%s"', (spec, log, expected) => {
    const set = setOf(spec, { observedGeneration: 1 });
    expect(first([set, member(set)], { logs: { 'bus-0': log } })).toMatch(expected);
  });

  test('has no old pod on its first install', () => {
    const set = setOf({}, { observedGeneration: 1 });
    const first0 = live(member(set), { labels: { 'controller-revision-hash': 'a' } });
    expect(first([set, first0])).toMatch(/^readiness-probe/);
  });
});

test.each([
  [{ claimRef: { namespace: 'shop', name: 'old' } }, /already bound to the claim "shop\/old"/],
  [{ accessModes: ['ReadOnlyMany'] }, /does not offer ReadWriteOnce/],
  [{ capacity: { storage: '900Mi' } }, /has 900Mi, and the claim asks for 1Gi/],
  [{}, /no volume fits it\./],
])('a claim is compared with the volume that it names (%#)', (fields, expected) => {
  const shared = { storageClassName: '', accessModes: ['ReadWriteOnce'] };
  const spec = { ...shared, volumeName: 'v', resources: { requests: { storage: '1Gi' } } };
  const objects = [
    object('v1', 'PersistentVolumeClaim', 'c', { spec }),
    object('v1', 'PersistentVolume', 'v', { spec: { ...shared, capacity: { storage: '2G' }, ...fields } }),
  ];
  const events = [
    { metadata: {}, reason: 'FailedBinding', involvedObject: { uid: 'PersistentVolumeClaim/c' } },
  ];
  expect(first(objects, { events, listed: ['PersistentVolume *'] })).toMatch(expected);
});

test('a webhook that its own pods must pass blocks itself', () => {
  const message = 'failed calling webhook "w": Post "https://hook.shop.svc:443/": no endpoints';
  const events = [
    { metadata: {}, reason: 'FailedCreate', message, involvedObject: { uid: 'StatefulSet/hook' } },
  ];
  expect(
    first([workload('StatefulSet', 'hook'), service('hook', { ports: [{ port: 443 }] })], { events }),
  ).toMatch(/blocks its own start/);
});

test('a missing Secret is compared with those that there are', () => {
  const web = pod('web', 'unready', { container: { envFrom: [{ secretRef: { name: 'blog-db' } }] } });
  web.status.phase = 'Pending';
  const missing = [{ apiVersion: 'v1', kind: 'Secret', name: 'blog-db', namespace: 'shop' }];
  expect(first([web], { missing, names: { 'Secret shop': ['tls', 'shop-db'] } })).toMatch(
    /there is none. There is "shop-db"\./,
  );
});

test('a script that waits for a label is told which labels there are', () => {
  const script = pod('wait', 'ready', { restartPolicy: 'Never' });
  const more = { logs: { wait: 'waiting for a pod with app=wbe' }, listed: ['Pod *'] };
  expect(first([script, pod('web', 'ready')], more)).toMatch(/no pod has it. They have app=web/);
});

describe('a refused login', () => {
  const reading = (name, env = []) => ({ env, envFrom: [{ secretRef: { name } }] });
  const storing = (claimName) => [{ name: 'v', persistentVolumeClaim: { claimName } }];
  const db = (secret = 's') => pod('db', 'ready', { container: reading(secret), volumes: storing('data') });
  const cache = pod('cache', 'ready', { volumes: storing('data') });
  const HOSTS = ['db', 'cache'].map((value) => ({ name: `${value.toUpperCase()}_HOST`, value }));
  const [CHANGED, UNKNOWN] = [/^refused-login.*has changed since the claim "data"/, /^crash-loop/];
  const FAILED = 'password authentication failed';

  test.each([
    [
      'the Secret ends in a newline',
      { facts: { endInNewline: ['password'] } },
      /^refused-login.*ends in a newline/,
    ],
    ['a pod with the same Secret has the claim', { others: [db()] }, CHANGED],
    ['the Secret is as old as the claim', { others: [db()], facts: { writtenAt: ago(30) } }, UNKNOWN],
    ['the line names the server', { others: [db('other')], log: `db:5432: ${FAILED}` }, CHANGED],
    [
      'the only host in its variables is the server',
      { others: [db('other')], env: HOSTS.slice(0, 1) },
      CHANGED,
    ],
    ['the server is named mid-sentence', { others: [db()], log: 'authentication at db failed' }, CHANGED],
    ['it is put another way', { others: [db()], log: 'it did not accept the credentials' }, CHANGED],
    ['no pod has the claim', {}, UNKNOWN],
    ['the claim is its own', { volumes: storing('data') }, UNKNOWN],
    ['the claim is of a neighbour', { others: [cache] }, UNKNOWN],
    ['the claim is of another host that it uses', { others: [cache], env: HOSTS }, UNKNOWN],
    ['the line names a server elsewhere', { others: [db()], log: `pg.example.org:5432: ${FAILED}` }, UNKNOWN],
    ['some site answers 401', { others: [db()], log: '401 Unauthorized' }, UNKNOWN],
  ])(
    'where %s',
    (_, { others = [], facts = { writtenAt: ago(5) }, log = FAILED, env, volumes }, expected) => {
      const objects = [
        pod('web', 'crashed', { container: reading('s', env), volumes }),
        object('v1', 'Secret', 's', { data: { password: '' }, facts }),
        object('v1', 'PersistentVolumeClaim', 'data'),
        service('db'),
        service('cache'),
        ...others,
      ];
      expect(first(objects, { logs: { web: `FATAL: ${log}` }, listed: ['Pod *', 'Service *'] })).toMatch(
        expected,
      );
    },
  );
});

test.each([
  ['listener.go:87: permission denied', /^crash-loop/],
  ['ERROR Listener:87 - permission denied', /^crash-loop/],
  ['/src/bind/server.rs:87:12: permission denied', /^crash-loop/],
  ['/entry.sh: line 87: permission denied', /^crash-loop/],
  ['cache.cs:87 could not resolve the type', /^crash-loop/],
  ['listener.go:87: mkdir /var/x: permission denied', /no permission for \/var\/x/],
  ['listener.go:87: listen tcp :443: bind: permission denied', /may not listen on port 443/],
  ['listener.go:87: listen tcp :8443: bind: permission denied', /^crash-loop/],
  ['bind() to 0.0.0.0:80 failed (13: Permission denied)', /may not listen on port 80/],
  ['(13)Permission denied: could not bind to address [::]:80', /may not listen on port 80/],
  [
    "error while attempting to bind on address ('0.0.0.0', 80): permission denied",
    /may not listen on port 80/,
  ],
])('a place in a file is no port, no host and no path: %s', (log, expected) => {
  const web = pod('web', 'crashed', { securityContext: { runAsUser: 1001 } });
  expect(first([web], { logs: { web: log } })).toMatch(expected);
});

test('a provisioner that has run out of time is only slow', () => {
  const claim = object('v1', 'PersistentVolumeClaim', 'c', { spec: {}, status: { phase: 'Pending' } });
  const event = (message) => ({
    metadata: {},
    reason: 'ProvisioningFailed',
    message,
    lastTimestamp: ago(1),
    involvedObject: { uid: 'PersistentVolumeClaim/c' },
  });
  expect(first([claim], { events: [event('rpc error: code = DeadlineExceeded desc = timeout')] })).toMatch(
    /^unbound-claim slow/,
  );
  expect(first([claim], { events: [event('rpc error: code = InvalidArgument')] })).toMatch(
    /^unbound-claim may-heal/,
  );
});

test('a short image name that CRI-O refuses needs its registry', () => {
  const web = pod('web', 'unready');
  const waiting = {
    reason: 'ImageInspectError',
    message: 'short name mode is enforcing, but image name busybox:stable returns ambiguous list',
  };
  web.status.containerStatuses[0].state = { waiting };
  expect(first([web])).toMatch(/^invalid-image hopeless.*registry in the name/);
});
