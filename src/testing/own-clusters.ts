import { checkedGraph, describeStep, makePlan, optionsOf, isPlan, SlipwayError, type Plan } from '#core';
import { platformFor } from '../platform.ts';

// Only `up` runs a stand-in in place of a cluster step. A preview reads the real cluster, and `down` removes it.

/** The same plan, on the caller's cluster. */
export function withoutOwnCluster<Outputs>(plan: Plan<Outputs>): Plan<Outputs> {
  if (!isPlan(plan)) return plan;
  const { cluster: _own, ...options } = optionsOf(plan);
  return makePlan(plan.name, options);
}

export async function withoutAnyCluster(plan: Plan<unknown>): Promise<Plan<unknown>> {
  const bare = withoutOwnCluster(plan);
  const nodes = await checkedGraph(bare, {}, platformFor({}));
  const left = nodes.find(({ step }) => step.definition.cluster === 'provides');
  if (!left) return bare;
  throw new SlipwayError(
    'INVALID_PLAN',
    `${describeStep(left.step)} is used beside the plan's "cluster", so on a sandbox the plan can only go up.`,
  );
}
