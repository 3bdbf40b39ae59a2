import { formatDuration } from '#core';
import { kindRef } from '../../objects/built-in-kinds.ts';
import type { BuiltIn } from '../../objects/built-in-types.ts';
import { describeObject, describeRef, type KubeObject } from '../../objects/object.ts';
import { finding, type Case, type Finding } from '../case/case.ts';
import { isUnobserved } from '../case/relations.ts';
import type { Inquiry } from '../case/rule.ts';

const MANAGER = 'kube-controller-manager';
export const MANAGER_LEASE = { ...kindRef('Lease'), name: MANAGER, namespace: 'kube-system' };

/** A controller manager that runs sees a change at once, unless it has hundreds to work through. */
const UNOBSERVED_SECONDS = { suspect: 5, late: 30 };
/** The time of another replica to take the Lease over, and of this machine's clock to be ahead. */
const SLACK_SECONDS = 10;

export function stoppedManager(workload: KubeObject, inquiry: Inquiry): Finding | undefined {
  const seconds = silenceOfManager(inquiry);
  if (!seconds || !isOverdue(workload, inquiry)) return undefined;
  const [inner] = managerPodsIn(inquiry).flatMap((pod) => inquiry.examine(pod));
  // One that restarts after an outage of the API server is back within a minute.
  return finding('no-controller-manager', seconds > 60 ? 'may-heal' : 'slow', workload, {
    says: `gets no pods: the cluster's ${MANAGER} is down, and has not renewed its Lease${inner ? `. ${inner.summary}` : ''}`,
    key: MANAGER,
    evidence: [
      `${describeRef(MANAGER_LEASE)} was last renewed ${formatDuration(seconds * 1000)} ago`,
      ...(inner?.evidence ?? []),
    ],
  });
}

/** Where the Lease cannot be read or is still renewed, only time tells, and only of a workload that is new. */
export function unseenWorkload(workload: KubeObject, known: Case): Finding | undefined {
  const isNew = workload.status?.observedGeneration === undefined;
  if (!isNew || !(known.secondsSince(workload.metadata.creationTimestamp) > UNOBSERVED_SECONDS.late))
    return undefined;
  const why = known.find(MANAGER_LEASE) ? 'is far behind, or lacks that controller' : 'is down';
  return finding('no-controller-manager', 'slow', workload, {
    says: `gets no pods: no controller has seen it, probably because the cluster's ${MANAGER} ${why}`,
    key: MANAGER,
    evidence: [`Nothing has written the status of ${describeObject(workload)}.`],
  });
}

export function isOverdue(object: KubeObject, known: Case): boolean {
  return (
    isUnobserved(object) && known.secondsSince(object.metadata.creationTimestamp) > UNOBSERVED_SECONDS.suspect
  );
}

/** For how many seconds the Lease has not been renewed. Nothing, while it holds. */
export function silenceOfManager(known: Case): number | undefined {
  const { renewTime, leaseDurationSeconds = 15 } =
    (known.find(MANAGER_LEASE) as BuiltIn<'Lease'> | undefined)?.spec ?? {};
  const seconds = Math.round(known.secondsSince(renewTime));
  return seconds > leaseDurationSeconds + SLACK_SECONDS ? seconds : undefined;
}

export function managerPodsIn(known: Case): KubeObject[] {
  return known
    .named('Pod')
    .filter(
      ({ metadata }) => metadata.namespace === MANAGER_LEASE.namespace && metadata.name.startsWith(MANAGER),
    );
}
