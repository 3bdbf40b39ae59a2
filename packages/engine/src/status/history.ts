import { withTimeLimit, type Preview } from '#core';
import { KubeClient } from '#kube';
import { readHistory, type PastRun } from '#inventory';
import { findRecords } from '../session/recorded-step.ts';
import { kubernetesOf, reachClusters } from '../session/kubernetes.ts';

/** The runs that have changed an install, or have failed at it, oldest first. */
export async function historyOfInstall(preview: Preview): Promise<PastRun[]> {
  const { session } = preview;
  const { install } = kubernetesOf(session).record.store;
  await reachClusters(preview);
  const histories = [...(await findRecords(preview)).keys()].map((connection) => {
    const read = (signal: AbortSignal) =>
      readHistory(
        new KubeClient({
          connect: () => connection,
          namespace: install.stateNamespace,
          manager: 'slipway',
          signal,
        }),
        install,
      );
    return withTimeLimit(session.settings.timeoutMs, read, session.halted);
  });
  return (await Promise.all(histories)).flat().toSorted((a, b) => a.time.localeCompare(b.time));
}
