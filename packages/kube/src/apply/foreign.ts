import { overlay } from '../objects/content.ts';
import { KEEP } from '../objects/data.ts';
import { groupKind, type KubeObject } from '../objects/object.ts';
import { isSecret, withEncodedData } from '../objects/secret-data.ts';
import { changedFields } from './changed-fields.ts';
import { withoutDropped } from './dropped-fields.ts';
import { ownersOf } from './managed-fields.ts';
import type { ApplyRules } from './policy.ts';
import { appliedClientSide } from './take-over.ts';

/** Whether anyone may add entries of their own to it: labels to a namespace, or keys to a Secret that is set key by key. */
export function takesEntries(object: KubeObject, { givenKeys }: ApplyRules): boolean {
  return groupKind(object) === 'Namespace' || (isSecret(object) && givenKeys !== undefined);
}

/** The fields that applying `desired` would change. `tried`: what the server makes of it, if it has said. */
export function changesTo(live: KubeObject, desired: KubeObject, tried: KubeObject | undefined): string[] {
  const guessed = changedFields(live, merged(live, desired));
  const real = tried ? changedFields(live, tried) : guessed;
  // Where the plan's own fields all hold, what else is new comes from a webhook that stamps each write.
  const ours = guessed.length > 0 ? real : real.filter(({ change }) => change === 'removed');
  return ours.map(({ path }) => path);
}

/** Of an object that takes entries: the fields that would change, and those of them that someone else has set. */
export function changesToEntries(live: KubeObject, desired: KubeObject, manager: string) {
  const changes = changedFields(live, merged(live, desired)).filter(
    ({ path }) => path !== `metadata.annotations.${KEEP}`,
  );
  const theirs = changes.filter(
    ({ path, change }) =>
      change !== 'added' &&
      ownersOf(live, path)
        .map((owner) => owner.manager)
        .join() !== manager,
  );
  return { changed: changes.map(({ path }) => path), contested: theirs.map(({ path }) => path) };
}

/** The fields that a plain `kubectl apply` has set, and that go when they become those of a plan which lacks them. */
export function droppedByTakeOver(live: KubeObject, desired: KubeObject): string[] {
  const left = withoutDropped(live, appliedClientSide(live), desired);
  return changedFields(live, left).map(({ path }) => path);
}

function merged(live: KubeObject, desired: KubeObject): KubeObject {
  return overlay(live, isSecret(desired) ? withEncodedData(desired) : desired) as KubeObject;
}
