import type { KubeObject } from '../../objects/object.ts';
import { findCondition } from '../../readiness/status/conditions.ts';
import { finding, type Case, type Finding } from '../case/case.ts';
import { unreadyContainersOf } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import { is } from '../case/relations.ts';
import { troubledNode } from './before-start.ts';

// What holds a pod up although its containers have done their part.

export function closedGate(pod: Pod): Finding | undefined {
  const gate = pod.spec?.readinessGates?.find(
    ({ conditionType }) => findCondition(pod, conditionType)?.status !== 'True',
  );
  if (!gate || pod.status?.phase !== 'Running' || unreadyContainersOf(pod).length > 0) return undefined;
  const says = `runs, but its readiness gate "${gate.conditionType}" is not true`;
  return finding('readiness-gate', 'slow', pod, { says, evidence: [findCondition(pod, 'Ready')?.message] });
}

/** Only its kubelet can confirm that a pod has stopped. */
export function strandedPod(object: KubeObject, known: Case): Finding | undefined {
  return isSlowToStop(object, known) ? troubledNode(object as Pod, known) : undefined;
}

export function slowShutdown(object: KubeObject, known: Case): Finding | undefined {
  if (!isSlowToStop(object, known)) return undefined;
  const { deletionTimestamp, deletionGracePeriodSeconds: grace = 0 } = (object as Pod).metadata;
  const says = `is still shutting down, for which it has ${grace}s`;
  return finding('slow-shutdown', 'slow', object, {
    says,
    evidence: [`It is killed at ${deletionTimestamp}`],
  });
}

function isSlowToStop(object: KubeObject, known: Case): boolean {
  const { deletionTimestamp, deletionGracePeriodSeconds: grace = 0 } = (object as Pod).metadata;
  // The timestamp is when the grace period ends, not when it began.
  return is(object, 'Pod') && known.secondsSince(deletionTimestamp) + grace > 3;
}
