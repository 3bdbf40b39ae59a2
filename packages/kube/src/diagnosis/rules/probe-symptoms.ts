import { describeEvent, finding, quote, timeOf, type Case, type Finding } from '../case/case.ts';
import { logKey } from '../case/evidence.ts';
import type { Subjects } from '../case/rule.ts';
import { tellingOf } from '../wiring/hosts.ts';
import { ending, endOf, isToEnd } from './container-run.ts';
import { saying } from './last-words.ts';
import { describeProbe, outcomeOf } from './probes.ts';

// That a probe fails, whether or not it is right to.

export function killedByProbe(subject: Subjects['container'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const { name, spec } = container;
  const ended = endOf(container, known);
  const killing = known.lastEvent(pod, /^Killing: .* failed (liveness|startup) probe/, name);
  if (!ended || !killing || !(timeOf(killing) >= Date.parse(ended.startedAt ?? ''))) return undefined;

  const type = killing.message?.includes('liveness') ? 'liveness' : 'startup';
  const failure = known.lastEvent(pod, new RegExp(`^Unhealthy: ${type} probe`, 'i'), name);
  const says = `is restarted because the ${type} probe of "${name}" (${describeProbe(spec[`${type}Probe`])}) fails${outcomeOf(failure?.message)}${saying(pod, container, known)}`;
  const killed = ending(`${type}-probe`, says, subject, known, describeEvent(failure ?? killing));
  const isStarting =
    /refused/.test(failure?.message ?? '') && !tellingOf(pod, container, known)[0]?.isTrouble;
  if (!isStarting) return killed;
  const { initialDelaySeconds = 0, periodSeconds = 10, failureThreshold = 3 } = spec[`${type}Probe`] ?? {};
  return {
    ...killed,
    summary: `${killed.summary} It is probably only slow to start, and the probe allows it about ${initialDelaySeconds + periodSeconds * failureThreshold}s.`,
    hint:
      type === 'liveness'
        ? 'Give it more time with a startupProbe, or raise initialDelaySeconds.'
        : "Raise the probe's failureThreshold.",
  };
}

export function unpassedProbe(subject: Subjects['container'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const { name, spec, status } = container;
  const since = status.state?.running?.startedAt;
  if (!since || isToEnd(subject)) return undefined;
  const type = spec.startupProbe && !status.started ? 'startup' : 'readiness';
  const probe = spec[`${type}Probe`];
  const last = known.lastEvent(pod, new RegExp(`^Unhealthy: ${type} probe`, 'i'), name);
  const failure = last && timeOf(last) >= Date.parse(since) ? last : undefined;
  if (!probe || (!failure && !(known.secondsSince(since) > 3))) return undefined;
  const answer = known.evidence.answers?.[logKey(pod, name, false)]?.asProbed?.body;
  const state = failure ? `fails${outcomeOf(failure.message)}` : 'has not passed yet';
  const says = `is not ready: the ${type} probe of "${name}" (${describeProbe(probe)}) ${state}${answer && !answer.startsWith('<') ? ` (${quote(answer, 100)})` : ''}${saying(pod, container, known)}`;
  const delay = probe.initialDelaySeconds
    ? `The probe starts after ${probe.initialDelaySeconds}s`
    : undefined;
  const evidence = [describeEvent(failure) ?? delay, ...known.logOf(pod, name, false)];
  return finding(`${type}-probe`, 'slow', pod, { says, evidence });
}
