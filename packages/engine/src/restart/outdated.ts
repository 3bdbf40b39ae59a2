import { groupBy, listSome } from '#core';
import { describeRef, keyOf, usesOf, type KubeObject, type ObjectRef } from '#kube';
import type { Entries, OutdatedPods } from '#inventory';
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
  const readings = await stillRunning(notesIn(entries), context);
  return byWorkload(readings).filter(({ workload }) => isOwnWorkload(workload, entries));
}

function notesIn(entries: Entries): OutdatedPods[] {
  return entries.all.flatMap(({ outdated = [] }) => outdated);
}

async function stillRunning(notes: readonly OutdatedPods[], context: FullContext): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const [namespace, some] of groupBy(notes, ({ object }) => object.namespace)) {
    const pods = new Map((await lastingPods(namespace, context)).map((pod) => [pod.metadata.uid, pod]));
    for (const { object, pods: noted } of some)
      readings.push(...noted.flatMap((one) => pods.get(uidIn(one)) ?? []).map((pod) => ({ pod, object })));
  }
  return readings;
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

/**
 * Leaves in the record only the pods that are still to be replaced, which those of a workload
 * that `keepsPods` are not. Other people's pods go too, with a warning.
 */
export async function settleNotes(
  keepsPods: (workload: ObjectRef) => boolean,
  context: FullContext,
): Promise<void> {
  const { entries } = await context.record.open();
  // Another step may add a note while the pods are being listed.
  const notes = notesIn(entries);
  const [judged, readings] = [new Set(notes.flatMap(({ pods }) => pods)), await stillRunning(notes, context)];
  const isOwn = ({ pod }: Reading) => isOwnWorkload(workloadOf(pod), entries);
  const staying = new Set(
    readings
      .filter((one) => isOwn(one) && !keepsPods(workloadOf(one.pod)))
      .map(({ pod }) => pod.metadata.uid),
  );
  for (const { step, outdated = [] } of entries.all) {
    const rest = outdated
      .map(({ object, pods }) => ({
        object,
        pods: pods.filter((one) => !judged.has(one) || staying.has(uidIn(one))),
      }))
      .filter(({ pods }) => pods.length > 0);
    entries.describe({ step, outdated: rest.length > 0 ? rest : undefined });
  }

  // The kubelet replaces a mounted file, so only a variable is sure to be old.
  const isStuck = ({ pod, object }: Reading) =>
    usesOf(pod).some(
      ({ kind, name, isRefreshed }) => kind === object.kind && name === object.name && !isRefreshed,
    );
  const others = readings.filter((one) => !isOwn(one) && isStuck(one));
  for (const some of groupBy(others, ({ object }) => keyOf(object)).values()) {
    const names = byWorkload(some).map(({ workload }) => describeRef(workload));
    context.warn(
      `${describeRef(some[0].object)} has changed. Slipway restarts only this install's workloads, so these keep the old value: ${listSome(names.toSorted(), 10)}.`,
    );
  }
}

/** In a record of format 1, the restart counts follow. */
function uidIn(pod: string): string {
  return pod.split(' ')[0] ?? pod;
}
