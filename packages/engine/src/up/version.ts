import { Preview, type Node, type Run, type Session, type StepMemory } from '#core';
import { INSTALL_ENTRIES, isStep } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { peekAtVersion } from '../session/peek.ts';
import { recordLate } from '../session/recorded-inputs.ts';

export async function recallVersion(nodes: readonly Node[], session: Session): Promise<void> {
  const { version } = kubernetesOf(session).record;
  if (!version.matters) return;
  // The cluster may only be stopped. A run decides again once it has the lock.
  const peeked = await peekAtVersion(new Preview(nodes, session, { isSilent: true })).catch(() => undefined);
  await version.see(peeked?.entries);
}

/** Refuses a run that does not fit the installed version, before any step starts. */
export async function checkVersion({ nodes, session }: Run): Promise<void> {
  const { record, clusters } = kubernetesOf(session);
  const { version, store } = record;
  const { action } = session.settings;
  if (action) record.history.action = action.name;
  // A plan without a record has no install to go by.
  if (!version.matters || !record.inputsCluster) return;
  const preview = new Preview(nodes, session, { isSilent: true });
  if (action) {
    // A cluster that is down must not pass for one on which nothing is installed.
    await session.platform.preflight(nodes, session.halted);
    await version.see((await peekAtVersion(preview))?.entries);
  }
  if (version.refusal) throw version.refusal;

  // Another run may be under way, and its end decides what this one is: an upgrade, or nothing.
  const mustLock = action !== undefined || (version.isAsked && version.decision.moves);
  const peeked = mustLock ? await peekAtVersion(preview).catch(() => undefined) : undefined;
  if (peeked?.entries.all.some(isStep)) {
    await clusters.reach(peeked.connection, session.halted);
    await version.see((await store.open(peeked.connection)).entries);
  }
  version.assertAllowed();
}

/** A task shows no changes, so it counts from its start. */
export async function noteTask(
  { step: { id, definition, common } }: Node,
  memory: StepMemory | undefined,
  session: Session,
): Promise<StepMemory | undefined> {
  const mayBeDone = common.once === true && memory?.memo !== undefined;
  if (!definition.diff && !definition.passive && !mayBeDone)
    await kubernetesOf(session).record.version.noteStep(id);
  return memory;
}

/** Records the plan's version as installed, after a whole run that has succeeded. */
export async function settleVersion(run: Run): Promise<void> {
  const { record } = kubernetesOf(run.session);
  if (run.session.settings.only) return;
  const locked = await (record.inputsRecord ?? (record.version.decision.moves ? recordLate(run) : undefined));
  const move = locked && record.version.settle(locked.entries);
  if (move) record.history.note(INSTALL_ENTRIES.version, 'update', `Version/${move}`);
}
