import { selects } from '../client/selectors.ts';
import type { ObjectMeta } from '../objects/object.ts';
import type { ClusterNode } from './node-match.ts';
import { isSidecar, type PodSpec } from './requests.ts';

/** A pod that runs, or one that a template would make. */
export interface PodLike {
  readonly metadata: ObjectMeta;
  readonly spec: PodSpec;
}

/** Why two pods cannot be on one node, or in one domain of a `topologyKey`. */
export type Clash =
  | { readonly hostPort: number; readonly topologyKey?: undefined }
  | { readonly topologyKey: string; readonly hostPort?: undefined };

type PodAffinity = NonNullable<NonNullable<PodSpec['affinity']>['podAffinity']>;
export type PodTerm = NonNullable<PodAffinity['requiredDuringSchedulingIgnoredDuringExecution']>[number];

/** Labels that a controller gives each pod, and that its template does not show. */
const ADDED_LATER = /(pod-name|pod-index|job-name|controller-uid|completion-index)$/;

export function clashesOf(a: PodLike, b: PodLike): Clash[] {
  const taken = hostPortsOf(b.spec);
  const ports = hostPortsOf(a.spec).filter(({ hostPort, protocol, hostIP }) =>
    taken.some(
      (other) =>
        other.hostPort === hostPort &&
        other.protocol === protocol &&
        (other.hostIP === hostIP || [other.hostIP, hostIP].includes('0.0.0.0')),
    ),
  );
  const avoiding = (owner: PodLike, other: PodLike) =>
    termsOf(owner, 'podAntiAffinity').filter((term) => isMeant(other, term, owner) === true);
  return [
    ...ports.map(({ hostPort }) => ({ hostPort })),
    ...[...avoiding(a, b), ...avoiding(b, a)].map(({ topologyKey }) => ({ topologyKey })),
  ];
}

/** Whether a pod can clash with any other by what it asks for itself. */
export function isChoosy(pod: PodLike): boolean {
  return hostPortsOf(pod.spec).length + termsOf(pod, 'podAntiAffinity').length > 0;
}

/** The part of the cluster that a clash closes. A node without the label is in none. */
export function domainOf({ topologyKey }: Clash, { metadata }: ClusterNode): string | undefined {
  if (topologyKey === undefined) return metadata.name;
  const value = metadata.labels?.[topologyKey];
  return value === undefined ? undefined : `${topologyKey}=${value}`;
}

export function termsOf({ spec }: PodLike, field: 'podAffinity' | 'podAntiAffinity'): readonly PodTerm[] {
  return spec.affinity?.[field]?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
}

/** Whether a term of `owner` is about `pod`. Nothing, where that rests on labels that are not known here. */
export function isMeant(pod: PodLike, term: PodTerm, owner: PodLike): boolean | undefined {
  const {
    labelSelector,
    namespaces = [],
    namespaceSelector,
    matchLabelKeys = [],
    mismatchLabelKeys = [],
  } = term;
  if (!labelSelector) return false;
  const { matchLabels = {}, matchExpressions = [] } = labelSelector;
  const keys = [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)];
  if ([...keys, ...matchLabelKeys, ...mismatchLabelKeys].some((key) => ADDED_LATER.test(key)))
    return undefined;

  const [labels = {}, own = {}] = [pod.metadata.labels, owner.metadata.labels];
  const isSelected =
    selects(labelSelector, labels) &&
    matchLabelKeys.every((key) => own[key] === undefined || labels[key] === own[key]) &&
    mismatchLabelKeys.every((key) => own[key] === undefined || labels[key] !== own[key]);
  if (!isSelected) return false;
  const { namespace = '' } = pod.metadata;
  if (namespaces.includes(namespace)) return true;
  if (!namespaceSelector) return namespaces.length === 0 && namespace === owner.metadata.namespace;
  return Object.values(namespaceSelector).every((part) => Object.keys(part).length === 0) || undefined;
}

function hostPortsOf({ containers, initContainers = [], hostNetwork }: PodSpec) {
  return [...containers, ...initContainers.filter(isSidecar)]
    .flatMap(({ ports = [] }) => ports)
    .map(({ hostPort, containerPort, protocol, hostIP }) => ({
      hostPort: hostPort || (hostNetwork ? containerPort : 0),
      protocol: protocol || 'TCP',
      hostIP: hostIP || '0.0.0.0',
    }))
    .filter(({ hostPort }) => hostPort > 0);
}
