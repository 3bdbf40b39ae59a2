import { changesTo, keyOf, refOf, type ApplyRefusal, type KubeObject, type Situation } from '#kube';
import { HELM_MANAGER, metadataOfPart } from '#helm';
import {
  isOwn,
  isOwner,
  otherOwners,
  releaseOf,
  resourceFor,
  wasOrphaned,
  type Install,
  type RecordedResource,
} from '#inventory';
import type { ObjectRules, Whole } from './rules.ts';

interface Subject {
  readonly desired: KubeObject;
  readonly live: KubeObject | undefined;
  readonly known: RecordedResource | undefined;
}

/** Whose an object is, and what the record is to say of it once it has been applied. */
export interface Claim {
  readonly ownership: Situation['ownership'];
  readonly resource: RecordedResource;
  readonly refusal?: ApplyRefusal;
}

export function managerOf({ partOf }: ObjectRules, install: Install): string {
  return partOf ? HELM_MANAGER : install.manager;
}

/** The annotations that say whose an object is. */
export function ownerAnnotations({ partOf }: ObjectRules, install: Install): Record<string, string> {
  return partOf ? metadataOfPart(partOf.ref).annotations : { [install.annotation]: install.instance };
}

export function claimOf(subject: Subject, rules: ObjectRules, install: Install): Claim {
  if (rules.partOf) return claimOfPart(subject, rules.partOf, rules, install);
  const { desired, live, known } = subject;
  if (!live) return { ownership: 'own', resource: { ...refOf(desired), origin: 'made' } };
  const resource = resourceFor(live, known, install, rules.adopt);
  if (resource.origin !== 'made' && wasOrphaned(live, install))
    return { ownership: 'foreign', resource, refusal: { code: 'orphaned' } };
  if (resource.origin !== 'made') return { ownership: 'foreign', resource };
  const isShared = otherOwners(install, live.metadata.annotations).length > 0;
  return { ownership: isOwner(install, live) ? 'own' : isShared ? 'joined' : 'adopted', resource };
}

/** A release lists only what is its own, since `helm uninstall` deletes all of that. */
function claimOfPart(
  { desired, live, known }: Subject,
  whole: Whole,
  rules: ObjectRules,
  install: Install,
): Claim {
  const key = keyOf(refOf(desired));
  // A namespace of the install stays the install's, and so does what another step applies over the release's object.
  const isOursToKeep =
    known?.origin === 'made' && !!live && (desired.kind === 'Namespace' || isPart(live, whole));
  const origin = whole.isOwn ? 'release' : 'found';
  // A Job with a time to live keeps data once it has succeeded.
  const data = (live ?? whole.expired?.has(key)) && known?.origin === origin ? known.data : undefined;
  const resource: RecordedResource = isOursToKeep
    ? known
    : { ...refOf(desired), origin, parent: whole.ref, data };
  if (!live || isPart(live, whole)) return { ownership: 'own', resource };

  const isListed = whole.listed.has(key);
  // Another step of this install has made it, or one of the release's own hooks.
  const isNearby =
    known?.origin === 'hook' ? keyOf(known.parent ?? known) === keyOf(whole.ref) : isOwner(install, live);
  const isHandedOver = isNearby && isOwn(known, live, install);
  // A chart's own Job may make an object anew, without the chart's metadata.
  const fields = changesTo(live, desired, undefined).filter((field) => !field.startsWith('metadata.'));
  const other = releaseOf(live);
  if (isHandedOver || rules.adopt || (isListed && (rules.force || (fields.length === 0 && !other))))
    return { ownership: 'adopted', resource };
  const refusal: ApplyRefusal =
    isListed && !other ? { code: 'foreign', fields, owners: [] } : { code: 'taken', release: other };
  return { ownership: 'foreign', resource: { ...refOf(live), origin: 'found' }, refusal };
}

function isPart(live: KubeObject, { ref, listed }: Whole): boolean {
  const { annotations = {}, managedFields = [] } = live.metadata;
  const own = Object.entries(metadataOfPart(ref).annotations);
  if (own.some(([key]) => key in annotations)) return own.every(([key, value]) => annotations[key] === value);
  // "kubectl replace" removes the annotations, and leaves Helm the fields that it does not change.
  return (
    listed.has(keyOf(refOf(live))) && managedFields.some(({ manager }) => manager?.startsWith(HELM_MANAGER))
  );
}
