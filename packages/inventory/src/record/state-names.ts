import type { Install } from '../ownership/install.ts';
import { historyOf } from './history.ts';
import { INSTALL_ENTRIES } from './install-entries.ts';
import { clockOf, leaseOf } from './lease.ts';
import { headName, indexName, spareNames } from './names.ts';

/** All that a run with these steps keeps in its state namespace. A role can be limited to these names. */
export function stateNames(
  install: Install,
  steps: readonly string[],
  spares: number,
): { secrets: string[]; leases: string[] } {
  const heads = [...steps, ...Object.values(INSTALL_ENTRIES)].map((step) => headName(install, step));
  return {
    secrets: [...heads, indexName(install), historyOf(install).name ?? '', ...spareNames(install, spares)],
    leases: [leaseOf(install).name, clockOf(leaseOf(install).name)],
  };
}
