import { SlipwayError } from '#core';
import type { Waiter } from '../diagnosis/waiter.ts';
import { lookForObjects, waitForObjects } from './for-objects.ts';
import { lookForUrl, waitForUrl } from './for-url.ts';
import type { WaitForOptions } from './goals.ts';

/** Waits for objects or for a URL, and resolves to them or to what `until` returned. */
export async function waitForGoal(
  { resource, url, ...goal }: WaitForOptions,
  waiter: Waiter,
): Promise<unknown> {
  if (url !== undefined) return waitForUrl({ ...goal, url }, waiter);
  if (resource !== undefined) return waitForObjects({ ...goal, resource }, waiter);
  throw noSubject();
}

/** One look, which waits for nothing. Where the goal does not hold, the progress says why. */
export async function lookForGoal(
  { resource, url, ...goal }: WaitForOptions,
  waiter: Waiter,
): Promise<{ output: unknown } | 'absent'> {
  if (url !== undefined) return lookForUrl({ ...goal, url }, waiter);
  if (resource !== undefined) return lookForObjects({ ...goal, resource }, waiter);
  throw noSubject();
}

function noSubject(): SlipwayError {
  return new SlipwayError('INVALID_OPTION', 'a wait needs a "resource" or a "url".');
}
