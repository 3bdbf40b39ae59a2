import { isOutput, optionsOf, type Node, type Preview, type Session } from '#core';
import type { Connection } from '../client/connection.ts';
import type { OpenKubernetes } from '../sdk/open-kubernetes.ts';
import { hasCluster } from '../sdk/records.ts';

export function kubernetesOf(session: Session): OpenKubernetes {
  return session.platform as OpenKubernetes;
}

/** Each way in which a plan names a cluster, its own first. `undefined` stands for the caller's. */
export function clusterOutputsOf(nodes: readonly Node[], session: Session): unknown[] {
  const { cluster: caller } = kubernetesOf(session).options;
  const own = optionsOf(session.plan).cluster ?? (isOutput(caller) ? caller : undefined);
  const used = nodes.filter(hasCluster).map((node) => node.cluster);
  return [
    ...new Set([...(own !== undefined || used.includes(own) || nodes.length === 0 ? [own] : []), ...used]),
  ];
}

/** `absent`: it does not exist, so nothing is installed there. `skipped`: its step's `when` is false. */
export async function findCluster(
  output: unknown,
  preview: Preview,
): Promise<Connection | 'absent' | 'skipped' | 'unknown'> {
  const { clusters } = kubernetesOf(preview.session);
  if (output === undefined) return clusters.connect(undefined);
  const target = await preview.evaluator.evaluate(output);
  if (target.unknown) return (await preview.restsOnAbsence(output)) ? 'absent' : 'unknown';
  return target.value === undefined ? 'skipped' : clusters.connect(target);
}
