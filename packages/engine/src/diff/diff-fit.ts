import { groupBy, hasPlaceholder, type Node, type Preview } from '#core';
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
  type StepMisfit,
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
  const [needs, misfits] = [new Map<string, Needs>(), [] as StepMisfit[]];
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
    const [found = [], totals = []] =
      (await inClusterOf(first, preview, (context) => {
        const planned = new Planned([...plannedSteps(question, context).keys()]);
        return Promise.all([
          question.checked.length > 0 ? findMisfits(question, context) : [],
          needsOf(planned, viewOf(connection && context.kube, context.signal)).catch(ignoreMalformed),
        ]);
      })) ?? [];
    for (const [id, own] of totals) needs.set(id, own);
    misfits.push(...found);
  }
  const byStep = groupBy(misfits, ({ node }) => node.step.id);
  return steps.map((step) => ({
    ...withMisfits(step, byStep.get(step.id) ?? []),
    ...(needs.has(step.id) && { needs: needs.get(step.id) }),
  }));
}

function withMisfits(step: StepDiff, misfits: readonly StepMisfit[]): StepDiff {
  if (misfits.length === 0) return step;
  const certain = groupBy(
    misfits.filter(({ doubt }) => !doubt),
    ({ change }) => change.object,
  );
  const changes = step.changes.map((change) => {
    const message = certain.get(change.object)?.map(describeMisfit).join(' ');
    return message ? { refusal: { code: 'NOT_READY', message }, ...change } : change;
  });
  return {
    ...step,
    changes,
    notes: [...step.notes, ...misfits.filter(({ doubt }) => doubt).map(describeMisfit)],
  };
}

/** A placeholder may stand for a name, a label or a request. */
function withoutUnknown(proposal: Proposal): Proposal {
  if (proposal.state === 'complete') return proposal;
  const changes = proposal.changes.map((one) =>
    hasPlaceholder(JSON.stringify(one.after ?? {})) ? { ...one, isUnchecked: true } : one,
  );
  return { ...proposal, changes };
}
