import pLimit from 'p-limit';
import { listSome, SlipwayError } from '#core';
import {
  describeObject,
  holdClaimsOf,
  isKeptByHelm,
  isMarked,
  isPartOf,
  isPrecious,
  keyOf,
  otherOwners,
  PARALLEL_REQUESTS,
  readLive,
  refOf,
  type KubeObject,
} from '#kube';
import { forget } from './manifest.ts';
import { objectsOf } from './parts.ts';
import type { Release } from './release.ts';
import type { Revision } from './storage.ts';

/** An object that Helm is about to delete. `spare`: Helm must not. `stop`: nor may anyone, without a purge. */
export interface Deletion {
  readonly object: KubeObject;
  readonly live: KubeObject | undefined;
  readonly verdict: 'allow' | 'spare' | 'stop';
}

/** Holds what Helm would delete, in going from `base` to `next`, to the policy for every deletion. It changes nothing. */
export async function judgeDeletions(
  base: Revision,
  next: readonly KubeObject[],
  release: Release,
): Promise<Deletion[]> {
  const { kube, purge, record } = release.context;
  const staying = new Set(next.map((object) => keyOf(refOf(object))));
  const dropped = (await objectsOf(base.release, release)).filter(
    (object) => !staying.has(keyOf(refOf(object))),
  );

  const verdictOn = (object: KubeObject, live: KubeObject | undefined): Deletion['verdict'] => {
    if (!live) return 'allow';
    // Helm deletes by name, whoever has the name now.
    const isHeld =
      isMarked(record.install, live) || otherOwners(record.install, live.metadata.annotations).length > 0;
    if (isHeld || !isPartOf(live, release.ref)) return 'spare';
    // Helm's own reading varies: an upgrade heeds only the live object, and only "keep" in lower case.
    if (isKeptByHelm(live) || isKeptByHelm(object)) return 'spare';
    // With a purge it is deleted afterwards, once it is seen to take nothing of anyone else's with it.
    return isPrecious(live) ? (purge ? 'spare' : 'stop') : 'allow';
  };
  return pLimit(PARALLEL_REQUESTS).map(dropped, async (object) => {
    const live = await readLive(kube, refOf(object));
    return { object, live, verdict: verdictOn(object, live) };
  });
}

export function whyStop(deletions: readonly Deletion[]): string | undefined {
  const names = deletions
    .filter(({ verdict }) => verdict === 'stop')
    .map(({ object }) => describeObject(object));
  if (names.length === 0) return undefined;
  return `Helm would delete ${listSome(names, 5)}, which only --purge allows. To keep one, give it the annotation helm.sh/resource-policy=keep`;
}

/** Throws where Helm would lose data, and takes out of its manifest what it must leave alone. Resolves to the rest. */
export async function guardDeletions(
  base: Revision,
  next: readonly KubeObject[],
  release: Release,
): Promise<KubeObject[]> {
  const { context } = release;
  const deletions = await judgeDeletions(base, next, release);
  const reason = whyStop(deletions);
  if (reason) throw new SlipwayError('NEEDS_PURGE', `${reason}.`);
  const doomed = deletions.flatMap(({ live, verdict }) => (live && verdict === 'allow' ? [live] : []));
  if (release.isMarked(base)) for (const live of doomed) await holdClaimsOf(live, context);

  const spared = deletions.filter(({ verdict }) => verdict === 'spare').map(({ object }) => object);
  await forget(spared, base, release);
  return doomed;
}
