import { formatDuration, SlipwayError } from '#core';
import { ignoreStatus, kindRef, notYet } from '#kube';
import { deployedIn, hooksFor, type Revision } from '#helm';
import type { Notes, Release } from './release.ts';

/** A release's history as it will be once what was cut off has been cleared up. */
export interface Recovery {
  readonly stored: readonly Revision[];
  /** Where it differs from `stored`, a revision has another status, or is missing. */
  readonly history: readonly Revision[];
  /** What someone else has under way, and must finish first. */
  readonly waitsFor?: 'namespace' | 'uninstall' | 'operation';
}

/** What is known of the latest revision. */
export interface Authorship {
  readonly isAuthor: boolean;
  readonly isOwned: boolean;
  readonly notes: Notes;
}

/** An uninstall that takes longer than this was probably killed. */
const UNINSTALL_PATIENCE_MS = 20_000;

/**
 * A run that was killed leaves its revision pending, which holds the release for ever. Where that run was this
 * install's it is surely dead, since this one has the lock.
 */
export function planRecovery(
  stored: readonly Revision[],
  { isAuthor, isOwned, notes }: Authorship,
): Recovery {
  const latest = stored.at(-1);
  const earlier = stored.slice(0, -1);
  if (latest?.status === 'uninstalling') {
    if (notes.underWay !== 'uninstall' || !isOwned) return { stored, history: [], waitsFor: 'uninstall' };
    // Past its pre-delete hooks some objects may be gone, so the release is installed anew over what is left.
    if (isPastPreDelete(latest)) return { stored, history: [] };
    const hasFailed = deployedIn(earlier) ?? notes.revision === latest.number;
    return {
      stored,
      history: [...earlier, latest.withStatus(hasFailed || hasFailedHook(latest) ? 'failed' : 'deployed')],
    };
  }
  if (!latest?.status.startsWith('pending-')) return { stored, history: stored };

  // The old revision may be marked as superseded a moment before the new one is marked as deployed.
  const isBetween = latest.status !== 'pending-install' && !deployedIn(stored);
  const orphan = isBetween ? earlier.findLast(({ status }) => status === 'superseded') : undefined;
  const history = [
    ...earlier.map((one) => (one === orphan ? one.withStatus('deployed') : one)),
    latest.withStatus('failed'),
  ];
  return { stored, history, ...(!isAuthor && notes.underWay !== latest.number && { waitsFor: 'operation' }) };
}

/** It changes nothing. */
export async function readHistory(release: Release): Promise<Recovery> {
  const { kube, namespace } = release.context;
  const [home, stored] = await Promise.all([
    kube.get({ ...kindRef('Namespace'), name: release.ref.namespace ?? namespace }).catch(ignoreStatus(403)),
    release.history(),
  ]);
  // The release goes with its namespace, so its history says nothing of what is to be done afterwards.
  if (home?.metadata.deletionTimestamp) return { stored, history: [], waitsFor: 'namespace' };
  const [latest, notes] = [stored.at(-1), await release.notes()];
  const [isAuthor, isOwned] = [!!latest && release.isAuthorOf(latest), !!latest && release.isOwned(latest)];
  return planRecovery(stored, { isAuthor, isOwned, notes });
}

/** Stores the recovery, and resolves to the history that results. */
export async function recover({ stored, history }: Recovery, { context }: Release): Promise<Revision[]> {
  const recovered: Revision[] = [];
  for (const [index, revision] of stored.entries()) {
    const status = history[index]?.status;
    if (status === undefined) await revision.delete(context.kube);
    else if (status === revision.status) recovered.push(revision);
    else {
      const description = status === 'failed' ? 'It was cut off' : 'Deployed again';
      recovered.push(
        await revision.amend(context.kube, { info: { status, description, deleted: undefined } }),
      );
      context.log(`revision ${revision.number} was left ${revision.status}, and is now marked as ${status}`);
    }
  }
  return recovered;
}

/** Nothing, where no revision is to be marked anew. */
export function describeRecovery({ stored, history, waitsFor }: Recovery): string | undefined {
  const [left, marked] = [stored.at(-1), history.at(-1)];
  return left && marked && !waitsFor && left.status !== marked.status
    ? `revision ${left.number} was left ${left.status}, and would be marked as ${marked.status}`
    : undefined;
}

/** Throws while someone else holds the release. What ends by itself is waited for. */
export function assertIdle({ stored, waitsFor }: Recovery, release: Release, waitedMs: number): void {
  const { name, ref } = release;
  if (waitsFor === 'namespace') {
    const object = { ...kindRef('Namespace'), name: ref.namespace ?? '' };
    throw notYet(`namespace "${object.name}" is still terminating`, 'NOT_READY', { object });
  }
  if (!waitsFor) return;
  if (waitsFor === 'uninstall') {
    if (waitedMs < UNINSTALL_PATIENCE_MS) throw notYet(`release "${name}" is being uninstalled`, 'NOT_READY');
    throw new SlipwayError(
      'RELEASE_BUSY',
      `release "${name}" is still uninstalling. If no Helm is at work on it, finish with "helm uninstall ${name} --namespace ${ref.namespace}".`,
    );
  }
  throw busyError(stored, release);
}

/** For a release whose latest revision someone else has left pending. */
export function busyError(stored: readonly Revision[], { name, ref }: Release): SlipwayError {
  const latest = stored.at(-1) as Revision;
  const ageMs = Date.now() - Date.parse(latest.release.info.last_deployed ?? '');
  const age = Number.isNaN(ageMs) ? '' : ` for ${formatDuration(Math.max(ageMs, 0))}`;
  const deployed = deployedIn(stored);
  const remedy = deployed ? `helm rollback ${name} ${deployed.number}` : `helm uninstall ${name}`;
  return new SlipwayError(
    'RELEASE_BUSY',
    `release "${name}" has been ${latest.status}${age}, and this install did not leave it so. Another Helm is at work on it, or one was killed. If none is running, run "${remedy} --namespace ${ref.namespace}".`,
  );
}

export function isPastPreDelete({ status, release }: Revision): boolean {
  const hooks = hooksFor('pre-delete', release);
  return status.startsWith('uninstall') && hooks.every(({ last_run: run }) => run?.phase === 'Succeeded');
}

function hasFailedHook({ release: { hooks = [] } }: Revision): boolean {
  return hooks.some(
    ({ events = [], last_run: run }) =>
      run?.phase === 'Failed' && events.every((one) => /-(install|upgrade)$/.test(one)),
  );
}
