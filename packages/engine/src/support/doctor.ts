import { known, type Diagnosis, type Preview } from '#core';
import { keyOf, survey, toRules, type Rule } from '#kube';
import type { Entries } from '#inventory';
import { reachClusters } from '../session/kubernetes.ts';
import { findRecords, inRecordedStep, plannedStep } from '../session/recorded-step.ts';
import { diagnosesOf } from '../step/diagnoses.ts';
import type { FullContext } from '../step/full-context.ts';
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
        const rules = rulesByObject(entries, preview, context);
        return isGone ? [] : survey(context, namespace, (ref) => rules.get(keyOf(ref)));
      });
      namespaces.push(namespace);
      diagnoses.push(...found);
    }
  }
  return { namespaces, diagnoses: preview.session.secrets.scrubData(diagnoses) as Diagnosis[] };
}

/** A step's rules are for its own objects, and say nothing of their neighbours. */
function rulesByObject(
  entries: Entries,
  preview: Preview,
  context: FullContext,
): Map<string, readonly Rule[]> {
  return new Map(
    stepsOf({ entries }).flatMap(({ step: id }) => {
      const step = plannedStep(preview, id);
      const own = step ? diagnosesOf(step) : [];
      if (own.length === 0) return [];
      const rules = [...toRules(own, context.warn), ...context.ownRules];
      return entries.resourcesOf(id).map((resource) => [keyOf(resource), rules] as const);
    }),
  );
}
