import pLimit from 'p-limit';
import {
  applyError,
  describeObject,
  findErasure,
  holdsData,
  isCrd,
  PARALLEL_REQUESTS,
  readLive,
  refOf,
  changedKeys,
  isSecret,
  type KubeObject,
} from '#kube';
import {
  eventsOf,
  HELM_MANAGER,
  hookObjectsOf,
  hooksFor,
  isDeleted,
  isUnnamed,
  runsToEnd,
  type HelmRelease,
  type HookEvent,
  type HookObject,
} from '#helm';
import {
  describeReason,
  isOwner,
  isPartOf,
  lookAround,
  planRemoval,
  policyOf,
  type Decided,
  type Reason,
} from '#inventory';
import { keyOfObject, type Release } from './release.ts';

/** A hook that is about to run, and what becomes of the object that has its name. */
export interface HookChange extends HookObject {
  readonly live?: KubeObject | undefined;
  /** How that is deleted first. Without this, the hook is applied over it. */
  readonly doomed?: Decided | undefined;
  /** It is not this release's. */
  readonly isForeign?: boolean;
  /** Why it must stay as it is. */
  readonly refusal?: Reason | undefined;
}

/** Which objects of hooks are the release's, where the record does not say. */
export interface HookOwnership {
  /** The revision before has hooks of these keys. */
  readonly listed: ReadonlySet<string>;
  /** This run has made these, by their UID. */
  readonly made?: ReadonlySet<string | undefined>;
}

export async function hookOwnership(base: HelmRelease | undefined, release: Release): Promise<HookOwnership> {
  const items = await release.place(hookObjectsOf(base?.hooks));
  return { listed: new Set(items.map(({ object }) => keyOfObject(object))) };
}

/** The hooks of these events in their order, held to the policy for every deletion. It changes nothing. */
export async function proposeHooks(
  events: readonly HookEvent[],
  next: HelmRelease,
  ownership: HookOwnership,
  release: Release,
): Promise<HookChange[]> {
  const items = await release.place(
    hookObjectsOf([...new Set(events.flatMap((event) => hooksFor(event, next)))]),
  );
  return pLimit(PARALLEL_REQUESTS).map(items, (item) => proposeHook(item, ownership, release));
}

export async function proposeHook(
  { hook, object, source }: HookObject,
  { listed, made }: HookOwnership,
  { context, ref: whole }: Release,
): Promise<HookChange> {
  const ref = refOf(object);
  const live = isUnnamed(object) ? undefined : await readLive(context.kube.quietly(), ref);
  const change = { hook, object, source, live };
  if (!live) return change;

  const { uid, deletionTimestamp } = live.metadata;
  const resource = { ...ref, origin: 'hook' as const, uid };
  const doomed: Decided = { resource, live, decision: { verdict: 'delete' } };
  if (deletionTimestamp) return { ...change, doomed };
  const known = await context.record.find(ref);
  const wasHook = known?.origin === 'hook' ? (known.uid ?? uid) === uid : listed.has(keyOfObject(object));
  const isHook = eventsOf(live).length > 0;
  const isOurs = made?.has(uid) || (isHook ? wasHook : isPartOf(live, whole));
  // Releases of one chart often share a hook's name, and take turns with it.
  if (!isOurs || isOwner(context.record.install, live)) {
    if (isCrd(live) && isHook)
      return { ...change, isForeign: true, refusal: await erasedBy(change, context) };
    return {
      ...change,
      isForeign: true,
      ...(isHook && !holdsData(live) ? { doomed } : { refusal: { code: 'found' } }),
    };
  }

  // A Job must be new to run again. A kill between deleting a Secret and making it again would lose it.
  const isAsWanted = isSecret(object) && !isScratch(live) && changedKeys(live, object).length === 0;
  const isReplaced = runsToEnd(object) || (isDeleted('before-hook-creation', change) && !isAsWanted);
  if (!isReplaced) return { ...change, refusal: await erasedBy(change, context) };
  if (made?.has(uid) || isScratch(live)) return { ...change, doomed };
  // Charts ask Helm to keep a hook that it makes anew all the same, as a Secret that `lookup` carries over.
  const annotations = { ...live.metadata.annotations, 'helm.sh/hook': 'any', 'helm.sh/resource-policy': '' };
  const candidate = { resource, live: { ...live, metadata: { ...live.metadata, annotations } } };
  const [{ decision } = doomed] = planRemoval(
    await lookAround([candidate], context, { isReplaced: true }),
    policyOf(context),
  );
  return 'reason' in decision
    ? { ...change, refusal: decision.reason }
    : { ...change, doomed: { ...doomed, decision } };
}

/** A stored revision's hook cannot be turned off in the values, so one that may not run is left out. */
export function whySkipped({ object, isForeign, refusal }: HookChange): string | undefined {
  const reason: Reason | undefined = isForeign ? { code: 'name-taken' } : refusal;
  return (
    reason &&
    `the hook ${describeObject(object)} is not run, since it would replace what has its name: ${describeReason(reason)}`
  );
}

async function erasedBy(
  { live, object }: HookChange,
  { kube, purge }: Release['context'],
): Promise<Reason | undefined> {
  const beside = { objects: [], isOurs: (manager: string) => manager.startsWith(HELM_MANAGER) };
  const erasure = live && isCrd(live) && !purge && (await findErasure(kube, live, object, beside));
  return erasure
    ? { code: 'other', text: applyError({ code: 'erases', ...erasure }).message.slice(0, -1) }
    : undefined;
}

/** The chart has it deleted as soon as its hooks have succeeded, so nothing in it is meant to last. */
function isScratch({ metadata }: KubeObject): boolean {
  return metadata.annotations?.['helm.sh/hook-delete-policy']?.includes('hook-succeeded') === true;
}
