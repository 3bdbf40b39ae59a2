import { toArray } from '#core';
import { isUrl } from '#kube';
import { fetchOnce, notFetchedYet, type FullContext } from '#engine';
import { withDependencies } from '../chart/dependencies.ts';
import type { HelmChartOptions } from '../chart/options.ts';
import { fetchChart, isLocal, isVersioned } from '../chart/source.ts';
import { surveyChart } from '../chart/survey.ts';
import { readValues, type Decrypted } from '../chart/values.ts';
import { parseFlags, updatesDependencies } from '../program/args.ts';
import type { Release } from '../release/release.ts';
import type { Revision } from '../release/storage.ts';
import { deployedIn } from '../release/storage.ts';

/** The chart at a local path, its values, and what its files show. */
export async function gatherParts(
  { context, helm }: Release,
  options: HelmChartOptions,
  history: readonly Revision[],
) {
  const installed = installedVersion(options, history, context);
  const refresh = options.refresh === true || (options.upgrade ?? context.upgrade);
  const flags = parseFlags(options.args);
  const isRemote =
    !isLocal(options) || toArray(options.valuesFiles).some(isUrl) || flags.some(updatesDependencies);
  if (isRemote && context.record.findings().dryRun?.mayFetch === false) throw notFetchedYet();
  return fetchOnce({ ...options, installed }, context, async () => {
    const decrypted: Decrypted = new Map();
    const [values, fetched] = await Promise.all([
      readValues(options, context, decrypted),
      fetchChart(options, { installed, refresh }, context),
    ]);
    const relocation = await context.relocation();
    const chart = flags.some(updatesDependencies) ? await withDependencies(fetched, helm, context) : fetched;
    const { args, crds, ignoreFields, transform, restartOn } = options;
    const extras = [
      values,
      args,
      crds,
      ignoreFields,
      (transform ?? restartOn) !== undefined,
      ...(relocation ? [relocation.key] : []),
    ];
    return { chart, values, decrypted, ...(await surveyChart(chart, extras)) };
  });
}

/** Running a plan again must not move a release to whatever has been published since. */
function installedVersion(
  options: HelmChartOptions,
  history: readonly Revision[],
  context: FullContext,
): string | undefined {
  const isTagged = /[:@][^/]*$/.test(options.chart.replace(/^oci:\/\/[^/]*/, ''));
  if (!isVersioned(options) || isTagged || (options.upgrade ?? context.upgrade)) return undefined;
  const installed = deployedIn(history)?.release.chart.metadata;
  return installed?.name === options.chart.split('/').at(-1) ? installed?.version : undefined;
}
