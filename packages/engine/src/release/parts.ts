import { groupBy } from '#core';
import {
  keyOf,
  awaitObjects,
  isExpiringJob,
  readLive,
  refOf,
  type KubeObject,
  type SourcedObject,
} from '#kube';
import { activeIn, hookObjectsOf, isUnnamed, objectsOf, type HelmRelease, type Revision } from '#helm';
import type { RecordedResource } from '#inventory';
import { identifyHooks, NO_OBJECT } from './hook-identity.ts';
import { keyOfObject, type Release } from './release.ts';
import { whileAwaiting } from './waits-for-person.ts';

/** A release's objects, without its hooks. Of two with one name the last counts, as for Helm. */
export async function partsOf(stored: HelmRelease, release: Release): Promise<SourcedObject[]> {
  // What a hook puts in a Secret may stand in the notes, and in other objects.
  for (const { object } of hookObjectsOf(stored.hooks?.filter(({ kind }) => kind === 'Secret')))
    release.context.masking.notice(object);
  const placed = await release.place(objectsOf(stored));
  return [...new Map(placed.map((item) => [keyOfObject(item.object), item])).values()];
}

/** What the revisions that may be running have listed, by key, newest first. */
export async function listedIn(
  history: readonly Revision[],
  release: Release,
): Promise<Map<string, KubeObject[]>> {
  const lists = await Promise.all(activeIn(history).map((one) => partsOf(one.release, release)));
  return groupBy(
    lists.toReversed().flatMap((items) => items.map(({ object }) => object)),
    keyOfObject,
  );
}

/**
 * Records what these revisions may have left, also where Helm itself has made them. Whatever the step does not record
 * again is then pruned. Hooks last as long as the release.
 */
export async function recordLeftovers(
  revisions: readonly Revision[],
  release: Release,
  isOwn: boolean,
): Promise<void> {
  const { id, record } = release.context;
  const { entries } = await record.open();
  const add = (object: KubeObject, facts: Pick<RecordedResource, 'origin' | 'uid'>) => {
    const known = entries.find(refOf(object));
    // What a step has applied stays that step's to describe.
    if (known?.origin === 'made' || (known?.origin === facts.origin && entries.stepsWith(known).includes(id)))
      return;
    const resource =
      known?.origin === facts.origin ? known : { ...refOf(object), ...facts, parent: release.ref };
    entries.add(id, resource, { renew: false });
  };
  const { deployedAt } = await release.notes();
  const recorded = isOwn ? (await release.parts()).filter(({ origin }) => origin === 'release') : [];
  for (const { release: stored } of revisions) {
    // Parsing a large manifest is much of a removal's time, and the record has the revision that it has noted.
    const isNoted =
      recorded.length > 0 && deployedAt !== undefined && deployedAt === stored.info.last_deployed;
    const parts = isNoted ? [] : await partsOf(stored, release);
    const listed = new Set(isNoted ? recorded.map(keyOf) : parts.map(({ object }) => keyOfObject(object)));
    for (const { object, hook } of isOwn ? await release.place(hookObjectsOf(stored.hooks)) : []) {
      const isTest = hook.events?.every((event) => event === 'test');
      if (isTest || isUnnamed(object) || listed.has(keyOfObject(object))) continue;
      add(object, { origin: 'hook', uid: hook.last_run?.phase ? undefined : NO_OBJECT });
    }
    for (const { object } of parts) add(object, { origin: isOwn ? 'release' : 'found' });
  }
  await identifyHooks(revisions.at(-1), release);
}

/** Waits until a release's objects are ready. */
export async function awaitParts(objects: readonly KubeObject[], release: Release): Promise<void> {
  const { kube, record } = release.context;
  const over = new Set<KubeObject>();
  // Such a Job has succeeded in an earlier run, or is someone else's. Its events may be long gone.
  for (const job of objects.filter(isExpiringJob)) {
    const { data, origin } = (await record.find(refOf(job))) ?? {};
    if ((data !== undefined || origin === 'found') && !(await readLive(kube, refOf(job)))) over.add(job);
  }
  const open = objects.filter((object) => !over.has(object));
  await whileAwaiting(open, release.context, () => awaitObjects(release.context, open));
  await noteJobRuns(objects, release);
}

/** From now on, the absence of a Job with a time to live means that it has succeeded. */
export async function noteJobRuns(
  objects: readonly KubeObject[],
  { context: { record } }: Release,
): Promise<void> {
  for (const job of objects.filter(isExpiringJob)) {
    const resource = await record.find(refOf(job));
    if (resource && resource.origin !== 'made') await record.add([{ ...resource, data: true }]);
  }
}
