import { listSome } from '#core';
import { selectorText, selects } from '../client/selectors.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import type { PodSpec } from './requests.ts';

export type ClusterNode = Pick<BuiltIn<'Node'>, 'metadata' | 'spec' | 'status'>;
export type Taint = NonNullable<NonNullable<ClusterNode['spec']>['taints']>[number];

type Placement = Omit<PodSpec, 'containers'>;
type NodeAffinity = NonNullable<NonNullable<PodSpec['affinity']>['nodeAffinity']>;
type Term = NonNullable<
  NodeAffinity['requiredDuringSchedulingIgnoredDuringExecution']
>['nodeSelectorTerms'][number];
type Requirement = NonNullable<Term['matchExpressions']>[number];

/** One thing that a pod asks of its node, whatever else runs there. */
interface Constraint {
  readonly allows: (node: ClusterNode) => boolean;
  /** Why none of the nodes that are left will do. `none` is the subject, such as "no node". */
  readonly explain: (none: string, nodes: readonly ClusterNode[]) => string;
}

export const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

/** The nodes that a pod's name, selector, affinity and tolerations allow. */
export function nodesFor<Node extends ClusterNode>(spec: Placement, nodes: readonly Node[]): Node[] {
  const constraints = constraintsOf(spec);
  return nodes.filter((node) => constraints.every(({ allows }) => allows(node)));
}

/** The nodes on which the DaemonSet controller makes a pod. It adds these tolerations, and does not spread. */
export function nodesOfDaemon<Node extends ClusterNode>(spec: Placement, nodes: readonly Node[]): Node[] {
  const tolerate = (effect: string, ...names: string[]) =>
    names.map((name) => ({ key: `node.kubernetes.io/${name}`, operator: 'Exists', effect }));
  const tolerations = [
    ...(spec.tolerations ?? []),
    ...tolerate('NoExecute', 'not-ready', 'unreachable'),
    ...tolerate('NoSchedule', 'disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'),
  ];
  return nodesFor({ ...spec, tolerations, topologySpreadConstraints: [] }, nodes);
}

/** Names the label or the taint that rules out the last node. Nothing, if one is left. */
export function whyNoNode(spec: Placement, nodes: readonly ClusterNode[]): string | undefined {
  if (nodes.length === 0) return 'the cluster has no node';
  let left = nodes;
  for (const { allows, explain } of constraintsOf(spec)) {
    if (!nodes.some(allows)) return explain('no node', nodes);
    if (!left.some(allows)) return explain('no node that it may use', left);
    left = left.filter(allows);
  }
  return undefined;
}

function constraintsOf(spec: Placement): Constraint[] {
  const { nodeName, nodeSelector = {}, affinity, topologySpreadConstraints = [] } = spec;
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  // The kubelet, which alone judges a pod that names its node, does not spread.
  const spreads = nodeName ? [] : topologySpreadConstraints;
  return [
    ...(nodeName ? [named(nodeName)] : []),
    ...Object.entries(nodeSelector).map(([key, value]) => labelled(key, value)),
    ...(terms ? [matching(terms)] : []),
    ...spreads.flatMap((one) =>
      one.whenUnsatisfiable === 'DoNotSchedule' ? spreadOver(one.topologyKey) : [],
    ),
    tolerated(spec),
  ];
}

function named(name: string): Constraint {
  return {
    allows: ({ metadata }) => metadata.name === name,
    explain: (none) => `${none} is called "${name}"`,
  };
}

function labelled(key: string, value: string): Constraint {
  return {
    allows: ({ metadata }) => metadata.labels?.[key] === value,
    explain: (none, nodes) =>
      `${none} has the label ${key}=${value}, which its nodeSelector asks for${valuesOf(key, nodes)}`,
  };
}

function matching(terms: readonly Term[]): Constraint {
  const explain: Constraint['explain'] = (none, nodes) => {
    const unmet = terms.flatMap(({ matchExpressions = [], matchFields = [] }) => {
      const never = matchExpressions.find(
        (one) => !nodes.some(({ metadata }) => meets(one, metadata.labels)),
      );
      return [never ? [never] : [...matchExpressions, ...matchFields]];
    });
    const texts = unmet.map((some) => some.map(describeRequirement).join(' and ') || 'an empty term');
    const [[only, second] = []] = unmet.length === 1 ? unmet : [];
    const found = only && !second ? valuesOf(only.key, nodes) : '';
    return `${none} has the labels that its node affinity asks for: ${listSome(texts, 3, ' or ')}${found}`;
  };
  return { allows: (node) => terms.some((term) => matches(term, node)), explain };
}

function spreadOver(key: string): Constraint {
  return {
    allows: ({ metadata }) => metadata.labels?.[key] !== undefined,
    explain: (none) => `${none} has the label ${key}, by which its topologySpreadConstraints spread it`,
  };
}

function tolerated({ nodeName, tolerations = [] }: Placement): Constraint {
  const repels = (taint: Taint) =>
    (taint.effect === 'NoExecute' || (taint.effect === 'NoSchedule' && !nodeName)) &&
    !tolerations.some(
      ({ key, operator, value = '', effect }) =>
        (!effect || effect === taint.effect) &&
        (!key || key === taint.key) &&
        ((operator || 'Equal') !== 'Equal' || value === (taint.value ?? '')),
    );
  const repelling = ({ spec }: ClusterNode) =>
    [...(spec?.unschedulable ? [CORDON] : []), ...(spec?.taints ?? [])].find(repels);
  const explain: Constraint['explain'] = (none, nodes) => {
    const taints = nodes.flatMap((node) => repelling(node) ?? []);
    const texts = new Set(
      taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`),
    );
    return taints.every(({ key }) => key === CORDON.key)
      ? `${none} takes new pods, since each is cordoned`
      : `it does not tolerate the taint ${listSome([...texts], 3, ' or ')}, and ${none} is without`;
  };
  return { allows: (node) => !repelling(node), explain };
}

function matches({ matchExpressions = [], matchFields = [] }: Term, { metadata }: ClusterNode): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((one) => meets(one, metadata.labels)) &&
    matchFields.every((one) => meets(one, { 'metadata.name': metadata.name }))
  );
}

function meets(requirement: Requirement, labels: Readonly<Record<string, string>> = {}): boolean {
  const { key, operator, values: [bound] = [] } = requirement;
  if (operator === 'Gt') return Number(labels[key]) > Number(bound);
  if (operator === 'Lt') return Number(labels[key]) < Number(bound);
  return selects({ matchExpressions: [requirement] }, labels);
}

function describeRequirement(requirement: Requirement): string {
  return selectorText({ matchExpressions: [requirement] });
}

function valuesOf(key: string, nodes: readonly ClusterNode[]): string {
  const values = new Set(nodes.flatMap(({ metadata }) => metadata.labels?.[key] ?? []));
  return values.size > 0
    ? ` (they have ${listSome(
        [...values].map((one) => `"${one}"`),
        3,
      )})`
    : '';
}
