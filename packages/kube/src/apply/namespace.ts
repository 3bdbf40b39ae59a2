import { hasStatus, ignoreStatus, notYet } from '../client/api-error.ts';
import type { Kube } from '../client/kube.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import type { KubeObject } from '../objects/object.ts';
import { isMarked, otherOwners, withMark, type Install } from '../record/install.ts';
import { addMark } from '../record/ownership.ts';

/**
 * Creates a namespace that is missing, with the install's mark, and adds that mark to one that another install
 * made. It claims nothing of any other. Resolves to nothing for a user who may not read it.
 */
export async function ensureNamespace(
  kube: Kube,
  name: string,
  install: Install,
  beforeMarking?: () => Promise<void>,
): Promise<KubeObject | undefined> {
  const ref = { ...kindRef('Namespace'), name };
  for (;;) {
    let live: KubeObject | undefined;
    try {
      live = await kube.get(ref);
    } catch (error) {
      // A user with rights in one namespace often may not read the namespace itself.
      if (hasStatus(error, 403)) return undefined;
      throw error;
    }
    if (live?.metadata.deletionTimestamp)
      throw notYet(`namespace "${name}" is still terminating`, 'NOT_READY');
    if (live && (isMarked(install, live) || otherOwners(install, live.metadata.annotations).length === 0))
      return live;

    await beforeMarking?.();
    const marking = live
      ? addMark(kube, live, install).catch((error: unknown) => ignoreStatus(403)(error) ?? live)
      : kube.create(withMark(install, { ...kindRef('Namespace'), metadata: { name } }));
    const marked = await marking.catch(ignoreStatus(404, 409));
    if (marked) return marked;
  }
}
