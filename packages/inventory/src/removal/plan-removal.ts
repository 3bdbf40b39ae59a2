import {
  groupKind,
  isAggregating,
  isBuiltInGroup,
  isContainer,
  isKnownToHoldNone,
  isPrecious,
  isSecret,
  refOf,
  REMOVAL_ORDER,
  stageOf,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { otherOwners, type Install } from '../ownership/install.ts';
import { isOwn, isPartOf, releaseOf } from '../ownership/ownership.ts';
import type { RecordedResource } from '../ownership/resource.ts';
import type { Reason } from './reasons.ts';
import { isWorkload } from './references.ts';

/** Something that is no longer wanted, and what the cluster shows of it. */
export interface Candidate {
  readonly resource: RecordedResource;
  readonly live: KubeObject | undefined;
  readonly dependents?: readonly Dependent[];
  /** What uses it, or lives in it, and is going to stay. */
  readonly users?: readonly ObjectRef[];
  /** Why its users could not be listed. */
  readonly unlisted?: string | undefined;
  /** Of a Secret or a ConfigMap: the data that it belongs with, and that is going to stay. */
  readonly belongsWith?: readonly KubeObject[];
  /** Why the data that it owns, or belongs with, could not be looked for. */
  readonly unchecked?: string | undefined;
}

/** Data that a candidate owns, at any depth, or that its claim templates have made. */
export interface Dependent extends Pick<Candidate, 'belongsWith' | 'unlisted'> {
  readonly data: KubeObject;
  /** From its own owner up to the candidate. Empty for a StatefulSet's claim that has no owner. */
  readonly owners: readonly KubeObject[];
  /** Nobody else made it or has a claim to it, so it is this install's to purge. */
  readonly isOurs: boolean;
  readonly users: readonly ObjectRef[];
}

/**
 * `leave`: it is not ours, and the record forgets it. `disown`: it stays for another owner. `keep`: it stays, and
 * stays in the record for a later purge.
 */
export type Decision =
  | { readonly verdict: 'gone' }
  | {
      readonly verdict: 'delete';
      /** Cut loose first. What is ours of it is then recorded, and gets a decision of its own. */
      readonly detaches?: readonly Dependent[];
      /** Goes with it, under a purge. */
      readonly takes?: readonly KubeObject[];
      /** What it owns could not be listed, so all of that stays. */
      readonly orphans?: boolean;
    }
  | { readonly verdict: 'leave' | 'disown' | 'keep'; readonly reason: Reason };

export interface RemovalPolicy {
  readonly install: Install;
  readonly purge: boolean;
}

export type Decided = Candidate & { readonly decision: Decision };

/** The one policy for every deletion: what becomes of each candidate, in the order in which to carry it out. */
export function planRemoval(candidates: readonly Candidate[], policy: RemovalPolicy): Decided[] {
  const rank = ({ resource, live }: Candidate) =>
    REMOVAL_ORDER.indexOf(stageOf(resource)) * 2 + (live && isAggregating(live) ? 0 : 1);
  return candidates
    .map((candidate) => ({ ...candidate, decision: decide(candidate, policy) }))
    .toSorted((a, b) => rank(a) - rank(b));
}

export function decide(candidate: Candidate, { install, purge }: RemovalPolicy): Decision {
  const { resource, live, users = [], belongsWith = [], unlisted, unchecked } = candidate;
  if (!live) return { verdict: 'gone' };
  if (!isOwn(resource, live, install)) return { verdict: 'leave', reason: whyNotOwn(resource, live) };

  const release = releaseOf(live);
  if (release && resource.origin !== 'hook' && !isPartOf(live, resource.parent))
    return { verdict: 'disown', reason: { code: 'in-release', release } };
  if (!purge && isPrecious(live)) return keep({ code: 'data' });
  const shared = sharedWith(otherOwners(install, live.metadata.annotations));
  if (shared) return shared;
  if (unlisted !== undefined) return keep({ code: 'unlisted', error: unlisted });
  if (users.length > 0) return keep({ code: isContainer(live) ? 'occupied' : 'in-use', objects: users });
  if (belongsWith.length > 0) return keep({ code: 'belongs-with', objects: belongsWith.map(refOf) });
  const isUnchecked = unchecked !== undefined && !purge && !isKnownToHoldNone(live);
  if (isUnchecked && mayHoldData(live)) return keep({ code: 'unchecked', error: unchecked });
  const decision = decideByDependents(candidate.dependents ?? [], { install, purge });
  // Only the garbage collector removes the endpoints of a Service.
  const orphans = isUnchecked && groupKind(live) !== 'Service';
  return orphans && decision.verdict === 'delete' ? { ...decision, orphans } : decision;
}

/** Any other kind can be deleted without what it owns. A workload's pods would run on, and an operator would not ask. */
function mayHoldData(object: KubeObject): boolean {
  return isWorkload(object) || isSecret(object) || !isBuiltInGroup(object.apiVersion);
}

/** The candidate that a dependent becomes, once it has been cut loose from `parent`. */
export function candidateFor(
  { data, users, unlisted, belongsWith }: Dependent,
  parent: KubeObject,
): Candidate {
  const resource: RecordedResource = {
    ...refOf(data),
    origin: 'claim',
    uid: data.metadata.uid,
    parent: refOf(parent),
    belongsWith: belongsWith?.map(identityOf),
  };
  return { resource, live: data, users, unlisted, belongsWith };
}

export function identityOf(object: KubeObject): ObjectRef & { readonly uid?: string } {
  return { ...refOf(object), uid: object.metadata.uid };
}

export function sharedWith(owners: readonly string[]): Decision | undefined {
  return owners.length > 0 ? { verdict: 'disown', reason: { code: 'shared', owners } } : undefined;
}

/**
 * Data is cut loose only from built-in kinds. An operator would put its owner reference back, or delete the data
 * in a finalizer, so what it looks after stays or goes together with its owner.
 */
function decideByDependents(dependents: readonly Dependent[], { install, purge }: RemovalPolicy): Decision {
  // A resource that only fetches or issues a Secret, such as an ExternalSecret, need not stay for it.
  const isBound = ({ data, owners }: Dependent) =>
    owners.some((one) => !isBuiltInGroup(one.apiVersion) && (isPrecious(data) || !isKnownToHoldNone(one)));
  const bound = dependents.filter(isBound);
  const refsOf = (some: readonly Dependent[]) => some.map(({ data }) => refOf(data));
  if (!purge && bound.length > 0) return keep({ code: 'owns-data', objects: refsOf(bound) });
  const used = bound.filter(
    ({ data, users, belongsWith = [] }) =>
      users.length + belongsWith.length > 0 ||
      (!isOperated(data) && otherOwners(install, data.metadata.annotations).length > 0),
  );
  if (used.length > 0) return keep({ code: 'owns-used', objects: refsOf(used) });
  const unlisted = bound.find((one) => one.unlisted !== undefined)?.unlisted;
  if (unlisted !== undefined) return keep({ code: 'unlisted', error: unlisted });
  return {
    verdict: 'delete',
    detaches: dependents.filter((one) => !isBound(one)),
    takes: bound.filter(({ isOurs }) => isOurs).map(({ data }) => data),
  };
}

/** An operator copies its resource's annotations to what it makes, so ownership annotations there name no owner. */
function isOperated({ metadata }: KubeObject): boolean {
  return !metadata.managedFields?.some(({ manager }) => manager?.startsWith('slipway/'));
}

function keep(reason: Reason): Decision {
  return { verdict: 'keep', reason };
}

function whyNotOwn({ origin, uid }: RecordedResource, live: KubeObject): Reason {
  if (origin === 'found') return { code: 'found' };
  return { code: uid === live.metadata.uid ? 'disowned' : 'name-taken' };
}
