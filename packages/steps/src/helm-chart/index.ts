import { defineStep, SlipwayError, type Outcome, type StepFactory } from 'slipway/define';
import { checkPaths, refOf, type ObjectRef } from 'slipway/kube';
import {
  checkChartLogins,
  checkLocalChart,
  checkSopsFiles,
  checkValuesFiles,
  HELM,
  isLocal,
  parseFlags,
  releaseFlagsIn,
  storageKind,
  toJson,
  type HelmChartOptions,
} from '#helm';
import { standingFor, withRestartValues } from '../shared/restart-on.ts';
import { HELM_CHART_SCHEMAS, RELEASE_NAME, RELEASE_RULE } from './options.ts';
import type { TypedChart } from './typed.ts';

export type { HelmChartOptions };

/** What `helmChart` yields. */
export interface HelmChartResult {
  readonly release: string;
  readonly namespace: string;
  readonly revision: number;
  /** The chart's NOTES.txt, or empty. */
  readonly notes: string;
  /** The release's objects, without its hooks. */
  readonly objects: readonly ObjectRef[];
}

/** Installs or upgrades a release of a chart, which Helm 3 or 4 renders, and waits until its objects are ready. */
export const helmChart = defineStep<HelmChartOptions, HelmChartResult>({
  kind: 'helmChart',
  options: HELM_CHART_SCHEMAS,
  tools: [HELM],
  rotates: true,
  generates: ({ release }) => ({ name: release }),
  publicResult: true,
  types: { from: ['chart', 'repo', 'version', 'sha256', 'credentials', 'args'], chart: (options) => options },

  async validate(options, { name, cwd, given, sensitive, tool }) {
    const { chart, repo } = options;
    if (!given.has('release') && !RELEASE_NAME.test(name)) {
      throw new SlipwayError(
        'INVALID_OPTION',
        `its id is no release name (${RELEASE_RULE}). Set the option "release".`,
      );
    }
    const exposed = (['args', 'release', 'version'] as const).find((one) => sensitive.has(one));
    if (exposed) {
      throw new SlipwayError(
        'INVALID_OPTION',
        `option "${exposed}" holds a secret, which would show in argv. Use "values".`,
      );
    }
    if (repo !== undefined && chart?.includes('://')) {
      throw new SlipwayError(
        'INVALID_OPTION',
        'option "chart" is a URL already, so "repo" cannot be used with it.',
      );
    }
    if (options.test && options.wait === false)
      throw new SlipwayError(
        'INVALID_OPTION',
        'option "test" needs a release that is ready, so "wait" cannot be false.',
      );
    checkChartLogins(options);
    releaseFlagsIn(parseFlags(options.args));
    storageKind();
    toJson(options.values ?? {});
    const repoMayCome = given.has('repo') && !('repo' in options);
    if (chart !== undefined && !repoMayCome && isLocal({ chart, repo })) await checkLocalChart(chart, cwd);
    if (given.has('variables') && !('variables' in options)) await checkPaths(options.valuesFiles, cwd);
    else await checkValuesFiles(options, cwd);
    await checkSopsFiles(options.valuesFiles, { cwd, tool });
  },

  desire: (options, { name }) => ({
    release: { ...withRestartValues(options), name: options.release ?? name },
  }),

  result(outcome) {
    const { name, objects, ...rest } = outcome.release as NonNullable<Outcome['release']>;
    return standingFor(objects, { release: name, ...rest, objects: objects.map(refOf) });
  },
}) as TypedChart<HelmChartResult> & StepFactory<HelmChartOptions, HelmChartResult>;
