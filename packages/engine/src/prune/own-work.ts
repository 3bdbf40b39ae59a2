import { groupKind, groupOf, isCrd, keyOf, PATCH_MANAGERS, refOf, type KubeObject } from '#kube';
import { isObject, RELEASE_KIND, type RecordedResource } from '#inventory';
import type { Observation } from '../session/observations.ts';
import { isPrerequisite } from '../session/shared-installs.ts';

/** What some steps have made. */
export interface Work {
  readonly resources: readonly RecordedResource[];
  /** One of them has done something that only its `undo` knows. */
  readonly hasUndo: boolean;
}

export type Sight = 'no' | 'maybe' | 'yes';

/** Kubernetes makes these for a Service or a workload, and gives them no owner. */
const DERIVED = new Set(['Endpoints', 'Event', 'Event.events.k8s.io', 'Lease.coordination.k8s.io']);

/** Whether a step that has looked at this has seen that work. */
export function hasSeen({ objects, groups, isOpaque }: Observation, { resources, hasUndo }: Work): Sight {
  const made = resources.filter(({ origin }) => origin !== 'found');
  if (made.length === 0 && !hasUndo) return 'no';
  const seen = [...objects.values()];
  const served = made.flatMap((one) =>
    isCrd(one) || one.kind === 'APIService' ? one.name.slice(one.name.indexOf('.') + 1) : [],
  );
  if (seen.some(isPartOf(made)) || served.some((group) => groups.has(group) || groups.has('*'))) return 'yes';

  // A task can look outside the cluster with any library.
  const isOutside = hasUndo || made.some((one) => one.handled && !isOurKind(one));
  // A prerequisite's objects are in a record of its own, and a DaemonSet may label its nodes.
  const has = (kind: string) => made.some((one) => groupKind(one) === kind);
  const mayShow =
    (made.some(isPrerequisite) && seen.some(isNotNode)) || (has('DaemonSet.apps') && !seen.every(isNotNode));
  return isOpaque || isOutside || mayShow ? 'maybe' : 'no';
}

function isPartOf(made: readonly RecordedResource[]): (object: KubeObject) => boolean {
  const keys = new Set(made.map(keyOf));
  const namespaces = new Set(made.filter(isObject).flatMap(({ namespace }) => namespace ?? []));
  const hasPatch = made.some((one) => one.handled && isOurKind(one));
  return (object) => {
    const { namespace, labels, ownerReferences, managedFields = [] } = object.metadata;
    const isDerived = ownerReferences !== undefined || DERIVED.has(groupKind(object));
    const release = labels?.owner === 'helm' && { ...RELEASE_KIND, namespace, name: labels.name ?? '' };
    return (
      keys.has(keyOf(refOf(object))) ||
      (release && keys.has(keyOf(release))) ||
      (isDerived && namespace !== undefined && namespaces.has(namespace)) ||
      (hasPatch && managedFields.some(({ manager }) => manager === PATCH_MANAGERS.patching))
    );
  };
}

function isOurKind({ apiVersion }: RecordedResource): boolean {
  return groupOf(apiVersion).endsWith('.slipway');
}

function isNotNode(object: KubeObject): boolean {
  return groupKind(object) !== 'Node';
}
