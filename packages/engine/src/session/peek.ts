import { abandonOnAbort, isSlipwayError, withTimeLimit, type Preview } from '#core';
import type { Connection } from '#kube';
import type { Entries } from '#inventory';
import { FIRST_CONTACT } from './clusters.ts';
import { findCluster, kubernetesOf, PEEK_LIMIT_MS } from './sites.ts';

export interface Peeked {
  readonly connection: Connection;
  readonly entries: Entries;
}

/** The record in the cluster that `output` names, if that can be found without running the plan. It takes no lock. */
export async function peekAt(output: unknown, preview: Preview): Promise<Peeked | undefined> {
  const { halted } = preview.session;
  const connection = await findCluster(output, preview).catch((error: unknown) => {
    if (isSlipwayError(error) && error.code === 'NO_CLUSTER') return 'absent' as const;
    throw error;
  });
  if (typeof connection === 'string') return undefined;
  // A login that waits for a person is no sign of a cluster that is down.
  await withTimeLimit(FIRST_CONTACT.limitMs, (limit) => connection.transport.logIn(limit), halted);
  const { records } = kubernetesOf(preview.session).recorders;
  const peek = (limit: AbortSignal) => abandonOnAbort(records.peek(connection), limit);
  return { connection, entries: await withTimeLimit(PEEK_LIMIT_MS, peek, halted) };
}
