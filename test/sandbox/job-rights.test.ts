import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { down, plan, run } from 'slipway';
import { kubectlApply, task } from 'slipway/steps';
import { parseManifests } from '#kube';
import { planFile, slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { configMap, object, statefulSet, unique } from '../support/objects.ts';
import { fileSandbox } from '../support/sandbox.ts';

const RBAC = 'rbac.authorization.k8s.io';
const sandbox = await fileSandbox();
const { kube } = sandbox;
const env = { KUBECONFIG: sandbox.kubeconfig };
const kubectl = async (args, input) => (await execa('kubectl', args, { input, env })).stdout;
const applying = (id, objects, namespace) =>
  `kubectlApply('${id}', ${JSON.stringify({ objects, namespace })})`;

/** Two of `kubectl apply` that create one namespace must take turns. */
let applied = Promise.resolve();

async function accountConfig(namespace, name) {
  const config = JSON.parse(readFileSync(sandbox.kubeconfig, 'utf8'));
  config.users[0].user = { token: await kubectl(['create', 'token', name, '--namespace', namespace]) };
  return join(folderWith({ config }), 'config');
}

function project(steps, { name = unique(), more = '' } = {}) {
  const cwd = folderWith();
  const write = (text) =>
    writeFiles(cwd, {
      'plan.ts': planFile(`import { checkPermissions, prerequisite } from 'slipway/steps';
        export default plan('${name}', { namespace: '${name}', ${more} steps: [${text}] });`),
    });
  write(steps);
  const laptop = (command, ...flags) => slipway([command, 'plan.ts', ...flags], { cwd, env, all: true });

  /** No container runs here, so `run` starts the Job's command with its account. */
  async function submit(...flags) {
    const printed = await laptop('job', '--path=plan.ts', ...flags);
    expect([printed.exitCode, printed.stderr]).toEqual([0, expect.stringMatching(/^Cluster .*$/)]);
    await (applied = applied.then(() => kubectl(['apply', '--filename=-'], printed.stdout)));
    const { metadata, spec } = parseManifests(printed.stdout, 'the Job').at(-1);
    const { serviceAccountName, containers } = spec.template.spec;
    const [{ args, env: variables }] = containers;
    const KUBECONFIG = await accountConfig(metadata.namespace, serviceAccountName);
    const own = { ...Object.fromEntries(variables.map((one) => [one.name, one.value])), KUBECONFIG };
    const attempt = () => slipway(args, { cwd, env: own, all: true });
    return {
      name: metadata.name,
      attempt,
      async run() {
        const { exitCode, all } = await attempt();
        expect([exitCode, all]).toEqual([0, expect.not.stringMatching(/forbidden|may not|warning/i)]);
      },
      async may(question) {
        const asked = ['auth', 'can-i', ...question.split(' ')];
        return (await execa('kubectl', asked, { env: { KUBECONFIG }, reject: false })).exitCode === 0;
      },
    };
  }
  const job = async (...flags) => {
    const submitted = await submit(...flags);
    await submitted.run();
    return submitted;
  };

  async function rights() {
    const kinds = ['clusterroles', 'clusterrolebindings', 'roles', 'rolebindings'];
    const lists = await Promise.all(kinds.map((kind) => kube.list(kind, { allNamespaces: true })));
    return lists
      .flat()
      .filter(({ metadata }) => metadata.name.includes(name))
      .map(({ kind, metadata }) => `${kind} ${metadata.namespace ?? ''} ${metadata.name}`);
  }
  const state = async () =>
    (await kube.list('secrets', { namespace: 'slipway' }))
      .map(({ metadata }) => metadata.name)
      .filter((one) => one.includes(name));
  return { name, write, laptop, submit, job, rights, state };
}

/** The garbage collector deletes the last role. */
const expectNoRights = ({ rights }) => vi.waitFor(async () => expect(await rights()).toEqual([]), 30_000);

function oldBinding(name, ...others) {
  const account = { kind: 'ServiceAccount', name: `${name}-installer`, namespace: 'slipway-jobs' };
  return object(`${RBAC}/v1`, 'ClusterRoleBinding', `slipway:slipway-jobs:${name}-installer`, {
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [account, ...others],
  });
}

test.concurrent('a Job keeps data and then purges it, and has no right after either', async () => {
  const app = project(applying('db', [statefulSet('db')]));
  const claims = () => kube.list('pvc', { namespace: app.name });
  await app.job();
  expect((await app.laptop('diff', '--exit-code')).exitCode).toBe(0);

  const removal = await app.job('--down');
  expect(await removal.may(`list pods -n ${app.name}`)).toBe(false);
  expect(await claims()).toHaveLength(1);
  await expectNoRights(app);

  await app.job('--down', '--purge');
  expect([await kube.get(`namespace/${app.name}`), await app.state()]).toEqual([undefined, []]);
  await expectNoRights(app);
});

test.concurrent('each Job that is printed is a new one, also with settings that have run before', async () => {
  const app = project(applying('a', [configMap('a')]));
  const names = [];
  for (const flags of [[], ['--down'], []]) names.push((await app.submit(...flags)).name);
  const jobs = await kube.list('jobs', { namespace: 'slipway-jobs', selector: `slipway/job=${app.name}` });
  expect(jobs.map(({ metadata, spec }) => [metadata.name, spec.ttlSecondsAfterFinished])).toEqual(
    names.toSorted().map((name) => [name, 7 * 24 * 3600]),
  );
});

test.concurrent('an upgrade prunes with rights that it then gives up, and reaches no other record', async () => {
  const [app, other] = [project(''), project(applying('b', [configMap('b')]))];
  const old = `${app.name}-old`;
  app.write([applying('a', [configMap('a')]), applying('old', [configMap('old')], old)].join());
  await app.laptop('up');
  await other.job();
  await kube.create(oldBinding(app.name));

  app.write(applying('a', [configMap('a')]));
  const job = await app.job('--prune');
  expect(await kube.get('configmap/old', { namespace: old })).toBeUndefined();
  expect((await app.rights()).filter((one) => /old|pruning|installer/.test(one))).toEqual([]);

  const theirs = [...(await other.state()).map((name) => `secret/${name}`), `lease/slipway.${other.name}`];
  const questions = [
    ...['list', 'create'].flatMap((verb) => [`${verb} secrets`, `${verb} leases`]),
    ...theirs.flatMap((one) => [`get ${one}`, `patch ${one}`]),
  ];
  for (const question of questions)
    expect([question, await job.may(`${question} -n slipway`)]).toEqual([question, false]);

  const before = await other.rights();
  await app.laptop('down', '--yes', '--purge');
  expect([await app.rights(), await kube.get(`namespace/${app.name}`), await other.rights()]).toEqual([
    [],
    undefined,
    before,
  ]);
});

test.concurrent('a role that does not name all of the record is refused, and keeps its rights', async () => {
  const app = project(applying('a', [configMap('a')]));
  await app.job();
  const removal = await app.submit('--down');
  app.write([applying('a', [configMap('a')]), applying('b', [configMap('b')])].join());
  await app.laptop('up');

  expect((await removal.attempt()).all).toContain('Run "slipway role" or "slipway job" again');
  expect(await kube.get('configmap/a', { namespace: app.name })).toBeDefined();
  expect(await removal.may(`delete configmaps -n ${app.name}`)).toBe(true);
});

test.concurrent.each([['--cluster-role=cluster-admin'], ['--cluster-role=admin', '--namespaced']])(
  'a Job with %s gives it up',
  async (...flags) => {
    const name = unique();
    await kube.create(object('v1', 'Namespace', name));
    const app = project(`task('t', { run() {} }), ${applying('a', [configMap('a')])}`, {
      name,
      more: `stateNamespace: '${name}',`,
    });
    const refusal = await app.laptop('job');
    expect([refusal.exitCode, refusal.stdout, refusal.stderr]).toEqual([
      2,
      '',
      expect.stringMatching(/t: what its own code.*--cluster-role/s),
    ]);

    await app.job(...flags);
    const removal = await app.job('--down', ...flags);
    expect(await removal.may(`get secrets -n ${name}`)).toBe(false);
    await expectNoRights(app);
  },
);

test.concurrent('down takes only the Job’s account out of a binding that has other subjects', async () => {
  const name = unique();
  const someone = { apiGroup: RBAC, kind: 'User', name: 'someone' };
  const { metadata } = await kube.create(oldBinding(name, someone));
  await down(plan(name, { steps: [] }), { cluster: { kubeconfig: sandbox.kubeconfig } });
  expect((await kube.get(`clusterrolebinding/${metadata.name}`)).subjects).toEqual([someone]);
});

test.concurrent('two Jobs share a prerequisite under different ids, and the last removes it', async () => {
  const shared = unique();
  const needing = (id) => `prerequisite('${id}', { name: '${shared}', namespace: '${shared}',
    detect: ({ kube }) => kube.get('configmap/operator'), install: () => ${applying('it', [configMap('operator')])} })`;
  const [first, second] = [project(needing('one')), project(needing('two'))];
  const jobs = [await first.submit(), await second.submit()];
  for (const job of jobs) await job.run();

  const operator = () => kube.get('configmap/operator', { namespace: shared });
  await first.job('--down');
  expect(await operator()).toBeDefined();
  await second.job('--down');
  expect(await operator()).toBeUndefined();
});

test.concurrent('a role that needs the Secrets beside another’s record is refused', async () => {
  const app = project(applying('db', [statefulSet('db')]));
  const steps = [kubectlApply('a', { objects: [configMap('a')] })];
  await sandbox.up(plan(unique(), { namespace: app.name, stateNamespace: app.name, steps }));
  for (const command of ['job', 'role']) {
    const { stdout, stderr } = await app.laptop(command);
    expect([stdout, stderr]).toEqual([
      '',
      expect.stringContaining(`all Secrets in the namespace "${app.name}"`),
    ]);
  }
  expect((await app.laptop('role', '--allow-other-records')).exitCode).toBe(0);
});

test.concurrent('an entry of several parts is written by name, and read from a laptop', async () => {
  const app = project(`checkPermissions('none', { can: [] }), task('big', { once: true, run() {} })`);
  await app.submit();
  const kubeconfig = await accountConfig('slipway-jobs', `${app.name}-limited`);
  const big = task('big', { once: true, run: () => randomBytes(1_000_000).toString('base64') });
  const large = plan(app.name, { steps: [big], outputs: { start: big.map((text) => text.slice(0, 20)) } });

  const { outputs } = await run(large, { cluster: { kubeconfig } });
  expect(await app.state()).toContainEqual(expect.stringContaining('.spare-'));
  expect((await sandbox.up(large)).outputs).toEqual(outputs);
  await down(large, { cluster: { kubeconfig } });
  expect(await app.state()).toEqual([]);
});
