import type { Session } from '#core';
import type { Connection, ObjectRef } from '#kube';
import { installOf, RecordStore, type Entries, type Install, type LockedRecord } from '#inventory';
import { PREREQUISITE_KIND } from './shared-installs.ts';

/** Stands for another plan's install in the record of a plan that needs it. */
export const INSTALL_KIND = { ...PREREQUISITE_KIND, kind: 'Install' };

export function installRef({ instance, stateNamespace }: Install): ObjectRef {
  const isUsual = stateNamespace === installOf(instance).stateNamespace;
  return { ...INSTALL_KIND, name: instance, ...(!isUsual && { namespace: stateNamespace }) };
}

export function installAt({ name, namespace }: ObjectRef): Install {
  return installOf(name, namespace);
}

/** Another install's record as it is now. It takes no lock. */
export function peekAtInstall(install: Install, connection: Connection, session: Session): Promise<Entries> {
  return new RecordStore(session, install, undefined).peek(connection);
}

export async function withLockOf<T>(
  install: Install,
  connection: Connection,
  session: Session,
  work: (locked: LockedRecord) => Promise<T>,
): Promise<T> {
  const store = new RecordStore(session, install, undefined);
  const locked = await store.open(connection);
  return work(locked).finally(() => store.close(locked));
}
