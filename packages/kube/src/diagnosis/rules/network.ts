import { listSome } from '#core';
import { kindRef } from '../../objects/built-in-kinds.ts';
import { describeObject, keyOf } from '../../objects/object.ts';
import { readiness } from '../../readiness/readiness.ts';
import { finding, type Finding, type Outlook } from '../case/case.ts';
import { portNumberOf } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import { isFault, type Inquiry, type Subjects } from '../case/rule.ts';
import { HOST_VARIABLE, isLoopback, type Address } from '../wiring/addresses.ts';
import { addressesOf, nearestService, targetOf, type Service, type Target } from '../wiring/hosts.ts';
import { blockingPolicies } from '../wiring/policies.ts';
import { portsOf } from '../wiring/ports.ts';
import { miswiredService } from './services.ts';

const TOP_LEVEL_DOMAIN = /^(\w{0,3}|local|internal|corp|home|cloud|tech|info|example|invalid|test)$/;

interface Attempt {
  readonly pod: Pod;
  readonly address: Address;
  readonly known: Inquiry;
}

export function unreachedHost(subject: Subjects['container'], inquiry: Inquiry): Finding | undefined {
  const found = followHosts(subject, inquiry);
  return found?.cause === 'waits-for-itself' ? undefined : found;
}

/** It is asked after the rules on peers, since the names of pods that are never made cannot resolve either. */
export function waitsForItself(subject: Subjects['container'], inquiry: Inquiry): Finding | undefined {
  const found = followHosts(subject, inquiry);
  return found?.cause === 'waits-for-itself' ? found : undefined;
}

/** Why a container cannot reach what it needs: from the name, through the Service, to its pods and their own cause. */
function followHosts({ pod, container }: Subjects['container'], known: Inquiry): Finding | undefined {
  for (const address of addressesOf(pod, container, known)) {
    const attempt = { pod, address, known };
    const target = targetOf(address.host, pod.metadata.namespace, known);
    const found = isLoopback(address.host)
      ? wrongLoopback(attempt)
      : target?.service
        ? (unresolved(attempt, target, target.service) ?? behindService(attempt, target.service))
        : ((target && missingService(attempt, target)) ?? blockedLookup(attempt) ?? wrongNamespace(attempt));
    if (found) return { ...found, evidence: [sourceOf(address), ...found.evidence] };
  }
  return undefined;
}

function missingService(
  { pod, address: { host, port, state, isSetting }, known }: Attempt,
  { ref, member }: Target,
): Finding | undefined {
  const { namespace } = pod.metadata;
  const near = nearestService(ref, port, namespace, known);
  const subdomain = !member && (known.find({ ...ref, kind: 'Pod' }) as Pod | undefined)?.spec?.subdomain;
  if (subdomain) {
    const says = `cannot resolve "${host}": "${ref.name}" is a pod, and has a name only under its Service "${subdomain}"`;
    return finding('dns', 'may-heal', pod, {
      says,
      hint: `Use the host name "${ref.name}.${subdomain}".`,
      evidence: [],
    });
  }
  // A single word before a colon or in a setting need not be a host at all.
  if (state !== 'unresolved' && !isSetting && !host.includes('.svc') && !near) return undefined;
  const isElsewhere = near && near.metadata.namespace !== ref.namespace;
  const meant =
    near &&
    [member, near.metadata.name, near.metadata.namespace !== namespace && near.metadata.namespace]
      .filter(Boolean)
      .join('.');
  const instead = near
    ? `. There is ${isElsewhere ? `"${near.metadata.name}" in the namespace "${near.metadata.namespace}"` : `"${near.metadata.name}"`}`
    : '';
  // Without a near name it may simply be still to come, as from an operator.
  return finding('missing-service', near ? 'may-heal' : 'slow', pod, {
    says: `${state === 'configured' ? 'probably waits for' : 'cannot reach'} "${host}": the namespace "${ref.namespace}" has no Service "${ref.name}"${instead}`,
    hint: meant ? `Use the host name "${meant}", or create that Service.` : undefined,
    key: keyOf(ref),
    missing: ref,
    evidence: [],
  });
}

/** `db.data`, where no namespace "data" has any Service, and "db" is beside the pod. */
function wrongNamespace({ pod, address: { host, state }, known }: Attempt): Finding | undefined {
  const [name = '', namespace = '', ...more] = host.split('.');
  if (state !== 'unresolved' || more.length > 0 || TOP_LEVEL_DOMAIN.test(namespace)) return undefined;
  if (!targetOf(name, pod.metadata.namespace, known)?.service) return undefined;
  return finding('missing-service', 'may-heal', pod, {
    says: `cannot resolve "${host}", which probably has the wrong namespace: the Service "${name}" is in "${pod.metadata.namespace}"`,
    hint: `Use the host name "${name}".`,
    evidence: [],
  });
}

/** A name that does not resolve, although its Service exists. */
function unresolved(attempt: Attempt, { member, domain }: Target, service: Service): Finding | undefined {
  const { pod, address, known } = attempt;
  const { hostNetwork, dnsPolicy } = pod.spec ?? {};
  const dns = (why: string, hint: string, outlook: Outlook = 'may-heal') =>
    finding('dns', outlook, pod, { says: `cannot resolve "${address.host}"${why}`, hint, evidence: [] });
  if (/^[\d.]+$/.test(address.host)) return undefined;
  if (dnsPolicy === 'Default' || (hostNetwork && dnsPolicy === 'ClusterFirst')) {
    const why = `: with ${hostNetwork ? 'hostNetwork and ' : ''}dnsPolicy: ${dnsPolicy} it asks the node's DNS, and not the cluster's`;
    return dns(why, `Set dnsPolicy: ${hostNetwork ? 'ClusterFirstWithHostNet' : 'ClusterFirst'}.`);
  }
  const label = describeObject(service);
  const named =
    member === undefined
      ? undefined
      : (known.find({ ...kindRef('Pod'), name: member, namespace: service.metadata.namespace }) as
          | Pod
          | undefined);
  if (named && named.spec?.subdomain !== service.metadata.name) {
    const why = `: the serviceName of ${describeObject(known.topOf(named))} is "${named.spec?.subdomain ?? ''}", so its pods have no name under ${label}`;
    return dns(why, `Set serviceName to "${service.metadata.name}".`);
  }
  const pods = named ? [named] : known.podsOf(service);
  const names = pods.map(({ spec, metadata }) => spec?.hostname ?? metadata.name);
  // A pod with the same stem may only be still to come.
  const stemOf = (name: string) => name.replace(/-\d+$/, '');
  if (
    member &&
    /[a-z]-\d+$/.test(member) &&
    names.length > 0 &&
    !names.map(stemOf).includes(stemOf(member))
  ) {
    const why = `: ${label} has no pod "${member}", but ${listSome(names, 3)}`;
    return dns(
      why,
      `Use the host name of a pod that it has, such as "${names[0]}.${service.metadata.name}".`,
    );
  }
  const isOwn =
    pods.length > 0 &&
    pods.every((one) => known.topOf(one) === known.topOf(pod) && readiness(one).state !== 'ready');
  const isHeadless = service.spec?.clusterIP === 'None';
  if (isOwn && !service.spec?.publishNotReadyAddresses && (isHeadless || address.state !== 'configured')) {
    return finding('waits-for-itself', 'slow', pod, {
      says: `probably waits for itself: it needs "${address.host}" to get ready, and ${label} leads only to pods that are ready`,
      evidence: [],
    });
  }
  if (address.state !== 'unresolved') return undefined;
  if (member !== undefined && !isHeadless)
    return dns(`, probably because ${label} is not headless`, 'Give the Service clusterIP: None.', 'slow');
  const blocked = blockedLookup(attempt);
  const isServed = !isHeadless || pods.some((one) => readiness(one).state === 'ready');
  if (blocked || !domain || !isServed || !(known.secondsSince(service.metadata.creationTimestamp) > 5))
    return blocked;
  // The usual domain is the likely one, but a cluster's DNS may also be a moment behind.
  return domain === 'cluster.local'
    ? undefined
    : dns(
        `, although ${label} exists, so the cluster's domain is probably not "${domain}"`,
        'Correct the cluster domain, or end the name at ".svc".',
        'slow',
      );
}

function blockedLookup({ pod, address, known }: Attempt): Finding | undefined {
  const policies = address.state === 'unreached' ? [] : blockingPolicies('Egress', pod, 'any', 53, known);
  if (policies.length === 0) return undefined;
  return finding('network-policy', 'slow', pod, {
    says: `cannot resolve "${address.host}", probably because the NetworkPolicy "${policies.join('", "')}" allows it no egress to DNS on port 53`,
    hint: "Add an egress rule for port 53, over UDP and TCP, to the cluster's DNS.",
    evidence: [],
  });
}

function behindService({ pod, address, known }: Attempt, service: Service): Finding | undefined {
  const port = address.port ?? (/http:\/\//.test(address.source) ? 80 : undefined);
  const servers = known.podsOf(service).filter((one) => known.topOf(one) !== known.topOf(pod));
  const [inner] =
    servers.length > 0 || known.podsOf(service).length === 0 ? known.examine(service).filter(isFault) : [];
  const miswired = miswiredService(service, port, known);
  const found = miswired?.outlook === 'may-heal' ? miswired : (inner ?? miswired);
  // The Service's pods may come in another step, or from an operator.
  if (found)
    return {
      ...found,
      ...(found.cause === 'no-endpoints' && { outlook: 'slow' }),
      evidence: [`${describeObject(pod)} needs ${describeObject(service)}`, ...found.evidence],
    };

  const [server] = servers;
  const entry = service.spec?.ports?.find((one) => one.port === port);
  const target = server ? (portNumberOf(server, entry?.targetPort) ?? port) : undefined;
  const egress =
    server || !service.spec?.selector ? blockingPolicies('Egress', pod, server, target, known) : [];
  const policies =
    egress.length > 0 || !server ? egress : blockingPolicies('Ingress', server, pod, target, known);
  if (policies.length === 0) return blockedLookup({ pod, address, known });
  const direction = egress.length > 0 ? 'egress to it' : 'ingress from this pod';
  return finding('network-policy', 'slow', pod, {
    says: `cannot reach ${describeObject(service)}, probably because the NetworkPolicy "${policies.join('", "')}" allows no ${direction}${target ? ` on port ${target}` : ''}`,
    evidence: [
      `Its labels: ${Object.entries(pod.metadata.labels ?? {})
        .map((pair) => pair.join('='))
        .join(',')}`,
    ],
  });
}

/** A program that was given no host often falls back to its own pod. */
function wrongLoopback({ pod, address: { host, port }, known }: Attempt): Finding | undefined {
  const specs = [...(pod.spec?.containers ?? []), ...(pod.spec?.initContainers ?? [])];
  const own = portsOf(pod, specs, known);
  if (port === undefined || own.declared.includes(port) || own.logged.some((one) => one.port === port))
    return undefined;
  const service = known
    .allOf('Service', pod.metadata.namespace)
    ?.find(
      (one) => one.spec?.ports?.some((entry) => entry.port === port) && !known.podsOf(one).includes(pod),
    );
  if (!service) return undefined;
  const blank = specs
    .flatMap(({ env = [] }) => env)
    .find(({ name, value, valueFrom }) => HOST_VARIABLE.test(name) && !value && !valueFrom);
  return finding('missing-service', 'slow', pod, {
    says: `connects to ${host}:${port}, which is its own pod. It probably means ${describeObject(service)}, which has that port`,
    hint: `Give it the host name "${service.metadata.name}".${blank ? ` Its variable ${blank.name} is empty.` : ''}`,
    evidence: [],
  });
}

function sourceOf({ state, source, host }: Address): string {
  return state === 'configured' ? `"${host}" is in ${source}` : `Its log: ${source}`;
}
