import { createHash } from 'node:crypto';
import { isPlainObject, mapLeaves } from '../plain-data.ts';
import { keyDigest, matchesDigest } from './keyed-digest.ts';

const PREFIX = 'slipway-digest:';

/** A copy of plain data with a keyed digest in place of each text that `isSecret`. */
export function hideTexts<T>(value: T, isSecret: (text: string) => boolean, salt: string): T {
  const hide = (leaf: unknown) =>
    typeof leaf === 'string' && !leaf.startsWith(PREFIX) && isSecret(leaf)
      ? PREFIX + keyDigest(hashOf(leaf), salt)
      : leaf;
  return mapLeaves(value, hide) as T;
}

/** Puts back each text that a handler's `forRecord` has hidden, where `live` still has it in the same place. */
export function restoreHidden<T>(stored: T, live: unknown): T {
  if (Array.isArray(stored) && Array.isArray(live))
    return stored.map((item: unknown, index) => restoreHidden(item, live[index])) as T;
  if (isPlainObject(stored) && isPlainObject(live))
    return Object.fromEntries(
      Object.entries(stored).map(([key, part]) => [key, restoreHidden(part, live[key])]),
    ) as T;
  const isHidden = typeof stored === 'string' && stored.startsWith(PREFIX);
  const isSame =
    isHidden && typeof live === 'string' && matchesDigest(stored.slice(PREFIX.length), hashOf(live));
  return isSame ? (live as T) : stored;
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
