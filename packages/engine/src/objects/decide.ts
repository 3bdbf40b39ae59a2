import { isSlipwayError, keyDigest, matchesDigest } from '#core';
import {
  compareObjects,
  findErasure,
  groupKind,
  ignoredLocations,
  isCrd,
  isExpiringJob,
  keepLiveValues,
  keyOf,
  kindRef,
  planApply,
  readLive,
  refOf,
  takesEntries,
  withMetadata,
  type ApplyDecision,
  type KubeObject,
} from '#kube';
import { HELM_MANAGER, metadataOfPart } from '#helm';
import { digest, isOwn, isOwner, otherOwners, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { findAutoscaler } from './autoscaler.ts';
import { formerManagerOf } from './moves.ts';
import { claimOf, managerOf, ownerAnnotations } from './ownership.ts';
import { isFailedJob } from './recreate.ts';
import type { ObjectRules } from './rules.ts';
import { hasHadTurn, judgeRerun, keepOccasion } from './run-edits.ts';

/** A decision of `planApply`, and what the record is to say of the object afterwards. */
export type RecordedDecision = ApplyDecision & { readonly resource: RecordedResource };

/** Under a name of its own, a dry run takes nothing away that a real apply of ours once set. */
const AS_ONLOOKER = { manager: 'slipway-onlooker', dryRun: true, force: true };

interface Subject {
  readonly desired: KubeObject;
  readonly live: KubeObject | undefined;
  readonly known: RecordedResource | undefined;
  /** All that the step applies. */
  readonly beside: readonly KubeObject[];
}

/** Tells `planApply` what the record and the cluster know. */
export async function decideApply(
  { desired: given, live, known, beside }: Subject,
  rules: ObjectRules,
  context: FullContext,
): Promise<RecordedDecision> {
  const { kube, record, prune, purge } = context;
  const [{ install }, { partOf }] = [record, rules];
  const manager = managerOf(rules, install);
  const labels = partOf && { ...given.metadata.labels, ...metadataOfPart(partOf.ref).labels };
  const desired = keepOccasion(labels ? withMetadata(given, { labels }) : given, live);
  const { ownership, resource, refusal } = claimOf({ desired, live, known }, rules, install);
  if (refusal) return { action: 'refuse', refusal, resource };
  const owners = otherOwners(install, live?.metadata.annotations);
  const isOurs = !live || ownership === 'own' || isOwner(install, live);
  const isOthers = !isOurs && ownership !== 'adopted';
  const isOpen = isOthers && (takesEntries(desired, rules) || (await isOwnFixture(desired, context)));
  const wanted = () => keepLiveValues(desired, live, ignoredLocations(desired, rules.ignoreFields ?? []));
  const decision = planApply(
    {
      desired,
      live,
      ownership,
      owners,
      isOpen,
      tried: isOthers && !isOpen ? await tryOn(live, wanted(), context) : undefined,
      erasure:
        live && isCrd(live) && !purge
          ? await findErasure(kube, live, wanted(), {
              objects: [...beside, ...(rules.releaseObjects ?? [])],
              isOurs: (one) =>
                one === manager || (Boolean(partOf ?? rules.releaseObjects) && one.startsWith(HELM_MANAGER)),
            })
          : undefined,
      hasFailed: live && isFailedJob(live, context),
      rerun: live && ownership === 'own' ? await judgeRerun(desired, live, rules, context) : undefined,
      hasRun: partOf
        ? partOf.expired?.has(keyOf(refOf(desired)))
        : hasRunAndExpired(desired, known) || hasHadTurn(desired, context),
      givenKeys: known?.givenKeys,
      accepted: known?.accepted,
      isFormerManager: live && (await formerManagerOf({ live, known, ownership }, rules, context)),
      autoscaler:
        live && isOurs ? await findAutoscaler({ desired, live, beside }, rules, context) : undefined,
    },
    rules,
    { manager, annotations: ownerAnnotations(rules, install), prune, purge },
  );
  // A take-over that is refused has not begun.
  if (decision.action === 'refuse' && live && !isOurs && !isOwn(known, live, install))
    return { ...decision, resource: { ...refOf(live), origin: 'found' } };
  return {
    ...decision,
    // What someone has added to a release's object with "kubectl apply" is an edit by hand, and no earlier manifest.
    ...(decision.action === 'update' && partOf && ownership === 'own' && { takesOver: false }),
    resource: {
      ...resource,
      accepted: live && known?.accepted,
      givenKeys: 'body' in decision ? decision.givenKeys : undefined,
    },
  };
}

/** Kubernetes puts this account into every namespace, so in one of ours it is nobody else's. */
async function isOwnFixture(object: KubeObject, { record }: FullContext): Promise<boolean> {
  const { name, namespace = '' } = object.metadata;
  if (groupKind(object) !== 'ServiceAccount' || name !== 'default') return false;
  const home = await record.find({ ...kindRef('Namespace'), name: namespace });
  return home !== undefined && home.origin !== 'found';
}

/** Only the server knows that `cpu: 0.5` is the `500m` that it has. Nothing, where it does not say. */
async function tryOn(live: KubeObject, wanted: KubeObject, { kube, signal }: FullContext) {
  const tried = await kube
    .quietly()
    .apply(wanted, AS_ONLOOKER)
    .catch((error: unknown) => {
      if (signal.aborted || !isSlipwayError(error) || error.code === 'UNREACHABLE') throw error;
    });
  if (!tried || tried.metadata.resourceVersion === live.metadata.resourceVersion) return tried ?? undefined;
  // A controller has written meanwhile, and its change is none of ours.
  const now = await readLive(kube, refOf(live));
  return now && compareObjects(now, tried).action === 'unchanged' ? live : tried;
}

/** What a Job's resource keeps once it has succeeded, so that its absence is not taken for drift. */
export function proofOfRun(job: KubeObject, salt: string): string {
  return `ran ${keyDigest(digest(JSON.stringify(job), 16), salt)}`;
}

function hasRunAndExpired(desired: KubeObject, resource: RecordedResource | undefined): boolean {
  const proof = typeof resource?.data === 'string' ? resource.data.replace('ran ', '') : undefined;
  return isExpiringJob(desired) && matchesDigest(proof, digest(JSON.stringify(desired), 16));
}
