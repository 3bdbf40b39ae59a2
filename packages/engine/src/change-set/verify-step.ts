import type { AnyDefinition, BaseContext } from '#core';
import type { TriedChange } from '../objects/objection.ts';
import { fullContext } from '../step/full-context.ts';

/** What a step would change, tried before the run's first write. */
export async function verifyStep(
  definition: AnyDefinition,
  options: Record<string, unknown>,
  context: BaseContext,
  known: { readonly mayFetch: boolean; readonly hasPlaceholders: boolean },
): Promise<readonly TriedChange[] | undefined> {
  const findings = fullContext(context).record.findings();
  findings.dryRun = known;
  try {
    return await definition.diff?.(options, context);
  } finally {
    findings.dryRun = undefined;
  }
}
