import pLimit from 'p-limit';
import {
  isBuiltInGroup,
  isClaim,
  isContainer,
  isCrd,
  isPrecious,
  isSecret,
  isVolume,
  kindRef,
  PARALLEL_REQUESTS,
  readerOf,
  refOf,
  type KubeObject,
} from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';
import type { RecordContext } from '../record/step-record.ts';
import { findDependents } from './dependents.ts';
import { findKeys } from './keys.ts';
import { Lookout, policyOf, type RemovalScope } from './lookout.ts';
import { findOccupants } from './occupants.ts';
import { decide, planRemoval, type Candidate, type Decided, type Dependent } from './plan-removal.ts';
import { usesAnyClaim } from './references.ts';
import { findUsers } from './users.ts';

/** What removing these would come to. It changes nothing. */
export async function proposeRemovals(
  resources: readonly RecordedResource[],
  context: RecordContext,
  scope: RemovalScope = {},
): Promise<Decided[]> {
  const shortcut = async (one: RecordedResource) => scope.verified?.(one) ?? stayingCrd(one, context);
  const sighted = await sight(resources, context, shortcut);
  return planRemoval(await lookAround(sighted, context, scope), policyOf(context));
}

export function sight(
  resources: readonly RecordedResource[],
  { kube }: RecordContext,
  shortcut?: (resource: RecordedResource) => Promise<KubeObject | undefined>,
): Promise<Candidate[]> {
  const read = readerOf(kube, resources);
  return pLimit(PARALLEL_REQUESTS).map(resources, async (resource) => ({
    resource,
    live: (await shortcut?.(resource)) ?? (await read(resource)),
  }));
}

/** Adds what depends on each candidate and what uses it, where that could stop its deletion. */
export async function lookAround(
  sighted: readonly Candidate[],
  context: RecordContext,
  scope: RemovalScope,
): Promise<Candidate[]> {
  const policy = policyOf(context);
  const doomed = sighted.flatMap((one) =>
    one.live && !one.live.metadata.deletionTimestamp && decide(one, policy).verdict === 'delete'
      ? [one.live]
      : [],
  );
  if (doomed.length === 0) return [...sighted];

  const lookout = (await Lookout.open(context, scope, doomed)).remember(sighted);
  const found = await findDependents(
    doomed.filter((one) => !isContainer(one)),
    lookout,
  );
  const dependents = [...found.values()].flatMap((one) => one.dependents);
  lookout.expectToGo(dependents.flatMap(({ data, isOurs }) => (isOurs ? [data] : [])));
  const keys = await findKeys(scope.isReplaced ? [] : doomed, lookout);

  const isDoomed = new Set(doomed);
  return pLimit(PARALLEL_REQUESTS).map(sighted, async (one): Promise<Candidate> => {
    const { live } = one;
    if (!live || !isDoomed.has(live)) return one;
    if (isContainer(live))
      return {
        ...one,
        ...(await findOccupants(live, context, scope.isAhead ? lookout.isGoing : undefined)),
      };
    const { dependents: own = [], unchecked = keys.get(live)?.unchecked } = found.get(live) ?? {};
    const withUsers = own.map(async (dependent) => ({
      ...dependent,
      ...(await usersOf(dependent.data, lookout)),
    }));
    const { users, unlisted = keys.get(live)?.unlisted } = await usersOf(live, lookout);
    return {
      ...one,
      users,
      unlisted,
      dependents: await Promise.all(withUsers),
      belongsWith: keys.get(live)?.belongsWith,
      unchecked: scope.isReplaced && isStateless(live) ? undefined : unchecked,
    };
  });
}

/** A CRD may be a megabyte, and its metadata is enough to show that it stays. */
async function stayingCrd(
  resource: RecordedResource,
  context: RecordContext,
): Promise<KubeObject | undefined> {
  if (context.purge || !isCrd(resource)) return undefined;
  const live = await context.kube.get(
    { ...kindRef('CustomResourceDefinition'), name: resource.name },
    { metadataOnly: true },
  );
  const { verdict } = decide({ resource, live }, policyOf(context));
  return verdict === 'keep' || verdict === 'leave' ? live : undefined;
}

/** Only data that is about to be deleted is asked for its users. */
async function usersOf(data: KubeObject, lookout: Lookout): Promise<Pick<Dependent, 'users' | 'unlisted'>> {
  const { isGoing, isOurs, policy, entries } = lookout;
  // Kubernetes holds a claim up for our own pods too, where a Secret is simply ours to delete.
  const isMounted = isClaim(data) || isVolume(data);
  const wasKept =
    isPrecious(data) || (isSecret(data) && entries.find(refOf(data))?.belongsWith !== undefined);
  if (!isMounted && !(policy.purge && wasKept)) return { users: [] };
  if (isMounted && !policy.purge && isPrecious(data)) return { users: [] };
  const { objects, refusal } = await findUsers(
    data,
    (user) => isGoing(user) || (!isMounted && isOurs(user)),
    lookout,
  );
  return { users: objects.map(refOf), unlisted: refusal };
}

/** Such as a hook's Job. Without this, a user who may not list claims could run no hook a second time. */
function isStateless(object: KubeObject): boolean {
  return isBuiltInGroup(object.apiVersion) && !usesAnyClaim(object);
}
