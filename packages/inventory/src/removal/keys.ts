import pLimit from 'p-limit';
import { groupBy } from '#core';
import {
  holdsData,
  isBuiltInGroup,
  isClaim,
  isClaimOf,
  isConfiguration,
  isSecret,
  keyOf,
  PARALLEL_REQUESTS,
  readerOf,
  refOf,
  type KubeObject,
} from '#kube';
import { otherOwners } from '../ownership/install.ts';
import { releaseOf } from '../ownership/ownership.ts';
import { isObject, type RecordedResource } from '../ownership/resource.ts';
import { isMadeFor, isNamedAfter, isScratch } from './claims.ts';
import type { Lookout } from './lookout.ts';
import { mayBeKey, planKey, type Store } from './plan-keys.ts';
import type { Candidate } from './plan-removal.ts';
import { uses } from './references.ts';

export interface KeyFacts extends Pick<Candidate, 'belongsWith' | 'unchecked' | 'unlisted'> {
  /** Also the data that a purge deletes. */
  readonly all: readonly KubeObject[];
}

/** For each Secret and ConfigMap among these objects, the data that it belongs with. */
export async function findKeys(
  objects: readonly KubeObject[],
  lookout: Lookout,
): Promise<Map<KubeObject, KeyFacts>> {
  const found = new Map<KubeObject, KeyFacts>();
  const possible = objects.filter((one) => isConfiguration(one) && mayBeKey(one));
  for (const [namespace, some] of groupBy(possible, ({ metadata }) => metadata.namespace)) {
    const claims = some.some(isSecret) ? await claimStores(namespace, lookout) : { stores: [] };
    const stores = [...claims.stores, ...(await resourceStores(some, lookout))];
    for (const object of some) {
      const makers = stores.length > 0 ? await makersOf(object, lookout) : [];
      const noted = notedFor(object, lookout).map(({ uid }) => uid);
      const all = planKey({ object, makers, noted }, stores);
      const staying = [];
      for (const store of all)
        if (!lookout.policy.purge || (await outlivesPurge(store, lookout))) staying.push(store);
      found.set(object, {
        all: all.map(({ data }) => data),
        belongsWith: staying.map(({ data }) => data),
        unchecked: isSecret(object) ? claims.refusal : undefined,
        // A claim whose users cannot be listed outlives a purge.
        unlisted:
          isSecret(object) && lookout.policy.purge && claims.stores.length > 0 ? claims.refusal : undefined,
      });
    }
  }
  return found;
}

async function claimStores(
  namespace: string | undefined,
  lookout: Lookout,
): Promise<{ stores: Store[]; refusal?: string | undefined }> {
  const claims = await lookout.metadata('PersistentVolumeClaim', namespace);
  const lasting = claims.objects.filter((claim) => holdsData(claim) && !claim.metadata.deletionTimestamp);
  if (lasting.length === 0) return { stores: [], refusal: claims.refusal };
  const workloads = await lookout.workloads(namespace);
  const sets = dueIn(lookout).filter(({ kind }) => kind === 'StatefulSet');
  const stores = await pLimit(8).map(lasting, async (claim): Promise<Store[]> => {
    if (isScratch(claim, (await lookout.owners.of(claim))[0])) return [];
    const readers = workloads.objects.filter((workload) => uses(workload, claim));
    const store = await storeOf(claim, readers, lookout);
    // Someone may have deleted the StatefulSet, and then only the record knows its release.
    const gone = readers.length === 0 ? sets.filter((set) => isNamedAfter(set, claim)) : [];
    const releases = gone.flatMap(({ parent }) => (parent ? keyOf(parent) : []));
    return [{ ...store, makers: new Set([...store.makers, ...releases]) }];
  });
  return { stores: stores.flat(), refusal: workloads.refusal };
}

/** The install's custom resources beside these keys that are no longer wanted, and stay as data. */
async function resourceStores(keys: readonly KubeObject[], lookout: Lookout): Promise<Store[]> {
  const { policy, kube } = lookout;
  if (policy.purge) return [];
  const namespace = keys[0]?.metadata.namespace;
  const refs = [...dueIn(lookout), ...keys.flatMap((key) => notedFor(key, lookout))].filter(
    (one) => !isBuiltInGroup(one.apiVersion) && (one.namespace ?? namespace) === namespace,
  );
  const distinct = [...new Map(refs.map((ref) => [keyOf(ref), ref])).values()];
  const read = readerOf(kube, distinct);
  const found = await pLimit(PARALLEL_REQUESTS).map(
    distinct,
    (ref) => lookout.seen.get(keyOf(ref)) ?? read(ref),
  );
  const data = found.flatMap((live) => (live && holdsData(live) && lookout.isOurs(live) ? live : []));
  return Promise.all(data.map((live) => storeOf(live, [live], lookout)));
}

function dueIn({ entries, scope }: Lookout): RecordedResource[] {
  return entries.all
    .flatMap(({ step }) => entries.resourcesOf(step))
    .filter((one) => isObject(one) && scope.isDue?.(one));
}

async function storeOf(data: KubeObject, readers: readonly KubeObject[], lookout: Lookout): Promise<Store> {
  const lineage = await Promise.all([data, ...readers].map((one) => lookout.owners.lineageOf(one)));
  const going = lineage.flat().filter(lookout.isGoing);
  return { data, readers, makers: new Set(going.flatMap((one) => namesAsMaker(one, lookout))) };
}

async function makersOf(object: KubeObject, lookout: Lookout): Promise<string[]> {
  return (await lookout.owners.lineageOf(object)).flatMap((one) => namesAsMaker(one, lookout));
}

/**
 * An object stands for itself as an owner, and for its release. Only the record knows the release of a hook, and the
 * one that an object has moved out of.
 */
function namesAsMaker(object: KubeObject, { entries }: Lookout): string[] {
  const resource = entries.find(refOf(object));
  const former = resource?.origin === 'made' ? resource.parent : undefined;
  const release = resource?.origin === 'hook' ? resource.parent : (releaseOf(object) ?? former);
  return [refOf(object), ...(release ? [release] : [])].map(keyOf);
}

function notedFor(object: KubeObject, { entries }: Lookout) {
  return entries.find(refOf(object))?.belongsWith ?? [];
}

/** A purge deletes a claim of this install, unless someone else has it too, or uses it. */
async function outlivesPurge({ data: claim, readers }: Store, lookout: Lookout): Promise<boolean> {
  const { owners, policy, isOurs, isGoing } = lookout;
  const isOthers = (object: KubeObject) => owners.stays(object, (one) => isOurs(one) || isGoing(one));
  for (const reader of readers) if (await isOthers(reader)) return true;
  if (!isClaim(claim) || !(await isOthers(claim))) return false;
  if (otherOwners(policy.install, claim.metadata.annotations).length > 0) return true;
  return !readers.some((set) => isClaimOf(set, claim) && isMadeFor(set, claim, policy.install));
}
