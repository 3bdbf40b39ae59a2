import { known, renderStep, type Node, type Preview } from '#core';
import { keyOf, refOf, type KubeObject } from '#kube';
import { handlerOf, type LockedRecord } from '#inventory';
import { inRecordedStep } from '../session/recorded-step.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { planDrops, type Drops, type Wanted } from './plan-drops.ts';

/** Gathers what `planDrops` must know, and only where something is dropped. `leftOut`: the steps that do not run. */
export async function findDrops(
  { entries, connection }: Pick<LockedRecord, 'entries' | 'connection'>,
  preview: Preview,
  given: Pick<Wanted, 'running' | 'wanted' | 'gone'> & { readonly leftOut: readonly Node[] },
): Promise<Drops> {
  const { nodes, session } = preview;
  const { options, record, handlers } = kubernetesOf(session);
  const gone = new Set(given.gone);
  const running = [...given.running].map(
    ([id, step]) => [id, { ...step, emptyFiles: record.runStateOf(id).emptyFiles }] as const,
  );
  const want: Wanted = {
    ...given,
    gone,
    running: new Map(running),
    planned: new Set(nodes.map(({ step }) => step.id)),
    prune: options.prune === true,
    others: session.settings.only && 'unknown',
  };

  // A release whose install never began, as under a misspelt name, is nothing to keep.
  for (const { entry, staying } of planDrops(entries, want).steps.filter(({ idle }) => !idle))
    for (const resource of staying.keys()) {
      const handler = handlerOf(handlers, resource);
      const isMissing =
        handler?.hasParts &&
        !(await inRecordedStep(preview, entry, known(connection.cluster), (context) =>
          handler.observe(resource, context),
        ));
      if (isMissing) gone.add(keyOf(resource));
    }
  const drops = planDrops(entries, want);
  if (!drops.steps.some(({ undecided }) => undecided.length > 0)) return drops;
  return planDrops(entries, { ...want, others: await renderKeys(given.leftOut, preview) });
}

async function renderKeys(nodes: readonly Node[], preview: Preview): Promise<Set<string> | 'unknown'> {
  const keys = new Set<string>();
  for (const node of nodes.filter(({ step }) => step.definition.render)) {
    const rendered = await renderStep(node, preview).catch(() => undefined);
    const resolved = rendered && (await preview.consider(node, { withCluster: false }));
    if (!rendered || resolved?.options.unknown) return 'unknown';
    for (const object of rendered.objects as KubeObject[]) keys.add(keyOf(refOf(object)));
  }
  return keys;
}
