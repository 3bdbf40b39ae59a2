import { listSome } from '#core';
import { kindRef } from '../../objects/built-in-kinds.ts';
import type { BuiltIn } from '../../objects/built-in-types.ts';
import type { KubeObject } from '../../objects/object.ts';
import { amountOf } from '../../objects/quantity.ts';
import { findCondition } from '../../readiness/status/conditions.ts';
import {
  describeEvent,
  finding,
  firstMatch,
  quote,
  withoutPreemption,
  type Case,
  type Finding,
  type Outlook,
} from '../case/case.ts';
import type { Pod } from '../case/evidence.ts';
import { is } from '../case/relations.ts';
import type { Subjects } from '../case/rule.ts';

type Claim = BuiltIn<'PersistentVolumeClaim'>;

export function unboundClaim({ object }: Subjects['object'], known: Case): Finding | undefined {
  return is(object, 'PersistentVolumeClaim') ? whyUnbound(object, known) : undefined;
}

export function waitingForClaim(pod: Pod, known: Case): Finding | undefined {
  if (pod.spec?.nodeName) return undefined;
  const scheduling = findCondition(pod, 'PodScheduled')?.message;
  return firstMatch(known.claimsOf(pod), (claim) => whyUnbound(claim, known, scheduling));
}

/** `scheduling` is what the scheduler says of a pod that uses the claim. */
function whyUnbound(claim: KubeObject, known: Case, scheduling = ''): Finding | undefined {
  if (claim.status?.phase === 'Bound') return undefined;
  const name = claim.spec?.storageClassName;
  const last = known.eventsOf(claim).at(-1);
  const names = known.named('StorageClass').map((one) => one.metadata.name);
  const classes = `The cluster's storage classes: ${listSome(names, 6) || 'none'}`;
  const unbound = (says: string, evidence: (string | undefined)[], outlook: Outlook = 'may-heal') =>
    finding('unbound-claim', outlook, claim, { says: `is not bound: ${says}`, evidence });

  if (typeof name === 'string' && name && known.isMissing({ ...kindRef('StorageClass'), name })) {
    const says = `asks for the storage class "${name}", and there is none`;
    return finding('missing-storage-class', 'may-heal', claim, {
      says,
      key: name,
      evidence: [classes, describeEvent(last)],
    });
  }
  const misfit = misfitOf(claim, known);
  if (
    misfit &&
    (last?.reason === 'FailedBinding' ||
      last?.reason === 'VolumeMismatch' ||
      /didn't find available/.test(scheduling))
  )
    return unbound(misfit, [describeEvent(last), withoutPreemption(scheduling)]);
  const failure = known.lastEvent(claim, /^(ProvisioningFailed|VolumeMismatch):/);
  // A provisioner gives up on a call after some seconds, and makes it again while the disk is still being made.
  if (failure && /DeadlineExceeded|context deadline exceeded|code = Aborted/.test(failure.message ?? ''))
    return unbound('its provisioner is still making its volume', [describeEvent(failure)], 'slow');
  if (failure && !/storageclass.* not found/.test(failure.message ?? ''))
    return unbound(quote(failure.message), [describeEvent(failure)]);
  if (last?.reason === 'FailedBinding') {
    const why =
      name === undefined
        ? 'it names no storage class, the cluster has no default one, and no volume fits'
        : 'no volume fits it';
    return unbound(why, [describeEvent(last), classes]);
  }
  if (/didn't find available persistent volumes|not have enough free storage/.test(scheduling)) {
    return unbound(`no volume of the class "${String(name)}" fits it`, [withoutPreemption(scheduling)]);
  }

  // A provisioner that runs says so within moments.
  const provisioner = claim.metadata.annotations?.['volume.kubernetes.io/storage-provisioner'];
  if (!provisioner || !(known.secondsSince(claim.metadata.creationTimestamp) > 3)) return undefined;
  return known.lastEvent(claim, /^Provisioning:/)
    ? unbound(`the provisioner "${provisioner}" is still making its volume`, [describeEvent(last)], 'slow')
    : unbound(`probably the provisioner "${provisioner}" is not running`, [describeEvent(last)], 'slow');
}

/** Why the volume that was probably meant for a claim does not fit it. */
function misfitOf({ metadata, spec = {} }: Claim, known: Case): string | undefined {
  const volumes = known.allOf('PersistentVolume');
  const { volumeName, storageClassName = '', accessModes = [] } = spec;
  const isOfClass = (one: BuiltIn<'PersistentVolume'>) =>
    (one.spec?.storageClassName ?? '') === storageClassName;
  const meant = volumeName
    ? volumes?.find((one) => one.metadata.name === volumeName)
    : volumes
        ?.filter(isOfClass)
        .toSorted((a, b) => Number(!!a.spec?.claimRef) - Number(!!b.spec?.claimRef))[0];
  if (!meant?.spec) return volumes && volumeName && `it names the volume "${volumeName}", and there is none`;
  const { claimRef, accessModes: offered = [], capacity } = meant.spec;
  const lead = `no volume fits it: the volume "${meant.metadata.name}"`;
  const lacking = accessModes.find((mode) => !offered.includes(mode));
  if (lacking) return `${lead} does not offer ${lacking}`;
  if (!isOfClass(meant)) return `${lead} has the storage class "${meant.spec.storageClassName ?? ''}"`;
  if (meant.status?.phase === 'Released')
    return `${lead} is Released, and its claimRef still names an earlier claim`;
  if (claimRef && claimRef.uid !== metadata.uid)
    return `${lead} is already bound to the claim "${claimRef.namespace}/${claimRef.name}"`;
  const [has, wants] = [capacity?.storage, spec.resources?.requests?.storage];
  return amountOf(has) < amountOf(wants) ? `${lead} has ${has}, and the claim asks for ${wants}` : undefined;
}
