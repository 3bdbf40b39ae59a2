import pLimit from 'p-limit';
import { PARALLEL_REQUESTS, readLive, refOf, type KubeObject } from '#kube';
import { eventsOf, type Revision } from '#helm';
import type { RecordedResource } from '#inventory';
import type { Release } from './release.ts';

// Helm marks no hook as a release's, so a hook's object is known by its UID.

/** The UID of a hook that has left no object. Whatever takes its name later is someone else's. */
export const NO_OBJECT = '';

/** A hook's resource, while its object is being made anew. */
interface Expected {
  /** The UID of someone else's object that has the name. */
  readonly foreign?: string | undefined;
}

/** Before a hook's object is made. */
export async function expectHook(
  object: KubeObject,
  foreign: KubeObject | undefined,
  { context, ref }: Release,
): Promise<void> {
  const { record } = context;
  if ((await record.find(refOf(object)))?.origin === 'made') return;
  const data: Expected | undefined = foreign && { foreign: foreign.metadata.uid };
  await record.add([{ ...refOf(object), origin: 'hook', parent: ref, data }], { dropped: true });
}

/** Once it has been made. The record's next write takes this along. */
export async function noteHook(live: KubeObject, { context, ref }: Release): Promise<void> {
  const { entries } = await context.record.open();
  if (entries.find(refOf(live))?.origin === 'made') return;
  entries.add(
    context.id,
    { ...refOf(live), origin: 'hook', parent: ref, uid: live.metadata.uid },
    { renew: false },
  );
}

/** Records the UID of each hook that has none yet, or that Helm itself has made anew. */
export async function identifyHooks(latest: Revision | undefined, release: Release): Promise<void> {
  const { kube, record } = release.context;
  const [start = '', end = ''] = latest?.period ?? [];
  const isSettled = latest?.status === 'deployed' && (await release.notes()).underWay === undefined;
  const isByHand = isSettled && latest.number > 1 && !release.isAuthorOf(latest);
  const open = (await release.parts()).filter(
    ({ origin, uid }) => origin === 'hook' && (uid === undefined || isByHand),
  );

  const identify = async (resource: RecordedResource): Promise<RecordedResource> => {
    const live = await readLive(kube.quietly(), resource);
    const { uid, creationTimestamp: made = '' } = live?.metadata ?? {};
    const isHook =
      live && eventsOf(live).length > 0 && uid !== (resource.data as Expected | undefined)?.foreign;
    const isInTime = (!isSettled || made <= end) && (resource.uid === undefined || made >= start);
    return { ...resource, uid: isHook && isInTime ? uid : (resource.uid ?? NO_OBJECT), data: undefined };
  };
  if (open.length > 0)
    await record.add(await pLimit(PARALLEL_REQUESTS).map(open, identify), { dropped: true });
}
