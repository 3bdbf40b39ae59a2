import {
  describeEvent,
  finding,
  firstTimeOf,
  gist,
  quote,
  timeOf,
  type Case,
  type Finding,
} from '../case/case.ts';
import { logKey, type Pod } from '../case/evidence.ts';
import type { Subjects } from '../case/rule.ts';
import { isCalm } from '../logs/decisive.ts';
import { describeListening, listeningOf } from '../wiring/ports.ts';
import { describeProbe, failingProbe, outcomeOf, TIMED_OUT, type FailingProbe } from '../wiring/probing.ts';
import { advanceOf, allowanceOf, KILLING, killOf, linesOfRun, tellingOf, type Kill } from '../wiring/runs.ts';
import { describeFailure, ending, isToEnd } from './container-run.ts';
import { saying } from './last-words.ts';

// That a probe fails, whether or not it is right to.

const MORE_TIME: Readonly<Record<Kill['type'], string>> = {
  startup: "Raise the startupProbe's failureThreshold.",
  liveness:
    "Give it more time with a startupProbe, or raise the livenessProbe's initialDelaySeconds or failureThreshold.",
};

const HAS_STARTED =
  /\b(is (now )?(ready|up|running)|has started|start-?up (is )?complete|started (successfully|in \d))/i;
/** Of what a program says before these, it may only be a part that has started. */
const LAST_LINES = 4;

export function killedByProbe(subject: Subjects['container'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const { type } = killOf(pod, container, known) ?? {};
  if (!type) return undefined;
  const [probe, failure] = [container.spec[`${type}Probe`], failingProbe(pod, container, known)];
  const says = `is restarted because the ${type} probe of "${container.name}" (${describeProbe(probe)}) fails${outcomeOf(failure?.message)}${whereItListens(subject, failure, known)}${saying(pod, container, known)}`;
  const killed = ending(`${type}-probe`, says, subject, known, describeEvent(failure?.event));
  const isClosed = /refused/.test(failure?.message ?? '') && !tellingOf(pod, container, known)[0]?.isTrouble;
  const allowance = `allows it about ${allowanceOf(probe)}s`;
  const lines = linesOfRun(pod, container, known).slice(-LAST_LINES);
  if (isClosed && lines.some((line) => HAS_STARTED.test(line.text) && isCalm(line)))
    return {
      ...killed,
      summary: `${killed.summary} By its log it had started, so it probably never listens on port ${failure?.port}.`,
      hint: "Correct the probe's port, or turn on the part of the program that serves it.",
    };
  if (TIMED_OUT.test(failure?.message ?? ''))
    return {
      ...killed,
      hint: `The probe waits ${probe?.timeoutSeconds ?? 1}s for an answer, and ${allowance} in all. If the program is only slow, raise timeoutSeconds, or failureThreshold.`,
    };
  return isClosed
    ? {
        ...killed,
        summary: `${killed.summary} It is probably only slow to start, and the probe ${allowance}.`,
        hint: MORE_TIME[type],
      }
    : { ...killed, hint: `${killed.hint} The probe ${allowance}, by its failureThreshold.` };
}

/** A probe that kills a container whose log is still advancing gives it too little time. */
export function impatientProbe({ pod, container }: Subjects['symptom'], known: Case): Finding | undefined {
  const { type } = killOf(pod, container, known) ?? {};
  const advance = type && advanceOf(pod, container, known);
  if (!type || !advance) return undefined;
  const [probe, failure] = [container.spec[`${type}Probe`], failingProbe(pod, container, known)];
  const { initialDelaySeconds = 0, periodSeconds = 10, failureThreshold = 3 } = probe ?? {};
  return finding(`${type}-probe`, 'may-heal', pod, {
    says: `is killed while it is still at work: the ${type} probe of "${container.name}" (${describeProbe(probe)}) allows it only ${allowanceOf(probe)}s, and fails${outcomeOf(failure?.message)}${whereItListens({ pod, container }, failure, known)}. Its log was still advancing: ${gist(advance.text, 160)}`,
    hint: MORE_TIME[type] + (failure ? otherRemedy(pod, failure, known) : ''),
    evidence: [
      `initialDelaySeconds ${initialDelaySeconds} + periodSeconds ${periodSeconds} × failureThreshold ${failureThreshold} = ${allowanceOf(probe)}s`,
    ],
  });
}

/** A kill in the middle of a first start, as of a migration, leaves something that every later run trips over. */
export function brokenByProbe(subject: Subjects['symptom'], known: Case): Finding | undefined {
  const { pod, container, symptom } = subject;
  const events = known.eventsOf(pod, container.name);
  const killing = events.find((one) => KILLING.test(describeEvent(one) ?? ''));
  const type = killing?.message?.includes('liveness') ? 'liveness' : 'startup';
  const probe = container.spec[`${type}Probe`];
  if (symptom.cause !== 'crash-loop' || !killing || !probe) return undefined;
  const started = events.find(({ reason }) => reason === 'Started');
  const lifetime = started ? (firstTimeOf(killing) - firstTimeOf(started)) / 1000 : NaN;
  // A later kill has found it either started, or crashing already.
  if (!(lifetime <= allowanceOf(probe) + (probe.periodSeconds ?? 10))) return undefined;
  return finding(`${type}-probe`, 'may-heal', pod, {
    says: `was killed in its first start by the ${type} probe of "${container.name}", which allows it only ${allowanceOf(probe)}s, and has probably left its work half done. Since then it ends with ${describeFailure(subject, known)}`,
    hint: `${MORE_TIME[type]} Then undo what the interrupted start has left.`,
    evidence: [describeEvent(killing)],
  });
}

export function unpassedProbe(subject: Subjects['container'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const { name, spec, status } = container;
  const since = status.state?.running?.startedAt;
  if (!since || isToEnd(subject)) return undefined;
  const type = spec.startupProbe && !status.started ? 'startup' : 'readiness';
  const probe = spec[`${type}Probe`];
  const last = failingProbe(pod, container, known);
  const failure = last && timeOf(last.event) >= Date.parse(since) ? last : undefined;
  if (!probe || (!failure && !(known.secondsSince(since) > 3))) return undefined;
  const answer = known.evidence.answers?.[logKey(pod, name, false)]?.asProbed?.body;
  const state = failure ? `fails${outcomeOf(failure.message)}` : 'has not passed yet';
  const says = `is not ready: the ${type} probe of "${name}" (${describeProbe(probe)}) ${state}${answer && !answer.startsWith('<') ? ` (${quote(answer, 100)})` : ''}${whereItListens(subject, failure, known)}${saying(pod, container, known)}`;
  const delay = probe.initialDelaySeconds
    ? `The probe starts after ${probe.initialDelaySeconds}s`
    : undefined;
  const evidence = [describeEvent(failure?.event) ?? delay, ...known.logOf(pod, name, false)];
  return finding(`${type}-probe`, 'slow', pod, { says, evidence });
}

function whereItListens(
  { pod }: Subjects['container'],
  failure: FailingProbe | undefined,
  known: Case,
): string {
  const ports = failure?.isRefused && failure.port && describeListening(pod, failure.port, known);
  return ports ? `. ${ports}` : '';
}

/** A program that logs all the time may have been up all along. */
function otherRemedy(pod: Pod, { message, port }: FailingProbe, known: Case): string {
  if (/statuscode: 4/.test(message)) return " If it had started by then, correct the probe's path.";
  if (TIMED_OUT.test(message)) return " If it is only slow to answer, raise the probe's timeoutSeconds.";
  const { listeners = [] } = (port === undefined ? undefined : listeningOf(pod, port, known)) ?? {};
  const isElsewhere = listeners.length > 0 && listeners.every((one) => one.port !== port || one.loopback);
  return isElsewhere
    ? ` If it had started by then, correct the probe's port, or make it listen on 0.0.0.0:${port}.`
    : '';
}
