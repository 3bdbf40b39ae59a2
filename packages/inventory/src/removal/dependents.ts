import pLimit from 'p-limit';
import { withTimeLimit } from '#core';
import {
  describeObject,
  holdsData,
  isBuiltInGroup,
  isClaim,
  isClaimOf,
  isPrecious,
  isSecret,
  listEachKind,
  PARALLEL_REQUESTS,
  specIfStatefulSet,
  type KubeObject,
} from '#kube';
import { isMadeFor, isScratch } from './claims.ts';
import { findKeys } from './keys.ts';
import { joined, type Listing, type Lookout } from './lookout.ts';
import type { Dependent } from './plan-removal.ts';
import { isWorkload } from './references.ts';

/** The kinds in which data is looked for. Only what has no namespace can own a CRD, or those of the second row. */
const DATA_KINDS = {
  namespaced: ['PersistentVolumeClaim', 'Secret', 'ConfigMap'],
  cluster: ['PersistentVolume', 'Namespace'],
} as const;

/** An aggregated API that is down must not hold up a deletion. */
const KIND_LIMIT_MS = 3000;

export interface Found {
  readonly dependents: Omit<Dependent, 'users'>[];
  /** Why there may be more. */
  readonly unchecked: string | undefined;
}

/** The data that would go with each of these objects, or be left with nothing that leads to it. */
export async function findDependents(
  doomed: readonly KubeObject[],
  lookout: Lookout,
): Promise<Map<KubeObject, Found>> {
  const { owners, policy } = lookout;
  const byUid = new Map(doomed.map((object) => [object.metadata.uid, object]));
  const [everything, unchecked] = await Promise.all([
    listData(doomed, lookout),
    pLimit(PARALLEL_REQUESTS).map(doomed, (object) => whyUnchecked(object, lookout)),
  ]);
  const found = new Map<KubeObject, Found>(
    doomed.map((object, index) => [object, { dependents: [], unchecked: unchecked[index] }]),
  );
  const doomedAbove = async (object: KubeObject) =>
    (await owners.chainsAbove(object)).flatMap((chain) => {
      const owner = byUid.get(chain.at(-1)?.metadata.uid);
      return owner ? [{ owner, chain }] : [];
    });

  const listed = everything.filter(({ metadata }) => !metadata.deletionTimestamp);
  const claims = listed.filter(isClaim);
  const withClaims = new Set(claims.map(({ metadata }) => metadata.namespace));
  const mayCount = (one: KubeObject) =>
    isPrecious(one) || isClaim(one) || (isSecret(one) && withClaims.has(one.metadata.namespace));
  const all = await pLimit(8).map(listed.filter(mayCount), async (data) => ({
    data,
    above: await doomedAbove(data),
  }));
  const keys = await findKeys(
    all.flatMap(({ data, above }) => (above.length > 0 && isSecret(data) ? data : [])),
    lookout,
  );
  const sets = await statefulSetsOf(doomed, withClaims, lookout, doomedAbove);

  for (const { data, above } of all) {
    const { belongsWith = [] } = keys.get(data) ?? {};
    const [owner] = await owners.of(data);
    if (isScratch(data, owner)) continue;
    const isShared =
      owner !== undefined && (await owners.stays(data, ({ metadata }) => byUid.has(metadata.uid)));
    const maker = isClaim(data) ? sets.find(({ set }) => isClaimOf(set, data)) : undefined;
    const isOurs = !isShared && (!maker || isMadeFor(maker.set, data, policy.install));
    if (isPrecious(data) || belongsWith.length > 0)
      for (const one of above)
        found.get(one.owner)?.dependents.push({ data, owners: one.chain, isOurs, belongsWith });
    if (maker && isOurs && !owner) found.get(maker.top)?.dependents.push({ data, owners: [], isOurs });
  }
  return found;
}

/** The StatefulSets that go: those that are deleted, and those that an operator has made for what is. */
async function statefulSetsOf(
  doomed: readonly KubeObject[],
  withClaims: ReadonlySet<string | undefined>,
  lookout: Lookout,
  doomedAbove: (object: KubeObject) => Promise<{ owner: KubeObject }[]>,
): Promise<{ set: KubeObject; top: KubeObject }[]> {
  const sets = doomed.filter(specIfStatefulSet).map((set) => ({ set, top: set }));
  const operated = namespacesOf(doomed.filter(isCustom));
  for (const namespace of [...withClaims].filter((one) => operated.has(one) || operated.has(undefined)))
    for (const set of (await lookout.workloads(namespace)).objects.filter(specIfStatefulSet))
      sets.push(...(await doomedAbove(set)).map(({ owner }) => ({ set, top: owner })));
  return sets;
}

async function listData(doomed: readonly KubeObject[], lookout: Lookout): Promise<KubeObject[]> {
  const namespaces = namespacesOf(doomed);
  const listInNamespaces = async (kind: (typeof DATA_KINDS.namespaced)[number]) => {
    const everywhere = namespaces.has(undefined) ? await lookout.metadata(kind, undefined) : undefined;
    if (everywhere && everywhere.refusal === undefined) return everywhere;
    return joined(await pLimit(8).map([...namespaces].filter(Boolean), (one) => lookout.metadata(kind, one)));
  };
  const lists = await Promise.all([
    ...DATA_KINDS.namespaced.map(listInNamespaces),
    ...(namespaces.has(undefined)
      ? [...DATA_KINDS.cluster.map((kind) => lookout.metadata(kind, undefined)), lookout.crds()]
      : []),
    listCustomData(doomed.filter(isCustom), lookout),
  ]);
  return [...joined(lists).objects];
}

/** One operator's resource may own that of another, such as an app's its database. Few may list every kind. */
async function listCustomData(doomed: readonly KubeObject[], { kube, signal }: Lookout): Promise<Listing> {
  if (doomed.length === 0) return { objects: [] };
  const namespaces = namespacesOf(doomed);
  const places = namespaces.has(undefined)
    ? [{ allNamespaces: true }]
    : [...namespaces].map((namespace) => ({ namespace }));
  const kinds = (await kube.discoverAll()).filter(
    (one) => isCustom(one) && one.kind !== 'Event' && (one.namespaced || namespaces.has(undefined)),
  );
  const lists = await pLimit(8).map(
    kinds.flatMap((kind) => places.map((place) => ({ kind, place }))),
    ({ kind, place }) =>
      withTimeLimit(
        KIND_LIMIT_MS,
        (limit) => listEachKind(kube.withSignal(limit), [kind], place),
        signal,
      ).catch(() => (signal.throwIfAborted(), [])),
  );
  return { objects: lists.flat().filter((one) => one.metadata.ownerReferences?.length && holdsData(one)) };
}

/** A refusal to list is no proof that there is no data. */
async function whyUnchecked(object: KubeObject, lookout: Lookout): Promise<string | undefined> {
  const { namespace } = object.metadata;
  const claims = await lookout.metadata('PersistentVolumeClaim', namespace);
  if (claims.refusal !== undefined || isWorkload(object) || isSecret(object)) return claims.refusal;
  if (!isCustom(object)) return (await lookout.metadata('Secret', namespace)).refusal;
  // What lies between an operator's resource and a claim, and the password of that claim.
  for (const claim of namespace === undefined ? [] : claims.objects) {
    const unread = (await lookout.owners.lineageOf(claim)).find((one) => lookout.owners.isUnread(one));
    if (unread)
      return `this user may not read ${describeObject(unread)}, which owns ${describeObject(claim)}`;
  }
  if (claims.objects.length === 0 || namespace === undefined) return undefined;
  return joined([await lookout.workloads(namespace), await lookout.metadata('Secret', namespace)]).refusal;
}

function namespacesOf(objects: readonly KubeObject[]): Set<string | undefined> {
  return new Set(objects.map(({ metadata }) => metadata.namespace));
}

function isCustom({ apiVersion }: { readonly apiVersion: string }): boolean {
  return !isBuiltInGroup(apiVersion);
}
