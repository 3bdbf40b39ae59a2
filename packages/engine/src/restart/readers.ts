import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '#core';
import type { KubeObject, ObjectRef } from '#kube';
import { saveRecord, type OutdatedPods } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { editOf, readingsOf, type Edit } from './edits.ts';
import { canRoll, lastingPods, workloadOf } from './pods.ts';

/** A pod that has read what an edit changes. */
export interface Reader {
  readonly pod: KubeObject;
  readonly workload: ObjectRef;
  readonly edit: Edit;
}

export async function findReaders(edits: readonly Edit[], context: FullContext): Promise<Reader[]> {
  if (edits.length === 0) return [];
  const entries = await context.record.peek();
  const inUse = new Set(
    entries.all.flatMap(({ step }) =>
      entries.resourcesOf(step).flatMap((one) => (canRoll(one) ? [one.namespace] : [])),
    ),
  );
  // So a first install asks for no pods.
  const telling = edits.filter(
    ({ object, onlyIfOptional }) => !onlyIfOptional || inUse.has(object.namespace),
  );
  const readers: Reader[] = [];
  for (const [namespace, some] of groupBy(telling, ({ object }) => object.namespace)) {
    const byName = new Map(some.map((edit) => [`${edit.object.kind}/${edit.object.name}`, edit]));
    for (const pod of await lastingPods(namespace, context))
      for (const edit of readingsOf(pod, byName)) readers.push({ pod, workload: workloadOf(pod), edit });
  }
  return readers;
}

/**
 * Runs a write to ConfigMaps or Secrets, which resolves to what it has really changed. The pods that have read the old
 * values go into the record first, so that a run which is killed loses none. Afterwards they are looked for again,
 * since one may have started meanwhile.
 */
export async function editing(
  expected: readonly Edit[],
  write: () => Promise<readonly Edit[]>,
  context: FullContext,
): Promise<void> {
  const early = await note(await findReaders(expected, context), [], context);
  const readers = await findReaders(await write(), context);
  if ((await note(readers, early, context)).length > 0) context.restarts?.noted();
}

/** `editing`, for one write that turns `before` into `after`. It may be to an object of any kind. */
export async function writing<T>(
  before: KubeObject | undefined,
  after: KubeObject | undefined,
  write: () => Promise<T>,
  context: FullContext,
): Promise<T> {
  const edit = editOf(before, after);
  if (!edit) return write();
  let result: T | undefined;
  await editing([edit], async () => ((result = await write()), [edit]), context);
  return result as T;
}

type Note = readonly [step: string, pods: OutdatedPods];

/**
 * A note goes with the workload's step, since the entry of a ConfigMap's may go with that. Other workloads are noted
 * too, as a later step may take them over.
 */
async function note(
  readers: readonly Reader[],
  replaced: readonly Note[],
  context: FullContext,
): Promise<Note[]> {
  if (readers.length + replaced.length === 0) return [];
  const locked = await context.record.open();
  const { entries } = locked;
  const notes = [...groupBy(readers, ({ workload }) => entries.stepsWith(workload)[0] ?? context.id)].flatMap(
    ([step, some]) =>
      [...groupBy(some, ({ edit }) => edit)].map(([{ object }, ofEdit]): Note => {
        const pods = [...new Set(ofEdit.map(({ pod }) => pod.metadata.uid ?? ''))];
        return [step, { object, pods }];
      }),
  );
  for (const step of new Set([...replaced, ...notes].map(([one]) => one))) {
    const of = (list: readonly Note[]) => list.flatMap(([one, pods]) => (one === step ? pods : []));
    const outdated = [...(entries.get(step)?.outdated ?? [])];
    for (const old of of(replaced)) {
      const index = outdated.findLastIndex((one) => isDeepStrictEqual(one, old));
      if (index >= 0) outdated.splice(index, 1);
    }
    outdated.push(...of(notes));
    entries.describe({ step, outdated: outdated.length > 0 ? outdated : undefined });
  }
  await saveRecord(locked, context);
  return notes;
}
