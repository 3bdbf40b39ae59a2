import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parseManifests } from '#kube';
import { HELMS } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartFiles, folderWith, writeFiles } from '../support/files.ts';
import {
  configMap,
  deployment,
  hook,
  job,
  object,
  service,
  statefulSet,
  unique,
  widgets,
} from '../support/objects.ts';
import { fileSandbox } from '../support/sandbox.ts';

const RBAC = 'rbac.authorization.k8s.io';
const sandbox = await fileSandbox();
const { kube } = sandbox;
const kubectl = async (args, input) =>
  (await execa('kubectl', args, { input, env: { KUBECONFIG: sandbox.kubeconfig }, reject: false })).stdout;
const asAdmin = (args, options) =>
  slipway(args, { ...options, env: { KUBECONFIG: sandbox.kubeconfig, ...options.env } });

/** Applies what a command prints, and resolves to a kubeconfig of the account that it binds. */
async function grant(args, options, [namespace, account]) {
  const { stdout, stderr } = await asAdmin(args, { ...options, reject: true });
  for (const name of /must exist.*: (.*)\./.exec(stderr)[1].split(', '))
    await kubectl(['create', 'namespace', name]);
  await execa('kubectl', ['apply', '--filename=-'], {
    input: stdout,
    env: { KUBECONFIG: sandbox.kubeconfig },
  });
  await kubectl(['create', 'serviceaccount', account, '--namespace', namespace]);
  const config = JSON.parse(readFileSync(sandbox.kubeconfig, 'utf8'));
  config.users[0].user = { token: await kubectl(['create', 'token', account, '--namespace', namespace]) };
  return join(folderWith({ config }), 'config');
}

function rbacOf(name, namespace) {
  const subjects = [{ kind: 'ServiceAccount', name: 'app', namespace }];
  const binding = (kind, own, roleKind, role) =>
    object(`${RBAC}/v1`, kind, own, { subjects, roleRef: { apiGroup: RBAC, kind: roleKind, name: role } });
  const rules = [
    { apiGroups: [''], resources: ['nodes/metrics'], verbs: ['get'] },
    { nonResourceURLs: ['/metrics'], verbs: ['get'] },
  ];
  return [
    object('v1', 'ServiceAccount', 'app'),
    object(`${RBAC}/v1`, 'ClusterRole', name, { rules }),
    binding('ClusterRoleBinding', name, 'ClusterRole', name),
    object(`${RBAC}/v1`, 'Role', 'app', {
      rules: [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['*'] }],
    }),
    binding('RoleBinding', 'app', 'Role', 'app'),
    binding('RoleBinding', 'view', 'ClusterRole', 'view'),
  ];
}

test.concurrent.each(HELMS)(
  'on Helm $major, the role installs, upgrades and removes a plan, and no more',
  async ({ helm }) => {
    const name = unique();
    const { crd, widget } = widgets({ status: false });
    const lasting = [
      ...rbacOf(name, name),
      deployment('web'),
      service('web'),
      job('migrate', {}, {}, hook('pre-install,pre-upgrade,pre-delete')),
    ];
    const chart = (more) => chartFiles({ 'all.yaml': [...lasting, more] }, { 'crds/widget.yaml': crd });
    const policy = object('networking.k8s.io/v1', 'NetworkPolicy', 'shared', {
      metadata: { labels: { of: name } },
      spec: { podSelector: {} },
    });
    const cwd = folderWith({
      'plan.ts': planFile(`import { checkPermissions, patch, prerequisite, secret } from 'slipway/steps';
      const app = helmChart('app', { chart: './chart', after: secret('login', { keys: { password: { generate: 24 } } }) });
      const data = kubectlApply('data', { objects: ${JSON.stringify([statefulSet('db'), widget('w')])}, namespace: '${name}-data', after: app });
      const theirs = patch('theirs', { resource: 'namespace/${name}', labels: { patched: 'yes' } });
      const allowed = checkPermissions('allowed', { can: [{ verbs: ['list'], resources: ['limitranges'] }] });
      const own = task('own', { run: (_, { kube }) => kube.list('limitranges') });
      const shared = prerequisite('${name}', {
        detect: async ({ kube }) => (await kube.list('networkpolicies', { allNamespaces: true, selector: 'of=${name}' }))[0],
        install: () => kubectlApply('policy', { objects: [${JSON.stringify(policy)}] }),
      });
      const api = waitFor('api', { resource: 'service/kubernetes', namespace: 'default' });
      export default plan('${name}', { namespace: '${name}', stateNamespace: '${name}-state', steps: [data, theirs, allowed, own, shared, api, detectDistro('distro')] });`),
    });
    const options = { cwd, env: { SLIPWAY_HELM: helm } };
    const succeeds = async (...args) => {
      const { all, exitCode } = await slipway([...args, 'plan.ts', `--kubeconfig=${config}`], {
        ...options,
        all: true,
      });
      expect([exitCode, all]).toEqual([0, expect.not.stringMatching(/forbidden|may not|warning/i)]);
    };
    const renew = () =>
      grant(['role', 'plan.ts', `--service-account=default:${name}`], options, ['default', name]);
    const left = (kinds, namespace) => kubectl(['get', kinds, '--output=name', '--namespace', namespace]);

    writeFiles(
      join(cwd, 'chart'),
      chart(object('policy/v1', 'PodDisruptionBudget', 'old', { spec: { minAvailable: 1 } })),
    );
    let config = await renew();
    await succeeds('up');

    // The new chart does not name the kind that the upgrade must delete.
    writeFiles(join(cwd, 'chart'), chart(configMap('new')));
    config = await renew();
    await succeeds('up');
    await succeeds('status');
    expect(await left('pdb,cm', name)).toBe('configmap/kube-root-ca.crt\nconfigmap/new');

    const may = (question) => kubectl(['auth', 'can-i', ...question.split(' '), `--kubeconfig=${config}`]);
    const questions = [
      'list secrets -n kube-system',
      'create pods -n default',
      'list services -n default',
      'patch clusterrole/view',
      'escalate clusterroles',
      'bind clusterrole/cluster-admin',
      'delete namespace/default',
      `create pods/exec -n ${name}`,
    ];
    expect(await Promise.all(questions.map(may))).toEqual(questions.map(() => 'no'));

    await succeeds('down', '--purge', '--yes');
    expect([
      await left('deploy,svc,secrets,jobs,netpol', name),
      await left('sts,pvc', `${name}-data`),
      await left('secrets,leases', `${name}-state`),
      await kube.get(`crd/${crd.metadata.name}`),
      await kube.get(`clusterrole/${name}`),
    ]).toEqual(['', '', '', undefined, undefined]);
  },
);

test.concurrent('the role is enough to be told why an install is stuck', async () => {
  const name = unique();
  sandbox.pods({ name: 'crashing' }).crash({ log: 'fatal: no such table' });
  const cwd = folderWith({
    'plan.ts': planFile(`export default plan('${name}', { namespace: '${name}', steps: [
      kubectlApply('web', { objects: [${JSON.stringify(deployment('crashing'))}], giveUpAfter: '1s' })] });`),
  });
  const config = await grant(['role', 'plan.ts', `--service-account=default:${name}`], { cwd }, [
    'default',
    name,
  ]);
  const { all } = await slipway(['up', 'plan.ts', `--kubeconfig=${config}`], { cwd, all: true });
  expect(all).toContain('fatal: no such table');
});

test.concurrent('with no cluster it says what it has guessed, and what it has left out', async () => {
  const cwd = folderWith({
    'plan.ts': planFile(`export default plan('p', { steps: [task('own', { run() {} }),
      kubectlApply('m', { objects: [{ apiVersion: 'example.com/v1', kind: 'Policy', metadata: { name: 'a' } }] })] });`),
  });
  const { stdout, stderr } = await slipway(['role', 'plan.ts'], { cwd });
  expect(stderr.split('\n')).toEqual([
    expect.stringMatching(/^own: what its own code asks/),
    expect.stringMatching(/no cluster answers/),
    'm: no CRD of Policy.example.com is known, so it is taken to be "policies" in a namespace.',
    'These namespaces must exist before the role is applied: default, slipway.',
  ]);
  expect(parseManifests(stdout, 'the role').map(({ kind }) => kind)).toEqual(['ClusterRole', 'Role', 'Role']);
});

test.concurrent("the role is enough to prune a user's step, a patch and a chart that have left the plan", async () => {
  const name = unique();
  const planWith = (steps) =>
    planFile(`import { defineHandler, defineStep } from 'slipway';
    import { patch } from 'slipway/steps';
    const rights = ({ name }) => [{ resource: 'limitrange/' + name, verbs: ['get', 'create', 'patch', 'delete'] }];
    const handler = defineHandler({
      apiVersion: 'example.com/v1', kind: 'Limit', rights,
      observe: async ({ name }, { kube }) => (await kube.get('limitrange/' + name)) && { state: 'ready', message: '' },
      remove: ([{ name }], { kube }) => kube.delete('limitrange/' + name),
    });
    const limit = defineStep({
      kind: 'limit', cluster: 'required', handlers: [handler], rights,
      async apply({ name }, context) {
        await handler.record([{ name, data: null }], context);
        await context.kube.apply({ apiVersion: 'v1', kind: 'LimitRange', metadata: { name }, spec: { limits: [] } });
      },
    });
    const stays = waitFor('stays', { resource: 'namespace/default' });
    export default plan('${name}', { namespace: '${name}', stateNamespace: '${name}-state', handlers: [handler], steps: [stays, ${steps}] });`);
  const cwd = folderWith({});
  writeFiles(join(cwd, 'chart'), chartFiles({ 'all.yaml': configMap('settings') }));
  const upWith = async (steps, ...flags) => {
    writeFiles(cwd, { 'plan.ts': planWith(steps) });
    const role = ['role', 'plan.ts', `--service-account=default:${name}`];
    const config = await grant(role, { cwd }, ['default', name]);
    const { all, exitCode } = await slipway(['up', 'plan.ts', `--kubeconfig=${config}`, ...flags], {
      cwd,
      all: true,
    });
    expect([exitCode, all]).toEqual([0, expect.not.stringMatching(/forbidden|may not|warning/i)]);
    const [limit, namespace] = [
      await kube.get('limitrange/own', { namespace: name }),
      await kube.get(`namespace/${name}`),
    ];
    return [limit?.metadata.name, namespace.metadata.labels.patched];
  };

  const steps = `helmChart('chart', { chart: './chart' }), limit('limit', { name: 'own' }), patch('patch', { resource: 'namespace/${name}', labels: { patched: 'yes' } })`;
  expect(await upWith(steps)).toEqual(['own', 'yes']);
  expect(await upWith('', '--prune')).toEqual([undefined, undefined]);
  expect(await kube.list('secrets', { namespace: name })).toEqual([]);
});
