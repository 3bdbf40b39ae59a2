import { hasPlaceholder, isPlainObject, leavesOf, mapLeaves, MASK, type Change, type Secrets } from '#core';
import { childOf, counterpart, isSecret, withEncodedData, type KubeObject } from '#kube';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { hideOthersValues, type OwnedChange } from './others-values.ts';

/** Hides what scrubbing would miss, and still shows that it changes. */
export function maskChange(
  {
    isOthers,
    rewritten: _keys,
    phase: _phase,
    unserved: _unserved,
    idleHooks: _hooks,
    ...change
  }: OwnedChange & VerifiedChange,
  secrets: Secrets,
): Change {
  secrets.recognise([change.before, change.after]);
  return maskOwn(isOthers ? hideOthersValues(change) : change, secrets);
}

function maskOwn(change: Change, secrets: Secrets): Change {
  const [before, after] = [change.before, change.after] as (KubeObject | undefined)[];
  const subject = after ?? before;
  if (typeof subject?.apiVersion !== 'string' || !isSecret(subject)) {
    const mayBeSecret = (text: string) => secrets.occurIn(text) || hasPlaceholder(text);
    // Scrubbing leaves numbers alone, and a PIN may be one.
    const maskNumbers = (content: unknown) =>
      mapLeaves(content, (leaf) =>
        typeof leaf === 'number' && secrets.occurIn(`${leaf}`) ? MASK : leaf,
      ) as object;
    return {
      ...change,
      ...(before && { before: maskNumbers(maskReplaced(before, after, mayBeSecret)) }),
      ...(after && { after: maskNumbers(after) }),
    };
  }

  const old = before && withEncodedData(before).data;
  const masked = (secret: KubeObject) => {
    const { data, ...rest } = withEncodedData(secret);
    const masks = Object.entries(isPlainObject(data) ? data : {}).map(([key, value]) => [
      key,
      (childOf(old, key) ?? value) === value ? MASK : `${MASK} (changed)`,
    ]);
    return { ...rest, data: Object.fromEntries(masks) };
  };
  return { ...change, ...(before && { before: masked(before) }), ...(after && { after: masked(after) }) };
}

/** What a secret replaces was probably the secret before it, which this run has never been told. */
function maskReplaced(before: unknown, after: unknown, mayBeSecret: (text: string) => boolean): unknown {
  const maskChild = (value: unknown, key: string | number) =>
    maskReplaced(value, counterpart(before, [key], after), mayBeSecret);
  if (Array.isArray(before)) {
    const added = Array.isArray(after)
      ? after.filter((_, index) => counterpart(after, [index], before) === undefined)
      : [];
    const hasNewSecret = leavesOf(added).some((leaf) => typeof leaf === 'string' && mayBeSecret(leaf));
    // A variable that has been renamed, where the record has no fingerprint of what it held.
    const isRenamed = (item: unknown, index: number): item is object =>
      hasNewSecret &&
      typeof childOf(item, 'value') === 'string' &&
      counterpart(before, [index], after) === undefined;
    return before.map((item, index) =>
      isRenamed(item, index) ? { ...item, value: `${MASK} (before)` } : maskChild(item, index),
    );
  }
  if (isPlainObject(before))
    return Object.fromEntries(Object.entries(before).map(([key, value]) => [key, maskChild(value, key)]));
  if (typeof before !== 'string' || typeof after !== 'string' || before === after) return before;
  const [old, next] = [new Set(before.split('\n')), new Set(after.split('\n'))];
  if (!mayBeSecret([...next].filter((line) => !old.has(line)).join('\n'))) return before;
  return before.replaceAll(/[^\n]+/g, (line) => (next.has(line) ? line : `${MASK} (before)`));
}
