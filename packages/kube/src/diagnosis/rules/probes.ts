import { finding, quote, type Case, type Finding, type Outlook } from '../case/case.ts';
import { portNumberOf, type Container } from '../case/containers.ts';
import { logKey, type Pod } from '../case/evidence.ts';
import type { Subjects } from '../case/rule.ts';
import { isLoopback } from '../wiring/addresses.ts';
import { tellingOf } from '../wiring/hosts.ts';
import { portFaultOf, portsOf } from '../wiring/ports.ts';

export type ProbeType = 'liveness' | 'readiness' | 'startup';
type Probe = NonNullable<Container['spec']['readinessProbe']>;

/** The probe that holds a container up or has killed it, and its last failure. */
export function failingProbe(pod: Pod, { name, spec }: Container, known: Case) {
  const failure =
    known.lastEvent(pod, /^Unhealthy: (liveness|startup) probe/i, name) ??
    known.lastEvent(pod, /^Unhealthy: readiness probe/i, name);
  const type = failure?.message?.split(' ')[0]?.toLowerCase() as ProbeType | undefined;
  const probe = type && spec[`${type}Probe`];
  return type && probe ? { type, probe, message: failure?.message ?? '' } : undefined;
}

/** A probe that can never pass, whatever its container does. */
export function impossibleProbe(subject: Subjects['symptom'], known: Case): Finding | undefined {
  const found = judgeProbe(subject, known);
  return found?.outlook === 'hopeless' ? found : undefined;
}

export function wrongProbe(subject: Subjects['symptom'], known: Case): Finding | undefined {
  const found = judgeProbe(subject, known);
  return found?.outlook === 'may-heal' ? found : undefined;
}

/** It is asked last, since what the log says may explain the same failure. */
export function doubtfulProbe(subject: Subjects['symptom'], known: Case): Finding | undefined {
  const found = judgeProbe(subject, known);
  return found?.outlook === 'slow' ? found : undefined;
}

/** Compares a failing probe with what its container declares, logs and answers. Nothing, where it may well be right. */
function judgeProbe({ pod, container, symptom }: Subjects['symptom'], known: Case): Finding | undefined {
  const { name, spec } = container;
  const failing = failingProbe(pod, container, known);
  if (!failing || !symptom.cause.endsWith('-probe')) return undefined;
  const { type, probe, message } = failing;
  const wrong = (outlook: Outlook, why: string, hint: string, evidence?: string) =>
    finding(`${type}-probe`, outlook, pod, {
      says: `${outlook === 'slow' ? 'probably has' : 'has'} a wrong probe: ${why}. The ${type} probe of "${name}" (${describeProbe(probe)}) fails${outcomeOf(message)}`,
      hint,
      evidence: [evidence],
    });
  const inCommand =
    Number(/(?:localhost|127\.0\.0\.1)[: ](\d+)/.exec(probe.exec?.command?.join(' ') ?? '')?.[1]) ||
    undefined;
  const asked = (probe.httpGet ?? probe.tcpSocket ?? probe.grpc)?.port ?? inCommand;
  const port = portNumberOf({ spec: { containers: [spec] } }, asked);
  if (typeof asked === 'string' && port === undefined) {
    const names = (spec.ports ?? []).map((one) => one.name ?? one.containerPort).join(', ');
    return wrong(
      'hopeless',
      `the container has no port named "${asked}"`,
      `Use a port that it has: ${names || 'a number'}.`,
    );
  }
  if (probe.exec && !(inCommand && /refused/i.test(message))) {
    const program =
      /exec: "([^"]+)": (?:executable file not found|stat )|([\w./-]+): (?:command )?not found/.exec(message);
    return program
      ? wrong(
          'may-heal',
          `the image has no program "${program[1] ?? program[2]}"`,
          'Use a program that the image has, or an httpGet or tcpSocket probe.',
        )
      : undefined;
  }
  if (/refused|failed to connect/i.test(message) && port !== undefined) {
    const host = (probe.httpGet ?? probe.tcpSocket)?.host;
    if (isLoopback(host) && !pod.spec?.hostNetwork)
      return wrong('may-heal', `its host ${host} is the node, and not the pod`, "Remove the probe's host.");
    const fault = portFaultOf(
      pod,
      pod.spec?.containers.length === 1 ? [spec] : [spec, ...(pod.spec?.containers ?? [])],
      port,
      known,
    );
    // A command runs inside the pod, where a port on loopback can be reached.
    if (probe.exec && portsOf(pod, [spec], known).logged.some((one) => one.port === port)) return undefined;
    const hasLasted =
      container.ended !== undefined || known.secondsSince(container.status.state?.running?.startedAt) > 10;
    return fault && (fault.isSure || hasLasted)
      ? wrong(fault.isSure ? 'may-heal' : 'slow', fault.says, `${fault.remedy}.`, fault.evidence)
      : undefined;
  }

  const { asProbed, otherScheme } = known.evidence.answers?.[logKey(pod, name, false)] ?? {};
  const other = probe.httpGet?.scheme === 'HTTPS' ? 'HTTP' : 'HTTPS';
  const lines = known.linesOf(pod, name, false).map(({ text }) => text);
  const isOtherScheme =
    (otherScheme !== undefined && otherScheme.status < 400) ||
    [message, asProbed?.body, ...lines].some((text) =>
      /HTTP response to HTTPS client|HTTP request (to an HTTPS server|was sent to HTTPS)|does not look like a TLS handshake/.test(
        text ?? '',
      ),
    );
  if (probe.httpGet && isOtherScheme)
    return wrong(
      'may-heal',
      `the container speaks ${other} on that port`,
      `Set the probe's scheme to ${other}.`,
    );
  const limit = probe.timeoutSeconds ?? 1;
  if (
    asProbed &&
    asProbed.status < 400 &&
    asProbed.tookMs > limit * 1000 &&
    /deadline|timeout/i.test(message)
  )
    return wrong(
      'slow',
      `it answers after ${(asProbed.tookMs / 1000).toFixed(0)}s, and timeoutSeconds is ${limit}`,
      "Raise the probe's timeoutSeconds.",
    );
  // Some servers answer so until their application is deployed.
  const status = Number(/statuscode: (40[0134]|405)/.exec(message)?.[1]);
  if (!status) return undefined;
  const said = [
    asProbed?.body && !asProbed.body.startsWith('<') && quote(asProbed.body, 80),
    quote(tellingOf(pod, container, known)[0]?.text, 140),
  ].filter(Boolean);
  const [why, hint] =
    status === 404 || status === 405
      ? [
          'the server is up, and has no such path',
          "Correct the probe's path, or the prefix under which the program serves. If the path only comes late, add a startupProbe.",
        ]
      : status === 400
        ? [
            'the server is up, and refuses the request',
            "Give the probe a Host header that the program allows. The kubelet sends the pod's IP address.",
          ]
        : [
            'the server is up, and wants a login',
            'Probe a path that needs no login, or give the probe an Authorization header.',
          ];
  return wrong('slow', said.length > 0 ? `${why} (${said.join('; ')})` : why, hint);
}

export function describeProbe({ httpGet, tcpSocket, grpc, exec }: Probe = {}): string {
  if (httpGet) return `GET ${httpGet.path ?? '/'} on port ${httpGet.port}`;
  if (tcpSocket ?? grpc) return `${tcpSocket ? 'TCP' : 'gRPC'} on port ${(tcpSocket ?? grpc)?.port}`;
  return quote(exec?.command?.join(' '), 50);
}

/** The probe's result, without the address, which would make each pod's sentence differ. */
export function outcomeOf(message = ''): string {
  if (/deadline exceeded|timed out|timeout/i.test(message)) return ': it times out';
  if (message.includes('connection refused')) return ': the connection is refused';
  const status = /statuscode: (\d+)/.exec(message)?.[1];
  const rest = quote(message.replace(/^\w+ probe \w+:?/, ''), 80);
  return status ? `: it answers ${status}` : rest && `: ${rest}`;
}
