import { groupBy, leavesOf, mapLeaves } from '#core';
import {
  describeObject,
  isCrd,
  placeOffline,
  refOf,
  type ApplyRules,
  type KubeObject,
  type SourcedObject,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { diffObjects } from './diff-objects.ts';
import { recallObjects } from './field-memory.ts';
import type { TriedChange } from './objection.ts';
import { findTakenNames } from './taken-names.ts';

/** Past this many, objects that differ only in their values are tried once. */
const MOST_TRIED = 100;

/** The steps, by their findings, in whose objects the dry run has found no fault. */
const passed = new WeakSet<object>();

export function hasPassedDryRun({ record }: FullContext): boolean {
  return passed.has(record.findings());
}

/** `diff`, for the dry run before a run: only of what the step has not applied just so before. */
export async function tryChanged(
  items: readonly SourcedObject[],
  rules: ApplyRules,
  context: FullContext,
): Promise<TriedChange[]> {
  const placed = placeOffline(
    items.map(({ object }) => object),
    context.namespace,
  );
  const isApplied = await recallObjects(context);
  const entries = await context.record.peek();
  // Someone else's object may have changed although the plan has not.
  const isFound = (object: KubeObject) => entries.find(refOf(object))?.origin === 'found';
  const changed = placed.flatMap((object, index) =>
    isApplied(object) && !isFound(object) ? [] : [{ object, item: items[index] as SourcedObject }],
  );
  const hasPlaceholders = context.record.findings().dryRun?.hasPlaceholders === true;
  const isTaken = (hasPlaceholders || changed.length > MOST_TRIED) && (await findTakenNames(placed, context));
  // What stands against one of these lies in the cluster, and not in its shape.
  const isTriedAlone = (object: KubeObject) =>
    !isTaken || isTaken(refOf(object)) || isFound(object) || (isCrd(object) && entries.find(refOf(object)));
  const groups = [
    ...groupBy(
      hasPlaceholders ? changed.filter(({ object }) => isTriedAlone(object)) : changed,
      ({ object }) => (isTriedAlone(object) ? object : shapeOf(object)),
    ).values(),
  ];
  const changes = await diffObjects(
    context,
    groups.map(([{ object }]) => object),
    rules,
    placed,
  );
  if (!hasPlaceholders && !changes.some(({ objection }) => objection)) passed.add(context.record.findings());
  return groups.flatMap(([{ item }, ...alike], index): TriedChange[] => {
    const { objection, ...change } = changes[index] as TriedChange;
    return [
      {
        ...change,
        objection: objection && { ...objection, label: `${describeObject(item.object)} (${item.source})` },
      },
      ...alike.map(({ object }) => ({ action: 'update', object: describeObject(object), after: object })),
    ];
  });
}

function shapeOf(object: KubeObject): string {
  const blanked = mapLeaves({ ...object, data: undefined }, (leaf) => typeof leaf);
  const dataTypes = [...new Set(leavesOf(object.data).map((leaf) => typeof leaf))];
  return JSON.stringify([object.apiVersion, object.kind, blanked, dataTypes]);
}
