import { findChangedReads, hasReads, type NotedReads, type ObjectEdits } from '#helm';
import type { RunState } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import type { Release } from './release.ts';

/** What a step's release rests on, as this run has last proposed it. */
export interface Watched {
  readonly name: string;
  readonly reads: NotedReads;
}

const watched = new WeakMap<RunState, Watched>();
const planned = new WeakMap<RunState, () => Promise<ObjectEdits>>();

export function watchReads({ name, context }: Release, reads: NotedReads | undefined): void {
  if (reads && hasReads(reads)) watched.set(context.record.runState(), { name, reads });
  else watched.delete(context.record.runState());
}

/** Nothing, for a step whose rendering has read nothing that could change. */
export function watchedBy(state: RunState): Watched | undefined {
  return watched.get(state);
}

/** In a `diff`, a chart is to see the cluster as the other steps would leave it. */
export function showPlanned(state: RunState, edits: () => Promise<ObjectEdits>): void {
  planned.set(state, edits);
}

export async function plannedFor({ record }: FullContext): Promise<ObjectEdits> {
  return (await planned.get(record.runState())?.()) ?? {};
}

/** The paths whose answers are no longer as noted. It does not start Helm. */
export async function changedReadsOf(noted: NotedReads, { name, context }: Release): Promise<string[]> {
  const { salt } = await context.record.peek();
  return findChangedReads(noted, await plannedFor(context), { name, salt }, context);
}
