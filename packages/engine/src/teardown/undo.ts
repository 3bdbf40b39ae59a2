import type { Awaitable } from '#core';
import type { Entry } from '#inventory';
import type { FullContext } from '../step/full-context.ts';

/** What a call of `undo` has shown about itself. */
export interface UndoCall {
  readonly hasKept: boolean;
  readonly hasReadPurge: boolean;
}

/** Calls `undo`, and notes whether it has left anything for a removal with `purge`. */
export async function callUndo(
  undo: (context: FullContext) => Awaitable<unknown>,
  context: FullContext,
): Promise<UndoCall> {
  const call = { hasKept: false, hasReadPurge: false };
  const watched = (own: FullContext): FullContext => ({
    ...own,
    wait: (work) => own.wait((waiting) => work(watched(waiting))),
    kept(object, reason) {
      call.hasKept = true;
      own.kept(object, reason);
    },
    // Without this, `if (purge) …` alone would be forgotten by the plain removal, and could never be purged.
    get purge() {
      call.hasReadPurge = true;
      return own.purge;
    },
  });
  await undo(watched(context));
  if (!context.purge && call.hasReadPurge && !call.hasKept)
    context.kept(`the undo of "${context.id}"`, 'it depends on "purge". Pass --purge to run it again');
  return call;
}

/** The change to an entry before its removal starts, which stands if the run is killed. */
export function beforeUndo(
  { undo, resultStands }: Entry,
  { purge, hasResources }: { readonly purge: boolean; readonly hasResources: boolean },
): Partial<Entry> {
  // Only a new run of the step makes its resources again.
  return { resultStands: undo && (purge || hasResources) ? false : resultStands };
}

/** The change to an entry once its `undo` has returned. Without `call`, there was none to run. */
export function afterUndo(
  { resultStands }: Entry,
  call: UndoCall | undefined,
  purge: boolean,
): Partial<Entry> {
  if (purge || !(call?.hasKept || call?.hasReadPurge))
    return { memo: undefined, undo: undefined, resultStands: undefined };
  return { resultStands: call.hasKept && resultStands !== false };
}
