import { isDeepStrictEqual } from 'node:util';
import { isSlipwayError } from '#core';
import { MergedObjectsError, notYet } from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { PlanFault } from './objection.ts';

/** For a step that cannot be tried before the run, since its sources may only be published by an earlier step. */
export function notFetchedYet(): Error {
  return notYet('its sources are fetched when it starts');
}

/** Fetches a step's sources once for its dry run and for its real one. A later try fetches them anew. */
export async function fetchOnce<T>(
  key: unknown,
  { record }: FullContext,
  fetch: () => Promise<T>,
): Promise<T> {
  const findings = record.findings();
  const { fetched, dryRun } = findings;
  findings.fetched = undefined;
  const value = fetched && isDeepStrictEqual(fetched.key, key) ? (fetched.value as Promise<T>) : fetch();
  // A dry run that is cut off has not found out what the real one would.
  const keep = (error?: unknown) => {
    if (
      dryRun?.mayFetch &&
      (error === undefined || (isSlipwayError(error) && error.code === 'DOWNLOAD_FAILED'))
    )
      findings.fetched = { key, value };
  };
  await value.then(() => keep(), keep);
  return value.catch((error: unknown) => {
    // No change to the cluster can mend that.
    throw error instanceof MergedObjectsError ? new PlanFault(error.code, error.message) : error;
  });
}
