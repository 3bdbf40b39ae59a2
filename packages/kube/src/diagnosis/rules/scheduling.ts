import { selects } from '../../client/selectors.ts';
import { findCondition } from '../../readiness/status/conditions.ts';
import { whyNoNode } from '../../scheduling/node-match.ts';
import { describeEvent, finding, quote, withoutPreemption, type Case, type Finding } from '../case/case.ts';
import type { Pod } from '../case/evidence.ts';

// Why a pod has no node.

/** The scheduler's words for each constraint, what they mean, and what to do. */
const MISFITS: readonly (readonly [RegExp, string, string])[] = [
  [/Insufficient ([\w./-]*\w)/, 'none has enough $1', "Lower the pod's requests, or add capacity."],
  [/Too many pods/, 'each is full of pods', 'Add a node.'],
  [/free ports/, 'its host port is taken', 'Use another host port, or fewer replicas than nodes.'],
  [
    /anti-affinity/,
    'its anti-affinity rules them out',
    'Use fewer replicas, add nodes, or make the rule a preference.',
  ],
  [
    /ReadWriteOncePod/,
    'another pod has its ReadWriteOncePod claim',
    'Run one replica, or give each pod its own claim.',
  ],
  [/pod affinity/, 'none runs a pod that its affinity asks for', 'Start that pod, or relax the rule.'],
  [
    /topology spread/,
    'its topology spread rules them out',
    'Add nodes in other domains, or relax the constraint.',
  ],
  [
    /volume node affinity|PersistentVolume's node affinity/,
    'none can reach its volume',
    "Add a node in the volume's zone.",
  ],
  [
    /node affinity\/selector/,
    'none matches its node selector or affinity',
    'Label a node, or correct the selector.',
  ],
  [/untolerated taint/, 'it tolerates none of their taints', 'Add a toleration, or remove the taint.'],
  [/were unschedulable/, 'they are cordoned', 'Uncordon a node.'],
];

const HINT_FOR_PLACEMENT =
  "Correct the pod's selector, affinity or tolerations, or change a node's labels or taints.";

export function gatedPod(pod: Pod): Finding | undefined {
  const gates = pod.spec?.schedulingGates?.map(({ name }) => name).join(', ');
  if (!gates) return undefined;
  const says = `is held by the scheduling gate ${gates}`;
  return finding('scheduling-gated', 'may-heal', pod, { says, evidence: [`spec.schedulingGates: ${gates}`] });
}

/** No scheduler has said anything of it. */
export function ignoredPod(pod: Pod, known: Case): Finding | undefined {
  const { nodeName, schedulerName, resourceClaims: [claim] = [] } = pod.spec ?? {};
  const age = known.secondsSince(pod.metadata.creationTimestamp);
  if (nodeName || findCondition(pod, 'PodScheduled') || known.eventsOf(pod).length > 0 || !(age > 3))
    return undefined;
  if (claim)
    return finding('unschedulable', 'may-heal', pod, {
      says: `has not been scheduled, probably because its resource claim "${claim.name}" does not exist`,
      evidence: [`spec.resourceClaims: ${claim.resourceClaimName ?? claim.resourceClaimTemplateName}`],
      hint: 'Create the ResourceClaim, or its template.',
    });
  // The cluster's own scheduler is far more often late than absent.
  const mayBeLate = schedulerName === 'default-scheduler' && age < 60;
  return finding('no-scheduler', mayBeLate ? 'slow' : 'may-heal', pod, {
    says: `has not been scheduled, probably because the scheduler "${schedulerName}" is not running`,
    evidence: ['It has no PodScheduled condition, and no event.'],
  });
}

export function unschedulablePod(pod: Pod, known: Case): Finding | undefined {
  const condition = findCondition(pod, 'PodScheduled');
  if (!pod.spec || pod.spec.nodeName || !condition) return undefined;
  const message = withoutPreemption(condition.message ?? '');
  const [pattern, meaning, hint] = MISFITS.find(([words]) => words.test(message)) ?? [];
  const said = pattern && meaning ? meaning.replace('$1', pattern.exec(message)?.[1] ?? '') : quote(message);
  // The scheduler counts nodes, and names neither the label nor the taint.
  const nodes = isRuledOut(pod) ? known.allOf('Node') : undefined;
  const exact = nodes && whyNoNode(pod.spec, nodes);
  const rescue = known.lastEvent(pod, /^(TriggeredScaleUp|Nominated):/);
  const outlook = rescue || pod.status?.nominatedNodeName ? 'slow' : 'may-heal';
  return finding('unschedulable', outlook, pod, {
    says: `fits no node: ${exact ?? said}`,
    evidence: [message, describeEvent(rescue)],
    hint: exact ? HINT_FOR_PLACEMENT : hint,
    contested: contestOf(pod, message),
  });
}

/** Whether the scheduler has turned a node down for its labels or its taints. */
export function isRuledOut(pod: Pod): boolean {
  const { status, message = '' } = findCondition(pod, 'PodScheduled') ?? {};
  return (
    status === 'False' && /node affinity\/selector|untolerated taint|missing required label/.test(message)
  );
}

function contestOf({ spec, metadata }: Pod, message: string): string | undefined {
  const terms = spec?.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  if (
    /anti-affinity/.test(message) &&
    terms.some(({ labelSelector }) => labelSelector && selects(labelSelector, metadata.labels))
  )
    return 'because of its anti-affinity';
  if (/free ports/.test(message)) return 'which has its host port';
  if (/ReadWriteOncePod/.test(message)) return 'which has its ReadWriteOncePod volume';
  const resource = /Insufficient ([\w./-]*\w)/.exec(message)?.[1];
  return resource && `probably since no node has enough ${resource} for both`;
}
