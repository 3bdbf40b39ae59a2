import { isPrecious, isSecret, keyOf, refOf, type KubeObject, type Situation } from '#kube';
import { HELM_MANAGER } from '#helm';
import { isOwner, isPartOf, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import type { ObjectRules } from './rules.ts';

interface Subject extends Pick<Situation, 'ownership'> {
  readonly live: KubeObject;
  readonly known: RecordedResource | undefined;
}

/**
 * Manifests and charts have different field managers. So an object that moves from one to the other would keep the
 * fields that it has lost on the way, unless its new step takes them over. Data keeps them.
 */
export async function formerManagerOf(
  { live, known, ownership }: Subject,
  { partOf }: ObjectRules,
  { id, record }: FullContext,
): Promise<Situation['isFormerManager']> {
  const [{ install }, ref] = [record, refOf(live)];
  if (isPrecious(live)) return undefined;
  if (partOf) {
    if (ownership !== 'adopted' || !isOwner(install, live)) return undefined;
    const isStillApplied = (await record.peek()).renewersOf(ref).some((step) => step !== id);
    return isStillApplied ? undefined : (manager) => manager === install.manager;
  }
  const hasMoved = record.runState().movedFromRelease?.has(keyOf(ref)) && isPartOf(live, known?.parent);
  // The chart may have generated a key of a Secret, which then exists nowhere else.
  return hasMoved && !isSecret(live) ? (manager) => manager.startsWith(HELM_MANAGER) : undefined;
}
