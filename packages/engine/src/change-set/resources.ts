import type { Change } from '#core';
import type { DesiredResource } from '../step/define-handler.ts';
import type { FullContext } from '../step/full-context.ts';

/** What is to become of one resource of a handler. */
export interface ResourceChange {
  readonly resource: DesiredResource;
  readonly change: Change;
}

export function proposeResources(
  resources: readonly DesiredResource[],
  context: FullContext,
): Promise<ResourceChange[]> {
  return Promise.all(
    resources.map(async (resource) => ({ resource, change: await resource.compare(context) })),
  );
}

/** The record comes first, so that a run which is killed leaves nothing unrecorded. */
export async function commitResources(
  changes: readonly ResourceChange[],
  context: FullContext,
): Promise<void> {
  await Promise.all(changes.map(({ resource }) => resource.record(context)));
  for (const { resource, change } of changes.filter((one) => one.change.action !== 'unchanged')) {
    await resource.apply(context);
    context.record.changed(change.action, change.object);
  }
}
