import { forAuthor, listSome, SlipwayError, type ErrorCode } from '#core';
import { describeRef, type ObjectRef } from '#kube';
import { isOrphaned } from '../ownership/install.ts';

/** Why something that is no longer wanted stays. */
export type Reason =
  | { readonly code: 'found' | 'name-taken' | 'disowned' | 'data' | 'left-release' }
  | { readonly code: 'in-release'; readonly release: ObjectRef }
  | { readonly code: 'shared' | 'others'; readonly owners: readonly string[] }
  | {
      readonly code: 'occupied' | 'in-use' | 'owns-data' | 'owns-used' | 'belongs-with' | 'operator';
      readonly objects: readonly ObjectRef[];
    }
  /** `unlisted` holds even under a purge, which `unchecked` does not. */
  | { readonly code: 'unlisted' | 'unchecked'; readonly error: string }
  | { readonly code: 'needed' | 'data-of'; readonly installs: readonly string[] }
  | { readonly code: 'comes-before'; readonly step: string }
  | { readonly code: 'idle'; readonly isInPlan: boolean }
  | { readonly code: 'own-work'; readonly step: string; readonly isCertain: boolean }
  | { readonly code: 'left-namespace'; readonly namespace: string }
  | { readonly code: 'empty-file'; readonly file: string }
  /** A handler's own, about something that is no object. */
  | { readonly code: 'other'; readonly text: string; readonly error?: ErrorCode };

export function describeReason(reason: Reason): string {
  const names = 'objects' in reason ? listSome(reason.objects.map(describeRef), 3) : '';
  switch (reason.code) {
    case 'found':
      return 'it was there before, and Slipway did not make it';
    case 'name-taken':
      return 'another object has taken its name, and Slipway did not make that one';
    case 'disowned':
      return "it no longer carries this install's ownership annotation";
    case 'data':
      return 'only --purge deletes it';
    case 'in-release':
      return `it now belongs to ${describeRef(reason.release)}`;
    case 'shared':
      return `it is also owned by ${quoted(reason.owners)}`;
    case 'others':
      return `it is owned by ${quoted(reason.owners)}, and not by this install`;
    case 'occupied':
      return `it would take other objects with it: ${names}`;
    case 'unlisted':
      return `what it would take with it, or what uses it, could not be listed: ${reason.error}`;
    case 'unchecked':
      return `deleting it might lose data, and only --purge deletes it without a check. The check failed: ${reason.error}`;
    case 'belongs-with':
      return `it belongs with ${names}, and stays as long as that does`;
    case 'operator':
      return `its step has the operator of ${names}, and stays as long as that does`;
    case 'needed':
      return reason.installs.every(isOrphaned)
        ? `it is a prerequisite of ${quoted(reason.installs)}. Once that no longer needs it, remove its "needs.slipway" annotation`
        : `it is a prerequisite of ${quoted(reason.installs)}. Remove ${reason.installs.length > 1 ? 'those installs' : 'that install'} first`;
    case 'data-of':
      return `it may hold data of ${quoted(reason.installs)}, and only a purge of that deletes it`;
    case 'comes-before':
      return `the step "${reason.step}" stays, and needs it`;
    case 'in-use':
      return `it is in use by ${names}`;
    case 'owns-data':
      return `it owns ${names}, which would go with it, and which only --purge deletes`;
    case 'owns-used':
      return `it owns ${names}, which would go with it, and which someone else uses`;
    case 'idle':
      return `its step ${reason.isInPlan ? 'no longer runs in this cluster' : 'is no longer in the plan'}`;
    case 'own-work':
      return reason.isCertain
        ? `its step is skipped because "${reason.step}" finds it installed. ${forAuthor('To remove it, set "when: false"')}`
        : `its step is skipped, perhaps only because "${reason.step}" finds it installed. Pass --prune to remove it`;
    case 'left-namespace':
      return `its step has left the namespace "${reason.namespace}"`;
    case 'left-release':
      return 'its step no longer names this release';
    case 'empty-file':
      return `${reason.file} holds no objects now`;
    case 'other':
      return reason.text;
  }
}

/** What stays for such a reason is reported, and the run goes on. Any other that a handler gives ends the run. */
export function staysQuietly({ code }: Reason): boolean {
  return code !== 'other';
}

/** The error for a run that cannot go on while something stays. `lead` says what was to happen. */
export function refusalOf(reason: Reason, lead = ''): SlipwayError {
  const needsPurge = ['data', 'owns-data', 'unchecked'].includes(reason.code);
  const code =
    reason.code === 'other' ? (reason.error ?? 'NEEDS_PURGE') : needsPurge ? 'NEEDS_PURGE' : 'CONFLICT';
  return new SlipwayError(code, `${lead}${describeReason(reason)}.`);
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(' and ');
}
