import pLimit from 'p-limit';
import {
  holdsData,
  ignoreStatus,
  isSecret,
  keyOf,
  PARALLEL_REQUESTS,
  readLive,
  refOf,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { eventsOf, GENERATORS } from '#helm';
import { isMadeByKubernetes, isOwn, isPartOf, missingKeys } from '#inventory';
import type { Release } from './release.ts';
import type { ChartSource } from './source.ts';

/** A Secret of the next revision, and what there is of it already. */
export interface OldSecret {
  readonly object: KubeObject;
  readonly live: KubeObject | undefined;
  /** What it held before: in the cluster, or else in the deployed revision. */
  readonly old: KubeObject | undefined;
  /** It is gone, and its data is not. */
  readonly isMissed: boolean;
}

/** The claims that an earlier install may have filled, or nothing if a rendering can replace no generated value. */
export async function claimsAtStake(
  { chart, options }: ChartSource,
  { isDeployed, isBegun }: { isDeployed: boolean; isBegun: boolean },
  release: Release,
): Promise<KubeObject[] | undefined> {
  const { kube, record } = release.context;
  const entries = await record.peek();
  const recorded = entries.all
    .flatMap(({ step }) => entries.resourcesOf(step))
    .filter((one) => isSecret(one) && one.parent && keyOf(one.parent) === keyOf(release.ref));
  const hasKeys = recorded.some(({ belongsWith }) => belongsWith);
  if (!hasKeys && !(await chart.mayMention(GENERATORS))) return undefined;
  if (isDeployed) return [];

  const where = { namespace: release.ref.namespace, metadataOnly: true };
  const [secrets, all = []] = await Promise.all([
    kube.quietly().list('secrets', where),
    kube.quietly().list('persistentvolumeclaims', where).catch(ignoreStatus(403)),
  ]);
  const claims = all.filter(
    (one) =>
      holdsData(one) &&
      !one.metadata.deletionTimestamp &&
      (isMadeByKubernetes(one) || isPartOf(one, release.ref)),
  );
  const meetsAny =
    isBegun ||
    options.adopt ||
    recorded.length + claims.length > 0 ||
    secrets.some((one) => isPartOf(one, release.ref));
  return meetsAny ? claims : undefined;
}

export async function secretsIn(
  rendered: readonly KubeObject[],
  stored: readonly KubeObject[],
  claims: readonly KubeObject[],
  { options }: ChartSource,
  release: Release,
): Promise<OldSecret[]> {
  const { record, masking } = release.context;
  const kube = release.context.kube.quietly();
  const exists = async (data: ObjectRef & { uid?: string }) =>
    (await readLive(kube, data))?.metadata.uid === data.uid;
  const storedByKey = new Map(stored.map((one) => [keyOf(refOf(one)), one]));

  const examine = async (object: KubeObject) => {
    const [found, resource] = [await readLive(kube, refOf(object)), await record.find(refOf(object))];
    const isOurs =
      found &&
      (options.adopt || isPartOf(found, release.ref) || (resource && isOwn(resource, found, record.install)));
    const live = isOurs ? found : undefined;
    if (live) masking.notice(live);
    // A hook that Helm deletes when it has run is meant to be new each time.
    const old = live ?? (eventsOf(object).length > 0 ? undefined : storedByKey.get(keyOf(refOf(object))));
    const isMissed =
      !old && !found && (await Promise.all((resource?.belongsWith ?? []).map(exists))).includes(true);
    return { object, found, live, old, isMissed };
  };
  const secrets = await pLimit(PARALLEL_REQUESTS).map(rendered.filter(isSecret), examine);

  // After an uninstall by Helm itself, the record does not know what belonged together.
  const present = new Set(secrets.flatMap(({ object, found }) => (found ? [object] : [])));
  const lasting = rendered.filter((one) => isSecret(one) || eventsOf(one).length === 0);
  const missing = new Set(missingKeys(lasting, claims, (secret) => present.has(secret)));
  return secrets.map((one) => ({ ...one, isMissed: one.isMissed || missing.has(one.object) }));
}
