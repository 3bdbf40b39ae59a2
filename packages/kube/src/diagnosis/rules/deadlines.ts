import { describeObject, type KubeObject } from '../../objects/object.ts';
import { describeCondition, findCondition } from '../../readiness/status/conditions.ts';
import { finding, gist, type Case, type Finding } from '../case/case.ts';
import { unreadyContainersOf } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import { isFault, type Subjects } from '../case/rule.ts';
import { addressesOf, targetOf } from '../wiring/hosts.ts';
import { deadlineOf, linesOfRun, stopOf } from '../wiring/runs.ts';
import { failedJob } from './jobs.ts';

// What `activeDeadlineSeconds` has stopped.

/** A loop that waits mostly prints what it waits for, and then that it waits. */
const LAST_LINES = 2;

/** The Job's controller has deleted the pod, so the evidence has it as it was before. */
export function jobPastDeadline(subject: Subjects['job'], known: Case): Finding | undefined {
  const { job, pod, findings } = subject;
  const condition = deadlineOf(job);
  if (!condition) return undefined;
  const [inner] = findings;
  const stopped = `was stopped at its activeDeadlineSeconds of ${Number(job.spec?.activeDeadlineSeconds)}s`;
  const verdict = `${describeObject(job)}: ${describeCondition(condition)}`;
  // A run that ended while its pods still stop would leave a Job that the next run does not see as failed.
  const outlook = findCondition(job, 'Failed')?.status === 'True' ? 'hopeless' : 'may-heal';
  // More time would not have helped.
  if (inner && (inner.isOwn || isFault(inner))) {
    const root = (inner.cause === 'crash-loop' && !inner.isOwn && failedJob(subject, known)) || inner;
    const summary = `${root.summary} ${describeObject(job)} ${stopped}.`;
    return { ...root, summary, outlook, evidence: [verdict, ...inner.evidence] };
  }
  const doing = pod && describeWork(pod, known);
  const early = inner
    ? `: ${inner.summary}`
    : pod?.status?.phase === 'Pending' && ', before its pod had started';
  return finding('job-deadline', outlook, job, {
    says: `${stopped}${doing || early || ''}`,
    evidence: [verdict, ...(inner?.evidence ?? [])],
  });
}

/** A pod has a deadline of its own, at which the kubelet stops it. */
export function podPastDeadline(pod: Pod, known: Case): Finding | undefined {
  const { phase, reason, message } = pod.status ?? {};
  if (phase !== 'Failed' || reason !== 'DeadlineExceeded') return undefined;
  const [container] = unreadyContainersOf(pod);
  return finding('job-deadline', 'may-heal', pod, {
    says: `was stopped at its activeDeadlineSeconds of ${pod.spec?.activeDeadlineSeconds}s${describeWork(pod, known)}`,
    evidence: [`${reason}: ${message}`, ...(container ? known.logOf(pod, container.name, false) : [])],
  });
}

/** What a pod was doing when it was stopped, to end a sentence with. */
function describeWork(pod: Pod, known: Case): string {
  const container = unreadyContainersOf(pod).find(({ ended, status }) => ended ?? status.state?.running);
  if (!container) return '';
  const lines = linesOfRun(pod, container, known).slice(-LAST_LINES);
  const said = [...new Set(lines.map(({ text }) => gist(text, 140)))];
  const services = addressesOf(pod, container, known).flatMap(
    ({ host }) => targetOf(host, pod.metadata.namespace, known)?.service ?? [],
  );
  const late = services.filter((one) => !wasServed(one, stopOf(pod, container, known) ?? Infinity, known));
  const words = said.join(' ').split(/[^\w-]+/);
  const service = services.find(({ metadata }) => words.includes(metadata.name)) ?? late[0];
  const doing = service
    ? `it waited for ${describeObject(service)}${late.includes(service) ? ', which had no ready pod yet' : ''}`
    : `it still ran "${container.name}"`;
  return `, while ${doing}${said.length > 0 ? `. Its log ends: ${said.join('; ')}` : ''}`;
}

function wasServed(service: KubeObject, time: number, known: Case): boolean {
  const wasReady = (pod: Pod) => {
    const { status, lastTransitionTime = '' } = findCondition(pod, 'Ready') ?? {};
    return status === 'True' && !(Date.parse(lastTransitionTime) >= time);
  };
  return !service.spec?.selector || known.podsOf(service).some(wasReady);
}
