import { toArray } from '#core';
import { statPath } from '#kube';
import { isUrl } from './http.ts';

export async function assertPathsExist(
  locations: string | readonly string[] | undefined,
  cwd: string,
): Promise<void> {
  for (const location of toArray(locations)) if (!isUrl(location)) await statPath(location, cwd);
}
