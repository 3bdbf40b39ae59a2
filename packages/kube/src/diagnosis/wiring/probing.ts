import { quote, timeOf, type Case } from '../case/case.ts';
import { portNumberOf, type Container } from '../case/containers.ts';
import type { ClusterEvent, Pod } from '../case/evidence.ts';
import { killOf } from './runs.ts';

type Probe = NonNullable<Container['spec']['readinessProbe']>;

export const TIMED_OUT = /deadline exceeded|timed out|timeout/i;
const STRAY_PERIODS = 4;
/** The runtime could not run a probe's command, mostly because the container had just ended. */
const RUNTIME_ERROR = /^\w+ probe errored[\w ]*: rpc error/;
const OF_COMMAND = /exec: "|exec format error/;
const PORT_IN_COMMAND = /(?:localhost|127\.0\.0\.1|\[::1\])[: ](\d+)|(?:\s-p|--port)[ =](\d{2,5})\b/;
/** A command may also ask another host. */
const OTHER_HOST = /\s(?:-h|--host)[ =](?!["']?(localhost|127\.0\.0\.1))/;

export interface FailingProbe {
  readonly type: 'liveness' | 'readiness' | 'startup';
  readonly probe: Probe;
  readonly event: ClusterEvent;
  readonly message: string;
  /** The port as the probe names it, and as a number. */
  readonly asked: number | string | undefined;
  readonly port: number | undefined;
  /** Nothing has taken its connection. */
  readonly isRefused: boolean;
}

/** The probe that has killed a container, or else the one that holds it up. */
export function failingProbe(pod: Pod, container: Container, known: Case): FailingProbe | undefined {
  const { name, spec, status } = container;
  const awaited = spec.startupProbe && !status.started ? 'startup' : 'readiness';
  const type = killOf(pod, container, known)?.type ?? awaited;
  const probe = spec[`${type}Probe`];
  const failures = known
    .eventsOf(pod, name)
    .filter(
      ({ reason, message = '' }) =>
        reason === 'Unhealthy' && message.toLowerCase().startsWith(`${type} probe`) && isVerdict(message),
    );
  const event = typicalOf(failures, probe?.periodSeconds);
  if (!probe || !event) return undefined;
  const { message = '' } = event;
  const command = probe.exec?.command?.join(' ') ?? '';
  const [, afterHost, afterFlag] = (OTHER_HOST.test(command) ? null : PORT_IN_COMMAND.exec(command)) ?? [];
  const asked =
    (probe.httpGet ?? probe.tcpSocket ?? probe.grpc)?.port ?? (Number(afterHost ?? afterFlag) || undefined);
  const port = portNumberOf({ spec: { containers: [spec] } }, asked);
  const isRefused = /refused|(failed to|can(no|')t|could not) connect|no response/i.test(message);
  return { type, probe, event, message, asked, port, isRefused };
}

function isVerdict(message: string): boolean {
  return !RUNTIME_ERROR.test(message) || OF_COMMAND.test(message) || TIMED_OUT.test(message);
}

/** The last failure, unless that is a stray timeout among others that say more, as on a busy node. */
function typicalOf(failures: readonly ClusterEvent[], periodSeconds = 10): ClusterEvent | undefined {
  const last = failures.at(-1);
  const answered = failures.findLast(({ message = '' }) => !TIMED_OUT.test(message));
  if (!last || !answered) return last;
  const isRecent = timeOf(last) - timeOf(answered) <= STRAY_PERIODS * periodSeconds * 1000;
  return isRecent && (answered.count ?? 1) > (last.count ?? 1) ? answered : last;
}

export function describeProbe({ httpGet, tcpSocket, grpc, exec }: Probe = {}): string {
  if (httpGet) return `GET ${httpGet.path ?? '/'} on port ${httpGet.port}`;
  if (tcpSocket ?? grpc) return `${tcpSocket ? 'TCP' : 'gRPC'} on port ${(tcpSocket ?? grpc)?.port}`;
  return quote(exec?.command?.join(' '), 50);
}

/** The probe's result, without the address, which would make each pod's sentence differ. */
export function outcomeOf(message = ''): string {
  if (TIMED_OUT.test(message)) return ': it times out';
  if (message.includes('connection refused')) return ': the connection is refused';
  const status = /statuscode: (\d+)/.exec(message)?.[1];
  const rest = quote(message.replace(/^\w+ probe [\w ]+:?(.*container process:)?/, ''), 80);
  return status ? `: it answers ${status}` : rest && `: ${rest}`;
}
