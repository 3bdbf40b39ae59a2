import { defineStep, SlipwayError, type StepContext, type StepFactory } from 'slipway/define';
import { checkPaths, refOf, type KubeObject, type ObjectRef } from 'slipway/kube';
import {
  awaitParts,
  checkChartLogins,
  checkLocalChart,
  checkSopsFiles,
  checkValuesFiles,
  deploy,
  deployedIn,
  diffChart,
  HELM,
  isLocal,
  notesOf,
  objectsOf,
  parseFlags,
  Release,
  renderChart,
  rollBack,
  Rollout,
  sourcesOfChart,
  storageKind,
  testRelease,
  toJson,
  type Fallback,
  type HelmChartOptions,
  type HelmRelease,
} from '#helm';
import { standingFor, withRestartValues } from '../shared/restart-on.ts';
import { HELM_CHART_SCHEMAS, RELEASE_NAME, RELEASE_RULE } from './options.ts';
import { CHART_TRAITS } from './traits.ts';
import type { TypedChart } from './typed.ts';

export type { HelmChartOptions };

export interface HelmChartResult {
  readonly release: string;
  readonly namespace: string;
  readonly revision: number;
  /** The chart's NOTES.txt, or empty. */
  readonly notes: string;
  /** The release's objects, without its hooks. */
  readonly objects: readonly ObjectRef[];
}

/** What `ready` needs from `apply`, and users do not. */
const manifestsOf = new WeakMap<HelmChartResult, readonly KubeObject[]>();

/** What was deployed before this run of a step changed its release. */
const fallbackOf = new WeakMap<HelmChartOptions, Fallback>();

/** Installs or upgrades a release with the real `helm`, 3 or 4, and waits until its objects are ready. */
export const helmChart = defineStep<HelmChartOptions, HelmChartResult>({
  kind: 'helmChart',
  ...CHART_TRAITS,
  options: HELM_CHART_SCHEMAS,
  tools: [HELM],
  cluster: 'required',
  dryRun: true,
  publicResult: true,
  windDown: '40s',
  sources: (options, { cwd }) => sourcesOfChart(options, cwd),
  installs: (options, context) => releaseOf(options, context).ref,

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
    const verifies = parseFlags(options.args).some((flag) => flag.name === '--verify');
    if (verifies && chart !== undefined && /^https?:\/\//i.test(chart)) {
      throw new SlipwayError(
        'INVALID_OPTION',
        'a chart at a URL comes without its provenance file, so --verify cannot check it. Use "repo" or "sha256".',
      );
    }
    if (options.test && options.wait === false)
      throw new SlipwayError(
        'INVALID_OPTION',
        'option "test" needs a release that is ready, so "wait" cannot be false.',
      );
    checkChartLogins(options);
    storageKind();
    toJson(options.values ?? {});
    const repoMayCome = given.has('repo') && !('repo' in options);
    if (chart !== undefined && !repoMayCome && isLocal({ chart, repo })) await checkLocalChart(chart, cwd);
    if (given.has('variables') && !('variables' in options)) await checkPaths(options.valuesFiles, cwd);
    else await checkValuesFiles(options, cwd);
    await checkSopsFiles(options.valuesFiles, { cwd, tool });
  },

  async apply(options, context) {
    const release = releaseOf(options, context);
    const stored = await deploy(release, withRestartValues(options), (fallback) => {
      if (!fallbackOf.has(options)) fallbackOf.set(options, fallback);
    });
    context.progress(`revision ${stored.version} is ${fallbackOf.has(options) ? 'applied' : 'up to date'}`);
    return toResult(stored, release);
  },

  async ready(result, context, options) {
    if (options.wait !== false) await awaitParts(manifestsOf.get(result) ?? [], releaseOf(options, context));
    if (options.test) await testRelease(releaseOf(options, context));
    return true;
  },

  async read(options, context) {
    const release = releaseOf(options, context);
    const deployed = deployedIn(await release.history());
    return deployed ? { output: await toResult(deployed.release, release) } : 'absent';
  },

  async render(options, context) {
    const rollout = await Rollout.prepare(releaseOf(options, context), options, []);
    return renderChart(rollout, options.crds === 'skip' ? [] : ['--include-crds']);
  },

  diff: (options, context) => diffChart(releaseOf(options, context), withRestartValues(options)),

  async rollback(options, context) {
    const fallback = options.rollbackOnFailure ? fallbackOf.get(options) : undefined;
    return fallback && rollBack(releaseOf(options, context), fallback, options);
  },
}) as TypedChart<HelmChartResult> & StepFactory<HelmChartOptions, HelmChartResult>;

function releaseOf({ release }: HelmChartOptions, context: StepContext): Release {
  return new Release(release ?? context.name, context);
}

async function toResult(stored: HelmRelease, release: Release): Promise<HelmChartResult> {
  const manifests = await objectsOf(stored, release);
  const result = {
    release: release.name,
    namespace: release.context.namespace,
    revision: stored.version,
    notes: notesOf(stored, release),
    objects: manifests.map(refOf),
  };
  manifestsOf.set(result, manifests);
  return standingFor(manifests, result);
}
