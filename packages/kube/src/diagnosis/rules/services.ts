import { isPlainObject } from '#core';
import { describeObject, type KubeObject } from '../../objects/object.ts';
import { readiness } from '../../readiness/readiness.ts';
import { finding, listOf, type Case, type Finding, type Outlook } from '../case/case.ts';
import { portNumberOf } from '../case/containers.ts';
import { is, templateOf } from '../case/relations.ts';
import type { Inquiry, Subjects } from '../case/rule.ts';
import type { Service } from '../wiring/hosts.ts';
import { OPERATOR_KINDS } from '../wiring/operators.ts';
import { portFaultOf } from '../wiring/ports.ts';

/** Why a call to a port of a Service gets no answer. */
export function behindCall(service: KubeObject, port: number, inquiry: Inquiry): Finding[] {
  return [...inquiry.examine(service), ...listOf(miswiredService(service, port, inquiry))];
}

export function brokenApiBackend({ object }: Subjects['object'], inquiry: Inquiry): Finding[] | undefined {
  if (!is(object, 'APIService.apiregistration.k8s.io')) return undefined;
  const { port = 443 } = (object.spec?.service ?? {}) as { port?: number };
  return inquiry.partsOf(object).flatMap((service) => behindCall(service, port, inquiry));
}

/** What is wrong between a Service's port and its pods. */
export function miswiredService(
  service: Service,
  port: number | undefined,
  known: Case,
): Finding | undefined {
  const { ports = [], type } = service.spec ?? {};
  if (type === 'ExternalName' || ports.length === 0) return undefined;
  const entry = port === undefined && ports.length === 1 ? ports[0] : ports.find((one) => one.port === port);
  const [pod] = known.podsOf(service).filter(({ status }) => status?.phase === 'Running');
  const miswired = (says: string, hint: string, evidence: string, outlook: Outlook = 'may-heal') =>
    finding('service-port', outlook, service, { says, hint, evidence: [evidence] });
  // A headless Service forwards nothing, so its ports do not matter.
  if (service.spec?.clusterIP === 'None') return undefined;
  if (!entry) {
    const offered = ports.map((one) => one.port).join(', ');
    return port === undefined
      ? undefined
      : miswired(
          `is called on port ${port}, but has only port ${offered}`,
          `Call it on port ${offered}, or add port ${port} to the Service.`,
          `spec.ports: ${offered}`,
        );
  }
  if (!pod?.spec) return undefined;
  const { targetPort = entry.port, protocol = 'TCP' } = entry;
  const target = portNumberOf(pod, targetPort);
  const workload = describeObject(known.topOf(pod));
  if (target === undefined) {
    const names = pod.spec.containers.flatMap(({ ports: own = [] }) =>
      own.map(({ name, containerPort }) => name ?? containerPort),
    );
    const says = `sends to the port named "${targetPort}", and ${workload} has no port of that name`;
    return miswired(
      says,
      `Set targetPort to one that it has: ${names.join(', ') || 'a number'}.`,
      `targetPort: ${targetPort}`,
    );
  }
  const fault = protocol === 'TCP' ? portFaultOf(pod, target, known) : undefined;
  if (!fault) return undefined;
  const says = `sends to port ${target} of ${workload}, but ${fault.isSure ? '' : 'that is probably wrong: '}${fault.says}`;
  const isSettled = fault.isSure || readiness(pod).state === 'ready';
  return miswired(
    says,
    `${fault.remedy}. The Service's targetPort chooses the port.`,
    fault.evidence,
    isSettled ? 'may-heal' : 'slow',
  );
}

export function unservedService({ object: service }: Subjects['object'], known: Case): Finding | undefined {
  if (!is(service, 'Service')) return undefined;
  const selector = Object.entries(isPlainObject(service.spec?.selector) ? service.spec.selector : {});
  const parts = known.partsOf(service);
  if (selector.length === 0 || parts.some((part) => part.spec?.replicas !== 0)) return undefined;
  const written = selector.map(([key, value]) => `${key}=${String(value)}`).join(',');
  const [idle] = parts;
  const about = { evidence: [`spec.selector: ${written}`] };
  if (idle) {
    const says = `has no endpoints: no pod matches ${written}, since ${describeObject(idle)} has 0 replicas`;
    return finding('no-endpoints', 'may-heal', service, { ...about, says, hint: 'Give it a replica.' });
  }
  return finding('no-endpoints', 'may-heal', service, {
    ...about,
    says: `has no endpoints: no pod matches ${written}${nearMiss(service, selector, known)}`,
  });
}

/** The workload that differs from a selector by the fewest labels, or has the Service's name. */
function nearMiss({ metadata }: KubeObject, selector: readonly [string, unknown][], known: Case): string {
  const misses = OPERATOR_KINDS.flatMap((kind) => known.named(kind))
    .filter((one) => one.metadata.namespace === metadata.namespace)
    .map((workload) => {
      const labels = templateOf(workload)?.metadata?.labels ?? {};
      return { workload, labels, differing: selector.filter(([key, value]) => labels[key] !== value) };
    })
    .filter(
      ({ workload, differing }) =>
        differing.length < selector.length ||
        workload.metadata.name.includes(metadata.name) ||
        metadata.name.includes(workload.metadata.name),
    );
  const [nearest] = misses.toSorted((a, b) => a.differing.length - b.differing.length);
  if (!nearest) return '';
  const has = nearest.differing.map(([key]) =>
    key in nearest.labels ? `${key}=${nearest.labels[key]}` : `no label ${key}`,
  );
  return `. The pods of ${describeObject(nearest.workload)} have ${has.join(' and ')}`;
}
