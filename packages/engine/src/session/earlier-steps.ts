import { Preview, readMemo, renderStep, type Node, type Session } from '#core';
import { keyOf, refOf, type KubeObject } from '#kube';
import { isStep, type EarlierStep, type Entries, type Entry } from '#inventory';

/** A step's `record.earlier`. */
export async function earlierSteps(
  id: string,
  entries: Entries,
  nodes: readonly Node[],
  session: Session,
): Promise<EarlierStep[]> {
  const describe = ({ step, carried, delivery = 'some' }: Entry, taken?: ReadonlySet<string>) => ({
    id: step,
    resources: entries.resourcesOf(step).filter((resource) => !taken?.has(keyOf(resource))),
    carried: carried === undefined ? {} : readMemo<Record<string, unknown>>(carried, session.secrets),
    delivery,
  });
  const own = describe(entries.get(id) ?? { step: id, kind: '', namespace: '', after: [] });
  const kind = nodes.find(({ step }) => step.id === id)?.step.definition.kind;
  const alike = nodes.filter(({ step }) => step.definition.kind === kind);
  const ids = new Set(alike.map(({ step }) => step.id));
  const left = entries.all.filter((entry) => isStep(entry) && entry.kind === kind && !ids.has(entry.step));
  if (left.length === 0) return [own];

  const preview = new Preview(nodes, session, { isSilent: true, withoutClusters: true });
  const taken = new Set<string>();
  for (const node of alike.filter(({ step }) => step.id !== id)) {
    const rendered = await renderStep(node, preview).catch(() => undefined);
    for (const object of rendered?.objects ?? []) taken.add(keyOf(refOf(object as KubeObject)));
  }
  return [own, ...left.map((entry) => describe(entry, taken))];
}
