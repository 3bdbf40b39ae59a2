import { formatDuration, messageOf, SlipwayError } from '#core';
import { notYet } from '#kube';
import type { Helm } from './helm.ts';

export interface Revision {
  readonly revision: number;
  readonly status: string;
  readonly updated?: string;
}

/** Oldest first, and empty when there is no such release. */
export async function historyOf(helm: Helm, release: string): Promise<Revision[]> {
  try {
    return await helm.json<Revision[]>(['history', release]);
  } catch (error) {
    if (/release: not found/.test(messageOf(error))) return [];
    throw error;
  }
}

/** A release that has never been deployed must be installed again, or its install-only hooks would never run. */
export function hasBeenDeployed(history: readonly Revision[]): boolean {
  return history.at(-1)?.status !== 'uninstalled' && history.some(({ status }) => status === 'deployed');
}

/** Throws while another operation holds the release. A killed Helm holds it for ever. */
export function assertIdle(
  history: readonly Revision[],
  release: string,
  namespace: string,
  mayWait: boolean,
): void {
  const latest = history.at(-1);
  if (!latest || !/^(pending-|uninstalling)/.test(latest.status)) return;

  const target = `${release} --namespace ${namespace}`;
  if (latest.status === 'uninstalling') {
    if (mayWait) throw notYet(`release "${release}" is being uninstalled`, 'NOT_READY');
    throw new SlipwayError(
      'RELEASE_BUSY',
      `release "${release}" is still uninstalling. If no Helm is at work on it, finish with "helm uninstall ${target}".`,
    );
  }
  const ageMs = Date.now() - Date.parse(latest.updated ?? '');
  const age = Number.isNaN(ageMs) ? '' : ` for ${formatDuration(Math.max(ageMs, 0))}`;
  const deployed = history.findLast(({ status }) => status === 'deployed');
  const remedy = deployed
    ? `helm rollback ${release} ${deployed.revision} --namespace ${namespace}`
    : `helm uninstall ${target}`;
  throw new SlipwayError(
    'RELEASE_BUSY',
    `release "${release}" has been ${latest.status}${age}. Another Helm is at work on it, or one was killed. If none is running, run "${remedy}".`,
  );
}
