import { known, type Diagnosis, type Preview } from '#core';
import { survey } from '#kube';
import { reachClusters } from '../session/kubernetes.ts';
import { findRecords, inRecordedStep } from '../session/recorded-step.ts';
import { stepsOf } from '../teardown/teardown.ts';

/** Diagnoses whatever is not ready in the namespaces in which an install has something. */
export async function diagnoseInstall(
  preview: Preview,
): Promise<{ namespaces: string[]; diagnoses: Diagnosis[] }> {
  await reachClusters(preview);
  const [namespaces, diagnoses]: [string[], Diagnosis[]] = [[], []];
  for (const [{ cluster }, entries] of await findRecords(preview)) {
    const resources = stepsOf({ entries }).flatMap(({ step }) => entries.resourcesOf(step));
    for (const namespace of new Set(
      resources.flatMap((one) => (one.kind === 'Namespace' ? one.name : (one.namespace ?? []))),
    )) {
      const entry = { step: 'doctor', kind: 'doctor', namespace, after: [] };
      const found = await inRecordedStep(preview, entry, known(cluster), async (context) => {
        // Who may not read namespaces finds out from their content.
        const isGone = (await context.kube.get(`namespace/${namespace}`).catch(() => null)) === undefined;
        return isGone ? [] : survey(context, namespace);
      });
      namespaces.push(namespace);
      diagnoses.push(...found);
    }
  }
  return { namespaces, diagnoses: preview.session.secrets.scrubData(diagnoses) as Diagnosis[] };
}
