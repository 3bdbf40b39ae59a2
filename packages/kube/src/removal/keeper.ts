import type { Tool } from '#core';
import { groupKind, type KindRef } from '../objects/object.ts';
import type { Readiness } from '../readiness/verdict.ts';
import type { Holding } from '../record/entry.ts';
import type { StepContext } from '../sdk/context.ts';
import type { Fate } from './fate.ts';

/** Looks after holdings that are no objects, such as Helm releases, by the record alone: their step may be gone. */
export interface Keeper extends KindRef {
  readonly tools: readonly Tool[];
  /** Resolves to nothing where it is missing. */
  judge(holding: Holding, context: StepContext): Promise<Readiness | undefined>;
  fate(holding: Holding, context: StepContext): Promise<Fate>;
  /** Carries out a fate of `delete` or `disown`, and resolves to what came of it. Its parts are removed afterwards. */
  remove(holding: Holding, fate: Fate, context: StepContext): Promise<Fate>;
  /** Objects name it as their `parent`. It stays in the record while any of those does. */
  readonly hasParts?: boolean;
}

export function keeperOf(keepers: readonly Keeper[], kind: KindRef): Keeper | undefined {
  return keepers.find((keeper) => groupKind(keeper) === groupKind(kind));
}
