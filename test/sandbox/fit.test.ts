import { describe, test } from 'vitest';
import { helmChart, kubectlApply, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import {
  claim,
  configMap,
  database,
  deployment,
  hook,
  job,
  NOWHERE,
  object,
  PROBED,
  secretWith,
  statefulSet,
  unique,
  widgets,
} from '../support/objects.ts';

const fresh = useCluster();
const apply = (objects, options) => kubectlApply('app', { objects, ...options });
const chart = (objects, options) =>
  helmChart('app', {
    chart: chartWith({ 'all.yaml': objects }),
    ...options,
  });
const web = (container, pod, spec) =>
  deployment('web', { container: { ...PROBED, ...container }, ...pod }, spec);
const password = (name = 'login', key = 'password') => ({
  env: [{ name: 'PASSWORD', valueFrom: { secretKeyRef: { name, key } } }],
});
const asking = (requests, replicas = 1) => web({ resources: { requests } }, {}, { replicas });
const mounting = (claimName) =>
  web({}, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
const quota = (hard) => object('v1', 'ResourceQuota', 'team', { spec: { hard } });
const limitRange = (limit) =>
  object('v1', 'LimitRange', 'bounds', { spec: { limits: [{ type: 'Container', ...limit }] } });
const level = (namespace, enforce) =>
  object('v1', 'Namespace', namespace, {
    metadata: { labels: { 'pod-security.kubernetes.io/enforce': enforce } },
  });
const refusalsIn = (steps) => steps.flatMap(({ changes }) => changes.flatMap(({ refusal }) => refusal ?? []));
const PRIVILEGED = { securityContext: { privileged: true } };

async function withObjects(setUp = () => []) {
  const cluster = fresh();
  await cluster.createNamespace();
  for (const one of setUp(cluster.namespace)) await cluster.kube.apply(one);
  await cluster.kube.watch('serviceaccounts', { names: ['default'] }, ({ objects }) => objects[0]);
  await cluster.kube.watch(
    'resourcequotas',
    {},
    ({ objects }) => objects.every(({ status }) => status?.used) || undefined,
  );
  return cluster;
}

/** A policy that denies the privileged pods of one namespace. */
async function denyPrivileged({ kube, namespace }, expression = 'true') {
  const api = 'admissionregistration.k8s.io/v1';
  const resourceRules = [
    { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] },
  ];
  const validations = [{ expression: `!(${expression})`, message: 'no pod may be privileged' }];
  const objectSelector = { matchLabels: { app: namespace } };
  await kube.create(
    object(api, 'ValidatingAdmissionPolicy', namespace, {
      spec: { matchConstraints: { resourceRules, objectSelector }, validations },
    }),
  );
  await kube.create(
    object(api, 'ValidatingAdmissionPolicyBinding', namespace, {
      spec: { policyName: namespace, validationActions: ['Deny'] },
    }),
  );
  const workload = deployment(namespace, { container: { ...PROBED, ...PRIVILEGED } });
  const { metadata, spec } = workload.spec.template;
  const pod = object('v1', 'Pod', 'probe', { metadata: { ...metadata, namespace: 'default' }, spec });
  return {
    workload,
    isEnforced: () =>
      kube.create(pod, { dryRun: true }).then(
        () => false,
        ({ code }) => code === 'DENIED',
      ),
  };
}

/** What the cluster has, what the plan has, the cause, and the end of its sentence. */
const MISFITS = {
  'a Secret': [
    () => [secretWith('app-login', { password: 'a long one' })],
    [web(password())],
    'missing-secret',
    'needs the Secret "login" for its variable PASSWORD, and neither the cluster nor the plan has it. There is "app-login".',
  ],
  'a key': [
    undefined,
    [secretWith('login', { pass: 'a long one' }), web(password())],
    'missing-key',
    'needs the key "password" of the Secret "login" for its variable PASSWORD, and there is none. It has pass.',
  ],
  'a ConfigMap': [
    undefined,
    [web({ envFrom: [{ configMapRef: { name: 'settings' } }] })],
    'missing-config-map',
    'needs the ConfigMap "settings" for its environment, and neither the cluster nor the plan has it.',
  ],
  'a service account': [
    undefined,
    [web({}, { serviceAccountName: 'robot' })],
    'missing-service-account',
    'needs the ServiceAccount "robot" for its serviceAccountName, and neither the cluster nor the plan has it.',
  ],
  'a priority class': [
    undefined,
    [web({}, { priorityClassName: 'absent' })],
    'missing-class',
    'needs the PriorityClass "absent" for its priorityClassName, and neither the cluster nor the plan has it.',
  ],
  'a claim': [
    undefined,
    [mounting('files')],
    'missing-claim',
    'needs the PersistentVolumeClaim "files" for its volume "data"',
  ],
  'a storage class': [
    undefined,
    [claim('files', { storageClassName: 'gp9' }), mounting('files')],
    'missing-storage-class',
    'asks for the storage class "gp9", which does not exist. The cluster has',
  ],
  'a volume': [
    undefined,
    [claim('files', { storageClassName: '', resources: { requests: { storage: '9Pi' } } })],
    'unbound-claim',
    'It takes 1 free volume of 9 PiB with ReadWriteOnce, and the cluster has none.',
  ],
  'pod security': [
    (namespace) => [level(namespace, 'baseline')],
    [web(PRIVILEGED)],
    'pod-security',
    'cannot create its pods: they violate the PodSecurity level "baseline:latest".',
  ],
  'a LimitRange': [
    () => [limitRange({ max: { cpu: '1' } })],
    [web({ resources: { limits: { cpu: '2' } } })],
    'limit-range',
    'maximum cpu usage per Container is 1, but limit is 2.',
  ],
  "the plan's own LimitRange": [
    undefined,
    [limitRange({ max: { cpu: '1' } }), web({ resources: { limits: { cpu: '2' } } })],
    'limit-range',
    'the container "main" has 2 for cpu, and the LimitRange "bounds" allows at most 1.',
  ],
  'a quota': [
    () => [quota({ memory: '1Gi' })],
    [asking({ memory: '400Mi' }, 3)],
    'quota',
    'needs 1.2 GiB of requests.memory, and the ResourceQuota "team" has 1 GiB of 1 GiB left.',
  ],
  "a quota, with a LimitRange's defaults": [
    () => [quota({ 'limits.cpu': '1' }), limitRange({ default: { cpu: '600m' } })],
    [web(), deployment('worker')],
    'quota',
    'and the rest of the install need 1.2 of limits.cpu, and the ResourceQuota "team" has 1 of 1 left.',
  ],
  'a quota that wants limits': [
    () => [quota({ 'limits.memory': '1Gi' })],
    [web()],
    'quota',
    'the ResourceQuota "team" requires limits.memory of each container, and that is not set for "main".',
  ],
  "a quota on a StatefulSet's claims": [
    () => [quota({ persistentvolumeclaims: '0' })],
    [statefulSet('db')],
    'quota',
    'needs 1 volume claim, and the ResourceQuota "team" has 0 of 0 left.',
  ],
};

describe.for(Object.entries({ manifests: apply, 'a chart': chart }))('of %s', ([, step]) => {
  test.concurrent.for(Object.entries(MISFITS))(
    '%s that stands in the way is refused by up and by diff, before any change',
    async ([, row], { expect }) => {
      const [setUp, objects, cause, sentence] = row;
      const cluster = await withObjects(setUp);
      const steps = [kubectlApply('first', { objects: [configMap('first')] })];
      steps.push(step(objects, { after: steps[0] }));

      const { result, diagnosis, started } = await cluster.attempt(steps, { timeout: '20s' });
      expect(diagnosis).toMatchObject({ cause, summary: expect.stringContaining(sentence) });
      expect(result.steps[1].error.code).toBe('NOT_READY');
      expect(started).toEqual([]);
      expect(await cluster.names('configmaps')).toEqual([]);
      expect(refusalsIn(await cluster.diff(steps))).toEqual([
        { code: 'NOT_READY', message: `${diagnosis.summary} ${diagnosis.hint}` },
      ]);
    },
  );
});

describe.concurrent('what the plan or the cluster has', () => {
  test('is no misfit, nor is what is optional or unmounted', async ({ expect }) => {
    const { install } = await withObjects(() => [configMap('theirs', { mode: 'a' })]);
    const name = unique();
    const container = {
      env: [
        ...password().env,
        { name: 'MODE', valueFrom: { configMapKeyRef: { name: 'theirs', key: 'mode' } } },
      ],
      envFrom: [{ secretRef: { name: 'extra', optional: true } }],
      resources: null,
    };
    const volumes = [
      { name: 'unused', secret: { secretName: 'absent' } },
      { name: 'shared', persistentVolumeClaim: { claimName: 'data-db-0' } },
    ];
    const pod = {
      volumes,
      serviceAccountName: 'robot',
      priorityClassName: name,
      imagePullSecrets: [{ name: 'absent' }],
      tolerations: null,
    };
    const { warnings } = await install([
      secret('login', { keys: { password: { generate: 24 } } }),
      apply([
        object('v1', 'ServiceAccount', 'robot'),
        object('scheduling.k8s.io/v1', 'PriorityClass', name, { value: 1 }),
        statefulSet('db'),
        web(container, pod),
      ]),
    ]);
    expect(warnings).toEqual([]);
  });

  test("comes too late from a step that waits for the pod's", async ({ expect }) => {
    const app = apply([web(password())]);
    const { diagnosis } = await fresh().attempt([
      kubectlApply('late', { objects: [secretWith('login', { password: 'a long one' })], after: app }),
    ]);
    expect(diagnosis).toMatchObject({
      cause: 'step-order',
      summary: expect.stringContaining('which the step "late" makes, and that step waits for this one'),
    });
  });

  test('comes too late for a hook, unless it is an earlier hook or is there already', async ({ expect }) => {
    const migrate = job('migrate', { container: password() }, {}, hook('pre-install,pre-upgrade'));
    const login = (metadata) => secretWith('login', { password: 'a long one' }, metadata);
    const { attempt, install } = fresh();
    expect((await attempt(chart([login(), migrate]))).diagnosis.cause).toBe('hook-order');
    await install(chart([login()]));
    expect((await install(chart([login(), migrate]))).warnings).toEqual([]);
    const early = { annotations: { 'helm.sh/hook': 'pre-install', 'helm.sh/hook-weight': '-1' } };
    expect((await fresh().install(chart([login(early), migrate]))).warnings).toEqual([]);
  });

  test('does not come in an upgrade from a hook that is only for an install', async ({ expect }) => {
    const { attempt, install } = fresh();
    await install(chart([configMap('first')]));
    const login = secretWith('login', { password: 'a long one' }, hook('pre-install'));
    expect((await attempt(chart([login, web(password())]))).diagnosis).toMatchObject({
      cause: 'hook-order',
      summary: expect.stringContaining('makes only as a pre-install hook, and so not in this run'),
    });
  });
});

describe.concurrent('what may still be mended', () => {
  const rbac = (kind, fields) => object('rbac.authorization.k8s.io/v1', kind, 'maker', fields);
  const operator = [
    object('v1', 'ServiceAccount', 'maker'),
    rbac('Role', { rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['create'] }] }),
    rbac('RoleBinding', {
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: 'maker' },
      subjects: [{ kind: 'ServiceAccount', name: 'maker' }],
    }),
    deployment('maker', { container: PROBED, serviceAccountName: 'maker' }),
  ];
  const app = web(password());
  const { crd, widget } = widgets({ status: false });
  const MENDERS = {
    'a task': [
      () => apply([app], { after: task('seed', { run() {} }) }),
      'The step "seed" may still mend that.',
    ],
    'a hook': [
      () => chart([app, job('certgen', {}, {}, hook('pre-install'))]),
      '/certgen may still mend that.',
    ],
    'a custom resource': [() => apply([crd, widget('w'), app]), '/w may still mend that.'],
    "the plan's operator": [
      () => apply([...operator, app]),
      '/maker, which may write secrets, may still mend that.',
    ],
    'no wait': [() => apply([app], { wait: false }), 'The step does not wait for its pods.'],
    'a retry': [
      () => apply([app], { retry: { attempts: 2 } }),
      'The step is to be tried again, so that may have changed by then.',
    ],
  };

  test.for(Object.entries(MENDERS))(
    'with %s is shown by diff, and by up before any step starts',
    async ([, [steps, doubt]], { expect }) => {
      const { diff, install } = fresh();
      const diffs = await diff(steps());
      const { notes } = diffs.find(({ id }) => id === 'app');
      expect([refusalsIn(diffs), notes]).toEqual([[], [expect.stringMatching(/needs the Secret "login"/)]]);
      expect(notes[0].endsWith(doubt), notes[0]).toBe(true);
      const { warnings, events } = await install(steps());
      expect(warnings).toEqual(notes);
      expect(events.find(({ type }) => type === 'warning' || type === 'started').type).toBe('warning');
    },
  );

  test('by an operator that runs is no refusal, while the same program without the right is none that mends', async ({
    expect,
  }) => {
    const { attempt, kube } = await withObjects(() => operator);
    await kube.watch('pods', {}, ({ objects }) => objects[0]);
    const { warnings, error } = await attempt(apply([app]));
    expect([error, warnings]).toEqual([undefined, [expect.stringContaining('which may write secrets')]]);
    await kube.delete('rolebinding/maker');
    expect((await attempt(apply([web(password('other'))]))).diagnosis.cause).toBe('missing-secret');
  });

  test('is not mended by a Job that lacks the same thing', async ({ expect }) => {
    const { diagnosis } = await fresh().attempt(apply([app, job('migrate', { container: password() })]));
    expect(diagnosis.summary).toMatch(/needs the Secret "login".* The same goes for 1 more object\.$/);
  });

  test('is all that a user is told who may not look at the cluster', async ({ expect }) => {
    const { install, userWith } = await withObjects();
    const cluster = await userWith(
      [{ apiGroups: ['', 'apps', 'coordination.k8s.io'], resources: ['*'], verbs: ['*'] }],
      'slipway',
    );
    const { warnings } = await install(apply([app]), { cluster });
    expect(warnings).toEqual([
      expect.stringContaining('An operator that you may not look at may still mend that.'),
    ]);
  });
});

describe.concurrent('a namespace that does not exist yet', () => {
  test('has the level that the plan gives it', async ({ expect }) => {
    const { attempt, namespace, kube } = fresh();
    const { diagnosis } = await attempt(apply([level(namespace, 'restricted'), web()]));
    expect(diagnosis.summary).toContain(
      'the PodSecurity level "restricted" of the namespace: a container lacks allowPrivilegeEscalation: false',
    );
    expect(await kube.get(`namespace/${namespace}`)).toBeUndefined();
  });

  test("is held to the cluster's policies", async ({ expect }) => {
    const cluster = fresh();
    const { workload, isEnforced } = await denyPrivileged(cluster);
    await expect.poll(isEnforced).toBe(true);
    const { diagnosis, started } = await cluster.attempt(apply([workload]));
    expect([diagnosis.cause, started]).toEqual(['admission-denied', []]);
    expect(diagnosis.summary).toContain('no pod may be privileged');
  });
});

describe.concurrent('on the second day', () => {
  test('a policy that denies the user, and not the controller, refuses nothing', async ({ expect }) => {
    const cluster = await withObjects();
    // A sandbox's controllers have the user's identity, so the dry run stands for the user.
    const { workload, isEnforced } = await denyPrivileged(
      cluster,
      'request.userInfo.username != "" && request.dryRun',
    );
    await expect.poll(isEnforced).toBe(true);
    expect((await cluster.install(apply([workload]))).warnings).toEqual([
      expect.stringContaining('The policy goes by who asks'),
    ]);
  });

  test('a plan may relax the level that it needs relaxed', async ({ expect }) => {
    const { install, namespace } = fresh();
    await install(apply([level(namespace, 'baseline'), web()]));
    expect((await install(apply([level(namespace, 'privileged'), web(PRIVILEGED)]))).warnings).toEqual([]);
  });

  test('a quota counts what the install uses already as free, but for the pod that a rollout adds', async ({
    expect,
  }) => {
    const { install, attempt } = await withObjects(() => [quota({ memory: '1Gi' })]);
    const sized = (memory, strategy) =>
      apply([web({ resources: { requests: { memory } } }, {}, { strategy })]);
    await install(sized('700Mi'));
    const { diagnosis } = await attempt(sized('800Mi'));
    expect(diagnosis).toMatchObject({
      cause: 'rollout-deadlock',
      summary: expect.stringContaining(
        'needs 800 MiB of requests.memory, and the ResourceQuota "team" has 324 MiB of 1 GiB left',
      ),
    });
    expect((await install(sized('800Mi', { type: 'Recreate' }))).warnings).toEqual([]);
  });

  test('a key that the upgrade takes away is missed by the pod that still reads it', async ({ expect }) => {
    const { install, attempt } = fresh();
    await install(chart([secretWith('login', { password: 'a long one' }), web(password())]));
    const { diagnosis } = await attempt(
      chart([
        secretWith('login', { 'admin-password': 'a long one' }),
        web({ ...password(), image: 'busybox:next' }),
      ]),
    );
    expect(diagnosis.cause).toBe('missing-key');
  });

  test('--no-validate installs a misfit, and an unchanged run does not look again', async ({ expect }) => {
    const { install } = fresh();
    const steps = () => apply([web(password())]);
    expect((await install(steps(), { validate: false })).warnings).toEqual([]);
    expect((await install(steps())).warnings).toEqual([]);
  });
});

test.concurrent('a chart whose values come from another step is checked in its turn, before it writes', async ({
  expect,
}) => {
  const { attempt, names } = fresh();
  const login = secret('login', { keys: { password: { generate: 24 } } });
  const { diagnosis, statuses } = await attempt(
    chart([configMap('first'), web(password('other'))], {
      values: { password: login.map(({ password }) => password) },
    }),
  );
  expect([diagnosis.cause, statuses]).toEqual(['missing-secret', { login: 'ready', app: 'failed' }]);
  expect(await names('configmaps')).toEqual([]);
  expect((await names('secrets')).filter((name) => name.startsWith('sh.helm'))).toEqual([]);
});

test.concurrent("what depends on the sandbox's node does not count", async ({ expect }) => {
  const steps = await fresh().diff(apply([web({ resources: { requests: { memory: '9Pi' } } }, NOWHERE)]));
  expect([steps[0].notes, refusalsIn(steps)]).toEqual([[], []]);
});

test.concurrent('diff ends with what the plan needs in all, also once it is installed', async ({
  expect,
}) => {
  const { namespace, kubeconfig, diff, install } = await withObjects(() => [
    limitRange({ defaultRequest: { cpu: '100m' } }),
  ]);
  const db = database('db');
  db.spec.replicas = 2;
  const objects = [
    secretWith('login', { password: 'a long one' }),
    db,
    asking({ cpu: '250m', memory: '512Mi' }, 3),
    claim('files', { resources: { requests: { storage: '10Gi' } } }),
    job('once', { container: { resources: { requests: { cpu: '8' } } } }),
  ];
  const needs = { cpu: 0.95, memory: 1.5 * 2 ** 30, storage: 10 * 2 ** 30 + 2 * 2 ** 20 };
  expect((await diff(apply(objects)))[0].needs).toEqual(needs);
  await install(apply(objects));
  const cwd = folderWith({
    'plan.ts': planFile(
      `export default plan('${namespace}', { namespace: '${namespace}', steps: [kubectlApply('app', { objects: ${JSON.stringify(objects)} })] })`,
    ),
  });
  const { stdout } = await slipway(['diff', 'plan.ts', '--kubeconfig', kubeconfig], { cwd });
  expect(stdout).toBe(
    'No changes.\nIn all, the plan needs 950m CPU, 1.5 GiB of memory and 10.1 GiB of storage.',
  );
});
