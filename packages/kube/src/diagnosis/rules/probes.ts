import { finding, firstTimeOf, quote, type Case, type Finding, type Outlook } from '../case/case.ts';
import { logKey } from '../case/evidence.ts';
import type { Subjects } from '../case/rule.ts';
import { isCalm } from '../logs/decisive.ts';
import { isRequest, QUIET_MS } from '../logs/progress.ts';
import { isLoopback } from '../wiring/addresses.ts';
import { listeningOf, portFaultOf, type PortFault } from '../wiring/ports.ts';
import { describeProbe, failingProbe, outcomeOf, TIMED_OUT, type FailingProbe } from '../wiring/probing.ts';
import { advanceOf, linesOfRun, NO_PROGRAM, tellingOf } from '../wiring/runs.ts';

// What shows that a failing probe is wrong.

type Subject = Subjects['symptom'];
type Failure = Subject & FailingProbe;

/** A server may open its port, or get its routes, some time after it has started. */
const LASTING_SECONDS = { closedPort: 10, refusedRequest: 15 };
const OTHER_SCHEME =
  /HTTP response to HTTPS client|HTTP request (to an HTTPS server|was sent to HTTPS)|does not look like a TLS handshake/;

/** By the status of the answer: what the server does, and the remedy. */
const REFUSALS: readonly (readonly [RegExp, string, string])[] = [
  [
    /statuscode: 40[45]/,
    'has no such path',
    "Correct the probe's path, or the prefix under which the program serves. If the path only comes late, add a startupProbe.",
  ],
  [
    /statuscode: 400/,
    'refuses the request',
    "Give the probe a Host header that the program allows. The kubelet sends the pod's IP address.",
  ],
  [
    /statuscode: 40[13]/,
    'wants a login',
    'Probe a path that needs no login, or give the probe an Authorization header.',
  ],
];

export function unknownPortName(subject: Subject, known: Case): Finding | undefined {
  const failure = failureOf(subject, known);
  if (typeof failure?.asked !== 'string' || failure.port !== undefined) return undefined;
  const names = (subject.container.spec.ports ?? []).map((one) => one.name ?? one.containerPort).join(', ');
  const why = `the container has no port named "${failure.asked}"`;
  return wrong(failure, 'hopeless', why, `Use a port that it has: ${names || 'a number'}.`);
}

export function missingProbeProgram(subject: Subject, known: Case): Finding | undefined {
  const failure = failureOf(subject, known);
  const [, direct, inShell] = (failure?.probe.exec && NO_PROGRAM.exec(failure.message)) ?? [];
  if (!failure || !(direct ?? inShell)) return undefined;
  const hint = 'Use a program that the image has, or an httpGet or tcpSocket probe.';
  return wrong(failure, 'may-heal', `the image has no program "${direct ?? inShell}"`, hint);
}

export function probeOfNode(subject: Subject, known: Case): Finding | undefined {
  const failure = failureOf(subject, known);
  const host = (failure?.probe.httpGet ?? failure?.probe.tcpSocket)?.host;
  if (!failure?.isRefused || !isLoopback(host) || subject.pod.spec?.hostNetwork) return undefined;
  return wrong(
    failure,
    'may-heal',
    `its host ${host} is the node, and not the pod`,
    "Remove the probe's host.",
  );
}

export function wrongProbePort(subject: Subject, known: Case): Finding | undefined {
  const failure = failureOf(subject, known);
  const fault = failure && portFaultIn(failure, known);
  return failure && fault?.isSure
    ? wrong(failure, 'may-heal', fault.says, `${fault.remedy}.`, fault.evidence)
    : undefined;
}

export function doubtfulProbePort(subject: Subject, known: Case): Finding | undefined {
  const { ended, status } = subject.container;
  const failure = failureOf(subject, known);
  const hasLasted =
    ended ?? known.secondsSince(status.state?.running?.startedAt) > LASTING_SECONDS.closedPort;
  const fault = failure && hasLasted ? portFaultIn(failure, known) : undefined;
  return failure && fault && wrong(failure, 'slow', fault.says, `${fault.remedy}.`, fault.evidence);
}

export function wrongScheme(subject: Subject, known: Case): Finding | undefined {
  const failure = failureOf(subject, known);
  if (!failure?.probe.httpGet || failure.isRefused) return undefined;
  const { asProbed, otherScheme } = answersOf(subject, known);
  const lines = linesOfRun(subject.pod, subject.container, known).map(({ text }) => text);
  const isOther =
    (otherScheme !== undefined && otherScheme.status < 400) ||
    [failure.message, asProbed?.body ?? '', ...lines].some((text) => OTHER_SCHEME.test(text));
  if (!isOther) return undefined;
  const other = failure.probe.httpGet.scheme === 'HTTPS' ? 'HTTP' : 'HTTPS';
  return wrong(
    failure,
    'may-heal',
    `the container speaks ${other} on that port`,
    `Set the probe's scheme to ${other}.`,
  );
}

export function slowAnswer(subject: Subject, known: Case): Finding | undefined {
  const failure = failureOf(subject, known);
  const { asProbed } = answersOf(subject, known);
  if (!failure || !asProbed || asProbed.status >= 400 || !TIMED_OUT.test(failure.message)) return undefined;
  const { timeoutSeconds = 1 } = failure.probe;
  if (asProbed.tookMs <= timeoutSeconds * 1000) return undefined;
  const why = `it answers after ${(asProbed.tookMs / 1000).toFixed(0)}s, and timeoutSeconds is ${timeoutSeconds}`;
  return wrong(failure, 'slow', why, "Raise the probe's timeoutSeconds.");
}

/** Many servers answer so while they start. So it must have lasted, and the log must have gone quiet. */
export function refusedRequest(subject: Subject, known: Case): Finding | undefined {
  const { pod, container } = subject;
  const failure = failureOf(subject, known);
  const [, does, hint] = REFUSALS.find(([status]) => status.test(failure?.message ?? '')) ?? [];
  if (!failure || !does || !hint || advanceOf(pod, container, known) || isStillWaiting(subject, known))
    return undefined;
  if (!(known.secondsSince(firstTimeOf(failure.event)) >= LASTING_SECONDS.refusedRequest)) return undefined;
  const { body = '' } = answersOf(subject, known).asProbed ?? {};
  const said = [
    !body.startsWith('<') && quote(body, 80),
    quote(tellingOf(pod, container, known)[0]?.text, 140),
  ]
    .filter(Boolean)
    .join('; ');
  return wrong(failure, 'slow', `the server is up, and ${does}${said && ` (${said})`}`, hint);
}

/** A server that keeps saying what it waits for, or what fails, has not started yet. */
function isStillWaiting({ pod, container }: Subject, known: Case): boolean {
  const last = linesOfRun(pod, container, known).findLast((line) => !isCalm(line) && !isRequest(line.text));
  return known.secondsSince(last?.time) * 1000 < QUIET_MS;
}

/** Nothing, where it is not a probe that holds the container up. */
export function failureOf(subject: Subject, known: Case): Failure | undefined {
  const failing =
    subject.symptom.cause.endsWith('-probe') && failingProbe(subject.pod, subject.container, known);
  return failing ? { ...subject, ...failing } : undefined;
}

function portFaultIn(
  { pod, container, probe, port, isRefused }: Failure,
  known: Case,
): PortFault | undefined {
  if (port === undefined) return undefined;
  // A command such as `nc -z` fails without a word, so only the pod can tell whether it was refused.
  if (!isRefused && !(probe.exec && listeningOf(pod, port, known))) return undefined;
  // A command runs inside the pod, where a port on loopback can be reached.
  return portFaultOf(pod, port, known, { owner: container, isInside: probe.exec !== undefined });
}

function answersOf({ pod, container }: Subject, known: Case) {
  return known.evidence.answers?.[logKey(pod, container.name, false)] ?? {};
}

function wrong(failure: Failure, outlook: Outlook, why: string, hint: string, evidence?: string): Finding {
  const { pod, container, type, probe, message } = failure;
  return finding(`${type}-probe`, outlook, pod, {
    says: `${outlook === 'slow' ? 'probably has' : 'has'} a wrong probe: ${why}. The ${type} probe of "${container.name}" (${describeProbe(probe)}) fails${outcomeOf(message)}`,
    hint,
    evidence: [evidence],
  });
}
