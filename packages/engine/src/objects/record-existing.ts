import { describeObject, ignoreStatus, kindRef, notYet, refOf, type KubeObject } from '#kube';
import { addOwner, ensureNamespace, isOwn, isOwner, resourceFor } from '#inventory';
import type { FullContext } from '../step/full-context.ts';

/** Makes sure of the step's namespace, and records it if Slipway made it. */
export async function recordNamespace(context: FullContext): Promise<void> {
  const { kube, namespace: name, record, id } = context;
  const { entries, install } = await context.record.open();
  const ref = { ...kindRef('Namespace'), name };
  const live = await ensureNamespace(kube, name, install, () => record.add([{ ...ref, origin: 'made' }]));
  const known = entries.find(ref);
  if (live && isOwn(known, live, install)) entries.add(id, resourceFor(live, known, install));
  else if (known) entries.forget(id, ref);
}

/** Records an object that the step needs and does not apply, if Slipway made it. Resolves to it as it then is. */
export async function recordExisting(
  context: FullContext,
  live: KubeObject,
  adopt = context.adopt,
): Promise<KubeObject> {
  const { entries, install } = await context.record.open();
  const resource = resourceFor(live, entries.find(refOf(live)), install, adopt);
  if (resource.origin === 'found' || isOwner(install, live)) {
    entries.add(context.id, resource);
    return live;
  }
  await context.record.add([resource]);
  const owned = await addOwner(context.kube, live, install).catch(ignoreStatus(404, 409));
  if (!owned) throw notYet(`${describeObject(live)} is being changed by someone else`, 'NOT_READY');
  return owned;
}
