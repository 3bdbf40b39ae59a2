import { known, Preview, type Run } from '#core';
import type { LockedRecord } from '#inventory';
import { inRecordedStep } from '../session/recorded-step.ts';
import { findOutdated } from '../objects/outdated-workloads.ts';

/** When every step is ready, since a later step may have restarted them. */
export async function warnOfOutdatedPods({ session }: Run, records: readonly LockedRecord[]): Promise<void> {
  for (const { entries, connection } of records)
    for (const entry of entries.all) {
      const { step, outdated } = entry;
      if (!outdated) continue;
      const { left, warnings } = await inRecordedStep(
        new Preview([], session),
        entry,
        known(connection.cluster),
        (context) => findOutdated(outdated, context),
      );
      for (const message of warnings) session.emit({ type: 'warning', id: step, message });
      entries.describe({ step, outdated: left.length > 0 ? left : undefined });
    }
}
