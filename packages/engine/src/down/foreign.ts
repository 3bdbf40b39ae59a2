import { known, ownerOf, renderStep, type Node, type Preview } from '#core';
import {
  describeRef,
  kindRef,
  readerOf,
  refOf,
  type Connection,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { describeReason, handlerOf, isOwner, otherOwners, type Entries, type Reason } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { StepDefinition } from '../step/define.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';
import { stepsOf } from '../teardown/teardown.ts';

/** The record has only what the install has touched. This reports the rest of what a user expects `down` to remove. */
export async function reportForeign(
  { output, connection, entries }: { output: unknown; connection: Connection; entries: Entries },
  preview: Preview,
): Promise<void> {
  const { emit, halted } = preview.session;
  const report = (id: string, ref: ObjectRef, reason: Reason) => {
    if (!entries.find(ref))
      emit({ type: 'kept', id, object: describeRef(ref), reason: describeReason(reason) });
  };

  const namespaces = new Map<string, string>();
  for (const { step, namespace } of stepsOf({ entries }))
    if (entries.resourcesOf(step).some((one) => one.namespace === namespace && !one.handled))
      namespaces.set(namespace, step);
  const { stateNamespace } = kubernetesOf(preview.session).record.store.install;
  for (const [name, step] of namespaces)
    if (name !== stateNamespace) report(step, { ...kindRef('Namespace'), name }, { code: 'found' });

  for (const node of preview.nodes) {
    const { id, definition } = node.step;
    const isInstalled = entries.resourcesOf(id).some(({ kind }) => kind !== 'Namespace');
    if (node.cluster !== output || isInstalled || !definition.render || ownerOf(node.step) !== undefined)
      continue;
    // `down` needs no inputs and no sources, so a step that cannot be rendered is passed over.
    const found = await findForeign(node, connection, preview).catch(() => (halted.throwIfAborted(), []));
    for (const { ref, reason } of found) report(id, ref, reason);
  }
}

async function findForeign(node: Node, { cluster }: Connection, preview: Preview) {
  const resolved = await preview.consider(node, { withCluster: false });
  if (!resolved) return [];
  const { installs } = node.step.definition as StepDefinition<Record<string, unknown>, unknown>;

  const look = async (context: FullContext): Promise<{ ref: ObjectRef; reason: Reason }[]> => {
    const { install } = context.record;
    const installed = await installs?.(resolved.options.values, context);
    const whole = installed && { ...installed, origin: 'found' as const };
    const handler = whole && handlerOf(kubernetesOf(preview.session).handlers, whole);
    if (whole && handler) {
      const decision = await handler.decide(whole, context);
      return decision.verdict === 'leave' ? [{ ref: whole, reason: decision.reason }] : [];
    }
    const refs = whole ? [whole] : ((await renderStep(node, preview)).objects as KubeObject[]).map(refOf);
    const read = readerOf(context.kube.quietly(), refs);
    return (await Promise.all(refs.map(read))).flatMap((live) => {
      if (!live || isOwner(install, live) || live.metadata.deletionTimestamp) return [];
      const owners = otherOwners(install, live.metadata.annotations);
      return [
        { ref: refOf(live), reason: owners.length > 0 ? { code: 'others', owners } : { code: 'found' } },
      ];
    });
  };
  const placement = { ...resolved, target: known(cluster) };
  return (await preview.withContext(node.step, placement, (context) => look(fullContext(context)))).value;
}
