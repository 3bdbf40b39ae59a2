import { keyDigest, matchesDigest } from '#core';
import { isExpiringJob, planApply, refOf, type ApplyDecision, type ApplyRules, type KubeObject } from '#kube';
import { digest, isOwner, otherOwners, resourceFor, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { isFailedJob } from './recreate.ts';

/** A decision of `planApply`, and what the record is to say of the object afterwards. */
export type RecordedDecision = ApplyDecision & { readonly resource: RecordedResource };

/** Tells `planApply` what the record knows. `up` and `diff` both ask here. */
export function decideApply(
  {
    desired,
    live,
    known,
  }: { desired: KubeObject; live: KubeObject | undefined; known: RecordedResource | undefined },
  rules: ApplyRules,
  context: FullContext,
): RecordedDecision {
  const { install } = context.record;
  const resource = live
    ? resourceFor(live, known, install, rules.adopt)
    : { ...refOf(desired), origin: 'made' as const };
  const hasOwner =
    live && (isOwner(install, live) || otherOwners(install, live.metadata.annotations).length > 0);
  const decision = planApply(
    {
      desired,
      live,
      ownership: resource.origin !== 'made' ? 'foreign' : hasOwner ? 'own' : 'adopted',
      hasFailed: live && isFailedJob(live, context),
      hasRun: hasRunAndExpired(desired, known),
      givenKeys: known?.givenKeys,
    },
    rules,
    {
      manager: install.manager,
      annotations: { [install.annotation]: install.instance },
      purge: context.purge,
    },
  );
  return {
    ...decision,
    resource: { ...resource, givenKeys: 'body' in decision ? decision.givenKeys : undefined },
  };
}

/** What a Job's resource keeps once it has succeeded, so that its absence is not taken for drift. */
export function proofOfRun(job: KubeObject, salt: string): string {
  return `ran ${keyDigest(digest(JSON.stringify(job), 16), salt)}`;
}

export function hasRunAndExpired(desired: KubeObject, resource: RecordedResource | undefined): boolean {
  const proof = typeof resource?.data === 'string' ? resource.data.replace('ran ', '') : undefined;
  return isExpiringJob(desired) && matchesDigest(proof, digest(JSON.stringify(desired), 16));
}
