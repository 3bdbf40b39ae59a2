import { kindRef, type BuiltInKind } from '../objects/built-in-kinds.ts';
import { refOf } from '../objects/object.ts';
import type { Case } from './case/case.ts';
import { unreadyContainersOf } from './case/containers.ts';
import type { Pod } from './case/evidence.ts';
import type { Collector } from './collector.ts';
import { refusalOf } from './rules/admission.ts';
import { attachersOf, awaitedVolumesOf, unattachedOf } from './rules/attachments.ts';
import { isOverdue, MANAGER_LEASE, managerPodsIn, silenceOfManager } from './rules/control-plane.ts';
import { isRuledOut } from './rules/scheduling.ts';
import { lockedOutBy } from './rules/shared-volume.ts';
import { WEBHOOK_KINDS } from './rules/webhooks.ts';
import { OPERATOR_KINDS } from './wiring/operators.ts';

/** Gathers the parts of the cluster that the suspects wait for. `look` gives all that is known by then. */
export async function lookBeneath(
  collector: Collector,
  pods: readonly Pod[],
  look: () => Case,
): Promise<void> {
  const known = look();
  const { objects, suspects } = known.evidence;
  const refusals = [suspects.obstacle, ...objects.map((one) => refusalOf(one, known))];
  const lockedOut = pods.filter((pod) =>
    unreadyContainersOf(pod).some((container) => lockedOutBy({ pod, container }, known)),
  );
  await Promise.all([
    pods.some(isRuledOut) && survey(collector, ['Node']),
    refusals.some((text) => text?.includes('webhook "')) && survey(collector, WEBHOOK_KINDS),
    ...lockedOut.map(({ metadata }) => survey(collector, ['Pod'], metadata.namespace)),
    objects.some((one) => isOverdue(one, known)) && lookAtManager(collector, look),
    lookAtVolumes(collector, pods, known, look),
  ]);
}

async function lookAtManager(collector: Collector, look: () => Case): Promise<void> {
  await collector.note(MANAGER_LEASE);
  if (!silenceOfManager(look())) return;
  await survey(collector, ['Pod'], MANAGER_LEASE.namespace);
  await collector.follow(managerPodsIn(look()).map(refOf));
}

async function lookAtVolumes(collector: Collector, pods: readonly Pod[], known: Case, look: () => Case) {
  const volumes = pods.flatMap((pod) => awaitedVolumesOf(pod, known));
  if (volumes.length === 0) return;
  await survey(collector, ['VolumeAttachment']);
  const attached = look();
  const drivers = new Set(pods.flatMap((pod) => unattachedOf(pod, attached)?.attachment.spec.attacher ?? []));
  if (drivers.size === 0) return;
  await survey(collector, OPERATOR_KINDS);
  const now = look();
  await collector.follow([...drivers].flatMap((driver) => attachersOf(driver, now)).map(refOf));
}

function survey(collector: Collector, kinds: readonly BuiltInKind[], namespace?: string) {
  return Promise.all(kinds.map((kind) => collector.survey(kindRef(kind), namespace)));
}
