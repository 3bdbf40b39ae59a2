import { isSlipwayError, type Preview, type ResolvedStep, type StepSpec } from '#core';
import type { Connection } from '#kube';
import type { Entries, Entry } from '#inventory';
import { diagnosesOf } from '../step/diagnoses.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';
import { clusterOutputsOf, findCluster, kubernetesOf } from './kubernetes.ts';

/** The record in each cluster of a plan that can be found without running it. */
export async function findRecords(preview: Preview): Promise<Map<Connection, Entries>> {
  const { nodes, session } = preview;
  const { clusters, record } = kubernetesOf(session);
  const records = new Map<Connection, Entries>();
  for (const output of clusterOutputsOf(nodes, session)) {
    const connection = await findCluster(output, preview).catch((error: unknown) => {
      // A plan that needs the caller's cluster has failed its preflight by now.
      if (output === undefined && isSlipwayError(error) && error.code === 'NO_CLUSTER')
        return 'absent' as const;
      throw error;
    });
    if (typeof connection === 'string') continue;
    await clusters.reach(connection, session.halted);
    records.set(connection, await record.store.peek(connection));
  }
  return records;
}

/** Gives `work` the context of a step as the record has it, whether or not the plan still does. */
export async function inRecordedStep<T>(
  preview: Preview,
  { step: id, kind, namespace }: Entry,
  target: ResolvedStep['target'],
  work: (context: FullContext) => Promise<T>,
  owner?: string,
): Promise<T> {
  const planned = plannedStep(preview, id);
  const step = {
    common: { diagnoses: planned && diagnosesOf(planned) },
    id,
    name: id,
    definition: { kind, apply: () => {} },
    scopes: [{ name: '', options: {}, owner }],
  };
  const placement = {
    namespace: namespace || 'default',
    target,
    timeoutMs: preview.session.settings.timeoutMs,
  };
  return (await preview.withContext(step, placement, (context) => work(fullContext(context)))).value;
}

export function plannedStep({ nodes }: Preview, id: string): StepSpec | undefined {
  return nodes.find(({ step }) => step.id === id)?.step;
}
