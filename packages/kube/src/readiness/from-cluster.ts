import type { Kube } from '../client/kube.ts';
import { ignoreStatus } from '../connection/api-error.ts';
import { groupKind, groupOf, isExpiringJob, type KubeObject } from '../objects/object.ts';
import { failed, pending, ready, readyBut, type Readiness } from './status/verdict.ts';

// What an object cannot say of itself. A read that is refused here only makes the answer less sure.

/** A claim of a WaitForFirstConsumer class stays unbound until a pod uses it, and that pod is waited for itself. */
export async function isUnusedLateClaim(kube: Kube, object: KubeObject): Promise<boolean> {
  if (groupKind(object) !== 'PersistentVolumeClaim' || object.metadata.deletionTimestamp) return false;
  const className = object.spec?.storageClassName;
  if (typeof className !== 'string' || !className) return false;
  if (object.metadata.annotations?.['volume.kubernetes.io/selected-node']) return false;

  const storageClass = await kube.get(`storageclass/${className}`).catch(ignoreStatus(403));
  if (storageClass) return storageClass.volumeBindingMode === 'WaitForFirstConsumer';
  return (await reasonsFor(kube, object)).includes('WaitForFirstConsumer');
}

/** A sandbox has this ConfigMap until a test plays a controller there. */
export const NO_OPERATORS = { namespace: 'kube-system', name: 'slipway-no-operators' };

/** Whether the cluster is a sandbox in which nothing writes a custom resource's status, however it was reached. */
export async function runsNoOperator(kube: Kube): Promise<boolean> {
  const { name, namespace } = NO_OPERATORS;
  if (new URL((await kube.cluster()).server).hostname !== '127.0.0.1') return false;
  return (await kube.get(`configmap/${name}`, { namespace }).catch(ignoreStatus(403))) !== undefined;
}

/** Whether a controller can be expected to report on objects of this kind. */
export async function declaresStatus(kube: Kube, object: KubeObject): Promise<boolean> {
  const { plural } = await kube.discover(object);
  const crd = await kube.get(`crd/${plural}.${groupOf(object.apiVersion)}`).catch(ignoreStatus(403));
  const version = crd?.spec.versions.find(({ name }) => object.apiVersion.endsWith(`/${name}`));
  return (
    !version || Boolean(version.subresources?.status ?? version.schema?.openAPIV3Schema?.properties?.status)
  );
}

/** Judges an object that was applied and is gone. For a Job with a time to live, its events tell how it ended. */
export async function judgeMissing(kube: Kube, manifest: KubeObject): Promise<Readiness> {
  if (!isExpiringJob(manifest)) return pending('it was applied, but no longer exists');
  const unseen = readyBut('its time to live removed it before its outcome was seen');
  return (await outcomeOfExpired(kube, manifest)) ?? unseen;
}

/** How a Job that is gone has ended, for as long as its events last. */
export async function outcomeOfExpired(kube: Kube, manifest: KubeObject): Promise<Readiness | undefined> {
  const endings = ['Completed', 'BackoffLimitExceeded', 'DeadlineExceeded', 'PodFailurePolicy'];
  const ending = (await reasonsFor(kube, manifest)).findLast((reason) => endings.includes(reason));
  if (!ending) return undefined;
  return ending === 'Completed'
    ? ready('complete')
    : failed(`it failed (${ending}), and its time to live removed it`);
}

/** The reasons of an object's events, oldest first. */
async function reasonsFor(kube: Kube, { kind, metadata }: KubeObject): Promise<string[]> {
  const fieldSelector = `involvedObject.kind=${kind},involvedObject.name=${metadata.name}`;
  const events = await kube
    .list('events', { namespace: metadata.namespace, fieldSelector })
    .catch(ignoreStatus(403));
  return (events ?? [])
    .filter((event) => !metadata.uid || event.involvedObject.uid === metadata.uid)
    .toSorted((a, b) => (a.lastTimestamp ?? '').localeCompare(b.lastTimestamp ?? ''))
    .map((event) => event.reason ?? '');
}
