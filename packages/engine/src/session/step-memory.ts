import { readMemo, type Node, type Session, type StepMemory } from '#core';
import type { Entries } from '#inventory';
import type { HistoryWriter } from './history-writer.ts';

/** Keeps a step's memo in its entry. */
export function memoryOf(
  { step }: Node,
  entries: Entries,
  history: HistoryWriter,
  { secrets }: Session,
): StepMemory {
  const store = (memo: string | undefined) => {
    entries.describe({ step: step.id, memo, undo: (memo && step.definition.destroy && true) || undefined });
    return entries.flush();
  };
  return {
    memo: entries.get(step.id)?.memo,
    retain: async (memo) => {
      entries.renewAll(step.id);
      if (memo) await store(memo);
    },
    remember: async (memo) => {
      if (memo === entries.get(step.id)?.memo) return;
      if (memo && readMemo(memo, secrets).outcome) history.note(step.id, 'run', step.definition.kind);
      await store(memo);
    },
  };
}
