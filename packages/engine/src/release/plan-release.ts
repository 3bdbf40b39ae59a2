import { adviceFor, forAuthor, listSome, SlipwayError } from '#core';
import { describeRef, type ObjectRef } from '#kube';
import type { ChartId } from '#helm';
import { describeReason, refusalOf, type Reason } from '#inventory';
import type { Downgrade } from './downgrade.ts';

/** The release as Helm has stored it, against what the step wants. */
export interface ReleaseState {
  readonly isDeployed: boolean;
  /** The deployed revision was made from just this chart and these values. */
  readonly isSame: boolean;
  /** An object has drifted, or a repair has been cut off. */
  readonly needsRepair: boolean;
  /** The other installs that own it. */
  readonly sharers: readonly string[];
  /** It exists, and this install does not own it. */
  readonly theirs?: Theirs | undefined;
  readonly downgrade?: Downgrade | undefined;
}

export interface Theirs {
  readonly chart: ChartId;
  /** The step's chart, if that could be read. */
  readonly wanted: ChartId | undefined;
  /** The keys of the values that it has, and that the step does not give. */
  readonly dropped: readonly string[];
  /** It was this install's until `down --orphan`. */
  readonly isOrphaned?: boolean;
}

export interface ReleasePolicy {
  readonly adopt?: boolean;
  readonly force?: boolean;
  readonly prune?: boolean;
  readonly allowDowngrade?: boolean;
}

/** What only a rendering shows. Each object has a decision of its own, by `planApply`. */
export interface Effects {
  /** Keys to data that the chart would generate anew, and whose old values cannot be carried over. */
  readonly regenerated?: readonly { readonly object: string; readonly path: string }[];
  readonly blockedHooks: readonly { readonly hook: ObjectRef; readonly reason: Reason }[];
  /** How many objects go, if the chart has lost its templates or renders nothing of its own accord. */
  readonly emptied: number;
  /** The objects that the old revision has, and the new one lacks. */
  readonly dropped?: readonly ObjectRef[];
}

export type Refusal =
  | { readonly code: 'shared'; readonly owners: readonly string[] }
  | ({ readonly code: 'foreign' } & Theirs)
  | { readonly code: 'orphaned' }
  | { readonly code: 'values'; readonly keys: readonly string[] }
  | { readonly code: 'other-chart'; readonly chart: string; readonly objects: readonly ObjectRef[] }
  | ({ readonly code: 'downgrade' } & Downgrade)
  | { readonly code: 'emptied'; readonly objects: number }
  | { readonly code: 'keys'; readonly fields: NonNullable<Effects['regenerated']> }
  | ({ readonly code: 'hook' } & Effects['blockedHooks'][number]);

export interface ReleaseDecision {
  readonly action: 'install' | 'upgrade' | 'repair' | 'leave';
  /** Why that action may not be taken. */
  readonly refusal?: Refusal;
}

/** What to do with a release.  */
export function planRelease(
  { isDeployed, isSame, needsRepair, sharers, theirs, downgrade }: ReleaseState,
  effects: Effects | undefined,
  { adopt, force, prune, allowDowngrade }: ReleasePolicy,
): ReleaseDecision {
  const isForeign = theirs !== undefined && sharers.length === 0 && !adopt;
  if (theirs?.isOrphaned && !adopt)
    return { action: isSame ? 'repair' : 'upgrade', refusal: { code: 'orphaned' } };
  // The drift of someone else's release is theirs too.
  if (isSame && (isForeign || !needsRepair)) return { action: 'leave' };
  const action = isSame ? 'repair' : isDeployed ? 'upgrade' : 'install';
  const refuse = (refusal: Refusal): ReleaseDecision => ({ action, refusal });
  if (isForeign) return refuse({ code: 'foreign', ...theirs });
  if (!isSame && sharers.length > 0 && !adopt && !force) return refuse({ code: 'shared', owners: sharers });
  if (theirs?.dropped.length) return refuse({ code: 'values', keys: theirs.dropped });
  if (downgrade && !allowDowngrade) return refuse({ code: 'downgrade', ...downgrade });
  if (!effects) return { action };

  const {
    emptied,
    blockedHooks: [blocked],
    dropped = [],
  } = effects;
  if (theirs && theirs.chart.name !== theirs.wanted?.name && dropped.length > 0 && !isSame && !prune)
    return refuse({ code: 'other-chart', chart: theirs.chart.name, objects: dropped });
  if (emptied > 0 && !prune) return refuse({ code: 'emptied', objects: emptied });
  if (effects.regenerated?.length) return refuse({ code: 'keys', fields: effects.regenerated });
  return blocked ? refuse({ code: 'hook', ...blocked }) : { action };
}

export function errorFor(refusal: Refusal, release: string): SlipwayError {
  switch (refusal.code) {
    case 'shared':
      return new SlipwayError(
        'CONFLICT',
        `release "${release}" is owned by "${refusal.owners.join('" and "')}" too, and this would change it. ${forAuthor('Give it another name or namespace, or set "force: true".')}`,
      );
    case 'foreign':
      return new SlipwayError(
        'CONFLICT',
        `release "${release}" exists, and this install did not make it. ${describeDifference(refusal)}. ${adviceFor('Give it another name or namespace. To take it over, set "adopt: true" or pass --adopt.', { can: 'To take it over, pass --adopt.', vendor: 'Give it another name or namespace.' })}`,
      );
    case 'orphaned':
      return new SlipwayError(
        'CONFLICT',
        `release "${release}" was orphaned by "down --orphan", so another tool may look after it now. To take it back, pass --adopt.`,
      );
    case 'values':
      return new SlipwayError(
        'CONFLICT',
        `taking over release "${release}" would drop values that it has: ${listSome(refusal.keys, 50)}. ${forAuthor('Give each of them in "values", where null removes one.')} "helm get values ${release}" shows them.`,
      );
    case 'other-chart':
      return new SlipwayError(
        'CONFLICT',
        `release "${release}" is of another chart, "${refusal.chart}", so taking it over would delete ${listSome(refusal.objects.map(describeRef), 5)}. ${adviceFor('Give it another name or namespace. If this is meant, pass --prune.', { can: 'If this is meant, pass --prune.', vendor: 'Give it another name or namespace.' })}`,
      );
    case 'downgrade':
      return new SlipwayError(
        'DOWNGRADE',
        `${refusal.isRemoved ? `the data that was kept of release "${release}" is from` : `release "${release}" has run`} ${refusal.chart} ${refusal.from}, and the plan has the lower version ${refusal.to}. Pass --allow-downgrade to go back to it.`,
      );
    case 'emptied':
      return new SlipwayError(
        'INVALID_MANIFEST',
        `the chart renders none of its own objects, so the upgrade would delete ${refusal.objects} of release "${release}". ${adviceFor('Is its templates/ folder missing? If this is meant, pass --prune.', { can: 'If this is meant, pass --prune.', vendor: 'Is its templates/ folder missing?' })}`,
      );
    case 'keys':
      return new SlipwayError(
        'NEEDS_PURGE',
        `the chart would generate ${listSome(
          refusal.fields.map(({ path, object }) => `${path} of ${object}`),
          5,
        )} anew, and the release's data may need the old value. Slipway cannot carry that over. ${adviceFor(`Give it in "values", restore its Secret if that was deleted, or pass --rotate with the step's id to replace it.`, { can: `Restore its Secret if that was deleted, or pass --rotate ${release} to replace it.`, vendor: 'Give it in "values".' })}`,
      );
    case 'hook':
      return new SlipwayError(
        refusalOf(refusal.reason).code,
        `the chart has a hook that would replace ${describeRef(refusal.hook)}, but ${describeReason(refusal.reason)}. ${forAuthor(`Turn that hook off in the chart's values, or set args: ['--no-hooks'].`)}`,
      );
  }
}

/** Whether it has another chart than the step's, or another version of it. */
export function isOtherChart({ chart, wanted = chart }: Pick<Theirs, 'chart' | 'wanted'>): boolean {
  return chart.name !== wanted.name || chart.version !== wanted.version;
}

function describeDifference({ chart, wanted = chart, dropped }: Theirs): string {
  if (isOtherChart({ chart, wanted }))
    return `It has the chart ${chart.name} ${chart.version}, and the plan has ${wanted.name} ${wanted.version}`;
  return dropped.length > 0
    ? `It has values that the plan does not give: ${listSome(dropped, 10)}`
    : 'Its values or its objects are not those of the plan';
}
