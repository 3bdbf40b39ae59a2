import * as v from 'valibot';
import { nonEmptyString, oneOrMany, optional, toArray } from '#core';
import { statPath } from '#kube';
import { isUrl, type PinnedUrl } from './http.ts';

/** Paths and URLs. A URL may be pinned, as `{ url, sha256 }`. */
export type Locations = string | PinnedUrl | readonly (string | PinnedUrl)[];

export const sha256Digest = v.pipe(v.string(), v.regex(/^[\da-f]{64}$/i));

const pinnedUrl = v.strictObject({ url: v.pipe(v.string(), v.regex(/^https?:\/\//i)), sha256: sha256Digest });

export const locationsOption = optional(
  'a path, a URL or { url, sha256 } with 64 hex digits, or a list of them',
  oneOrMany(v.lazy((value) => (typeof value === 'object' ? pinnedUrl : nonEmptyString))),
);

export function pathsIn(locations: Locations | undefined): string[] {
  return toArray(locations).flatMap((location) => (isUrl(location) ? [] : location));
}

export async function assertPathsExist(locations: Locations | undefined, cwd: string): Promise<void> {
  for (const path of pathsIn(locations)) await statPath(path, cwd);
}
