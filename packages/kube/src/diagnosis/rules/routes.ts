import { didYouMean, listSome } from '#core';
import { kindRef } from '../../objects/built-in-kinds.ts';
import { describeRef, groupOf, type ObjectRef } from '../../objects/object.ts';
import { finding, firstMatch, type Case, type Finding } from '../case/case.ts';
import type { Subjects } from '../case/rule.ts';
import type { Service } from '../wiring/hosts.ts';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

interface Reference {
  readonly kind?: string;
  readonly name: string;
  readonly namespace?: string;
  readonly sectionName?: string;
  readonly port?: number;
}

interface Listener {
  readonly name: string;
  readonly port?: number;
  readonly allowedRoutes?: { readonly namespaces?: { readonly from?: string } };
}

/** Compares a route of the Gateway API with its parents and its backends, and a Gateway with its class. */
export function miswiredRoute({ resource: object }: Subjects['resource'], known: Case): Finding | undefined {
  if (groupOf(object.apiVersion) !== GATEWAY_GROUP) return undefined;
  const {
    parentRefs = [],
    rules = [],
    gatewayClassName,
  } = (object.spec ?? {}) as {
    parentRefs?: Reference[];
    rules?: { backendRefs?: Reference[] }[];
    gatewayClassName?: string;
  };
  const home = object.metadata.namespace;
  const fault = (says: string, hint?: string, missing?: ObjectRef) =>
    finding('route-target', 'may-heal', object, {
      says,
      hint,
      missing,
      evidence: ['No controller has accepted it.'],
    });
  const absence = (role: string, ref: ObjectRef) => {
    const others = known.allOf(ref.kind, ref.namespace);
    if (!others || known.find(ref)) return undefined;
    const elsewhere = known.named(ref.kind).find(({ metadata }) => metadata.name === ref.name)
      ?.metadata.namespace;
    const names = others.map(({ metadata }) => metadata.name);
    const advice = elsewhere
      ? ` There is one in the namespace "${elsewhere}".`
      : didYouMean(ref.name, names) || (names.length > 0 ? ` There is: ${listSome(names, 3)}.` : '');
    return fault(
      `names the ${ref.kind} "${ref.name}" as its ${role}, and ${ref.namespace ? `the namespace "${ref.namespace}"` : 'the cluster'} has none.${advice}`,
      undefined,
      ref,
    );
  };
  const parent = ({ name, namespace = home, sectionName }: Reference) => {
    const ref = { apiVersion: object.apiVersion, kind: 'Gateway', name, namespace };
    const all = known.find(ref)?.spec?.listeners as Listener[] | undefined;
    if (!all) return absence('parent', ref);
    const listeners = all.filter((one) => sectionName === undefined || one.name === sectionName);
    if (listeners.length === 0)
      return fault(
        `names the listener "${sectionName}", and ${describeRef(ref)} has only ${all.map((one) => `"${one.name}"`).join(', ')}`,
        'Correct sectionName.',
      );
    const isAllowed =
      namespace === home ||
      listeners.some(({ allowedRoutes }) => (allowedRoutes?.namespaces?.from ?? 'Same') !== 'Same');
    return isAllowed
      ? undefined
      : fault(
          `is not allowed by ${describeRef(ref)}, which takes routes only from its own namespace`,
          "Set the listener's allowedRoutes.namespaces.from to All or Selector.",
        );
  };
  const backend = ({ name, namespace = home, port }: Reference) => {
    const ref = { ...kindRef('Service'), name, namespace };
    const ports = (known.find(ref) as Service | undefined)?.spec?.ports?.map((one) => one.port);
    if (!ports) return absence('backend', ref);
    return port === undefined || ports.includes(port)
      ? undefined
      : fault(
          `sends to port ${port} of ${describeRef(ref)}, which has only port ${ports.join(', ')}`,
          "Correct the backend's port.",
        );
  };
  return (
    (gatewayClassName
      ? absence('class', { apiVersion: object.apiVersion, kind: 'GatewayClass', name: gatewayClassName })
      : undefined) ??
    firstMatch(
      parentRefs.filter(({ kind = 'Gateway' }) => kind === 'Gateway'),
      parent,
    ) ??
    firstMatch(
      rules
        .flatMap(({ backendRefs = [] }) => backendRefs)
        .filter(({ kind = 'Service' }) => kind === 'Service'),
      backend,
    )
  );
}
