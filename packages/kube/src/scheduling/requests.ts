import type { BuiltIn } from '../objects/built-in-types.ts';
import { amountsOf, largest, sum, type Amounts } from './amounts.ts';

export type PodSpec = NonNullable<BuiltIn<'Pod'>['spec']>;
export type ContainerSpec = PodSpec['containers'][number];

/** What a pod takes of a node, or of a quota, at the most. */
export function resourcesOf(spec: PodSpec, field: 'requests' | 'limits'): Amounts {
  // The server gives a container that has only a limit the same request.
  const own = ({ resources }: ContainerSpec) => amountsOf({ ...resources?.limits, ...resources?.[field] });
  // Init containers run one by one, each beside the sidecars that come before it.
  const sidecars: Amounts[] = [];
  const peaks = (spec.initContainers ?? []).map((container) => {
    const peak = sum([...sidecars, own(container)]);
    if (isSidecar(container)) sidecars.push(own(container));
    return peak;
  });
  const ofContainers = largest([sum([...spec.containers.map(own), ...sidecars]), ...peaks]);
  const total = new Map([...ofContainers, ...amountsOf(spec.resources?.[field])]);
  const overhead = [...amountsOf(spec.overhead)].filter(([name]) => field === 'requests' || total.has(name));
  return sum([total, new Map(overhead)]);
}

export function isSidecar({ restartPolicy }: ContainerSpec): boolean {
  return restartPolicy === 'Always';
}

export function allContainers({ initContainers = [], containers }: PodSpec): ContainerSpec[] {
  return [...initContainers, ...containers];
}
