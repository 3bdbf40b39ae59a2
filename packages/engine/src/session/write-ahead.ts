import type { Session } from '#core';
import { isStep, readInstallEntry, writeInstallEntry, type LockedRecord } from '#inventory';
import type { RunVersion } from './run-version.ts';
import { asOwnInstall, readUsage, writeUsage } from './usage.ts';

/** Records a run's inputs, and its version as begun. An action leaves both as they are. */
export async function writeAhead(
  locked: LockedRecord,
  version: RunVersion,
  session: Session,
): Promise<LockedRecord> {
  if (session.settings.action) return locked;
  const { entries } = locked;
  const recorded = readInstallEntry(entries, 'inputs', session);
  const inputs = session.inputs.toRecord(recorded, { isInstalled: entries.all.some(isStep) });
  await version.begin(entries);
  writeInstallEntry(entries, 'inputs', inputs, session);
  const usage = readUsage(entries, session);
  // Whoever runs a prerequisite's own plan wants it for its own sake.
  if (usage.state !== undefined && !session.outer) writeUsage(entries, asOwnInstall(usage), session);
  await entries.flush();
  return locked;
}
