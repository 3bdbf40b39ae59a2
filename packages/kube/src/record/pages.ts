import { readMemo, writeMemo, type Session } from '#core';
import type { Ledger } from './ledger.ts';

/** The entries that are about the install as a whole, and no step's. No step's id has parentheses. */
const PAGES = { inputs: '(inputs)', outputs: '(outputs)', users: '(users)' } as const;

type PageName = keyof typeof PAGES;
type Content = Readonly<Record<string, unknown>>;

export function readPage(ledger: Ledger, page: PageName, { secrets }: Pick<Session, 'secrets'>): Content {
  const memo = ledger.headingOf(PAGES[page])?.memo;
  return memo === undefined ? {} : readMemo<Content>(memo, secrets);
}

/** A page with nothing on it is not stored. */
export function writePage(
  ledger: Ledger,
  page: PageName,
  content: Content,
  { secrets }: Pick<Session, 'secrets'>,
): void {
  const memo = Object.keys(content).length > 0 ? writeMemo(content, secrets) : undefined;
  ledger.describe({ step: PAGES[page], kind: page, memo });
}

export function isStep({ step }: { readonly step: string }): boolean {
  return !step.startsWith('(');
}
