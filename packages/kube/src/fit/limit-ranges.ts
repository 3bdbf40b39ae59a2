import type { BuiltIn } from '../objects/built-in-types.ts';
import { amountsOf, formatAmount } from '../scheduling/amounts.ts';
import { allContainers, type ContainerSpec, type PodSpec } from '../scheduling/requests.ts';

type Range = BuiltIn<'LimitRange'>;

/** The pod as admission would fill it in. The server's own defaults for a LimitRange are applied here too. */
export function withDefaults(spec: PodSpec, ranges: readonly Range[]): PodSpec {
  const fill = (container: ContainerSpec): ContainerSpec => {
    let { limits, requests } = container.resources ?? {};
    requests = { ...limits, ...requests };
    for (const { max, min, default: given, defaultRequest } of ranges.flatMap(containerLimitsOf)) {
      limits = { ...max, ...given, ...limits };
      requests = { ...min, ...max, ...given, ...defaultRequest, ...requests };
    }
    return { ...container, resources: { ...container.resources, limits, requests } };
  };
  return { ...spec, containers: spec.containers.map(fill), initContainers: spec.initContainers?.map(fill) };
}

/** The first bound on containers that a pod passes. It must have its defaults. */
export function passedBound(spec: PodSpec, ranges: readonly Range[]): string | undefined {
  for (const range of ranges)
    for (const { min, max } of containerLimitsOf(range))
      for (const { name, resources } of allContainers(spec))
        for (const [resource, amount] of [
          ...amountsOf(resources?.requests),
          ...amountsOf(resources?.limits),
        ]) {
          const [least = 0, most = Infinity] = [min, max].map((bounds) => amountsOf(bounds).get(resource));
          if (amount >= least && amount <= most) continue;
          const bound =
            amount < least
              ? `at least ${formatAmount(resource, least)}`
              : `at most ${formatAmount(resource, most, Math.floor)}`;
          return `the container "${name}" has ${formatAmount(resource, amount)} for ${resource}, and the LimitRange "${range.metadata.name}" allows ${bound}`;
        }
  return undefined;
}

function containerLimitsOf({ spec }: Range) {
  return spec?.limits?.filter(({ type }) => type === 'Container') ?? [];
}
