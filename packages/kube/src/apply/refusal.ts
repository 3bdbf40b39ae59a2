import { adviceFor, count, forAuthor, listSome, SlipwayError } from '#core';
import { describeRef, type ObjectRef } from '../objects/object.ts';

/** What a new CRD would erase from the resources that are stored. */
export interface Erasure {
  readonly fields: readonly string[];
  readonly versions: readonly string[];
  /** The resources that have them. None, where they could not be listed. */
  readonly users: readonly ObjectRef[];
  /** Why they could not be. */
  readonly unlisted?: string;
}

/** Why an object may not be applied. */
export type ApplyRefusal =
  | { readonly code: 'scaled-away'; readonly claims: readonly string[] }
  /** It is someone else's, or that of the installs `owners`, and these fields would change. */
  | { readonly code: 'foreign'; readonly fields: readonly string[]; readonly owners: readonly string[] }
  /** A release would come to list what is not its own, and may be part of this other release. */
  | { readonly code: 'taken'; readonly release: ObjectRef | undefined }
  | { readonly code: 'orphaned' }
  | { readonly code: 'drops'; readonly fields: readonly string[]; readonly needs: 'prune' | 'purge' }
  | ({ readonly code: 'erases' } & Erasure);

export function applyError(refusal: ApplyRefusal): SlipwayError {
  switch (refusal.code) {
    case 'scaled-away':
      return scalingRefusal(refusal.claims);
    case 'foreign': {
      const change = `this would change ${listSome(refusal.fields, 5)}`;
      return new SlipwayError(
        'CONFLICT',
        refusal.owners.length > 0
          ? `it is owned by "${refusal.owners.join('" and "')}", and ${change}. ${forAuthor('Give it another name or namespace, or set "force: true".')}`
          : `this install did not make it, and ${change}. ${adviceFor('Give it another name or namespace. To take it over, set "adopt: true" or pass --adopt.', { can: 'To take it over, pass --adopt.', vendor: 'Give it another name or namespace.' })}`,
      );
    }
    case 'taken':
      return new SlipwayError(
        'CONFLICT',
        `it exists already, and is ${refusal.release ? `part of ${describeRef(refusal.release)}` : 'not part of the release'}. ${adviceFor('Set "adopt: true" to make it part of the release.', { can: 'Pass --adopt to make it part of the release.', vendor: 'Set "adopt: true".' })}`,
      );
    case 'orphaned':
      return new SlipwayError(
        'CONFLICT',
        'it was orphaned by "down --orphan", so another tool may look after it now. To take it back, pass --adopt.',
      );
    case 'drops':
      return new SlipwayError(
        'CONFLICT',
        `taking it over would remove what the plan does not set: ${listSome(refusal.fields, 20)}. ${adviceFor(`Add that to the plan, or pass --${refusal.needs} to remove it.`, { can: `Pass --${refusal.needs} to remove it.`, vendor: 'Add that to the plan.' })}`,
      );
    case 'erases':
      return new SlipwayError('NEEDS_PURGE', describeErasure(refusal));
  }
}

function scalingRefusal(claims: readonly string[]): SlipwayError {
  return new SlipwayError(
    'NEEDS_PURGE',
    `with "whenScaled: Delete", scaling it down deletes the claims ${listSome(claims, 3)}, which only --purge allows. ${forAuthor('To keep them, set "whenScaled: Retain".')}`,
  );
}

function describeErasure({ fields, versions, users, unlisted }: Erasure): string {
  const dropped = listSome([...versions.map((name) => `the version ${name}`), ...fields], 5);
  const use =
    unlisted === undefined
      ? `That is in use by ${count(users.length, 'resource')}: ${listSome(users.map(describeRef), 3)}`
      : `That may be in use, since its resources cannot be listed: ${unlisted.replace(/\.$/, '')}`;
  return `the new definition drops ${dropped}. ${use}. Pass --purge to drop it anyway.`;
}
