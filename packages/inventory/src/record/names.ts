import { digest, type Install } from '../ownership/install.ts';
import { historyOf } from './history.ts';
import { INSTALL_ENTRIES } from './install-entries.ts';
import { clockOf, leaseOf } from './lease.ts';

/** The Secret that holds a step's entry, or the start of it. */
export function headName({ name }: Install, step: string): string {
  return `slipway.${name}.${digest(step, 8)}`;
}

/** The Secret that lists the entries, for a user who may not list Secrets. */
export function indexName({ name }: Install): string {
  return `slipway.${name}.index`;
}

/** For the entries and the parts whose own names a role could not know. */
export function spareNames({ name }: Install, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `slipway.${name}.spare-${index}`);
}

export function isSpareName(name: string): boolean {
  return /\.spare-\d+$/.test(name);
}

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
