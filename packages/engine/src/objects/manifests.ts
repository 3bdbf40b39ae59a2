import { inStages, keyOf, placeOffline, refOf, untilAccepted, type KubeObject } from '#kube';
import type { FullContext } from '../step/full-context.ts';
import type { ApplyObjectsOptions } from '../step/step-objects.ts';
import type { Applied } from './commit-one.ts';
import { assertAllowed, commitObjects } from './commit.ts';
import { rememberFields } from './field-memory.ts';
import { desiredObjects, needsNamespace, type Loaded } from './load.ts';
import type { VerifiedChange } from './tentative-refusal.ts';
import { proposeObjects, type ObjectChanges } from './propose.ts';
import { pullSecretsFor, verifyPullSecrets } from './pull-secrets.ts';
import { recordNamespace } from './record-existing.ts';
import { verifyNamespace, verifyObjects, type Depth } from './verify.ts';

/** The part of a change set that is about a step's own manifests. */
export interface ManifestChanges extends ObjectChanges {
  /** The step's namespace is made first, if it is missing. */
  readonly needsNamespace: boolean;
}

export async function proposeManifests(
  loaded: Loaded,
  options: ApplyObjectsOptions,
  context: FullContext,
): Promise<ManifestChanges> {
  const items = await desiredObjects(loaded, options, context);
  if (options.restartOn === false) context.record.runState().restarts = false;
  const { force, adopt, recreate, ignoreFields, givenKeys } = options;
  const changes = await proposeObjects(items, { force, adopt, recreate, ignoreFields, givenKeys }, context);
  return { ...changes, needsNamespace: needsNamespace(items, options, context) };
}

export async function verifyManifests(
  set: ManifestChanges,
  depth: Depth,
  context: FullContext,
): Promise<VerifiedChange[]> {
  const around = set.needsNamespace && depth === 'all' ? await verifyNamespace(context) : [];
  const objects = set.changes.map(({ object }) => object);
  const secrets = await verifyPullSecrets(objects, depth, context);
  return [...around, ...secrets, ...(await verifyObjects(set, depth, context))];
}

export async function commitManifests(set: ManifestChanges, context: FullContext): Promise<Applied[]> {
  assertAllowed(set.changes.filter(({ decision }) => decision));
  if (set.needsNamespace) await untilAccepted(context, () => recordNamespace(context));
  const applied = await commitObjects(set, context);
  await rememberFields(
    context,
    applied.map(({ desired }) => desired),
  );
  for (const { desired, live } of applied)
    context.record.runState().applied.set(keyOf(refOf(desired)), live && desired);
  return applied;
}

/** What would be sent, in its order. It needs no cluster. */
export async function renderManifests(
  loaded: Loaded,
  options: ApplyObjectsOptions,
  context: FullContext,
): Promise<KubeObject[]> {
  const objects = (await desiredObjects(loaded, options, context)).map(({ object }) => object);
  const placed = placeOffline(objects, context.namespace);
  return inStages([...(await pullSecretsFor(placed, context)), ...placed], (object) => object).flat();
}
