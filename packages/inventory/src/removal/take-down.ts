import { groupBy, withPrefix } from '#core';
import { describeRef, isClaim, isContainer, isVolume, keyOf } from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';
import type { RecordContext } from '../record/step-record.ts';
import { saveRecord } from '../record/store.ts';
import { handlerOf, type Handler } from './handler.ts';
import type { Decision } from './plan-removal.ts';
import { refusalOf, staysQuietly } from './reasons.ts';
import type { RemovalScope } from './lookout.ts';
import { removeObjects, report } from './remove-objects.ts';

export type IsDue = (step: string, resource: RecordedResource) => boolean;

/** Removes what is due of one step's resources. Namespaces and CRDs wait for `takeDownContainers`. */
export async function takeDown(
  context: RecordContext,
  handlers: readonly Handler[],
  isDue: IsDue,
  verified?: RemovalScope['verified'],
): Promise<void> {
  const { id: step } = context;
  const { entries } = await context.record.open();
  const findDue = () => entries.resourcesOf(step).filter((resource) => isDue(step, resource));

  const partsOf = (whole: RecordedResource) =>
    entries.resourcesOf(step).filter((part) => isPartOf(part, whole));
  const forget = (whole: RecordedResource) => {
    for (const one of [...partsOf(whole), whole]) entries.forget(step, one);
  };
  const isLastStep = (resource: RecordedResource) => {
    const [heir] = entries.stepsWith(resource).filter((other) => other !== step);
    if (heir === undefined) return true;
    for (const part of partsOf(resource)) entries.add(heir, part, { renew: false });
    forget(resource);
    return false;
  };

  const decided = new Set<string>();
  const removeDue = async (isWanted: (resource: RecordedResource) => boolean) => {
    const isOpen = (one: RecordedResource) =>
      !handlerOf(handlers, one) && !isContainer(one) && !decided.has(keyOf(one)) && isWanted(one);
    await removeObjects(
      context,
      () =>
        findDue()
          .filter(isOpen)
          .map((resource) => ({ step, resource })),
      {
        isDue: (resource) => entries.stepsWith(resource).every((other) => isDue(other, resource)),
        verified,
      },
    );
    for (const kept of findDue().filter(isOpen)) decided.add(keyOf(kept));
  };
  // A hook's pod may still hold a claim, so claims go after the hooks.
  const removeParts = (whole: RecordedResource) =>
    removeDue((one) => one.origin === 'release' && isPartOf(one, whole) && !isClaim(one) && !isVolume(one));

  const handled = findDue().filter((resource) => handlerOf(handlers, resource));
  const batchOf = (resource: RecordedResource) =>
    handlerOf(handlers, resource)?.batchOf?.(resource) ?? keyOf(resource);
  for (const batch of groupBy(handled.toReversed(), batchOf).values()) {
    const handler = handlerOf(handlers, batch[0]) as Handler;
    try {
      for (const [resource, decision] of await removeBatch(
        batch.filter(isLastStep),
        handler,
        context,
        removeParts,
      )) {
        report(context, resource, decision);
        const isLeft = decision.verdict === 'leave' || decision.verdict === 'disown';
        if (isLeft || (decision.verdict !== 'keep' && !handler.hasParts)) forget(resource);
      }
    } catch (error) {
      context.signal.throwIfAborted();
      throw withPrefix(describeRef(batch[0]), error);
    }
  }

  await removeDue(() => true);
}

async function removeBatch(
  batch: readonly RecordedResource[],
  handler: Handler,
  context: RecordContext,
  removeParts: Parameters<Handler['remove']>[3],
) {
  const decisions = new Map<RecordedResource, Decision>();
  for (const resource of batch) {
    const decision = await handler.decide(resource, context);
    if (decision.verdict === 'keep' && !staysQuietly(decision.reason)) throw refusalOf(decision.reason);
    decisions.set(resource, decision);
  }
  const [first, ...more] = batch.filter((one) => /^(delete|disown)$/.test(decisions.get(one)?.verdict ?? ''));
  if (!first) return decisions;
  const outcome = await handler.remove(
    [first, ...more],
    decisions.get(first) as Decision,
    context,
    removeParts,
  );
  for (const resource of [first, ...more]) decisions.set(resource, outcome);
  return decisions;
}

/** Namespaces and CRDs go last of all, when whatever any step had in them is gone. */
export async function takeDownContainers(
  context: RecordContext,
  handlers: readonly Handler[],
  isDue: IsDue,
): Promise<void> {
  const locked = await context.record.open();
  const { entries, install } = locked;
  const findDue = (wanted: (resource: RecordedResource) => boolean) =>
    entries.all.flatMap(({ step }) =>
      entries
        .resourcesOf(step)
        .flatMap((resource) => (wanted(resource) && isDue(step, resource) ? [{ step, resource }] : [])),
    );
  const isStateNamespace = ({ kind, name }: RecordedResource) =>
    kind === 'Namespace' && name === install.stateNamespace;
  await removeObjects(context, () =>
    findDue((resource) => isContainer(resource) && !isStateNamespace(resource)),
  );

  // The record's own namespace is known by its annotation. A release stays in the record while a part of it is kept.
  for (const { step, resource } of findDue(
    (one) => isStateNamespace(one) || handlerOf(handlers, one)?.hasParts === true,
  )) {
    if (!entries.resourcesOf(step).some((part) => isPartOf(part, resource))) entries.forget(step, resource);
  }
  await saveRecord(locked, context);
}

function isPartOf({ parent, origin }: RecordedResource, whole: RecordedResource): boolean {
  return origin !== 'made' && parent !== undefined && keyOf(parent) === keyOf(whole);
}
