import { setTimeout as sleep } from 'node:timers/promises';
import { forAuthor } from '#core';
import type { Kube } from '../client/kube.ts';
import { ignoreStatus } from '../connection/api-error.ts';
import { groupKind, groupOf, isExpiringJob, type KubeObject } from '../objects/object.ts';
import type { Report } from './load-balancer.ts';
import { failed, pending, ready, type Readiness } from './status/verdict.ts';

// What an object cannot say of itself. A read that is refused here only makes the answer less sure.

/** A claim of a WaitForFirstConsumer class stays unbound until a pod uses it, and that pod is waited for itself. */
export async function isUnusedLateClaim(kube: Kube, object: KubeObject): Promise<boolean> {
  if (groupKind(object) !== 'PersistentVolumeClaim' || object.metadata.deletionTimestamp) return false;
  const className = object.spec?.storageClassName;
  if (typeof className !== 'string' || !className) return false;
  if (object.metadata.annotations?.['volume.kubernetes.io/selected-node']) return false;

  const storageClass = await kube.get(`storageclass/${className}`).catch(ignoreStatus(403));
  if (storageClass) return storageClass.volumeBindingMode === 'WaitForFirstConsumer';
  return (await reportsOf(kube, object)).some(({ reason }) => reason === 'WaitForFirstConsumer');
}

/** A sandbox has this ConfigMap until a test plays a controller there. */
export const NO_OPERATORS = { namespace: 'kube-system', name: 'slipway-no-operators' };

/** Whether the cluster is a sandbox in which nothing writes a custom resource's status, however it was reached. */
export async function runsNoOperator(kube: Kube): Promise<boolean> {
  const { name, namespace } = NO_OPERATORS;
  if (new URL((await kube.cluster()).server).hostname !== '127.0.0.1') return false;
  return (await kube.get(`configmap/${name}`, { namespace }).catch(ignoreStatus(403))) !== undefined;
}

/** Its keys are the kinds whose controllers a test plays in a sandbox. */
export const PLAYED_KINDS = { namespace: 'kube-system', name: 'slipway-played-kinds' };

export async function playedKinds(kube: Kube): Promise<string[]> {
  const { name, namespace } = PLAYED_KINDS;
  const played = await kube.get(`configmap/${name}`, { namespace }).catch(ignoreStatus(403));
  return Object.keys(played?.data ?? {});
}

/** What its CRD says of an object's version. `null` where that may not be read, and nothing for an aggregated API. */
export async function crdVersionOf(kube: Kube, object: KubeObject) {
  const { plural } = await kube.discover(object);
  const crd = await kube
    .get(`crd/${plural}.${groupOf(object.apiVersion)}`)
    .catch((error: unknown) => ignoreStatus(403)(error) ?? null);
  return crd && crd.spec.versions.find(({ name }) => object.apiVersion.endsWith(`/${name}`));
}

/** An event is written a moment after what it tells of. */
const EVENT_PAUSES_MS = [0, 250, 750, 2000];

/** Judges an object that was applied and is gone. For a Job with a time to live, its events tell how it ended. */
export async function judgeMissing(kube: Kube, manifest: KubeObject): Promise<Readiness> {
  if (!isExpiringJob(manifest)) return pending('it was applied, but no longer exists');
  for (const pauseMs of EVENT_PAUSES_MS) {
    await sleep(pauseMs);
    const outcome = await outcomeOfExpired(kube, manifest);
    if (outcome) return outcome;
  }
  return failed(
    `it was removed before its outcome was seen, and no event shows that it succeeded. ${forAuthor('Give it a longer ttlSecondsAfterFinished')}`,
  );
}

/** How a Job that is gone has ended, for as long as its events last. */
export async function outcomeOfExpired(kube: Kube, manifest: KubeObject): Promise<Readiness | undefined> {
  const endings =
    /^(Completed|BackoffLimitExceeded|DeadlineExceeded|PodFailurePolicy|(Max)?FailedIndexes(Exceeded)?)$/;
  const ending = (await reportsOf(kube, manifest)).findLast(({ reason = '' }) =>
    endings.test(reason),
  )?.reason;
  if (!ending) return undefined;
  return ending === 'Completed'
    ? ready('complete')
    : failed(`it failed (${ending}), and its time to live removed it`);
}

/** An object's events, oldest first. Without its UID, they are those of the last object that had its name. */
export async function reportsOf(kube: Kube, { kind, metadata }: KubeObject): Promise<Report[]> {
  const fieldSelector = `involvedObject.kind=${kind},involvedObject.name=${metadata.name}`;
  const events = await kube
    .list('events', { namespace: metadata.namespace, fieldSelector })
    .catch(ignoreStatus(403));
  const reports = (events ?? [])
    .map(({ reason, message, involvedObject: { uid }, ...event }) => {
      const time = event.series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime;
      return { reason, message, uid, time: Date.parse(time ?? event.metadata.creationTimestamp ?? '') };
    })
    .toSorted((a, b) => a.time - b.time);
  const wanted = metadata.uid ?? reports.at(-1)?.uid;
  return reports.filter(({ uid }) => uid === wanted);
}
