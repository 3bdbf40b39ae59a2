import { readMemo, writeMemo, type Session } from '#core';
import type { Entries } from './entries.ts';

/** The entries that are about the install as a whole, and no step's. No step's id has parentheses. */
export const INSTALL_ENTRIES = {
  inputs: '(inputs)',
  outputs: '(outputs)',
  users: '(users)',
  unfinished: '(unfinished)',
  version: '(version)',
} as const;

type Name = keyof typeof INSTALL_ENTRIES;
type Content = Readonly<Record<string, unknown>>;

export function readInstallEntry(
  entries: Entries,
  name: Name,
  { secrets }: Pick<Session, 'secrets'>,
): Content {
  const memo = entries.get(INSTALL_ENTRIES[name])?.memo;
  return memo === undefined ? {} : readMemo<Content>(memo, secrets);
}

/** An entry with nothing in it is not stored. */
export function writeInstallEntry(
  entries: Entries,
  name: Name,
  content: Content,
  { secrets }: Pick<Session, 'secrets'>,
): void {
  const memo = Object.keys(content).length > 0 ? writeMemo(content, secrets) : undefined;
  entries.describe({ step: INSTALL_ENTRIES[name], kind: name, memo });
}

export function isStep({ step }: { readonly step: string }): boolean {
  return !step.startsWith('(');
}
