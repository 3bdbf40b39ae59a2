import type { Run } from '#core';
import { groupKind, hasStatus, isContainer, type Kube } from '#kube';
import { isStep, otherClustersIn, readInstallEntry, writeInstallEntry, type LockedRecord } from '#inventory';
import { livesInAnother } from '../session/step-cluster.ts';
import type { FullContext } from '../step/full-context.ts';

const LASTING = ['inputs', 'version'] as const;

/** The record with the inputs waits to see what the other clusters keep, unless its cluster lives in one of them. */
export function closesLast(locked: LockedRecord, output: unknown, run: Run): boolean {
  return hasInputs(locked, run) && !livesInAnother(output, run.nodes);
}

/** The inputs and the version go with the last of the data, since the next `up` must meet that knowing them. */
export async function forgetInputs(
  locked: LockedRecord,
  records: readonly LockedRecord[],
  run: Run,
  context: FullContext,
): Promise<void> {
  if (hasInputs(locked, run) && !(await leavesData(records, run, context)))
    for (const name of LASTING) writeInstallEntry(locked.entries, name, {}, run.session);
}

function hasInputs({ entries }: LockedRecord, { session }: Run): boolean {
  return LASTING.some((name) => Object.keys(readInstallEntry(entries, name, session)).length > 0);
}

async function leavesData(
  records: readonly LockedRecord[],
  { errors }: Run,
  { purge, connect }: FullContext,
): Promise<boolean> {
  if (errors.length > 0) return true;
  for (const { entries, connection } of records) {
    if (otherClustersIn(entries).length > 0) return true;
    for (const resource of entries.all.filter(isStep).flatMap(({ step }) => entries.resourcesOf(step))) {
      // What a purge leaves of these is other people's.
      if (purge && isContainer(resource)) continue;
      if (groupKind(resource) !== 'Namespace') return true;
      if (await mayHaveClaims(resource.name, connect(connection.cluster))) return true;
    }
  }
  return false;
}

/** A task or an operator may have made a claim that the record does not know. */
async function mayHaveClaims(namespace: string, kube: Kube): Promise<boolean> {
  try {
    const claims = await kube.list('persistentvolumeclaims', { namespace });
    return claims.some(({ metadata }) => !metadata.deletionTimestamp);
  } catch (error) {
    if (hasStatus(error, 403)) return true;
    throw error;
  }
}
