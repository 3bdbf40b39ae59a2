import { known, type Preview } from '#core';
import { describeRef, type Connection } from '#kube';
import type { Entries } from '#inventory';
import { describeOutdated, findOutdated } from '../restart/outdated.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { inRecordedStep } from '../session/recorded-step.ts';

/** The steps whose pods run with an older ConfigMap or Secret. It comes after the proposals, which show who opts out. */
export async function findOldPods(
  records: ReadonlyMap<Connection, Entries>,
  preview: Preview,
): Promise<Map<string, string>> {
  const { record } = kubernetesOf(preview.session);
  const found = new Map<string, string>();
  for (const [{ cluster }, entries] of records) {
    const entry = entries.all.find(({ outdated }) => outdated);
    for (const one of entry ? await inRecordedStep(preview, entry, known(cluster), findOutdated) : [])
      for (const id of entries.stepsWith(one.workload))
        if (record.runStateOf(id).restarts !== false)
          found.set(id, `${describeRef(one.workload)}: ${describeOutdated(one)}`);
  }
  return found;
}
