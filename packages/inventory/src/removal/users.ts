import { messageOf } from '#core';
import { hasStatus, isVolume, type BuiltIn, type KubeObject } from '#kube';
import type { Listing, Lookout } from './lookout.ts';
import { ownerlessFirst, type IsGoing } from './owners.ts';
import { canBeUsed, uses } from './references.ts';

/** What uses some data and is going to stay. */
export async function findUsers(data: KubeObject, isGoing: IsGoing, lookout: Lookout): Promise<Listing> {
  if (isVolume(data)) return findUsersOfVolume(data, isGoing, lookout);
  if (!canBeUsed(data)) return { objects: [] };
  const { objects: workloads, refusal } = await lookout.workloads(data.metadata.namespace);
  const users: KubeObject[] = [];
  for (const workload of workloads)
    if (uses(workload, data) && (await lookout.owners.stays(workload, isGoing))) users.push(workload);
  return { objects: ownerlessFirst(users), refusal };
}

async function findUsersOfVolume(
  { metadata }: KubeObject,
  isGoing: IsGoing,
  lookout: Lookout,
): Promise<Listing> {
  const { kube, owners } = lookout;
  try {
    // What was listed for its owners has no spec.
    const volume: BuiltIn<'PersistentVolume'> | undefined = await kube.get(`pv/${metadata.name}`);
    const { name, namespace, uid } = volume?.spec?.claimRef ?? {};
    const claim = name ? await kube.get(`pvc/${name}`, { namespace }) : undefined;
    if (!claim || claim.metadata.uid !== uid) return { objects: [] };
    return (await owners.stays(claim, isGoing))
      ? { objects: [claim] }
      : await findUsers(claim, isGoing, lookout);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return { objects: [], refusal: messageOf(error) };
  }
}
