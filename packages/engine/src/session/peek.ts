import { isSlipwayError, type Preview } from '#core';
import type { Connection } from '#kube';
import type { Entries } from '#inventory';
import { findCluster, kubernetesOf, peekIn } from './kubernetes.ts';

export interface Peeked {
  readonly connection: Connection;
  readonly entries: Entries;
}

/** The record in the cluster that `output` names, if that can be found without running the plan. It takes no lock. */
export async function peekAt(output: unknown, preview: Preview): Promise<Peeked | undefined> {
  const connection = await findCluster(output, preview).catch((error: unknown) => {
    if (isSlipwayError(error) && error.code === 'NO_CLUSTER') return 'absent' as const;
    throw error;
  });
  return typeof connection === 'string'
    ? undefined
    : { connection, entries: await peekIn(connection, preview.session) };
}

/** The record that has the install's version. */
export async function peekAtVersion(preview: Preview): Promise<Peeked | undefined> {
  const { record, startsEmpty } = kubernetesOf(preview.session);
  return record.inputsCluster && !startsEmpty ? peekAt(record.inputsCluster.output, preview) : undefined;
}
