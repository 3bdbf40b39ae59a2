import { commandLine, knownAfter, optionsOf, SlipwayError, type Preview } from '#core';
import { isInstalled, readInstallEntry } from '#inventory';
import { homeEntries, kubernetesOf, reachClusters } from '../session/kubernetes.ts';
import { findRecords } from '../session/recorded-step.ts';
import { NOTES_KEY, type StoredNotes } from '../up/outputs.ts';

/** The plan's notes from the cluster as it is now, or else as the last run has shown them. */
export async function readNotes(preview: Preview, reveal: boolean): Promise<string> {
  const { session, evaluator } = preview;
  const { plan, settings, secrets } = session;
  const { notes } = optionsOf(plan);
  if (notes === undefined) throw new SlipwayError('NOT_FOUND', `The plan "${plan.name}" has no notes.`);
  await reachClusters(preview);
  // A plan without a record has no install to go by.
  if (kubernetesOf(session).record.clusters.length > 0) {
    const records = [...(await findRecords(preview)).values()];
    if (!records.some(({ all }) => isInstalled(all)))
      throw new SlipwayError(
        'NOT_FOUND',
        `"${settings.instance}" is not installed, so it has no notes. "${commandLine('up')}" installs it.`,
      );
  }

  const live = await evaluator.evaluate([notes].flat());
  if (!live.unknown) {
    const join = (parts: unknown) =>
      (parts as unknown[]).filter((part) => typeof part === 'string').join('\n');
    return reveal ? join(live.value) : secrets.scrub(join(live.shown));
  }
  const entries = await homeEntries(preview);
  const stored =
    entries && (readInstallEntry(entries, 'outputs', session)[NOTES_KEY] as StoredNotes | undefined);
  if (!stored)
    throw new SlipwayError(
      'NOT_READY',
      `The notes of "${settings.instance}" are ${knownAfter(notes)}, and no run has stored them. The next "${commandLine('up')}" that succeeds shows them.`,
    );
  if (reveal && stored.hasSecrets) {
    const message = 'these notes are those of the last run, which stores them with their secrets masked';
    session.emit({ type: 'warning', id: plan.name, message });
  }
  return secrets.scrub(stored.shown);
}
