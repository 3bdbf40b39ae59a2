import { count } from '#core';
import { amountOf } from '../objects/quantity.ts';

/** By resource. CPU is in thousandths and the rest in whole units, as the scheduler counts, so that sums are exact. */
export type Amounts = ReadonlyMap<string, number>;

export type Quantities = Readonly<Record<string, unknown>>;

const BYTES = /memory|storage|hugepages-/;
const UNITS = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** What is no quantity is left out. */
export function amountsOf(quantities: Quantities = {}): Amounts {
  const entries = Object.entries(quantities).map(([resource, quantity]) => {
    const amount = amountOf(quantity) * (isCpu(resource) ? 1000 : 1);
    return [resource, Math.ceil(Number(amount.toPrecision(15)))] as const;
  });
  return new Map(entries.filter(([, amount]) => Number.isFinite(amount)));
}

export function sum(all: readonly Amounts[]): Amounts {
  return combine(all, (a, b) => a + b);
}

export function largest(all: readonly Amounts[]): Amounts {
  return combine(all, Math.max);
}

export function times(factor: number, amounts: Amounts): Amounts {
  return new Map([...amounts].map(([resource, amount]) => [resource, factor * amount]));
}

/** Such as `5.1 GiB`. Round what is needed up and what is free down, or the two may read the same. */
export function formatAmount(resource: string, amount: number, round = Math.ceil): string {
  if (isCpu(resource)) return amount > 0 && amount < 1000 ? `${amount}m` : `${amount / 1000}`;
  if (!BYTES.test(resource) || amount === 0) return `${amount}`;
  const power = Math.min(Math.floor(Math.log2(amount) / 10), UNITS.length - 1);
  return `${round((10 * amount) / 1024 ** power) / 10} ${UNITS[power]}`;
}

/** Such as `12 GiB of memory`, `500m CPU` or `3 pods`. */
export function describeAmount(resource: string, amount: number): string {
  if (resource === 'pods') return count(amount, 'pod');
  if (resource === 'persistentvolumeclaims') return count(amount, 'volume claim');
  return `${formatAmount(resource, amount)} ${resource === 'cpu' ? 'CPU' : `of ${resource}`}`;
}

/** A quota says `limits.cpu`. */
function isCpu(resource: string): boolean {
  return /^((requests|limits)\.)?cpu$/.test(resource);
}

function combine(all: readonly Amounts[], join: (a: number, b: number) => number): Amounts {
  const total = new Map<string, number>();
  for (const amounts of all)
    for (const [resource, amount] of amounts) total.set(resource, join(total.get(resource) ?? 0, amount));
  return total;
}
