import type { KubeObject } from '#kube';
import { isOwn } from '../ownership/ownership.ts';
import type { RecordContext } from '../record/recorder.ts';
import { saveRecord } from '../record/records.ts';
import { recordDependents } from './detach.ts';
import { findKeys } from './keys.ts';
import { Lookout, type Outlook } from './lookout.ts';
import { identityOf, type Candidate } from './plan-removal.ts';

/** Records which data these belong with. Only the workloads show that, so call it before any of them goes. */
export async function noteKeys(
  candidates: readonly Candidate[],
  context: RecordContext,
  outlook: Outlook,
): Promise<void> {
  const locked = await context.record.open();
  const { entries, install } = locked;
  const own = candidates.filter(
    (one): one is Candidate & { live: KubeObject } => !!one.live && isOwn(one.resource, one.live, install),
  );
  const objects = own.map(({ live }) => live);
  const keys = await findKeys(objects, await Lookout.open(context, outlook, []));
  for (const { resource, live } of own) {
    const [known, belongsWith = []] = [entries.find(resource), keys.get(live)?.all.map(identityOf)];
    if (!known || belongsWith.length === 0) continue;
    for (const step of entries.stepsWith(known))
      entries.add(step, { ...known, belongsWith }, { renew: false });
  }
  await saveRecord(locked, context);
  for (const { resource, live, dependents = [] } of own) {
    const owned = dependents.filter(({ belongsWith = [] }) => belongsWith.length > 0);
    await recordDependents(live, owned, context, entries.stepsWith(resource)[0]);
  }
}
