import { listSome, type Preview } from '#core';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { byRecord, type Recorded } from './by-record.ts';
import type { Health } from './health.ts';

/**
 * Of a step that the plan no longer runs. Nothing, where all that is left would stay after any run, as data does.
 * `removals` are what pruning would do, if that could be told.
 */
export async function judgeDropped(
  recorded: Recorded,
  removals: readonly VerifiedChange[] | undefined,
  preview: Preview,
): Promise<Health | undefined> {
  const { undo, removed } = recorded.entry;
  const left = (message: string): Health => ({ state: 'pending', message, dropped: true });
  const names = removals?.map(({ object }) => object) ?? [];
  if (names.length > 0) return left(`it still has ${listSome(names, 3)}`);
  if (removed) return undefined;
  if (undo) return left('it has not been undone');
  if (!removals) return left('it has not been removed');
  // Without its handler, nothing can be said of a resource.
  const health = await byRecord(recorded, preview);
  return health.state === 'unknown' ? { ...health, dropped: true } : undefined;
}
