import { distance } from 'fastest-levenshtein';
import { kindRef } from '../../objects/built-in-kinds.ts';
import type { BuiltIn } from '../../objects/built-in-types.ts';
import type { ObjectRef } from '../../objects/object.ts';
import type { Case } from '../case/case.ts';
import type { Container } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import { addressesInLog, addressesInSpec, isLoopback, UNREACHED, type Address } from './addresses.ts';
import { tellingOf } from './runs.ts';

export type Service = BuiltIn<'Service'>;

/** What a host name stands for in the cluster. */
export interface Target {
  readonly ref: ObjectRef;
  readonly service: Service | undefined;
  /** The pod in `db-0.db`. */
  readonly member?: string | undefined;
  /** What follows `.svc.`. */
  readonly domain?: string | undefined;
}

/** Nothing, for a host outside the cluster, or where the Services could not be read. */
export function targetOf(host: string, from: string | undefined, known: Case): Target | undefined {
  const services = known.named('Service') as Service[];
  const target = (name = '', namespace = from, more = {}): Target | undefined => {
    const ref = { ...kindRef('Service'), name, namespace };
    return known.allOf('Service', namespace) && { ref, service: known.find(ref), ...more };
  };
  if (/^[\d.]+$/.test(host)) {
    const found = services.find(({ spec }) => spec?.clusterIP === host);
    return found && target(found.metadata.name, found.metadata.namespace);
  }
  const [local = '', domain] = host.split(/\.svc(?:\.|$)/);
  const [first, second, third, ...more] = local.split('.');
  const isNamespace = (name = '') =>
    domain !== undefined ||
    name === from ||
    name === 'default' ||
    services.some(({ metadata }) => metadata.namespace === name);
  if (second === undefined) return isLoopback(host) ? undefined : target(first);
  if (third !== undefined)
    return more.length === 0 && isNamespace(third)
      ? target(second, third, { member: first, domain })
      : undefined;
  if (domain === undefined && (target(second)?.service || /-\d+$/.test(first ?? '')))
    return target(second, from, { member: first });
  return isNamespace(second) ? target(first, second, { domain }) : undefined;
}

/** The Service that was probably meant: one of that name elsewhere, or the nearest name beside the pod. */
export function nearestService(
  { name, namespace }: ObjectRef,
  port: number | undefined,
  from: string | undefined,
  known: Case,
): Service | undefined {
  const words = name.split('-');
  const likeness = ({ metadata, spec }: Service) => {
    const others = metadata.name.split('-');
    const hasPort = spec?.ports?.some((one) => one.port === port) ?? false;
    const isHere = metadata.namespace === namespace || metadata.namespace === from;
    if (metadata.name === name) return isHere ? 10 : 4 + Number(hasPort);
    if (!isHere || metadata.name === 'kubernetes') return 0;
    const contains =
      words.every((word) => others.includes(word)) || others.every((word) => words.includes(word));
    const isSlip = distance(name, metadata.name) <= Math.min(2, name.length / 4);
    const sharesEnd = others.some((word) => word.length > 2 && words.at(-1)?.startsWith(word.slice(0, 6)));
    const base = isSlip ? 7 : contains ? 6 : sharesEnd ? 3 : 0;
    // Of a database's two Services, clients mostly want the one with an address.
    return base + (hasPort ? 2 : 0) - (base > 0 && spec?.clusterIP === 'None' ? 0.5 : 0);
  };
  const ranked = (known.named('Service') as Service[]).map((service) => ({
    service,
    score: likeness(service),
  }));
  return ranked.filter(({ score }) => score >= 2).toSorted((a, b) => b.score - a.score)[0]?.service;
}

/** What a container tries to reach: by its log, and where it seems to wait for something, by its settings. */
export function addressesOf(pod: Pod, container: Container, known: Case): Address[] {
  const telling = tellingOf(pod, container, known);
  const hasEnded = container.ended !== undefined;
  // A crash has one cause, where a program that runs on may lack several things.
  const lines = telling.slice(0, hasEnded ? 2 : 5);
  const logged = addressesInLog(lines);
  const onlyWaits = !hasEnded && (container.isInit || pod.spec?.restartPolicy !== 'Always');
  if (!onlyWaits && logged.length === 0 && !lines.some(({ text }) => UNREACHED.test(text))) return [];
  const configured = addressesInSpec(container.spec).filter(({ host }) => !isLoopback(host));
  const withPort = logged.map((one) => ({
    ...one,
    port: one.port ?? portFor(one, configured, pod, known),
    isSetting: configured.some(({ host }) => host === one.host),
  }));
  const isNamed = logged.some(
    ({ host }) =>
      isLoopback(host) || host.includes('.') || targetOf(host, pod.metadata.namespace, known)?.service,
  );
  return isNamed ? withPort : [...withPort, ...configured];
}

/** Some programs log an address without its port. */
function portFor(
  { host }: Address,
  configured: readonly Address[],
  { metadata }: Pod,
  known: Case,
): number | undefined {
  const serviceOf = (one: string) => targetOf(one, metadata.namespace, known)?.service ?? one;
  return configured.find((one) => serviceOf(one.host) === serviceOf(host))?.port;
}
