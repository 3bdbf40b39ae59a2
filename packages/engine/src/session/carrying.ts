import { abandonOnAbort, ancestry, readMemo, writeMemo, type Run, type Session } from '#core';
import type { LockedRecord, FullStepRecord } from '#inventory';

/** A step's `record.carry` and `record.carried`. */
export function carrying(
  step: string,
  { open, peek }: Pick<FullStepRecord, 'open' | 'peek'>,
  { secrets }: Session,
  signal: AbortSignal,
): Pick<FullStepRecord, 'carry' | 'carried'> {
  return {
    async carry(data) {
      const { entries } = await open();
      const carried = Object.keys(data).length > 0 ? writeMemo(data, secrets) : undefined;
      entries.describe({ step, carried, delivery: carried === undefined ? undefined : 'none' });
      await abandonOnAbort(entries.flush(), signal);
    },
    async carried() {
      const stored = (await peek()).get(step)?.carried;
      return stored === undefined ? {} : readMemo<Record<string, unknown>>(stored, secrets);
    },
  };
}

/** After a run that has succeeded. Under `only`, a step that has not run may still need what is carried. */
export function dropCarried(run: Run, records: readonly LockedRecord[]): void {
  const awaited = ancestry(run.nodes.filter(({ step }) => !run.hasRun(step)));
  const ids = new Set([...awaited].map(({ step }) => step.id));
  for (const { entries } of records)
    for (const { step, carried } of entries.all)
      if (carried && !ids.has(step)) entries.describe({ step, carried: undefined, delivery: undefined });
}
