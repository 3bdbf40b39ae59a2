import { listSome } from '#core';
import type { Case } from '../case/case.ts';
import { commandOf, containersOf, type Container } from '../case/containers.ts';
import type { Listener, Listening, Pod } from '../case/evidence.ts';
import { QUIET_MS } from '../logs/progress.ts';
import { isLoopback, listenersIn } from './addresses.ts';
import { advanceOf, tellingOf } from './runs.ts';

/** Ports that a program opens beside the one that it serves on. */
const SIDE_PORT = /metric|prometheus|pprof|debug|jmx|jdwp|telemetry|admin|gossip|cluster|peer/i;
/** From here on, the kernel gives ports to those who ask for any. */
const FIRST_EPHEMERAL_PORT = 32_768;

type Ports = ReturnType<typeof portsOf>;

/** What the spec and the logs of these containers say of their ports. */
export function portsOf(pod: Pod, specs: readonly Container['spec'][], known: Case) {
  const logged = specs.flatMap(({ name }) =>
    listenersIn([...known.linesOf(pod, name, true), ...known.linesOf(pod, name, false)]),
  );
  const entries = specs.flatMap(({ ports = [] }) => ports);
  const settings = specs
    .flatMap((spec) => [commandOf(spec), ...(spec.env ?? []).map(({ name, value }) => `${name}=${value}`)])
    .flatMap((text) => text.split(/\s+/));
  const mentionsOf = (port: number) => {
    const pattern = new RegExp(`(?<![\\d.])${port}(?!\\d)`);
    return settings.filter((word) => pattern.test(word));
  };
  return {
    logged,
    declared: entries.map(({ containerPort }) => containerPort),
    /** The numbers in its settings that may be ports. */
    mentioned: settings
      .flatMap((word) => /(?:^|:|port\w*=)(\d{2,5})["']?$/i.exec(word)?.[1] ?? [])
      .map(Number),
    isMentioned: (port: number) => mentionsOf(port).length > 0,
    isSide: (port: number) =>
      [
        ...logged.flatMap((one) => (one.port === port ? one.source : [])),
        ...entries.flatMap(({ containerPort, name = '' }) => (containerPort === port ? name : [])),
        ...mentionsOf(port),
      ].some((text) => SIDE_PORT.test(text)),
    main: logged.filter(({ source }) => !SIDE_PORT.test(source)),
  };
}

export interface PortFault {
  /** Such as `it listens on port 80`. */
  readonly says: string;
  readonly evidence: string;
  /** More time would not open the port. */
  readonly isSure: boolean;
  readonly remedy: string;
}

interface Caller {
  /** The container that should answer, where that is known. */
  readonly owner?: Container;
  /** The call comes from within the pod. */
  readonly isInside?: boolean;
}

/** Why nothing will answer on a port of a pod. What the pod was seen to do counts before its log and its spec. */
export function portFaultOf(pod: Pod, port: number, known: Case, caller: Caller = {}): PortFault | undefined {
  const { owner, isInside } = caller;
  const specs = [...new Set([owner?.spec ?? [], pod.spec?.containers ?? []].flat())];
  const ports = portsOf(pod, specs, known);
  const seen = listeningOf(pod, port, known);
  const there = seen?.listeners.find((one) => one.port === port);
  if (there && (!there.loopback || isInside)) return undefined;
  const told = isInside && ports.logged.some((one) => one.port === port) ? undefined : toldFault(port, ports);
  if (!seen) return told;

  const owners = owner ? [owner] : containersOf(pod).filter(({ isInit }) => !isInit);
  // A database may serve on loopback while it sets itself up, and a program may open its ports one by one.
  const isStarting = owners.some((one) => advanceOf(pod, one, known));
  const isHeldUp = owners.some((one) => tellingOf(pod, one, known).length > 0);
  const hasSettled = !isStarting && !isHeldUp && seen.upSeconds * 1000 >= QUIET_MS;
  if (there?.loopback) {
    const isLogged = ports.logged.some((one) => one.port === port && isLoopback(one.host));
    if (isStarting && !isLogged) return undefined;
    return onLoopback(`${there.loopback}:${port}`, describeSeen(seen), isLogged || hasSettled);
  }
  const ofOthers = portsOf(pod, owner ? specs.slice(1) : [], known).declared;
  const others = seen.listeners.filter((one) => !ofOthers.includes(one.port) && mayBeMeant(one, ports));
  const isKnown = ({ port: one }: Listener) =>
    ports.declared.includes(one) || ports.logged.some((line) => line.port === one);
  const other = others.find(isKnown) ?? others[0];
  if (!other) return told;
  if (isStarting) return told;
  const isExpected = ports.declared.includes(port) || ports.isMentioned(port);
  const isSure = !isExpected && (hasSettled || told?.isSure === true);
  const alsoLoopback = other.loopback && !isInside;
  return {
    says: `it listens on port ${other.port}${alsoLoopback ? ` of ${other.loopback} only` : ''}, and not on ${port}`,
    evidence: describeSeen(seen),
    isSure,
    remedy: `Use port ${other.port}, or make it listen on ${port}${alsoLoopback ? '. It must listen on 0.0.0.0' : ''}`,
  };
}

/** A sentence on where a pod listens, if a port cannot be reached and there is something to say. */
export function describeListening(pod: Pod, port: number, known: Case): string | undefined {
  const seen = listeningOf(pod, port, known);
  if (!seen || seen.listeners.some((one) => one.port === port && !one.loopback)) return undefined;
  if (seen.listeners.length > 0) return describeSeen(seen);
  return !seen.tried && seen.upSeconds * 1000 >= QUIET_MS ? 'The pod listens on no TCP port' : undefined;
}

/** Nothing, unless it tells of this port. */
export function listeningOf(pod: Pod, port: number, known: Case): Listening | undefined {
  const { listening = {} } = known.evidence;
  // One pod of a workload is looked into, and stands for the others.
  const [seen] = [pod, ...known.podsOf(known.topOf(pod))].flatMap(
    ({ metadata }) => listening[metadata.uid ?? ''] ?? [],
  );
  return seen?.tried?.includes(port) === false ? undefined : seen;
}

function describeSeen({ listeners, tried }: Listening): string {
  const places = listeners.map(({ port, loopback }) => (loopback ? `${loopback}:${port}` : `port ${port}`));
  return `The pod listens ${tried ? '' : 'only '}on ${listSome(places, 5)}`;
}

function mayBeMeant({ port }: Listener, { declared, isSide }: Ports): boolean {
  return !isSide(port) && (port < FIRST_EPHEMERAL_PORT || declared.includes(port));
}

function onLoopback(address: string, evidence: string, isSure: boolean): PortFault {
  const says = `it listens only on ${address}, which is loopback and cannot be reached from outside the pod`;
  return { says, evidence, isSure, remedy: 'Make it listen on 0.0.0.0' };
}

/** What the log and the spec alone show. */
function toldFault(port: number, { logged, declared, isMentioned, main }: Ports): PortFault | undefined {
  const there = logged.filter((one) => one.port === port);
  if (there[0] && there.every(({ host }) => isLoopback(host)))
    return onLoopback(`${there[0].host}:${port}`, `Its log: ${there[0].source}`, true);
  if (there.length > 0) return undefined;
  const isExpected = declared.includes(port) || isMentioned(port);
  // A port that is declared, and that the log does not name, may only be the last to open.
  const other = (
    isExpected
      ? main.filter((one) => !declared.includes(one.port) && !isMentioned(port))
      : [...main, ...logged]
  )[0];
  if (other) {
    const remedy = `Use port ${other.port}, or make it listen on ${port}`;
    return {
      says: `it listens on port ${other.port}`,
      evidence: `Its log: ${other.source}`,
      isSure: !isExpected,
      remedy,
    };
  }
  if (isExpected || declared.length === 0) return undefined;
  const ports = [...new Set(declared)].join(', ');
  return {
    says: `it declares only port ${ports}`,
    evidence: `containerPort: ${ports}`,
    isSure: false,
    remedy: `Use port ${ports}, or make it listen on ${port}`,
  };
}
