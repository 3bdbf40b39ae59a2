import { ignoreStatus, type Kube } from '#kube';
import type { Install } from '../ownership/install.ts';
import { namedSecrets } from './by-name.ts';
import { findInstalls, listInstalls } from './storage.ts';

type InstallName = Pick<Install, 'name' | 'stateNamespace'>;

/** The installs that a user may read the records of. */
export interface VisibleInstalls {
  readonly installs: readonly InstallName[];
  /** For a user who may not list all Secrets: the namespaces in which it may see any. */
  readonly only?: readonly string[];
}

/** Looks everywhere, or else in these namespaces, where the least role at least names its own record. */
export async function findVisibleInstalls(
  kube: Kube,
  namespaces: readonly string[],
): Promise<VisibleInstalls> {
  const all = await findInstalls(kube).catch(ignoreStatus(403));
  if (all) return { installs: all };
  const lookIn = async (namespace: string) => {
    const listed = await listInstalls(kube, { namespace }).catch(ignoreStatus(403));
    if (listed) return [{ namespace, listed }];
    const names = (await namedSecrets(kube, namespace)).flatMap(
      (one) => /^slipway\.(.+)\.index$/.exec(one)?.[1] ?? [],
    );
    const named = [...new Set(names)].map((name) => ({ name, stateNamespace: namespace }));
    return named.length > 0 ? [{ namespace, listed: named }] : [];
  };
  const seen = (await Promise.all(namespaces.map(lookIn))).flat();
  return { installs: seen.flatMap(({ listed }) => listed), only: seen.map(({ namespace }) => namespace) };
}
