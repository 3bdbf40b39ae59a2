import { Preview, type Node, type Run, type Session } from '#core';
import { isStep, readInstallEntry, writeInstallEntry, type LockedRecord } from '#inventory';
import { peekAt } from './peek.ts';
import { kubernetesOf } from './kubernetes.ts';

/** The inputs that earlier runs were given, read without the lock. */
export async function recordedInputs(
  nodes: readonly Node[],
  session: Session,
): Promise<Readonly<Record<string, unknown>>> {
  const { inputsCluster } = kubernetesOf(session).record;
  const peeked = inputsCluster && (await peekAt(inputsCluster.output, new Preview(nodes, session)));
  return peeked ? readInstallEntry(peeked.entries, 'inputs', session) : {};
}

/** Brings the recorded inputs up to date once every step is ready. */
export async function settleInputs(run: Run): Promise<void> {
  const { session } = run;
  const locked = await (kubernetesOf(session).record.inputsRecord ??
    (session.inputs.hasChosen ? recordLate(run) : undefined));
  if (!locked || session.settings.only) return;
  const recorded = readInstallEntry(locked.entries, 'inputs', session);
  writeInstallEntry(locked.entries, 'inputs', session.inputs.toFinalRecord(recorded), session);
}

/** No step has run in the cluster that keeps the inputs, and those that ran elsewhere have used them all the same. */
export async function recordLate({ nodes, session, results }: Run): Promise<LockedRecord | undefined> {
  const { record } = kubernetesOf(session);
  const { inputsCluster, store } = record;
  if (!inputsCluster || store.locked.length === 0) return undefined;
  const preview = new Preview(nodes, session, { results, isSilent: true });
  const peeked = await peekAt(inputsCluster.output, preview).catch(() => undefined);
  return peeked?.entries.all.some(isStep)
    ? record.recordInputs(await store.open(peeked.connection))
    : undefined;
}
