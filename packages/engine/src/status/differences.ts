import { isDeepStrictEqual } from 'node:util';
import { hasPlaceholder, isPlainObject, listSome } from '#core';
import { isSecret, secretValuesOf, type KubeObject } from '#kube';
import { isChange } from '../diff/proposal.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';

/** The changes of a proposal that are sure to be real. It is pure. */
export function certainChanges(
  changes: readonly VerifiedChange[],
  { hasPlaceholders }: { hasPlaceholders: boolean },
): VerifiedChange[] {
  const all = changes.filter(isChange);
  if (hasPlaceholders) {
    // A step that shows none has turned them into something else, which cannot be told from a change.
    const isPlain = changes.some(({ after }) => showsPlaceholder(after));
    return isPlain ? all.filter(differsBesidePlaceholders) : [];
  }
  // A user who may only read gets no dry run, so then the comparison on this machine decides.
  const isReadOnly = all.some(({ tentative }) => tentative?.code === 'FORBIDDEN');
  return isReadOnly ? all.filter(({ before, after }) => !isDeepStrictEqual(before, after)) : all;
}

/** It names no value, so it shows no secret. */
export function describeChanges(changes: readonly VerifiedChange[]): string {
  const words = changes.map(({ action, object }) => `${action} ${object}`);
  return `it is not as the plan says: up would ${listSome(words, 3)}`;
}

function differsBesidePlaceholders({ before, after, unverified }: VerifiedChange): boolean {
  if (!after || (showsPlaceholder(after) && (unverified || isSecret(after as KubeObject)))) return false;
  return !before || hasOtherValue(before, after);
}

function hasOtherValue(before: unknown, after: unknown): boolean {
  if (!Array.isArray(after) && !isPlainObject(after))
    return after !== before && !(typeof after === 'string' && hasPlaceholder(after));
  // Slipway's own annotations hold digests, which a placeholder changes.
  return Object.entries(after).some(
    ([key, part]) =>
      !key.startsWith('slipway/') &&
      !hasPlaceholder(key) &&
      hasOtherValue((before as Record<string, unknown> | undefined)?.[key], part),
  );
}

function showsPlaceholder(object: object | undefined): boolean {
  return (
    object !== undefined && hasPlaceholder(JSON.stringify([object, secretValuesOf(object as KubeObject)]))
  );
}
