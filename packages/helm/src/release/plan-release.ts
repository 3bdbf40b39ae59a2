import { listSome, SlipwayError } from '#core';
import { describeRef, scalingRefusal, type ObjectRef } from '#kube';
import { describeReason, refusalOf, type Reason } from '#inventory';
import { describeLoss, type Deletions } from './deletions.ts';

/** The release as Helm has stored it, against what the step wants. */
export interface ReleaseState {
  readonly isDeployed: boolean;
  /** The deployed revision was made from just this chart and these values. */
  readonly isSame: boolean;
  /** An object has drifted, or a repair has been cut off. */
  readonly needsRepair: boolean;
  /** The other installs that own it. */
  readonly sharers: readonly string[];
}

/** What Helm would do on the way, which only a rendering shows. */
export interface Effects {
  readonly lost: Deletions['lost'];
  /** Keys to data that the chart would generate anew, and whose old values cannot be carried over. */
  readonly regenerated?: readonly { readonly object: string; readonly path: string }[];
  readonly blockedHooks: readonly { readonly hook: ObjectRef; readonly reason: Reason }[];
  readonly scaledAway: { readonly set: ObjectRef; readonly claims: readonly string[] } | undefined;
  /** How many objects go, if the chart has lost its templates or renders nothing of its own accord. */
  readonly emptied: number;
}

export type Refusal =
  | { readonly code: 'shared'; readonly owners: readonly string[] }
  | { readonly code: 'emptied'; readonly objects: number }
  | { readonly code: 'data'; readonly lost: Deletions['lost'] }
  | { readonly code: 'keys'; readonly fields: NonNullable<Effects['regenerated']> }
  | ({ readonly code: 'hook' } & Effects['blockedHooks'][number])
  | ({ readonly code: 'scaled-away' } & NonNullable<Effects['scaledAway']>);

export interface ReleaseDecision {
  readonly action: 'install' | 'upgrade' | 'repair' | 'leave';
  /** Why that action may not be taken. */
  readonly refusal?: Refusal;
}

/** What to do with a release. `up` carries it out, and `diff` shows it. */
export function planRelease(
  { isDeployed, isSame, needsRepair, sharers }: ReleaseState,
  effects: Effects | undefined,
  { takesOver, prune }: { readonly takesOver: boolean; readonly prune: boolean },
): ReleaseDecision {
  if (isSame && !needsRepair) return { action: 'leave' };
  const action = isSame ? 'repair' : isDeployed ? 'upgrade' : 'install';
  const refuse = (refusal: Refusal): ReleaseDecision => ({ action, refusal });
  if (!isSame && sharers.length > 0 && !takesOver) return refuse({ code: 'shared', owners: sharers });
  if (!effects) return { action };

  const {
    emptied,
    lost,
    blockedHooks: [blocked],
    scaledAway,
  } = effects;
  if (emptied > 0 && !prune) return refuse({ code: 'emptied', objects: emptied });
  if (lost.length > 0) return refuse({ code: 'data', lost });
  if (effects.regenerated?.length) return refuse({ code: 'keys', fields: effects.regenerated });
  if (blocked) return refuse({ code: 'hook', ...blocked });
  return scaledAway ? refuse({ code: 'scaled-away', ...scaledAway }) : { action };
}

export function errorFor(refusal: Refusal, release: string): SlipwayError {
  switch (refusal.code) {
    case 'shared':
      return new SlipwayError(
        'CONFLICT',
        `release "${release}" is owned by "${refusal.owners.join('" and "')}" too, and this would change it. Give it another name or namespace, or set "force: true".`,
      );
    case 'emptied':
      return new SlipwayError(
        'INVALID_MANIFEST',
        `the chart renders none of its own objects, so Helm would delete ${refusal.objects} of release "${release}". Is its templates/ folder missing? If this is meant, pass --prune.`,
      );
    case 'data':
      return new SlipwayError('NEEDS_PURGE', `${describeLoss(refusal.lost)}.`);
    case 'keys':
      return new SlipwayError(
        'NEEDS_PURGE',
        `the chart would generate ${listSome(
          refusal.fields.map(({ path, object }) => `${path} of ${object}`),
          5,
        )} anew, and the release's data may need the old value. Slipway cannot carry that over. Give it in "values", or pass --purge to replace it.`,
      );
    case 'hook':
      return new SlipwayError(
        refusalOf(refusal.reason).code,
        `Helm would delete ${describeRef(refusal.hook)}, since the chart has a hook of that name, but ${describeReason(refusal.reason)}. Turn that hook off in the chart's values, or set args: ['--no-hooks'].`,
      );
    case 'scaled-away':
      return new SlipwayError(
        'NEEDS_PURGE',
        `${describeRef(refusal.set)}: ${scalingRefusal(refusal.claims).message}`,
      );
  }
}
