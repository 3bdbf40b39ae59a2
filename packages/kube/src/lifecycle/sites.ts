import { abandonOnAbort, withTimeLimit, type Node, type Preview, type Session } from '#core';
import type { Connection } from '../client/connection.ts';
import type { Ledger } from '../record/ledger.ts';
import type { OpenKubernetes } from '../sdk/open-kubernetes.ts';
import { hasCluster } from '../sdk/records.ts';

export function kubernetesOf(session: Session): OpenKubernetes {
  return session.platform as OpenKubernetes;
}

/** Each way in which a plan names a cluster, its own first. `undefined` stands for the caller's. */
export function clusterOutputsOf(nodes: readonly Node[], session: Session): unknown[] {
  const own = kubernetesOf(session).homeOutput;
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

/** A cluster that is down must not hold up what can do without its record. */
export const PEEK_LIMIT_MS = 5000;

/** The record in the plan's own cluster, where there is one. */
export async function homeLedger(preview: Preview): Promise<Ledger | undefined> {
  const { records, homeOutput } = kubernetesOf(preview.session);
  const connection = records.hasHome ? await findCluster(homeOutput, preview) : 'absent';
  if (typeof connection === 'string') return undefined;
  const peek = (limit: AbortSignal) => abandonOnAbort(records.ledgers.peek(connection), limit);
  return withTimeLimit(PEEK_LIMIT_MS, peek, preview.session.halted);
}
