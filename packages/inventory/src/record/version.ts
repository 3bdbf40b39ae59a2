import type { Session } from '#core';
import type { Entries } from './entries.ts';
import { isStep, readInstallEntry, writeInstallEntry } from './install-entries.ts';

/** What the record says of an install's version. docs/record.md describes it. */
export interface VersionEntry {
  /** The name of the plan that wrote it. */
  readonly plan?: string | undefined;
  readonly description?: string | undefined;
  /** That of the last `up` that succeeded. */
  readonly version?: string | undefined;
  /** When the install last came to rest at that version, in ISO 8601. */
  readonly since?: string | undefined;
  /** It was installed before the plan had a version. */
  readonly predates?: true | undefined;
  readonly begun?: BegunVersion | undefined;
}

/** A version that has been begun since the last `up` that succeeded. */
interface BegunVersion {
  readonly version: string;
  /** Those of its steps that have changed something. */
  readonly steps: readonly string[];
  /** Those of them that `installed()` gates, and that have succeeded. */
  readonly finished?: readonly string[];
}

export function readVersion(entries: Entries, session: Pick<Session, 'secrets'>): VersionEntry {
  const stored: VersionEntry = readInstallEntry(entries, 'version', session);
  const hasNone = stored.version === undefined && stored.begun === undefined;
  return hasNone && isInstalled(entries.all) ? { ...stored, predates: true } : stored;
}

export function writeVersion(entries: Entries, entry: VersionEntry, session: Pick<Session, 'secrets'>): void {
  const { plan, description, version, since, predates, begun } = entry;
  // Without a version under way, the steps themselves show that an install predates versions.
  const fields = { plan, description, version, since, predates: begun && predates, begun };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const saysAnything = (description ?? version ?? begun) !== undefined;
  writeInstallEntry(entries, 'version', saysAnything ? Object.fromEntries(given) : {}, session);
}

/** Whether any step is there that `down` has not removed. */
export function isInstalled(entries: readonly { step: string; removed?: boolean }[]): boolean {
  return entries.some((entry) => isStep(entry) && !entry.removed);
}
