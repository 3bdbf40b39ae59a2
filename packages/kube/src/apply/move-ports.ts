import type { ApplyOptions, Kube } from '../client/kube.ts';
import { readLive } from '../client/read-live.ts';
import { hasStatus } from '../connection/api-error.ts';
import { refOf, type KubeObject } from '../objects/object.ts';
import { roleOf } from './managers.ts';
import {
  managersOfPort,
  movedPorts,
  PORT_CLASH,
  portConflict,
  withLivePorts,
  withMovedPorts,
  withPortsOwned,
  type MovedPort,
} from './moved-ports.ts';

/** Runs `apply`. The plan's port replaces one that is in its way, but another install's only with `force`. */
export async function movingPorts(
  kube: Kube,
  object: KubeObject,
  { force, dryRun, manager }: ApplyOptions,
  apply: (object: KubeObject) => Promise<KubeObject>,
): Promise<KubeObject> {
  try {
    return await apply(object);
  } catch (error) {
    if (!hasStatus(error, 422) || !PORT_CLASH.test(error.message)) throw error;
    const live = await readLive(kube, refOf(object));
    const moved = live ? movedPorts(live, object) : [];
    if (!live || moved.length === 0) throw error;
    const conflict = force ? undefined : conflictOverPorts(live, moved, manager);
    if (conflict) throw conflict;
    // A dry run takes no field over, so the ports are put in afterwards.
    if (dryRun) return withMovedPorts(await apply(withLivePorts(object, live, moved)), object, moved);
    if (!manager) throw error;
    await takeOverPorts(kube, live, moved, manager);
    return apply(object);
  }
}

/** Without a `manager`, any install of Slipway may be the one that asks. */
function conflictOverPorts(live: KubeObject, moved: readonly MovedPort[], manager: string | undefined) {
  const isPeer = (one: string) =>
    !(manager ? one === manager : one.startsWith('slipway/')) &&
    /^(peer|patch)$/.test(roleOf({ field: 'spec.ports', manager: one }, live));
  for (const port of moved) {
    const other = managersOfPort(live, port).find(isPeer);
    if (other !== undefined) return portConflict(port, other);
  }
  return undefined;
}

/** The ports stay until `manager` next applies. It fails with a 409 if the object has changed since it was read. */
async function takeOverPorts(kube: Kube, live: KubeObject, moved: readonly MovedPort[], manager: string) {
  const { resourceVersion } = live.metadata;
  await kube.patch(refOf(live), {
    metadata: { resourceVersion, managedFields: withPortsOwned(live, moved, manager) },
  });
}
