import { describeMismatch, mismatches } from './differences.ts';
import { idOf, isOfRelease, objectsOf } from './documents.ts';
import { KNOWN_DIFFERENCES } from './known-differences.ts';
import type { Stage } from './scenario.ts';
import type { Observation, Side } from './side.ts';
import type { Snapshot } from './snapshot.ts';

/** Sorts the differences of each stage into the known and the unexpected. */
export function judge(
  stages: readonly Stage[],
  [theirs, { observations }]: readonly [Side, Side],
  snapshots: { helm: readonly Snapshot[]; slipway: readonly Snapshot[] },
) {
  const unexpected = new Map<string, string>();
  const known = new Set<string>();
  for (const [index, stage] of stages.entries()) {
    const [helm, slipway] = [snapshots.helm[index], snapshots.slipway[index]];
    if (!helm || !slipway) break;
    const title = `stage ${index + 1}, ${stage.action} by ${stage.by}`;
    // All that follows would differ too.
    if (helm.outcome !== slipway.outcome) {
      unexpected.set(
        'outcome',
        `${title}: Helm alone has ${helm.outcome}. Here: ${observations[index]?.error ?? 'no error'}`,
      );
      break;
    }
    const kept = observations.slice(0, index + 1).flatMap((observation) => observation.kept ?? []);
    const hasFailed = stages.slice(0, index).some(({ action }) => action === 'failed upgrade');
    const aftermath = aftermathIn(hasFailed ? theirs.observations[index] : undefined);
    for (const mismatch of mismatches(helm, slipway)) {
      const sighted = { ...mismatch, ...aftermath, stage, kept, snapshots: { helm, slipway } };
      const name = KNOWN_DIFFERENCES.find(({ matches }) => matches(sighted))?.name;
      const text = describeMismatch(mismatch);
      if (name) known.add(name);
      else if (!unexpected.has(text)) unexpected.set(text, `${title}: ${text}`);
    }
  }
  return { unexpected: [...unexpected.values()], known: [...known] };
}

/** `forgotten`: objects of the release that its deployed revision does not name, and that no policy keeps. */
function aftermathIn(observation: Observation | undefined) {
  const { releases = [], objects = [] } = observation ?? {};
  const deployed = releases.find(({ release }) => release.info.status === 'deployed');
  const declared = Object.fromEntries(
    objectsOf(deployed?.release.manifest ?? '').map((one) => [idOf(one), one]),
  );
  const forgotten = objects
    .filter((object) => isOfRelease(object) && !object.metadata.annotations?.['helm.sh/resource-policy'])
    .map(idOf)
    .filter((id) => !(id in declared));
  return { declared, forgotten };
}
