import { SlipwayError } from '../errors.ts';
import { didYouMean } from '../text/near-names.ts';
import { listSome } from '../text/phrases.ts';
import { ancestry, type Node } from './node.ts';
import type { ActionPart } from './plan.ts';

interface Selection {
  readonly only: readonly string[] | undefined;
  readonly withDependencies: boolean;
  readonly action?: ActionPart | undefined;
}

/** The steps or groups that `only` names, and perhaps all that they need. Without it, every step. */
export function selectSteps(
  nodes: readonly Node[],
  { only, withDependencies, action }: Selection,
): readonly Node[] {
  if (action) return nodes.filter(({ step }) => action.steps.has(step));
  if (only === undefined && withDependencies) return nodes;
  if (only === undefined)
    throw new SlipwayError(
      'INVALID_OPTION',
      'Run: --no-deps goes with --only, which names the steps to run.',
    );
  const named = only.flatMap((id) => stepsNamed(id, nodes));
  const selected = withDependencies ? ancestry(named) : new Set(named);
  return nodes.filter((node) => selected.has(node));
}

/** A step, the steps of a group, or a step with those that it is made of, as `ID.build` of an image. */
export function stepsNamed(id: string, nodes: readonly Node[], subject = 'Run: option "only"'): Node[] {
  const named = nodes.filter(
    ({ step }) =>
      step.id === id ||
      step.id.startsWith(`${id}/`) ||
      (step.definition.cluster === 'none' && step.id.startsWith(`${id}.`)),
  );
  if (named.length > 0) return named;
  const known = nodes.map(({ step }) => step.id);
  throw new SlipwayError(
    'INVALID_OPTION',
    `${subject} names "${id}", but the plan has no such step.${didYouMean(id, known) || ` It has: ${listSome(known, 10)}.`}`,
  );
}
