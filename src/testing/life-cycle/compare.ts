import { listSome } from '#core';
import {
  changedFields,
  dataOf,
  describeObject,
  fieldsOf,
  groupKind,
  holdsData,
  isClaim,
  isExpiringJob,
  isSecret,
  keyOf,
  podSpecsOf,
  usesOf,
  type BuiltIn,
  type KubeObject,
} from '#kube';
import { otherOwners, installOf, releaseOf } from '#inventory';
import type { Census } from './census.ts';

// Each rule answers with sentences that name objects, fields and keys, and never a value.

/** The control plane, and the parts that a test plays. They write in their own time. */
const BACKGROUND =
  /^(kube-(apiserver|controller-manager|scheduler)|clusterrole-aggregation-controller|api-priority-and-fairness-.*|sandbox|played-.*)$/;

/** No plan has this name, so every owner is another. */
const NOBODY = installOf('-');

/** What a run has created, replaced, changed or deleted. `start` has what was there before the plan. */
export function changesBetween(before: Census, after: Census, start: Census): string[] {
  const made = [...after].flatMap(([key, now]) => {
    const old = before.get(key);
    if (isRecord(now)) return [];
    if (isSame(old, now)) return editsOf(old, now);
    return isFromPlan(now) ? `${describeObject(now)} was ${old ? 'replaced' : 'created'}` : [];
  });
  const deleted = [...before].flatMap(([key, old]) => {
    const wasOwn = !start.has(key) && isFromPlan(old) && !isRecord(old);
    const goesAnyway = isExpiringJob(old) || isGoing(old, before);
    return wasOwn && !goesAnyway && !after.has(key) ? `${describeObject(old)} was deleted` : [];
  });
  return [...made, ...deleted];
}

/** The claims that are not the same any more. */
export function lostClaims(installed: Census, now: Census): string[] {
  return [...installed].flatMap(([key, old]) => {
    const isScratch = old.metadata.ownerReferences?.some(({ kind }) => kind === 'Pod');
    if (!isClaim(old) || !holdsData(old) || isScratch || isGoing(old, installed)) return [];
    const claim = now.get(key);
    if (isSame(old, claim)) return isGoing(claim, now) ? `${describeObject(old)} is being deleted` : [];
    return `${describeObject(old)} was ${claim ? 'replaced by an empty claim' : 'deleted'}`;
  });
}

/** The keys that a second install has given other values, in Secrets that `down` has kept or that data depends on. */
export function lostValues(installed: Census, removed: Census, again: Census): string[] {
  const withData = secretsOfData(installed);
  return [...installed].flatMap(([key, old]) => {
    if (!isSecret(old) || isRecord(old) || old.type === 'helm.sh/release.v1') return [];
    if (!withData.has(key) && !isSame(old, removed.get(key))) return [];
    const now = again.get(key);
    if (!now) return `${describeObject(old)} is gone`;
    const [was, is] = [valuesOf(old, installed), valuesOf(now, again)];
    const lost = [...was.keys()].filter((name) => was.get(name) !== is.get(name));
    return lost.length > 0 ? `${describeObject(old)} has lost the value of ${listSome(lost, 5)}` : [];
  });
}

/** What is new since `start`, and what was nobody's install then and is not as it was. */
export function leftovers(start: Census, end: Census): string[] {
  return [...end].flatMap(([key, now]) => {
    const old = start.get(key);
    if (old) return isOfAnInstall(old) ? [] : editsOf(old, now);
    // The record of a shared prerequisite may have more parts than before.
    const isOthers = isRecord(now) && [...start.values()].some((one) => isOfSameRecord(one, now));
    return isFromPlan(now) && !isOthers && !isGoing(now, end) ? `${describeObject(now)} is left` : [];
  });
}

/** The name of the install that an object is the record or the history of. */
export function recordName({ metadata: { labels } }: KubeObject): string | undefined {
  return labels?.['slipway/record'] ?? labels?.['slipway/history'];
}

function isRecord(object: KubeObject): boolean {
  return recordName(object) !== undefined;
}

function isOfSameRecord(one: KubeObject, other: KubeObject): boolean {
  return recordName(one) === recordName(other) && one.metadata.namespace === other.metadata.namespace;
}

function isOfAnInstall(object: KubeObject): boolean {
  const owners = otherOwners(NOBODY, { ...object.metadata.labels, ...object.metadata.annotations });
  return isRecord(object) || owners.length > 0 || releaseOf(object) !== undefined;
}

function isSame(old: KubeObject | undefined, now: KubeObject | undefined): boolean {
  return old !== undefined && old.metadata.uid === now?.metadata.uid;
}

function editsOf(old: KubeObject | undefined, now: KubeObject): string[] {
  if (!old || !isSame(old, now)) return [];
  const changed = changedFields(old, now);
  const paths = changed.flatMap(({ path, change }) =>
    isBackgroundField(change === 'removed' ? old : now, path) ? [] : path,
  );
  return paths.length > 0 ? [`${describeObject(now)} has changed in ${listSome(paths, 5)}`] : [];
}

function isBackgroundField({ metadata: { managedFields = [] } }: KubeObject, path: string): boolean {
  return managedFields
    .filter(({ manager = '' }) => BACKGROUND.test(manager))
    .flatMap(fieldsOf)
    .some((field) => path === field || path.startsWith(`${field}[`));
}

/** What a controller makes is told by its owner. A claim or a pod that has none is the plan's to remove. */
function isFromPlan(object: KubeObject): boolean {
  const { name, managedFields = [], ownerReferences = [] } = object.metadata;
  // An object with no fields has no manager.
  if (managedFields.length === 0) return !(groupKind(object) === 'ServiceAccount' && name === 'default');
  if (managedFields.some(({ manager = '' }) => !BACKGROUND.test(manager))) return true;
  const isByTest = managedFields.some(({ manager, subresource }) => manager === 'sandbox' && !subresource);
  return ownerReferences.length === 0 && !isByTest && (isClaim(object) || podSpecsOf(object).length > 0);
}

/** The cluster is about to remove it, so nobody has to wait and see. */
function isGoing(object: KubeObject | undefined, census: Census): boolean {
  const { deletionTimestamp, finalizers = [], ownerReferences = [] } = object?.metadata ?? {};
  if (finalizers.some((one) => !/^(kubernetes\.io\/|foregroundDeletion$|batch\.kubernetes\.io\/)/.test(one)))
    return false;
  if (deletionTimestamp) return true;
  const isAlive = (uid: string) =>
    [...census.values()].some(({ metadata }) => metadata.uid === uid && !metadata.deletionTimestamp);
  return ownerReferences.length > 0 && !ownerReferences.some(({ uid }) => isAlive(uid));
}

/** The Secrets that a pod with a claim reads. */
function secretsOfData(census: Census): Set<string> {
  const pods = [...census.values()].filter((one) => groupKind(one) === 'Pod') as BuiltIn<'Pod'>[];
  return new Set(
    pods
      .filter(({ spec }) => spec?.volumes?.some(({ persistentVolumeClaim }) => persistentVolumeClaim))
      .flatMap((pod) =>
        usesOf(pod).flatMap(({ kind, name }) =>
          kind === 'Secret' ? keyOf({ apiVersion: 'v1', kind, name, namespace: pod.metadata.namespace }) : [],
        ),
      ),
  );
}

/** A Service gets another address in each install, and a URL with it is no lost value. */
function valuesOf(secret: KubeObject, census: Census): Map<string, string> {
  const services = [...census.values()].filter((one) => groupKind(one) === 'Service');
  const names = new Map(services.map((one) => [one.spec?.clusterIP, describeObject(one)]));
  return new Map(
    Object.entries(dataOf(secret)).map(([key, value]) => [
      key,
      Buffer.from(String(value), 'base64')
        .toString('latin1')
        .replaceAll(/\d{1,3}(\.\d{1,3}){3}/g, (address) => names.get(address) ?? address),
    ]),
  );
}
