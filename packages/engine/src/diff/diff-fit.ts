import { groupBy, hasPlaceholder, type Change, type Node, type Preview } from '#core';
import { needsOf, Planned, viewOf, type Needs } from '#kube';
import { kubernetesOf } from '../session/kubernetes.ts';
import {
  isToCheck,
  describeMisfit,
  findMisfits,
  ignoreMalformed,
  inClusterOf,
  isKnownAhead,
  plannedSteps,
  type FitQuestion,
} from './plan-fit.ts';
import type { Proposal } from './proposal.ts';
import type { StepDiff } from './step-diff.ts';

/** The steps, with what each needs, what will not fit, and what may not. */
export async function withFit(
  steps: readonly StepDiff[],
  proposals: ReadonlyMap<Node, Proposal>,
  preview: Preview,
): Promise<StepDiff[]> {
  const nodes = [...proposals.keys()];
  const validates = kubernetesOf(preview.session).options.validate !== false;
  const [needs, notes, refusals] = [
    new Map<string, Needs>(),
    new Map<string, string[]>(),
    new Map<string, Change['refusal']>(),
  ];
  const withObjects = [...proposals].filter(
    ([{ step }, { changes }]) => changes.length > 0 && step.definition.cluster !== 'provides',
  );

  for (const here of groupBy(withObjects, ([node, { connection }]) => connection ?? node.cluster).values()) {
    const [[first, { connection }]] = here;
    const question: FitQuestion = {
      checked: here.flatMap(([node, one]) => (validates && connection && isToCheck(node, one) ? node : [])),
      proposals: new Map(here.map(([node, one]) => [node, withoutUnknown(one)])),
      nodes,
      preview,
      hasEnded: (node) => proposals.get(node)?.state === 'done',
      isKnown: (node) =>
        isKnownAhead(node, proposals.get(node)) && proposals.get(node)?.connection === connection,
    };
    const [misfits = [], totals = []] =
      (await inClusterOf(first, preview, (context) => {
        const planned = new Planned([...plannedSteps(question, context).keys()]);
        return Promise.all([
          question.checked.length > 0 ? findMisfits(question, context) : [],
          needsOf(planned, viewOf(connection && context.kube, context.signal)).catch(ignoreMalformed),
        ]);
      })) ?? [];
    for (const [id, own] of totals) needs.set(id, own);
    for (const [{ step }, own] of groupBy(misfits, ({ node }) => node)) {
      const certain = own.filter(({ doubt }) => !doubt).map(describeMisfit);
      notes.set(step.id, own.filter(({ doubt }) => doubt).map(describeMisfit));
      if (certain.length > 0) refusals.set(step.id, { code: 'NOT_READY', message: certain.join('\n') });
    }
  }
  return steps.map((step) => {
    const [own, refusal] = [needs.get(step.id), step.refusal ?? refusals.get(step.id)];
    return {
      ...step,
      notes: [...step.notes, ...(notes.get(step.id) ?? [])],
      ...(own && { needs: own }),
      ...(refusal && { refusal }),
    };
  });
}

/** A placeholder may stand for a name, a label or a request. */
function withoutUnknown(proposal: Proposal): Proposal {
  if (proposal.state === 'complete') return proposal;
  const changes = proposal.changes.map((one) =>
    hasPlaceholder(JSON.stringify(one.after ?? {})) ? { ...one, isUnchecked: true } : one,
  );
  return { ...proposal, changes };
}
