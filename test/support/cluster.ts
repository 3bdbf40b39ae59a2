import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, inject } from 'vitest';
import { plan } from 'slipway';
import { findTool, sharedController, Workspace } from '#core';
import { clusterFromKubeconfig, Connection, KubeClient } from '#kube';
import { object, unique } from './objects.ts';
import { start, succeeded } from './runs.ts';

export const HELMS = [
  { major: 3, helm: findTool('helm3') },
  { major: 4, helm: findTool('helm') },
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
    const begin = (steps, { outputs, readiness, ...options } = {}) =>
      start(plan(namespace, { namespace, steps, outputs, readiness }), {
        cluster: { kubeconfig },
        timeout: '2m',
        ...defaults,
        ...options,
      });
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
      createNamespace: () => kube.create(object('v1', 'Namespace', namespace)),
      kubectl: (args, options) => tool('kubectl', args, options),
      helm: (args, options) => tool(defaults.tools?.helm ?? 'helm', args, options),
      /** The kubeconfig of a service account that has these rights in the namespace, and no other. */
      async userWith(rules) {
        const rbac = 'rbac.authorization.k8s.io';
        await kube.create(object('v1', 'ServiceAccount', 'user'));
        await kube.create(object(`${rbac}/v1`, 'Role', 'user', { rules }));
        const subjects = [{ kind: 'ServiceAccount', name: 'user', namespace }];
        await kube.create(
          object(`${rbac}/v1`, 'RoleBinding', 'user', {
            subjects,
            roleRef: { apiGroup: rbac, kind: 'Role', name: 'user' },
          }),
        );
        const config = JSON.parse(kubeconfigText);
        config.users[0].user = { token: await tool('kubectl', ['create', 'token', 'user']) };
        return clusterFromKubeconfig(JSON.stringify(config));
      },
    };
  };
}
