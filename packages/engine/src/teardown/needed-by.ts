import { isSlipwayError, type Session } from '#core';
import { installOfOwner, refusalOf, type LockedRecord } from '#inventory';
import { installRef, peekAtInstall } from '../session/needed-install.ts';
import { readUsage } from '../session/usage.ts';

/** Refuses to remove an install that another has as a prerequisite. One whose record no longer says so does not count. */
export async function assertNotNeeded(
  { install, connection, entries }: Pick<LockedRecord, 'install' | 'connection' | 'entries'>,
  session: Session,
  fate: 'removed' | 'orphaned' = 'removed',
): Promise<void> {
  const installs: string[] = [];
  for (const [annotation, instance] of Object.entries(readUsage(entries, session).users)) {
    const theirs = await peekAtInstall(installOfOwner(annotation, instance), connection, session).catch(
      (error: unknown) => {
        if (!isSlipwayError(error) || error.code !== 'FORBIDDEN') throw error;
      },
    );
    if (!theirs || theirs.find(installRef(install))) installs.push(instance);
  }
  if (installs.length > 0)
    throw refusalOf({ code: 'needed', installs }, `"${install.instance}" is not ${fate}: `);
}
