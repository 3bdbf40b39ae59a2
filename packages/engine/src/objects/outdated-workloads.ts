import { groupBy, listSome } from '#core';
import { describeRef, ownerChains, type KubeObject } from '#kube';
import type { OutdatedPods } from '#inventory';
import { incarnationOf, runningPods } from './outdated-pods.ts';
import type { FullContext } from '../step/full-context.ts';

/** Of the pods that had read a value when it was replaced: those that still run, and a warning of their workloads. */
export async function findOutdated(recorded: readonly OutdatedPods[], context: FullContext) {
  const chainOf = ownerChains(context.kube.quietly());
  const [left, warnings]: [OutdatedPods[], string[]] = [[], []];
  for (const some of groupBy(
    recorded,
    ({ object, isRefreshed }) => `${describeRef(object)} ${isRefreshed}`,
  ).values()) {
    const [{ object, isRefreshed }] = some;
    const listed = new Set(some.flatMap(({ pods }) => pods));
    const pods = (await runningPods(object.namespace, context)).filter((pod) =>
      listed.has(incarnationOf(pod)),
    );
    // Whether a program has read a file again cannot be seen, so that is said only once.
    if (pods.length > 0 && !isRefreshed) left.push({ object, isRefreshed, pods: pods.map(incarnationOf) });

    const tops = await Promise.all(pods.map(async (pod) => (await chainOf(pod as KubeObject)).at(-1)));
    const staying = tops.flatMap((top) =>
      top && !isAboutToRoll(top.live, context) ? describeRef(top.ref) : [],
    );
    if (staying.length === 0) continue;
    const names = listSome([...new Set(staying)].toSorted(), 10);
    const fact = isRefreshed
      ? `these have it as a file, and keep the old value unless they read that again: ${names}`
      : `these still run with the old value: ${names}`;
    warnings.push(
      `${describeRef(object)} has changed, and ${fact}. Restart them, or give their step "restartOn".`,
    );
  }
  return { left, warnings };
}

/** A rollout is under way, or Reloader will start one. */
function isAboutToRoll(workload: KubeObject | undefined, context: FullContext): boolean {
  if (!workload || workload.kind === 'Pod') return false;
  const { annotations = {}, generation } = workload.metadata;
  const { observedGeneration = generation, replicas, updatedReplicas = replicas } = workload.status ?? {};
  const isRolling =
    (observedGeneration !== generation || updatedReplicas !== replicas) &&
    context.readiness(workload).state === 'pending';
  return isRolling || Object.keys(annotations).some((name) => name.includes('reloader.stakater.com/'));
}
