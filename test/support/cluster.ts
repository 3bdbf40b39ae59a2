import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, inject } from 'vitest';
import { diff, down, plan, status } from 'slipway';
import { findTool, sharedController, Workspace } from '#core';
import { clusterFromKubeconfig, Connection, KubeClient } from '#kube';
import { object, unique } from './objects.ts';
import { start, succeeded } from './runs.ts';

/** For tests of rendering, of sources and of errors, in which the two differ. Other tests take the default, Helm 4. */
export const HELMS = [
  { major: 3, helm: findTool('helm3') },
  { major: 4, helm: findTool('helm') },
];

const RECORD_RIGHTS = [
  {
    apiGroups: ['', 'coordination.k8s.io'],
    resources: ['secrets', 'leases'],
    verbs: ['get', 'list', 'create', 'patch', 'delete'],
  },
];

/** The suite's cluster. Call what this returns once in each test, for a namespace of its own. */
export function useCluster(kubeconfigText = inject('kubeconfig')) {
  const workspace = new Workspace(0);
  const connection = new Connection(clusterFromKubeconfig(kubeconfigText), workspace);
  const kubeconfig = join(workspace.makeFolder(), 'kubeconfig');
  writeFileSync(kubeconfig, connection.cluster.kubeconfig, { mode: 0o600 });
  const lifetime = sharedController();
  afterAll(async () => {
    lifetime.abort();
    await connection.close();
    await workspace.close();
  });

  return (defaults = {}) => {
    const namespace = unique();
    const kube = new KubeClient({
      connect: () => connection,
      signal: lifetime.signal,
      namespace,
      manager: 'test',
    });
    const prepare = (steps, { outputs, readiness, stateNamespace, ...options } = {}) => [
      plan(namespace, { namespace, steps, outputs, readiness, stateNamespace }),
      { cluster: { kubeconfig }, timeout: '2m', ...defaults, ...options },
    ];
    const begin = (steps, options) => start(...prepare(steps, options));
    const beginDown = (steps = [], options = {}) => start(...prepare(steps, options), down);
    const tool = async (program, args, options) =>
      (
        await execa(program, [...args, '--namespace', namespace], {
          env: { KUBECONFIG: kubeconfig },
          ...options,
        })
      ).stdout;

    return {
      namespace,
      kube,
      kubeconfig,
      kubeconfigText,
      begin,
      attempt: (steps, options) => begin(steps, options).ended,
      install: (steps, options) => succeeded(begin(steps, options).ended),
      beginDown,
      remove: (steps, options) => succeeded(beginDown(steps, options).ended),
      diff: (steps, options) => diff(...prepare(steps, options)),
      status: (steps, options) => status(...prepare(steps, options)),
      /** The names of the objects of a kind, without what the cluster puts in every namespace. */
      names: async (kind) =>
        (await kube.list(kind))
          .map(({ metadata }) => metadata.name)
          .filter((name) => name !== 'kube-root-ca.crt'),
      createNamespace: () => kube.create(object('v1', 'Namespace', namespace)),
      kubectl: (args, options) => tool('kubectl', args, options),
      helm: (args, options) => tool(defaults.tools?.helm ?? 'helm', args, options),
      /** A service account that has these rights in the namespace, and those of a record in `stateNamespace`. */
      async userWith(rules, stateNamespace) {
        const rbac = 'rbac.authorization.k8s.io';
        await kube.create(object('v1', 'ServiceAccount', 'user'));
        const grant = async (name, granted, where) => {
          const subjects = [{ kind: 'ServiceAccount', name: 'user', namespace }];
          const roleRef = { apiGroup: rbac, kind: 'Role', name };
          await kube.apply(object('v1', 'Namespace', where));
          await kube.create(object(`${rbac}/v1`, 'Role', name, { rules: granted }), { namespace: where });
          await kube.create(object(`${rbac}/v1`, 'RoleBinding', name, { subjects, roleRef }), {
            namespace: where,
          });
        };
        await grant('user', rules, namespace);
        if (stateNamespace) await grant('record', RECORD_RIGHTS, stateNamespace);
        const config = JSON.parse(kubeconfigText);
        config.users[0].user = { token: await tool('kubectl', ['create', 'token', 'user']) };
        return clusterFromKubeconfig(JSON.stringify(config));
      },
    };
  };
}
