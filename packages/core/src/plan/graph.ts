import { restsOnInstalled, stepsBehind } from '../output/output.ts';
import { runsOnNoCluster } from '../step/definition.ts';
import type { StepSpec } from '../step/spec.ts';
import { withGates } from './gates.ts';
import type { Node } from './node.ts';
import { actionPartOf, optionsOf, type Plan } from './plan.ts';

/**
 * Lists the steps of a plan, each after all that it needs. Steps are immutable and can only refer to
 * earlier ones, so a cycle could come only from inheriting the plan's defaults, and those stop short of one.
 */
export function buildGraph(plan: Plan<unknown>, callerCluster?: unknown): readonly Node[] {
  const { steps, outputs, notes, cluster, namespace } = optionsOf(plan);
  const nodes = new Map<StepSpec, Node>();

  // Each default is placed before it takes effect, so what it is made from never inherits it.
  const withoutDefaults = { cluster: undefined, namespace: undefined, precedesCluster: true };
  const callers = new Map<StepSpec, Node>();
  place(callerCluster, withoutDefaults, callers);
  const early = { ...withoutDefaults, cluster: callerCluster };
  const literalNamespace = stepsBehind(namespace).length === 0 ? namespace : undefined;
  place(cluster, { ...early, namespace: literalNamespace }, nodes, callers);
  const defaults = { cluster: cluster ?? callerCluster, namespace: undefined, precedesCluster: false };
  place(namespace, defaults, nodes, callers);
  place([steps, outputs, notes], { ...defaults, namespace }, nodes, callers);
  for (const step of actionPartOf(plan)?.borrowed ?? []) {
    const node = nodes.get(step) as Node;
    Object.assign(node, { conditions: node.conditions.filter((one) => !restsOnInstalled(one)) });
  }
  return withGates([...nodes.values()], (output) =>
    stepsBehind(output).flatMap((step) => nodes.get(step) ?? []),
  );
}

type Defaults = Pick<Node, 'cluster' | 'namespace' | 'precedesCluster'>;
type Draft = Omit<Node, 'needs'> & { readonly needs: readonly StepSpec[] };

/** A depth-first walk with a stack of its own, since a chain can be longer than the call stack. */
function place(
  roots: unknown,
  defaults: Defaults,
  nodes: Map<StepSpec, Node>,
  settled?: ReadonlyMap<StepSpec, Node>,
): void {
  const drafts = new Map<StepSpec, Draft>();
  const pending = stepsBehind(roots).toReversed();
  for (let step = pending.pop(); step; step = pending.pop()) {
    if (nodes.has(step)) continue;
    const draft = drafts.get(step);
    if (draft) {
      const needs = draft.needs.map((need) => nodes.get(need)).filter((node) => node !== undefined);
      nodes.set(step, Object.assign(draft, { needs }));
      drafts.delete(step);
      continue;
    }
    const fresh = draftNode(step, settled?.get(step) ?? defaults);
    drafts.set(step, fresh);
    pending.push(step);
    for (const need of fresh.needs.toReversed()) pending.push(need);
  }
}

function draftNode(step: StepSpec, defaults: Defaults): Draft {
  let { cluster, namespace } = defaults;
  const [conditions, ofGroups]: [unknown[], unknown[]] = [[], []];
  for (const layer of [...step.scopes.map((scope) => scope.options), step.common]) {
    if (layer.cluster !== undefined) cluster = layer.cluster;
    if (layer.namespace !== undefined) namespace = layer.namespace;
    if (layer.when !== undefined) conditions.push(layer.when);
    if (layer !== step.common) ofGroups.push(layer.after, layer.when);
  }
  if (runsOnNoCluster(step.definition)) cluster = namespace = undefined;
  const inherited = stepsBehind([cluster, namespace, ...ofGroups]);
  const needs = [...new Set([...inherited, ...step.uses.steps])];
  return { step, needs, conditions, cluster, namespace, precedesCluster: defaults.precedesCluster };
}
