import { isClaim, isSecret, keyOf, refOf, type KubeObject } from '#kube';
import { isOwn } from '../ownership/ownership.ts';
import type { RecordedResource } from '../ownership/resource.ts';
import type { RecordContext } from '../record/step-record.ts';
import { saveRecord } from '../record/store.ts';
import { recordDependents } from './detach.ts';
import { findKeys } from './keys.ts';
import { Lookout, type RemovalScope } from './lookout.ts';
import { identityOf, type Candidate } from './plan-removal.ts';
import { uses, usesAnyClaim } from './references.ts';

/** Records which data these belong with. Only the workloads show that, so call it before any of them goes. */
export async function noteKeys(
  candidates: readonly Candidate[],
  context: RecordContext,
  scope: RemovalScope,
): Promise<void> {
  const locked = await context.record.open();
  const { entries, install } = locked;
  const own = candidates.filter(
    (one): one is Candidate & { live: KubeObject } => !!one.live && isOwn(one.resource, one.live, install),
  );
  const objects = own.map(({ live }) => live);
  const keys = await findKeys(objects, (await Lookout.open(context, scope, [])).remember(candidates));
  for (const { resource, live } of own) {
    const [known, belongsWith = []] = [entries.find(resource), keys.get(live)?.all.map(identityOf)];
    if (!known || belongsWith.length === 0) continue;
    for (const step of entries.stepsWith(known))
      entries.add(step, { ...known, belongsWith }, { renew: false });
  }
  await noteWantedKeys(objects, context, scope);
  await saveRecord(locked, context);
  for (const { resource, live, dependents = [] } of own) {
    const owned = dependents.filter(({ belongsWith = [] }) => belongsWith.length > 0);
    await recordDependents(live, owned, context, entries.stepsWith(resource)[0]);
  }
}

/** The same for the Secrets that are still wanted, as these claims or their workloads go. A later run could not tell. */
async function noteWantedKeys(
  going: readonly KubeObject[],
  context: RecordContext,
  scope: RemovalScope = {},
): Promise<void> {
  const recorded = await context.record.peek();
  const mayStay = (one: RecordedResource) => isSecret(one) && !scope.isDue?.(one);
  if (!recorded.all.some(({ step }) => recorded.resourcesOf(step).some(mayStay))) return;
  const leaving = going.filter((one) => isClaim(one) || usesAnyClaim(one));
  if (leaving.length === 0) return;
  const [locked, lookout] = [await context.record.open(), await Lookout.open(context, scope, going)];
  const { entries } = locked;
  const isLeft = (data: KubeObject) =>
    leaving.some((one) => one.metadata.uid === data.metadata.uid || uses(one, data));

  for (const namespace of new Set(leaving.map(({ metadata }) => metadata.namespace))) {
    const { objects } = await lookout.metadata('Secret', namespace);
    const wanted = objects.filter((one) => lookout.isOurs(one) && !lookout.isGoing(one));
    for (const [secret, { all }] of await findKeys(wanted, lookout)) {
      const [known, left] = [entries.find(refOf(secret)), all.filter(isLeft).map(identityOf)];
      if (!known || left.length === 0) continue;
      const byKey = new Map([...(known.belongsWith ?? []), ...left].map((data) => [keyOf(data), data]));
      const renewers = entries.renewersOf(known);
      for (const step of entries.stepsWith(known))
        entries.add(step, { ...known, belongsWith: [...byKey.values()] }, { renew: renewers.includes(step) });
    }
  }
  await saveRecord(locked, context);
}
