import { isDeepStrictEqual } from 'node:util';
import { SlipwayError } from '#core';
import { refOf, type KubeObject } from '#kube';
import {
  deployedIn,
  objectsOf,
  presentIn,
  releaseFlagsIn,
  type HelmRelease,
  type ReleaseFlags,
  type Revision,
} from '#helm';
import { proposeObjects, type ObjectChanges } from '../objects/propose.ts';
import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import { compareWithBase } from './compare.ts';
import { NO_CRDS, proposeCrds, unchangedCrds, type CrdChanges } from './crds.ts';
import { findDrift } from './drift.ts';
import { hookOwnership, proposeHooks, type HookChange } from './hooks.ts';
import type { NextRevision } from './next-revision.ts';
import { listedIn, partsOf } from './parts.ts';
import {
  isOtherChart,
  planRelease,
  type Effects,
  type ReleaseDecision,
  type ReleasePolicy,
} from './plan-release.ts';
import { watchReads } from './reads.ts';
import { readHistory, type Recovery } from './recover.ts';
import { keyOfObject, Release, type Notes } from './release.ts';
import { ChartSource, type ChartMemory } from './source.ts';
import { baseIn, isAsNoted, standingOf } from './standing.ts';

/** The part of a change set that is about a release. */
export interface ReleaseChange extends ReleaseDecision {
  readonly options: DesiredRelease;
  readonly flags: ReleaseFlags;
  readonly recovery: Recovery;
  /** There is none where the release itself is refused. */
  readonly content?: Content;
}

export interface Content {
  /** The revision that is to be deployed. For `leave` and `repair`, it is the one that is deployed now. */
  readonly next: HelmRelease;
  readonly isOwn: boolean;
  readonly crds: CrdChanges;
  readonly objects: ObjectChanges;
  readonly hooks: readonly HookChange[];
  readonly drifted: readonly KubeObject[];
  /** A Job with a time to live that is missing has succeeded, although nobody has seen that. */
  readonly jobsHaveRun: boolean;
  /** What the record is to say of the release. */
  readonly notes: Notes;
  readonly warnings: readonly string[];
}

/** Reads a release and its objects, has Helm render the chart if that has changed, and decides. It changes nothing. */
export async function proposeRelease(
  desired: DesiredRelease,
  memory: ChartMemory,
  context: FullContext,
  { hasPlaceholders = false } = {},
): Promise<ReleaseChange> {
  if (context.rotate.length > 0 && context.rotate !== 'all')
    throw new SlipwayError(
      'INVALID_OPTION',
      `a chart's generated values are renewed together. Pass --rotate ${context.id}.`,
    );
  const release = new Release(desired.name, context);
  const recovery = await readHistory(release);
  const { history } = recovery;
  const source = await ChartSource.open(
    desired,
    deployedIn(history)?.release.chart.metadata,
    memory,
    context,
  );
  const { options } = source;
  const policy: ReleasePolicy = { ...context, adopt: options.adopt, force: options.force };
  const head = { options, recovery, flags: releaseFlagsIn(source.chart.flags) };

  const [notes, digest] = [await release.notes(), await source.digest()];
  const { base, isInRepair } = baseIn(history, notes);
  const isNoted = base !== undefined && (await isAsNoted(base, digest, source, release));
  const unrendered = {
    ...(await standingOf(source, history, { isSame: isNoted }, release)),
    needsRepair: isInRepair,
  };
  const early = planRelease(unrendered, undefined, policy);
  // Whatever Helm would find wrong with the chart, it is not why the step stops.
  const isRuledOut =
    early.refusal?.code === 'downgrade' || (early.refusal?.code === 'foreign' && isOtherChart(early.refusal));
  const isChecked = isNoted && notes.isSpeltRight === true;
  if (!isChecked && !isRuledOut) await source.checkSpelling();
  if (hasPlaceholders || isRuledOut) return { ...head, ...early };

  const { rendered, same, reads, isOutdated } = await compareWithBase(base, isNoted, {
    source,
    history,
    release,
  });
  watchReads(release, reads);
  // The installs that share a release all want this chart and these values.
  const allowed = isOutdated ? { ...policy, force: true } : policy;
  const standing = rendered
    ? await standingOf(source, history, { isSame: !!same, next: rendered.next }, release)
    : unrendered;
  const first = planRelease({ ...standing, needsRepair: true }, undefined, allowed);
  if (first.refusal) return { ...head, ...first };

  const next = same?.release ?? (rendered as NextRevision).next;
  const [crds, { objects: proposed, isOwn }] = await Promise.all([
    rendered?.crds ?? storedCrds(next, notes, source, context),
    proposeParts(next, history, options, release),
  ]);
  // Without a record, or without waiting, nobody has seen how a Job ended.
  const jobsHaveRun = options.wait === false || (!!same && notes.digest === undefined);
  const drift = first.action === 'repair' ? await findDrift(proposed, { jobsHaveRun }, context) : undefined;
  const state = { ...standing, needsRepair: isInRepair || Boolean(drift?.drifted.length) };
  const { action } = planRelease(state, undefined, allowed);

  const operation = action === 'install' ? 'install' : 'upgrade';
  const events =
    action !== 'leave' && head.flags.runsHooks ? ([`pre-${operation}`, `post-${operation}`] as const) : [];
  const ownership =
    events.length > 0 && (await hookOwnership((deployedIn(history) ?? history.at(-1))?.release, release));
  const hooks = ownership ? await proposeHooks(events, next, ownership, release) : [];
  const objects = drift?.objects ?? proposed;
  const effects =
    rendered && !same ? await effectsOf(rendered, { objects, hooks, history }, release) : undefined;
  const content: Content = {
    next,
    isOwn,
    crds,
    objects,
    hooks,
    drifted: drift?.drifted ?? [],
    jobsHaveRun,
    notes: {
      digest,
      ...(rendered?.notes ?? { transformed: notes.transformed, crdFiles: notes.crdFiles }),
      reads,
      isSpeltRight: isChecked || context.validates,
    },
    warnings: [...(same ? [] : (rendered?.warnings ?? [])), ...(drift?.warnings ?? [])],
  };
  return { ...head, ...planRelease(state, effects, allowed), content };
}

/** What a revision's objects need, under the rules for every object. */
export async function proposeParts(
  next: HelmRelease,
  history: readonly Revision[],
  options: DesiredRelease,
  release: Release,
) {
  const { adopt, force, recreate, ignoreFields } = options;
  const present = presentIn(history);
  const wasOwn = !present || release.isOwned(present) || release.otherOwners(present).length > 0;
  const partOf = {
    ref: release.ref,
    isOwn: wasOwn || adopt === true,
    listed: await listedIn(history, release),
  };
  // Once the release is ours, `adopt` has done its work, and a controller's fields are its own again.
  const rules = { adopt, force: force ?? (adopt && !wasOwn), recreate, ignoreFields, partOf };
  return {
    objects: await proposeObjects(await partsOf(next, release), rules, release.context),
    isOwn: partOf.isOwn,
  };
}

/** The CRDs of a chart that has not changed. */
async function storedCrds(
  stored: HelmRelease,
  notes: Notes,
  source: ChartSource,
  context: FullContext,
): Promise<CrdChanges> {
  const known = notes.hasCrds ? await unchangedCrds(notes, source.options, context) : NO_CRDS;
  return (
    known ??
    proposeCrds(
      await source.renderer.enabledAmong(await source.crdFiles(), stored),
      source.options,
      context,
      stored,
    )
  );
}

async function effectsOf(
  { next, lost }: NextRevision,
  { objects, hooks, history }: Pick<Content, 'objects' | 'hooks'> & { history: readonly Revision[] },
  release: Release,
): Promise<Effects> {
  const deployed = deployedIn(history)?.release;
  const staying = new Set(objects.changes.map(({ object }) => keyOfObject(object)));
  const old = deployed ? await partsOf(deployed, release) : [];
  const dropped = old.flatMap(({ object }) => (staying.has(keyOfObject(object)) ? [] : refOf(object)));
  return {
    regenerated: release.context.purge ? [] : lost,
    blockedHooks: hooks.flatMap(({ object, refusal }) =>
      refusal ? { hook: refOf(object), reason: refusal } : [],
    ),
    emptied: deployed && isEmptied(deployed, next) ? dropped.length : 0,
    dropped,
  };
}

/** Values may turn a whole chart off. With none, or with the same as before, it is the chart that has lost something. */
function isEmptied(deployed: HelmRelease, next: HelmRelease): boolean {
  const hasTemplates = ({ chart }: HelmRelease) =>
    chart.templates?.some(({ name }) => !/\/(_[^/]*|NOTES\.txt)$/.test(name));
  const values = next.config ?? {};
  const isByValues = Object.keys(values).length > 0 && !isDeepStrictEqual(values, deployed.config);
  const isBlank = objectsOf(next).length === 0 && !next.hooks?.length;
  return Boolean(hasTemplates(deployed) && !hasTemplates(next)) || (isBlank && !isByValues);
}
