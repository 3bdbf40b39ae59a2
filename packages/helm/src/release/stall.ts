import { setTimeout as sleep } from 'node:timers/promises';
import { findCondition, readLive, refOf, type KubeObject } from '#kube';
import { place } from './parts.ts';
import type { Release } from './release.ts';
import { deployedIn, hooksFor, type Action, type Revision } from './storage.ts';

const LOOK_EVERY_MS = 2000;
const PATIENCE_MS = 10_000;
/** Helm stores nothing while it writes a release's objects, which it may do one by one. */
const PATIENCE_PER_OBJECT_MS = 1000;

export interface Operation {
  readonly action: Action;
  /** The revision that it makes, or that it uninstalls. */
  readonly revision: number;
}

/** A cluster may simply be slow, so each stall doubles the patience with that release. */
const stalls = new WeakMap<Release, number>();

/**
 * Helm learns of a hook's end from one watch, and waits for minutes if that has gone silent. This resolves once
 * Helm has stored nothing for a while in which no hook was at work, and never for an operation without hooks.
 */
export async function untilStalled(
  release: Release,
  operation: Operation,
  signal: AbortSignal,
): Promise<void> {
  const earlier = stalls.get(release) ?? 0;
  let quiet: { state: string | undefined; since: number } | undefined;
  for (;;) {
    await sleep(LOOK_EVERY_MS, undefined, { signal });
    const idle = await lookIfIdle(release, operation, signal);
    if (!idle || idle.state !== quiet?.state) quiet = { state: idle?.state, since: performance.now() };
    else if (performance.now() - quiet.since > idle.patienceMs * 2 ** earlier) break;
  }
  stalls.set(release, earlier + 1);
}

async function lookIfIdle(release: Release, { action, revision }: Operation, signal: AbortSignal) {
  const kube = release.context.kube.quietly().withSignal(signal);
  const stored = await release.revision(revision, kube);
  const hooks = stored ? hooksFor(action, stored.release) : [];
  if (!stored || hooks.length === 0) return undefined;

  const objects = (await Promise.all(hooks.map(({ manifest }) => place(manifest, release)))).flat();
  // Nothing says what name the server gave one of these.
  if (objects.some(({ metadata }) => 'generateName' in metadata)) return undefined;
  const live = await Promise.all(objects.map((object) => readLive(kube, refOf(object))));
  if (live.some((object) => object && isAtWork(object))) return undefined;

  const writes = stored.release.manifest?.match(/^---/gm)?.length ?? 0;
  return {
    state: [stored.resourceVersion, ...live.map((object) => object?.metadata.uid)].join(),
    patienceMs: PATIENCE_MS + writes * PATIENCE_PER_OBJECT_MS,
  };
}

/** Helm waits for a Job or a Pod to end, and for any hook that it has deleted to go. */
function isAtWork(object: KubeObject): boolean {
  if (object.metadata.deletionTimestamp) return true;
  if (object.kind === 'Job')
    return !['Complete', 'Failed'].some((type) => findCondition(object, type)?.status === 'True');
  const { phase = '' } = (object.status ?? {}) as { phase?: string };
  return object.kind === 'Pod' && !['Succeeded', 'Failed'].includes(phase);
}

export function operationAfter(history: readonly Revision[]): Operation {
  return { action: deployedIn(history) ? 'upgrade' : 'install', revision: (history.at(-1)?.number ?? 0) + 1 };
}
