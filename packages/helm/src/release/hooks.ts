import pLimit from 'p-limit';
import {
  describeObject,
  holdsData,
  isCrd,
  keyOf,
  PARALLEL_REQUESTS,
  readLive,
  refOf,
  type KubeObject,
} from '#kube';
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
import { hooksOf } from '../program/rendered.ts';
import { hookObjectsOf } from './parts.ts';
import type { Release } from './release.ts';
import { hooksFor, type Action, type Revision, type StoredHook } from './storage.ts';

/** A hook that Helm is about to run. It first deletes whatever has the hook's name, or does so afterwards. */
export interface HookRun {
  readonly object: KubeObject;
  /** What it deletes, and may. */
  readonly doomed?: Decided | undefined;
  /** What has its name, and is not this release's. */
  readonly foreign?: KubeObject | undefined;
  /** Why what has its name must stay. */
  readonly objection?: Reason | undefined;
}

/** Holds these hooks to the policy for every deletion. It changes nothing. */
export async function judgeHooks(
  objects: readonly KubeObject[],
  base: Revision | undefined,
  release: Release,
): Promise<HookRun[]> {
  const { context } = release;
  const listed = new Set(
    (await hookObjectsOf(base?.release.hooks ?? [], release)).map((one) => keyOf(refOf(one))),
  );

  const judge = async (object: KubeObject): Promise<HookRun> => {
    const [ref, key] = [refOf(object), keyOf(refOf(object))];
    const live = await readLive(context.kube.quietly(), ref);
    if (!live) release.newHooks.add(key);
    // Helm deletes no CRD.
    if (!live || isCrd(live) || live.metadata.deletionTimestamp) return { object };

    const known = await context.record.find(ref);
    const wasHook =
      known?.origin === 'hook' ? (known.uid ?? live.metadata.uid) === live.metadata.uid : listed.has(key);
    const isOurs = hooksOf(live).length > 0 ? wasHook : isPartOf(live, release.ref);
    const resource = { ...ref, origin: 'hook' as const, uid: live.metadata.uid };
    const doomed: Decided = { resource, live, decision: { verdict: 'delete' } };
    if (release.newHooks.has(key) || (isOurs && isScratch(live))) return { object, doomed };
    if (!isOurs || isOwner(context.record.install, live)) {
      // Releases of one chart often share a hook's name, and take turns with it.
      const isSpent = hooksOf(live).length > 0 && !holdsData(live);
      return { object, foreign: live, ...(isSpent ? { doomed } : { objection: { code: 'found' } }) };
    }
    // Charts ask Helm to keep a hook that it makes anew all the same, as a Secret that `lookup` carries over.
    const annotations = {
      ...live.metadata.annotations,
      'helm.sh/hook': 'any',
      'helm.sh/resource-policy': '',
    };
    const candidate = { resource, live: { ...live, metadata: { ...live.metadata, annotations } } };
    const [{ decision } = doomed] = planRemoval(
      await lookAround([candidate], context, { isReplaced: true }),
      policyOf(context),
    );
    return 'reason' in decision
      ? { object, objection: decision.reason }
      : { object, doomed: { ...doomed, decision } };
  };
  return pLimit(PARALLEL_REQUESTS).map(objects, judge);
}

/** Of a stored revision's hooks, those that can run for an action, and those that must be left out of it. */
export async function vetStoredHooks(
  action: Action,
  stored: Revision,
  release: Release,
): Promise<{ runs: HookRun[]; skipped: Set<StoredHook> }> {
  const [runs, skipped] = [[] as HookRun[], new Set<StoredHook>()];
  for (const hook of hooksFor(action, stored.release)) {
    const judged = await judgeHooks(await hookObjectsOf([hook], release), stored, release);
    const blocked = judged.find(({ objection, foreign }) => objection ?? foreign);
    if (!blocked) {
      runs.push(...judged);
      continue;
    }
    skipped.add(hook);
    const reason = describeReason(blocked.foreign ? { code: 'name-taken' } : (blocked.objection as Reason));
    release.context.warn(
      `the hook ${describeObject(blocked.object)} is not run, since Helm would delete what has its name: ${reason}`,
    );
  }
  return { runs, skipped };
}

/** Takes the hooks that must not run for an action out of what Helm has stored. Resolves to the others. */
export async function disarmHooks(action: Action, stored: Revision, release: Release) {
  const { runs, skipped } = await vetStoredHooks(action, stored, release);
  if (skipped.size === 0) return { runs, revision: stored };
  const hooks = stored.release.hooks?.map((hook) =>
    skipped.has(hook)
      ? { ...hook, events: hook.events?.filter((event) => !event.endsWith(`-${action}`)) }
      : hook,
  );
  return { runs, revision: await stored.amend(release.context.kube, { hooks }) };
}

/** The chart has it deleted as soon as its hooks have succeeded, so nothing in it is meant to last. */
function isScratch({ metadata }: KubeObject): boolean {
  return metadata.annotations?.['helm.sh/hook-delete-policy']?.includes('hook-succeeded') === true;
}
