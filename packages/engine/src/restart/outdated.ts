import { groupBy, listSome } from '#core';
import { describeRef, keyOf, type KubeObject, type ObjectRef } from '#kube';
import type { OutdatedPods } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { isOwnWorkload, lastingPods, workloadOf } from './pods.ts';

/** One of the install's workloads, with those of its pods that run with an old ConfigMap or Secret. */
export interface Outdated {
  readonly workload: ObjectRef;
  readonly pods: readonly KubeObject[];
  /** What they have read. */
  readonly objects: readonly ObjectRef[];
}

/** It asks the cluster nothing while the record has no note. */
export async function findOutdated(context: FullContext): Promise<Outdated[]> {
  const entries = await context.record.peek();
  const notes = entries.all.flatMap(({ outdated = [] }) => outdated);
  const readings: Reading[] = [];
  for (const [namespace, some] of groupBy(notes, ({ object }) => object.namespace)) {
    const pods = new Map((await lastingPods(namespace, context)).map((pod) => [pod.metadata.uid, pod]));
    for (const { object, pods: noted } of some)
      readings.push(...noted.flatMap((one) => pods.get(uidIn(one)) ?? []).map((pod) => ({ pod, object })));
  }
  return byWorkload(readings).filter(({ workload }) => isOwnWorkload(workload, entries));
}

interface Reading {
  readonly pod: KubeObject;
  readonly object: ObjectRef;
}

export function byWorkload(readings: readonly Reading[]): Outdated[] {
  return [...groupBy(readings, ({ pod }) => keyOf(workloadOf(pod))).values()].map((some) => ({
    workload: workloadOf(some[0].pod),
    pods: [...new Set(some.map(({ pod }) => pod))],
    objects: [...new Map(some.map(({ object }) => [keyOf(object), object])).values()],
  }));
}

export function describeOutdated({ objects }: Outdated): string {
  return `its pods have read an older ${listSome(objects.map(describeRef), 3)}`;
}

/** Drops from the record the pods that are gone, and those of workloads that `keepsPods`. */
export async function forgetReplaced(
  keepsPods: (workload: ObjectRef) => boolean,
  context: FullContext,
): Promise<void> {
  const { entries } = await context.record.open();
  // Another step may add a note while the pods are being listed.
  const judged = new Set(entries.all.flatMap(({ outdated = [] }) => outdated.flatMap(({ pods }) => pods)));
  const left = (await findOutdated(context)).flatMap(({ workload, pods }) =>
    keepsPods(workload) ? [] : pods,
  );
  const staying = new Set(left.map(({ metadata }) => metadata.uid));
  const narrowed = ({ object, pods }: OutdatedPods) => ({
    object,
    pods: pods.filter((one) => !judged.has(one) || staying.has(uidIn(one))),
  });
  for (const { step, outdated = [] } of entries.all) {
    const rest = outdated.map(narrowed).filter(({ pods }) => pods.length > 0);
    entries.describe({ step, outdated: rest.length > 0 ? rest : undefined });
  }
}

/** In a record of format 1, the restart counts follow. */
function uidIn(pod: string): string {
  return pod.split(' ')[0] ?? pod;
}
