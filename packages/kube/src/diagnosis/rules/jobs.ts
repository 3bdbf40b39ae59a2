import { describeObject, OCCASION, type KubeObject } from '../../objects/object.ts';
import { describeCondition, findCondition } from '../../readiness/status/conditions.ts';
import { finding, quote, type Case, type Finding } from '../case/case.ts';
import { unreadyContainersOf } from '../case/containers.ts';
import type { Subjects } from '../case/rule.ts';
import { UNREACHED } from '../wiring/addresses.ts';
import { addressesOf, targetOf } from '../wiring/hosts.ts';
import { endOf } from '../wiring/runs.ts';
import { describeFailure } from './container-run.ts';

/** An image that cannot be pulled says more than the deadline that it made the Job miss. */
export function causeOfFailedJob({ job, findings: [inner] }: Subjects['job']): Finding | undefined {
  const failure = failureOf(job);
  if (!failure || !inner || (!inner.isOwn && ['crash-loop', 'still-running'].includes(inner.cause)))
    return undefined;
  const verdict = `${describeObject(job)}: ${describeCondition(failure)}`;
  return { ...inner, outlook: 'hopeless', evidence: [verdict, ...inner.evidence] };
}

/** It is what ends the step, unless it has only failed to reach something else that is broken. */
export function jobFailedByItself(subject: Subjects['job'], known: Case): Finding | undefined {
  return UNREACHED.test(subject.findings[0]?.evidence.join() ?? '') ? undefined : failedJob(subject, known);
}

export function failedJob(
  { job, pod, findings: [inner] }: Subjects['job'],
  known: Case,
): Finding | undefined {
  const failure = failureOf(job);
  if (!failure) return undefined;
  const container =
    pod &&
    inner?.cause === 'crash-loop' &&
    unreadyContainersOf(pod).find((one) => endOf(one, known)?.exitCode);
  const crash = container && `"${container.name}" ends with ${describeFailure({ pod, container }, known)}`;
  return finding('job-failed', 'hopeless', job, {
    says: `has failed: ${crash || quote(failure.message)}`,
    hint:
      (container ? hintOfImpatience(job, { pod, container }, known) : undefined) ??
      (job.metadata.annotations?.[OCCASION] &&
        'Fix what its log shows. The Job is made anew when its action or its upgrade runs again.'),
    evidence: [describeCondition(failure), ...(inner?.evidence ?? [])],
  });
}

/** Nothing was found wrong with the Service that it could not reach, so that may only have been starting. */
function hintOfImpatience(job: KubeObject, { pod, container }: Subjects['container'], known: Case) {
  const [service] = addressesOf(pod, container, known).flatMap(
    ({ host, state }) =>
      (state !== 'configured' && targetOf(host, pod.metadata.namespace, known)?.service) || [],
  );
  if (!service || findCondition(job, 'Failed')?.reason !== 'BackoffLimitExceeded') return undefined;
  return `It gave up before ${describeObject(service)} answered. If that was only starting, raise the Job's backoffLimit from ${Number(job.spec?.backoffLimit ?? 6)}, or make it wait.`;
}

function failureOf(job: KubeObject) {
  const failure = findCondition(job, 'Failed');
  return failure?.status === 'True' ? failure : undefined;
}
