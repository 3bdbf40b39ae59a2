import { hasStatus, ignoreStatus, notYet } from '../client/api-error.ts';
import type { Kube } from '../client/kube.ts';

/** Creates a namespace that is missing, and claims no field of one that is there. */
export async function ensureNamespace(kube: Kube, name: string): Promise<void> {
  let namespace;
  try {
    namespace = await kube.get(`namespace/${name}`);
  } catch (error) {
    // A user with rights in one namespace often may not read the namespace itself.
    if (hasStatus(error, 403)) return;
    throw error;
  }
  if (namespace?.metadata.deletionTimestamp)
    throw notYet(`namespace "${name}" is still terminating`, 'NOT_READY');
  if (!namespace)
    await kube.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }).catch(ignoreStatus(409));
}
