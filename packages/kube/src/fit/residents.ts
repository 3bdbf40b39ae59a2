import type { BuiltIn } from '../objects/built-in-types.ts';
import type { PodLike } from '../scheduling/neighbours.ts';
import type { Scene } from './concern.ts';
import { isPodOf, makesPods, runsOf, type Workload } from './workloads.ts';

/** `now`: as things stand. `at-best`: once all that may end or shrink by itself has. Only that makes a misfit certain. */
export type Outlook = 'now' | 'at-best';

/** Of the pods that are there, those that will still take their share once `workloads` have theirs. */
export function staying<Pod extends PodLike>(
  pods: readonly Pod[],
  workloads: readonly Workload[],
  outlook: Outlook,
  { planned }: Scene,
): Pod[] {
  const growing = new Set(workloads.flatMap(({ entry, keepsPods }) => (keepsPods ? entry : [])));
  const replaced = workloads.flatMap(({ entry, keepsPods }) => (keepsPods ? [] : entry));
  // Any other change may lower the replicas, or the requests.
  const changed = planned.entries.filter(
    (one) => one.isToChange && one.change.action !== 'create' && !growing.has(one),
  );
  const going = [...replaced, ...planned.deleted, ...(outlook === 'at-best' ? changed : [])]
    .map(({ object }) => object)
    .filter(makesPods);
  const ends = ({ spec }: PodLike) => (spec.restartPolicy ?? 'Always') !== 'Always';
  return pods.filter(
    (pod) =>
      !pod.metadata.deletionTimestamp &&
      !(outlook === 'at-best' && ends(pod)) &&
      !going.some((object) => isPodOf(object, pod)),
  );
}

/** How many more pods a workload needs, beside those of `pods` that it keeps. */
export async function newPodsOf(
  workload: Workload,
  pods: readonly PodLike[],
  outlook: Outlook,
  scene: Scene,
) {
  const { object, keepsPods, replicas } = workload;
  const least = outlook === 'at-best' ? await leastReplicasOf(workload, scene) : replicas;
  return Math.max(least - (keepsPods ? pods.filter((pod) => isPodOf(object, pod)).length : 0), 0);
}

/** An autoscaler may take a workload down to its minimum. KEDA's is none. */
async function leastReplicasOf({ object, replicas }: Workload, { planned, view }: Scene): Promise<number> {
  if (runsOf(object) !== 'replicas') return replicas;
  const { name, namespace } = object.metadata;
  const live = await view.list('HorizontalPodAutoscaler', namespace);
  const scalers = [
    ...(live ?? []),
    ...planned.entries.map((one) => one.object),
  ] as BuiltIn<'HorizontalPodAutoscaler'>[];
  const minimums = scalers
    .filter(({ metadata, spec }) => metadata.namespace === namespace && spec?.scaleTargetRef?.name === name)
    .map(({ kind, spec }) => (kind === 'HorizontalPodAutoscaler' ? (spec?.minReplicas ?? 1) : 0));
  return Math.min(live ? replicas : 1, ...minimums, replicas);
}
