import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import {
  childOf,
  ignoreStatus,
  isCrd,
  PARALLEL_REQUESTS,
  refOf,
  untilAccepted,
  type KubeObject,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';

// The server refuses a CRD without a version that it has ever stored, even if there is no resource. Only a client can
// take a version off that list. The rules for data have had their say before anything here runs.

interface Version {
  readonly name: string;
  readonly served?: boolean;
  readonly storage?: boolean;
}

/** The time that Kubernetes itself gives all its API servers to learn of a CRD. */
const SPREAD_MS = 5000;

/** `next`, with the stored versions that it drops still in it. That is as far as a dry run can go. */
export function withStoredVersions(next: KubeObject, live: KubeObject): KubeObject {
  const dropped = droppedVersions(live, next).map((version) => ({ ...version, storage: false }));
  if (dropped.length === 0) return next;
  return { ...next, spec: { ...next.spec, versions: [...versionsOf(next), ...dropped] } };
}

/** What a dry run has made of `withStoredVersions`, with only the versions of `next`. */
export function withVersionsOf(next: KubeObject, tried: KubeObject): KubeObject {
  if (!isCrd(next)) return tried;
  const versions = versionsOf(tried).filter(({ name }) => versionsOf(next).some((one) => one.name === name));
  return { ...tried, spec: { ...tried.spec, versions } };
}

/** Makes way for a CRD that drops a stored version. Resources, which only a purge leaves here, are stored anew. */
export async function retireVersions(
  live: KubeObject,
  next: KubeObject,
  manager: string,
  context: FullContext,
): Promise<void> {
  const dropped = droppedVersions(live, next);
  if (dropped.length === 0) return;
  const { kube, signal } = context;
  const switches = dropped.some(({ storage }) => storage);
  const between = switches
    ? await kube.apply(withStoredVersions(next, live), { force: true, manager })
    : live;

  const { group, names } = live.spec as { group: string; names: { kind: string } };
  const readable = (switches ? versionsOf(live) : [])
    .concat(versionsOf(between))
    .find(({ served }) => served);
  const kind = { apiVersion: `${group}/${readable?.name}`, kind: names.kind };
  const list = () => untilAccepted(context, () => kube.list(kind, { allNamespaces: true }));
  if (readable && (await list()).length > 0) {
    if (switches) await delay(SPREAD_MS, undefined, { signal });
    // A write that changes nothing still stores a resource in today's version.
    await pLimit(PARALLEL_REQUESTS).map(await list(), (one) =>
      kube.patch(refOf({ ...one, ...kind }), {}).catch(ignoreStatus(404)),
    );
  }
  const storedVersions = versionsOf(between).flatMap(({ name, storage }) => (storage ? name : []));
  await kube.patch(refOf(live), { status: { storedVersions } }, { subresource: 'status', manager });
}

function droppedVersions(live: KubeObject, next: KubeObject): Version[] {
  const staying = versionsOf(next).map(({ name }) => name);
  if (!isCrd(live) || staying.length === 0) return [];
  const stored = (childOf(live.status, 'storedVersions') ?? []) as string[];
  return versionsOf(live).filter(({ name }) => stored.includes(name) && !staying.includes(name));
}

function versionsOf({ spec }: KubeObject): Version[] {
  return Array.isArray(spec?.versions) ? (spec.versions as Version[]).filter(Boolean) : [];
}
