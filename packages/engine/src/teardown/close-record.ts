import { withTimeLimit, type Session } from '#core';
import {
  awaitGone,
  describeRef,
  ignoreStatus,
  kindRef,
  KubeClient,
  type Connection,
  type ObjectRef,
} from '#kube';
import {
  commitRemoval,
  describeReason,
  proposeRemoval,
  historyOf,
  INSTALL_ENTRIES,
  isOwner,
  isStep,
  leaseOf,
  otherOwners,
  removeOwner,
  saveRecord,
  type Entries,
  type Install,
  type LockedRecord,
} from '#inventory';
import type { HistoryWriter } from '../session/history-writer.ts';
import type { FullContext } from '../step/full-context.ts';

/** Whether anything of an install is in a cluster. `going`: only its namespace, which a killed run has deleted. */
export async function findTraces(
  connection: Connection,
  entries: Entries,
  install: Install,
  { halted, settings }: Session,
): Promise<'some' | 'going' | 'none'> {
  if (entries.all.length > 0) return 'some';
  const look = async (signal: AbortSignal) => {
    const kube = new KubeClient({
      connect: () => connection,
      signal,
      namespace: 'default',
      manager: install.manager,
    });
    const namespace = await kube.get(homeOf(install)).catch(ignoreStatus(403));
    if (namespace && isOwner(install, namespace))
      return namespace.metadata.deletionTimestamp ? 'going' : 'some';
    const left = await Promise.all(
      [leaseOf(install), historyOf(install)].map((ref) => kube.get(ref).catch(ignoreStatus(403))),
    );
    return left.some(Boolean) ? 'some' : 'none';
  };
  return withTimeLimit(settings.timeoutMs, look, halted);
}

/** Gives up the lock, and with an empty record its history and the namespace that it lived in. */
export async function closeRecord(
  locked: LockedRecord | undefined,
  context: FullContext,
  history?: HistoryWriter,
): Promise<void> {
  const { kube, purge, record } = context;
  const home = homeOf(record.install);
  // Its users have nothing left to use.
  if (locked?.entries.get(INSTALL_ENTRIES.users) && !locked.entries.all.some(isStep))
    locked.entries.describe({ step: INSTALL_ENTRIES.users, memo: undefined });
  if (locked) await saveRecord(locked, context);
  if (locked?.entries.all.length === 0) await history?.erase(() => kube.delete(historyOf(record.install)));
  const live = locked?.entries.all.length ? undefined : await kube.get(home).catch(ignoreStatus(403));
  if (!live || !isOwner(record.install, live)) return locked?.lock.release();

  if (!purge) {
    // The last owner stays, or nothing would say that Slipway made the namespace.
    if (otherOwners(record.install, live.metadata.annotations).length > 0)
      await removeOwner(kube, live, record.install).catch(ignoreStatus(403, 404, 409));
    return locked?.lock.release();
  }
  locked?.lock.expectDeletion();
  const { decision } = await commitRemoval(
    await proposeRemoval({ ...home, origin: 'made' }, context),
    context,
  );
  if (decision.verdict === 'keep') context.kept(describeRef(home), describeReason(decision.reason));
  if (decision.verdict !== 'delete') return locked?.lock.release();
  // The Lease goes with the namespace. Given up sooner, it could be taken by a run whose record would then go too.
  locked?.lock.abandon();
  await context.wait((waiting) => awaitGone(waiting, [{ ...home, uid: live.metadata.uid }]));
  context.removed(describeRef(home));
}

function homeOf({ stateNamespace }: Install): ObjectRef {
  return { ...kindRef('Namespace'), name: stateNamespace };
}
