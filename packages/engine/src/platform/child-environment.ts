import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSlipwayError, type BaseContext } from '#core';
import { accessOf, toKubeconfig, type Access, type Kube } from '#kube';
import type { Environment } from '../step/context.ts';

const REDIRECTS = /^(HELM_KUBE|KUBERNETES_MASTER$|KUBERNETES_SERVICE_(HOST|PORT)$|POD_NAMESPACE$)/i;

/**
 * Leaves a child one way to a cluster: a kubeconfig with the step's cluster and namespace alone. It is the
 * step's own copy, so that a command which changes it redirects no other step.
 */
export async function childEnvironment(
  { namespace, makeFolder }: BaseContext,
  kube: Kube,
): Promise<Environment> {
  const path = join(makeFolder(), 'kubeconfig');
  const removed = Object.keys(process.env).filter((name) => REDIRECTS.test(name));
  const changes = {
    ...Object.fromEntries(removed.map((name) => [name, undefined])),
    KUBECONFIG: path,
    HELM_NAMESPACE: namespace,
    // A kuberc can give kubectl another server, user or namespace by default.
    KUBERC: 'off',
  };
  const text = await kube.cluster().then(
    (cluster) => toKubeconfig(sparingPlugin(accessOf(cluster), Object.keys(changes)), namespace),
    (error: unknown) => {
      // A plan of tasks alone needs no cluster, and its children then get none.
      if (isSlipwayError(error)) return '';
      throw error;
    },
  );
  writeFileSync(path, text, { mode: 0o600 });
  return changes;
}

/** A credential plugin may ask another cluster for its token, so it gets these variables as they were. */
function sparingPlugin(access: Access, changed: readonly string[]): Access {
  const { exec } = access.user;
  if (!exec) return access;
  const original = changed.map((name) => ({ name, value: process.env[name] ?? '' }));
  return { ...access, user: { ...access.user, exec: { ...exec, env: [...original, ...(exec.env ?? [])] } } };
}
