import type { KubeObject } from '../../objects/object.ts';
import { conditionsOf } from '../../readiness/status/conditions.ts';
import { timeOf, type Case } from '../case/case.ts';
import type { Container, Termination } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import { linesBeforeExit, tellingLines, type TellingLine } from '../logs/decisive.ts';
import type { LogLine } from '../logs/lines.ts';
import { advanceAt } from '../logs/progress.ts';

// Which run of a container counts, what has stopped it, and what it said until then.

const [SIGKILL, SIGTERM] = [137, 143];
const SAME_INSTALL_SECONDS = 120;
const MOST_JOBS = 3;
export const KILLING = /^Killing: .* failed (liveness|startup) probe/;
/** The runtime's words for it, and a shell's, which come after its own name or a line number. */
export const NO_PROGRAM =
  /exec: "([^"]+)": (?:executable file not found|stat )|(?:sh|exec|\d): ([\w./-]+): (?:command )?not found/;

export interface Kill {
  readonly type: 'liveness' | 'startup';
  /** In milliseconds since 1970, rounded down to the second. */
  readonly at: number;
}

/** How a container has ended. Nothing, once it has run for longer than it last did: it has probably got past that. */
export function endOf({ ended, status }: Container, known: Case): Termination | undefined {
  const lifetime = (Date.parse(ended?.finishedAt ?? '') - Date.parse(ended?.startedAt ?? '')) / 1000;
  const hasOutlived = known.secondsSince(status.state?.running?.startedAt) > (lifetime || 0) * 1.5 + 3;
  return hasOutlived ? undefined : ended;
}

/** The probe that has ended a container's last run. */
export function killOf(pod: Pod, container: Container, known: Case): Kill | undefined {
  const ended = endOf(container, known);
  const killing = known.lastEvent(pod, KILLING, container.name);
  if (!ended || !killing) return undefined;
  const type = killing.message?.includes('liveness') ? 'liveness' : 'startup';
  const [at, from, until] = [
    timeOf(killing),
    Date.parse(ended.startedAt ?? ''),
    Date.parse(ended.finishedAt ?? ''),
  ];
  if (at >= from && at <= until) return { type, at };
  // The event is of another run. The kubelet sends only so many, so a run that ends alike was killed alike.
  const { periodSeconds = 10, terminationGracePeriodSeconds } = container.spec[`${type}Probe`] ?? {};
  const grace = terminationGracePeriodSeconds ?? pod.spec?.terminationGracePeriodSeconds ?? 30;
  const isAlike =
    [SIGKILL, SIGTERM].includes(ended.exitCode) ||
    Math.abs((until - from) / 1000 - allowanceOf(container.spec[`${type}Probe`])) <= periodSeconds;
  if (at < from && !isAlike) return undefined;
  return { type, at: until - 1000 * (ended.exitCode === SIGKILL ? grace : 1) };
}

/** For how many seconds a probe may fail from the start, before its container is killed. */
export function allowanceOf(probe: Container['spec']['livenessProbe'] = {}): number {
  const { initialDelaySeconds = 0, periodSeconds = 10, failureThreshold = 3 } = probe;
  return initialDelaySeconds + periodSeconds * failureThreshold;
}

/** When a Job was found to be past its deadline. It fails only once its pods have stopped, which may take a while. */
export function deadlineOf(job: KubeObject) {
  return conditionsOf(job.status).find(
    ({ status, reason }) => status === 'True' && reason === 'DeadlineExceeded',
  );
}

/** The log of the run that counts, up to where it was told to stop. What follows is only its answer to that. */
export function linesOfRun(pod: Pod, container: Container, known: Case): readonly LogLine[] {
  const { name, endedPreviously } = container;
  const past = endOf(container, known) ? known.linesOf(pod, name, endedPreviously) : [];
  if (past.length === 0 && container.ended) return known.linesOf(pod, name, false);
  const stoppedAt = stopOf(pod, container, known) ?? Infinity;
  return (container.ended ? past : known.linesOf(pod, name, false)).filter(
    ({ time = 0 }) => time < stoppedAt,
  );
}

/** The line that shows that a container is still getting on, or was when it was stopped. */
export function advanceOf(pod: Pod, container: Container, known: Case): LogLine | undefined {
  return advanceAt(linesOfRun(pod, container, known), stopOf(pod, container, known) ?? known.evidence.now);
}

/** The telling lines of the run that counts. */
export function tellingOf(pod: Pod, container: Container, known: Case): TellingLine[] {
  const lines = linesOfRun(pod, container, known);
  // It has survived all that it said.
  if (stopOf(pod, container, known)) return advanceOf(pod, container, known) ? [] : tellingLines(lines);
  return (endOf(container, known) ? linesBeforeExit : tellingLines)(lines);
}

/** When a probe or a deadline has told a container to stop. */
export function stopOf(pod: Pod, container: Container, known: Case): number | undefined {
  const { reason, startTime = '' } = pod.status ?? {};
  if (reason === 'DeadlineExceeded' && pod.spec?.activeDeadlineSeconds)
    return Date.parse(startTime) + pod.spec.activeDeadlineSeconds * 1000 || undefined;
  const deadline = container.ended ? undefined : deadlineOf(known.topOf(pod));
  return killOf(pod, container, known)?.at ?? (Date.parse(deadline?.lastTransitionTime ?? '') || undefined);
}

/** The Jobs that have succeeded beside a pod, and were made at about its time. */
export function endedJobsBeside({ metadata }: Pod, known: Case): KubeObject[] {
  const isRecent = (job: KubeObject) =>
    known.secondsSince(job.metadata.creationTimestamp) <
    known.secondsSince(metadata.creationTimestamp) + SAME_INSTALL_SECONDS;
  return known
    .named('Job')
    .filter(
      (job) => job.metadata.namespace === metadata.namespace && job.status?.completionTime && isRecent(job),
    )
    .filter((job) => !job.metadata.ownerReferences?.some(({ kind }) => kind === 'CronJob'))
    .slice(0, MOST_JOBS);
}
