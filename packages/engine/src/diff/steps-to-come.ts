import { Preview, renderStep, type Session, type Node } from '#core';
import type { ObjectRef, StepToCome } from '#kube';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { RunUnderWay } from './verify-plan.ts';
import { ancestorsOf, refIn } from './proposal.ts';

/** Finds out what the steps that have not finished would make. Each is rendered once, and only when that is asked. */
export function makeStepsToCome(
  { nodes, results }: RunUnderWay,
  session: Session,
): (id: string) => Promise<StepToCome[]> {
  const rendered = new Map<Node, Promise<ObjectRef[] | undefined>>();
  const render = async (node: Node) => {
    const preview = new Preview(nodes, session, { results, isSilent: true });
    if (!(await preview.holds(node))) return [];
    if (!node.step.definition.render) return undefined;
    const { objects } = await renderStep(node, preview);
    return objects.length > 0 ? objects.flatMap((one) => refIn(one) ?? []) : undefined;
  };
  return (id) => {
    const own = nodes.find(({ step }) => step.id === id);
    const others = nodes.filter(
      (node) =>
        node !== own &&
        node.cluster === own?.cluster &&
        !node.step.definition.passive &&
        !results.has(node.step),
    );
    return Promise.all(
      others.map(async (node) => {
        const isAfter = own !== undefined && ancestorsOf(node).includes(own);
        // One that is under way shows what it makes soon enough.
        if (kubernetesOf(session).record.ranIn.has(node.step.id))
          return { id: node.step.id, isAfter, makes: undefined };
        const making = rendered.get(node) ?? render(node).catch(() => undefined);
        rendered.set(node, making);
        return { id: node.step.id, isAfter, makes: await making };
      }),
    );
  };
}
