import type { IsDue, LockedRecord } from '#inventory';
import type { FullContext } from '../step/full-context.ts';

/** What is to go from one cluster. */
export interface Teardown {
  readonly locked: LockedRecord;
  /** How the plan names the cluster. */
  readonly output: unknown;
  /** The steps that go as a whole. Of others, only some resources may be due. */
  readonly leaving: ReadonlySet<string>;
  readonly isDue: IsDue;
  /** The whole install goes, so it is refused if another needs a part of it. */
  readonly isUninstall?: boolean;
  /** Called first, once it is known that the removal can start. */
  readonly begin?: () => Promise<void>;
  /** Its `close` waits for those of the other clusters. */
  readonly closesLast?: boolean;
  /** Called last, when all that was due is gone. */
  readonly close?: (context: FullContext) => Promise<void>;
}
