import { abandonOnAbort, hasPlaceholder, toArray, withTimeLimit } from '#core';
import { isLocal } from '#helm';
import { areRemote, loadManifests } from '../objects/load.ts';
import { asMisspelling, misspeltVariablesIn, refuseMisspelt } from '../objects/misspelt.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { proposeCurrentRelease } from '../release/current-chart.ts';
import { ChartSource } from '../release/source.ts';
import type { Desired, DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';

// A step that cannot be proposed yet may still show a misspelt name. Each check here resolves to that refusal, or
// to nothing: any other error is for the step's own turn.

/** A repository that is still to be started must not hold up the run. */
const LOOK_AHEAD_MS = 5000;

/** For a chart that an earlier step may publish. If that very version is there already, it has its say. */
export async function checkSpellingAhead(
  release: DesiredRelease,
  context: FullContext,
): Promise<VerifiedChange[] | undefined> {
  if (!mayBeMisspelt(release)) return undefined;
  return lookAhead(() => proposeCurrentRelease(release, {}, context, { hasPlaceholders: true }), context);
}

/** For a step whose namespace, release or files are not known yet. It does without those, and without the cluster. */
export function checkSpellingAlone(
  { objects, release }: Desired,
  context: FullContext,
): Promise<VerifiedChange[] | undefined> {
  const isKnown = (option: unknown) => !hasPlaceholder(JSON.stringify(option));
  const check = async () => {
    if (objects && !areRemote(objects))
      await refuseMisspelt(
        async () => misspeltVariablesIn(await loadManifests(objects, context), objects),
        context,
      );
    if (!release || !mayBeMisspelt(release)) return;
    const known = {
      ...release,
      name: isKnown(release.name) ? release.name : 'release',
      valuesFiles: toArray(release.valuesFiles).filter(isKnown),
      args: isKnown(release.args ?? []) ? release.args : undefined,
      restartOn: undefined,
    };
    await (await ChartSource.open(known, undefined, {}, context)).checkSpelling();
  };
  return lookAhead(check, context);
}

/** For a proposal that has failed, perhaps over a placeholder. It throws the error if no name is misspelt. */
export async function misspellingBehind(
  error: unknown,
  desired: Desired,
  context: FullContext,
  { hasPlaceholders }: { hasPlaceholders: boolean },
): Promise<VerifiedChange[]> {
  const refusal =
    asMisspelling(error, context) ?? (hasPlaceholders && (await checkSpellingAlone(desired, context)));
  if (refusal) return refusal;
  throw error;
}

/** Whether it has values, and its chart is the one that it will have in its turn. */
function mayBeMisspelt(release: DesiredRelease): boolean {
  const { chart, version = '', sha256, values = {}, valuesFiles, args } = release;
  const isOneVersion = /^v?\d+\.\d+\.\d+\S*$/.test(version) || /@sha256:|\d\.\d+\.\d[^/]*$/.test(chart);
  const hasValues = Object.keys(values).length > 0 || (valuesFiles ?? args) !== undefined;
  return hasValues && (isLocal(release) || isOneVersion || sha256 !== undefined);
}

function lookAhead(
  check: () => Promise<unknown>,
  context: FullContext,
): Promise<VerifiedChange[] | undefined> {
  context.fetch = (source) =>
    withTimeLimit(
      LOOK_AHEAD_MS,
      (limit) => abandonOnAbort(context.fetchApart(source), limit),
      context.signal,
    );
  return check().then(
    () => undefined,
    (error: unknown) => asMisspelling(error, context),
  );
}
