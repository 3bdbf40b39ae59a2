import pLimit from 'p-limit';
import { listSome } from '#core';
import {
  claimsLostByApply,
  describeObject,
  describeRef,
  groupKind,
  isBuiltInGroup,
  isKeptByHelm,
  isPrecious,
  keyOf,
  PARALLEL_REQUESTS,
  readerOf,
  readLive,
  refOf,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import {
  deleteRevivedRoles,
  detach,
  identityOf,
  isOwner,
  isPartOf,
  lookAround,
  noteWantedKeys,
  otherOwners,
  planPruning,
  planRemoval,
  policyOf,
  type Decided,
  type RecordedResource,
} from '#inventory';
import { expectHooks, identifyHooks } from './hook-identity.ts';
import type { HookRun } from './hooks.ts';
import { forget } from './manifest.ts';
import { objectsOf } from './parts.ts';
import type { Release } from './release.ts';
import type { Revision } from './storage.ts';

/** What Helm would delete, in going from one revision to the next, held to the policy for every deletion. */
export interface Deletions {
  /** Helm may delete these. */
  readonly doomed: readonly Decided[];
  /** Helm must leave these alone. What becomes of them is decided afterwards, by the record. */
  readonly spared: readonly KubeObject[];
  /** Those of the spared that belong with data. */
  readonly keys: readonly RecordedResource[];
  /** All that the next revision lacks, as the cluster has it. */
  readonly dropped: readonly KubeObject[];
  /** Data that would go, which nobody may delete without a purge. */
  readonly lost: readonly { readonly data: ObjectRef; readonly owner?: ObjectRef }[];
}

export const NO_DELETIONS: Deletions = { doomed: [], spared: [], keys: [], dropped: [], lost: [] };

/** It changes nothing. An upgrade may be a slip in the plan, where a rollback or an uninstall is meant. */
export async function judgeDeletions(
  base: Revision,
  next: readonly KubeObject[],
  release: Release,
  { isUpgrade = false } = {},
): Promise<Deletions> {
  const { context } = release;
  const { install, purge } = policyOf(context);
  const staying = new Set(next.map((object) => keyOf(refOf(object))));
  const dropped = (await objectsOf(base.release, release)).filter(
    (object) => !staying.has(keyOf(refOf(object))),
  );
  const read = readerOf(context.kube, dropped.map(refOf));
  const sighted = await pLimit(PARALLEL_REQUESTS).map(dropped, async (object) => ({
    object,
    resource: { ...refOf(object), origin: 'release', parent: release.ref } as RecordedResource,
    live: await read(refOf(object)),
  }));
  const change = { dropped: sighted.map(({ resource }) => resource), wanted: next.map(refOf) };
  const leftBehind = isUpgrade && !context.prune ? planPruning(change) : new Map();

  const taken = dropped.length > 0 ? await context.record.findings().takenEarlier?.() : [];
  const moved = new Set(taken?.map(keyOf));

  const [spared, lost, candidates] = [
    [] as KubeObject[],
    [] as Deletions['lost'][number][],
    [] as typeof sighted,
  ];
  for (const one of sighted) {
    const { object, resource, live } = one;
    if (!live) continue;
    // Helm deletes by name, whoever has the name now.
    const isOwned =
      moved.has(keyOf(resource)) ||
      isOwner(install, live) ||
      otherOwners(install, live.metadata.annotations).length > 0;
    // Helm's own reading varies: an upgrade heeds only the live object, and only "keep" in lower case.
    const isKept = isKeptByHelm(live) || isKeptByHelm(object) || leftBehind.has(resource);
    // With a purge, data is deleted afterwards, once it is seen to take nothing of anyone else's with it.
    if (isOwned || isKept || !isPartOf(live, release.ref) || (purge && isPrecious(live))) spared.push(object);
    // An upgrade may be dropping its operator too. Before an uninstall, that has been ruled out.
    else if (isPrecious(live) && (isUpgrade || isBuiltInGroup(live.apiVersion)))
      lost.push({ data: refOf(live) });
    else candidates.push(one);
  }

  const due = new Set(sighted.map(({ resource }) => keyOf(resource)));
  const outlook = { isDue: (resource: RecordedResource) => due.has(keyOf(resource)) };
  const planned = planRemoval(await lookAround(candidates, context, outlook), { install, purge });
  const objects = new Map(candidates.map(({ resource, object }) => [resource, object]));
  const [doomed, keys] = [[] as Decided[], [] as RecordedResource[]];
  for (const one of planned) {
    const { resource, decision, belongsWith = [] } = one;
    if (belongsWith.length > 0) keys.push({ ...resource, belongsWith: belongsWith.map(identityOf) });
    if (isUpgrade && 'reason' in decision && decision.reason.code === 'owns-data')
      lost.push(...decision.reason.objects.map((data) => ({ data, owner: resource })));
    // Helm cannot delete an object without what that owns.
    else if (decision.verdict === 'delete' && !decision.orphans) doomed.push(one);
    else spared.push(objects.get(resource) as KubeObject);
  }
  return { doomed, spared, keys, dropped: sighted.flatMap(({ live }) => live ?? []), lost };
}

export function describeLoss(lost: Deletions['lost']): string {
  const names = lost.map(
    ({ data, owner }) => describeRef(data) + (owner ? ` (with its owner ${describeRef(owner)})` : ''),
  );
  const remedy = lost.some(({ owner }) => owner)
    ? 'take the owner out of its ownerReferences'
    : 'give it the annotation helm.sh/resource-policy=keep';
  return `Helm would delete ${listSome(names, 5)}, which only --purge allows. To keep one, ${remedy}`;
}

/** The claims that Kubernetes would delete, since these objects scale a StatefulSet down. */
export async function findScaledAway(
  next: readonly KubeObject[],
  { context }: Release,
  how: { force?: boolean; fromClient?: boolean },
): Promise<{ set: ObjectRef; claims: string[] } | undefined> {
  for (const object of context.purge ? [] : next.filter((one) => groupKind(one) === 'StatefulSet.apps')) {
    const live = await readLive(context.kube, refOf(object));
    const claims = live ? claimsLostByApply(live, object, how) : [];
    if (claims.length > 0) return { set: refOf(object), claims };
  }
  return undefined;
}

interface Guarded {
  readonly base: Revision | undefined;
  readonly deletions: Deletions;
  readonly hooks: readonly HookRun[];
  readonly isOwn: boolean;
}

/** Makes sure that a Helm command deletes only what has been allowed, and reports what it did delete. */
export async function guarding<T>(
  { base, deletions, hooks, isOwn }: Guarded,
  release: Release,
  command: () => Promise<T>,
): Promise<T> {
  const { context } = release;
  const doomed = [...deletions.doomed, ...hooks.flatMap((hook) => hook.doomed ?? [])];
  if (isOwn) await noteWantedKeys(deletions.dropped, context);
  for (const { live, decision } of doomed)
    if (live && decision.verdict === 'delete')
      await detach(live, decision.detaches ?? [], context, { isRecorded: isOwn });
  if (isOwn && deletions.keys.length > 0) await context.record.add(deletions.keys, { dropped: true });
  if (base) await forget(deletions.spared, base, release);
  if (isOwn) await expectHooks(hooks, release);

  const takeStock = async () => {
    if (hooks.length > 0) await identifyHooks((await release.history()).at(-1), release);
    await reportGone(doomed, release);
  };
  const result = await command().catch(async (error: unknown) => {
    // Helm's failure is the one to tell of, and the next run takes stock too.
    await takeStock().catch(() => {});
    throw error;
  });
  await takeStock();
  return result;
}

async function reportGone(doomed: readonly Decided[], { context }: Release): Promise<void> {
  const resources = doomed.map(({ resource }) => resource);
  const found = await pLimit(PARALLEL_REQUESTS).map(resources, readerOf(context.kube.quietly(), resources));
  const gone = doomed.filter(({ live }, index) => {
    const { uid, deletionTimestamp } = found[index]?.metadata ?? {};
    return uid !== live?.metadata.uid || deletionTimestamp;
  });
  for (const { resource, decision } of gone) {
    context.removed(describeRef(resource));
    for (const data of decision.verdict === 'delete' ? (decision.takes ?? []) : [])
      context.removed(describeObject(data));
  }
  await deleteRevivedRoles(
    gone.flatMap(({ live }) => live ?? []),
    context,
  );
}
