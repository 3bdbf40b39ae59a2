import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSlipwayError, type BaseContext } from '#core';
import type { Kube } from '../client/kube.ts';
import { toKubeconfigIn } from '../connection/cluster.ts';

/** Changes to the environment. `undefined` removes a variable. */
export type Environment = Readonly<Record<string, string | undefined>>;

const REDIRECTS = /^(HELM_KUBE|KUBERNETES_MASTER$|KUBERNETES_SERVICE_(HOST|PORT)$|POD_NAMESPACE$)/i;

/**
 * Leaves a child one way to a cluster: a kubeconfig with the step's cluster and namespace alone. It is the
 * step's own copy, so that a command which changes it redirects no other step.
 */
export async function childEnvironment(
  { namespace, makeFolder }: BaseContext,
  kube: Kube,
): Promise<Environment> {
  const text = await kube.cluster().then(
    (cluster) => toKubeconfigIn(cluster, namespace),
    (error: unknown) => {
      // A plan of tasks alone needs no cluster, and its children then get none.
      if (isSlipwayError(error)) return '';
      throw error;
    },
  );
  const path = join(makeFolder(), 'kubeconfig');
  writeFileSync(path, text, { mode: 0o600 });
  const removed = Object.keys(process.env).filter((name) => REDIRECTS.test(name));
  return {
    ...Object.fromEntries(removed.map((name) => [name, undefined])),
    KUBECONFIG: path,
    HELM_NAMESPACE: namespace,
  };
}
