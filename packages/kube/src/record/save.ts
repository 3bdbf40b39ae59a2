import { abandonOnAbort } from '#core';
import type { Book } from './ledgers.ts';

/** Waits for the record's writes, but no longer than a step may. They are shared, and go on without it. */
export function saveRecord({ ledger, connection }: Book, { signal }: { signal: AbortSignal }): Promise<void> {
  return abandonOnAbort(ledger.flush(), signal).catch(connection.explain);
}
