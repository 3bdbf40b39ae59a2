import { digest, type Install } from '../ownership/install.ts';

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
