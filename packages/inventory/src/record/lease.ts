import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, SlipwayError } from '#core';
import {
  hasStatus,
  ignoreStatus,
  isNotYet,
  kindRef,
  refOf,
  type BuiltIn,
  type Kube,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import type { Install } from '../ownership/install.ts';
import { ensureNamespace } from '../ownership/namespace.ts';

export const LEASE_SECONDS = 15;
const POLL_MS = 300;

type Lease = BuiltIn<'Lease'>;

export interface Bid {
  /** Who asks. It is unique to one lock of one run. */
  readonly holder: string;
  readonly signal: AbortSignal;
  readonly limitMs: number;
  /** Whether a holder is this same run, which has reached the cluster by another way. */
  readonly isTwin: (holder: string) => boolean;
  readonly onRival: (state: 'waiting' | 'taken-over', holder: string, message: string) => void;
}

export function leaseOf({ name, stateNamespace }: Install): ObjectRef {
  return { ...kindRef('Lease'), name: `slipway.${name}`, namespace: stateNamespace };
}

/** The Lease that is only ever tried, to read the server's clock. */
export function clockOf(lease: string): string {
  return `${lease}.clock`;
}

export function nameHolder(token: string): string {
  return `${localUser()}, process ${process.pid} [${token}]`;
}

export function localUser(): string {
  return `${process.env.USER ?? process.env.USERNAME ?? 'slipway'}@${hostname()}`;
}

/** A Lease's times have six decimals. */
export function leaseTime(): string {
  return new Date().toISOString().replace('Z', '000Z');
}

/** Waits for the install's Lease. Resolves to its holder, which is the bidder or a twin, and to when it was asked for. */
export async function takeLease(
  kube: Kube,
  install: Install,
  bid: Bid,
): Promise<{ holder: string; at: number }> {
  const { apiVersion, kind, ...metadata } = leaseOf(install);
  const giveUpAt = performance.now() + bid.limitMs;
  let rival: { lease: Lease; expiresAt: number } | undefined;
  let obstacle = '';

  const attempt = async (): Promise<string | undefined> => {
    const now = leaseTime();
    const spec = {
      holderIdentity: bid.holder,
      leaseDurationSeconds: LEASE_SECONDS,
      acquireTime: now,
      renewTime: now,
    };
    let lease = rival && ((await kube.get(refOf(rival.lease))) as Lease | undefined);
    if (!lease) {
      await ensureNamespace(kube, install.stateNamespace, install);
      if (await createLease(kube, { apiVersion, kind, metadata, spec }).catch(ignoreStatus(409)))
        return bid.holder;
      lease = (await kube.get(leaseOf(install))) as Lease | undefined;
    }
    if (!lease) return undefined;
    const { holderIdentity: holder, leaseDurationSeconds = LEASE_SECONDS } = lease.spec ?? {};
    if (holder && holder !== bid.holder && bid.isTwin(holder)) return holder;

    const { resourceVersion } = lease.metadata;
    if (!rival || rival.lease.metadata.resourceVersion !== resourceVersion) {
      const isNew = rival?.lease.spec?.holderIdentity !== holder;
      const ageMs = rival ? 0 : await ageOf(lease, kube);
      rival = { lease, expiresAt: performance.now() + leaseDurationSeconds * 1000 - ageMs };
      obstacle = `"${install.instance}" is locked by ${describeHolder(lease)}`;
      if (holder && holder !== bid.holder && isNew && rival.expiresAt > performance.now())
        bid.onRival('waiting', holder, `${obstacle}. Waiting up to ${formatDuration(bid.limitMs)} for it.`);
    }
    // It is the bidder's own where the reply to an earlier attempt was lost.
    const isFree = !holder || holder === bid.holder;
    if (!isFree && performance.now() < rival.expiresAt) return undefined;
    const taken = await kube
      .patch(refOf(lease), { metadata: { resourceVersion }, spec })
      .catch(ignoreStatus(404, 409));
    if (taken && !isFree)
      bid.onRival(
        'taken-over',
        holder,
        `Took the lock over from ${describeHolder(lease)}, which has stopped.`,
      );
    return taken && bid.holder;
  };

  for (;;) {
    const at = Date.now();
    const holder = await attempt().catch((error: unknown) => {
      if (!isNotYet(error)) throw error;
      obstacle = (error as Error).message;
      return undefined;
    });
    if (holder) return { holder, at };
    if (performance.now() > giveUpAt)
      throw new SlipwayError('LOCKED', `${obstacle}. Gave up after ${formatDuration(bid.limitMs)}.`);
    await sleep(POLL_MS, undefined, { signal: bid.signal });
  }
}

/** RBAC sees no name in a POST, so a role that has only this Lease must create it with an apply. */
function createLease(kube: Kube, lease: KubeObject, options?: { dryRun: boolean }): Promise<KubeObject> {
  return kube.create(lease, options).catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
    // No object has version 1, so this fails if the Lease exists.
    return kube.apply({ ...lease, metadata: { ...lease.metadata, resourceVersion: '1' } }, options);
  });
}

function describeHolder({ spec }: Lease): string {
  const since = spec?.acquireTime ? `, since ${spec.acquireTime.replace(/\.\d+Z$/, 'Z')}` : '';
  return `${spec?.holderIdentity?.replace(/ \[.*\]$/, '')}${since}`;
}

/** By the server's clock, which a dry run shows. Ours and the holder's may be far apart. */
async function ageOf({ apiVersion, kind, metadata }: Lease, kube: Kube): Promise<number> {
  const probe = {
    apiVersion,
    kind,
    metadata: { name: clockOf(metadata.name), namespace: metadata.namespace },
  };
  const now = (await createLease(kube, probe, { dryRun: true }).catch(ignoreStatus(403)))?.metadata
    .creationTimestamp;
  const written = Math.max(...(metadata.managedFields ?? []).map(({ time }) => Date.parse(time ?? '')));
  // Both times are to the second.
  const ageMs = Date.parse(now ?? '') - written - 1000;
  return Number.isFinite(ageMs) ? Math.max(ageMs, 0) : 0;
}
