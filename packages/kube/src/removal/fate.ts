import { describeRef, groupKind, isCrd, type KindRef, type KubeObject } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import { otherOwners, type Install } from '../record/install.ts';
import { isOwn, isPartOf, releaseOf } from '../record/ownership.ts';

/**
 * What becomes of something that is no longer wanted. `leave`: it is not ours, and the record forgets it.
 * `disown`: it stays for another owner. `keep`: it stays, and stays in the record for a later purge.
 */
export type Fate =
  | { readonly verdict: 'gone' }
  | { readonly verdict: 'delete' }
  | { readonly verdict: 'leave' | 'disown' | 'keep'; readonly reason: string };

export const WAS_THERE = 'it was there before, and Slipway did not make it';

/** The one policy for every deletion. It is pure, so what a namespace or a CRD would take with it is checked apart. */
export function fateOf(
  holding: Holding,
  live: KubeObject | undefined,
  install: Install,
  purge: boolean,
): Fate {
  if (!live) return { verdict: 'gone' };
  if (!isOwn(holding, live, install)) return { verdict: 'leave', reason: whyNotOwn(holding, live) };

  const release = releaseOf(live);
  if (release && holding.origin !== 'hook' && !isPartOf(live, holding.parent))
    return { verdict: 'disown', reason: `it now belongs to ${describeRef(release)}` };
  if (!purge && isPrecious(live)) return { verdict: 'keep', reason: 'only --purge deletes it' };
  return sharedWith(otherOwners(install, live.metadata.annotations)) ?? { verdict: 'delete' };
}

export function sharedWith(owners: readonly string[]): Fate | undefined {
  const names = owners.map((owner) => `"${owner}"`).join(' and ');
  return owners.length > 0 ? { verdict: 'disown', reason: `it is also held by ${names}` } : undefined;
}

/** An object with this annotation, such as a generated Secret, is deleted only by a purge. */
export const KEEP = 'slipway/keep';

/** Deleting it loses data. */
export function isPrecious(object: KubeObject): boolean {
  const isAskedFor = object.metadata.annotations?.[KEEP] === 'true' || isKeptByHelm(object);
  return isAskedFor || isContainer(object) || /^PersistentVolume(Claim)?$/.test(groupKind(object));
}

export function isKeptByHelm({ metadata }: KubeObject): boolean {
  return metadata.annotations?.['helm.sh/resource-policy']?.trim().toLowerCase() === 'keep';
}

/** Deleting it deletes other objects. */
export function isContainer(kind: KindRef): boolean {
  return isCrd(kind) || groupKind(kind) === 'Namespace';
}

function whyNotOwn({ origin, uid }: Holding, live: KubeObject): string {
  if (origin === 'found') return WAS_THERE;
  return uid === live.metadata.uid
    ? "it no longer carries this instance's mark"
    : 'another object has taken its name, and Slipway did not make that one';
}
