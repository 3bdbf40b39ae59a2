import { toArray } from '#core';
import { statPath } from '../manifests/read-text.ts';
import { isUrl, type PinnedUrl } from './http.ts';
import { assertMayLogIn } from './logins.ts';
import { urlSource, type Source } from './source.ts';

/** Paths and URLs. A URL may be pinned, as `{ url, sha256 }`. */
export type Locations = string | PinnedUrl | readonly (string | PinnedUrl)[];

export function pathsIn(locations: Locations | undefined): string[] {
  return toArray(locations).flatMap((location) => (isUrl(location) ? [] : location));
}

/** For a step's `validate`: throws for a path that does not exist, and names it. URLs are passed over. */
export async function checkPaths(locations: Locations | undefined, cwd: string): Promise<void> {
  for (const path of pathsIn(locations)) await statPath(path, cwd);
}

/** For a step's `validate`: throws for a URL whose login would go over plain HTTP. */
export function checkLogins(locations: Locations | undefined): void {
  for (const location of toArray(locations).filter(isUrl)) assertMayLogIn(urlSource(location).url);
}

/** For a step's `sources`. */
export function sourcesAt(locations: Locations | undefined): Source[] {
  return toArray(locations).map((location) =>
    isUrl(location) ? urlSource(location) : { type: 'file', path: location },
  );
}
