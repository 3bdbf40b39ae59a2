import { SlipwayError, toArray } from '#core';
import {
  awaitObjects,
  defineStep,
  inNamespace,
  refOf,
  secretValuesOf,
  untilAccepted,
  type KubeObject,
  type ObjectRef,
  type StepContext,
} from '#kube';
import { isUrl } from '../shared/http.ts';
import { transformObject } from '../shared/object-options.ts';
import { placeOffline } from '../shared/placement.ts';
import { HELM } from '../shared/tools.ts';
import { argsFor, parseFlags } from './args.ts';
import { checkLocalChart, fetchChart, isLocal } from './chart-source.ts';
import { deploy, type HelmRelease } from './deploy.ts';
import { Helm } from './helm.ts';
import { historyOf } from './history.ts';
import { HELM_CHART_SCHEMAS, RELEASE_NAME, RELEASE_RULE, type HelmChartOptions } from './options.ts';
import { hooksOf, isFromCrdsFolder, objectsIn } from './rendered.ts';
import { readValuesFile, toJson, valuesArgs } from './values.ts';

export type { HelmChartOptions };

export interface HelmChartResult {
  readonly release: string;
  readonly namespace: string;
  readonly revision: number;
  /** The chart's NOTES.txt, or empty. */
  readonly notes: string;
  /** What the release holds, without its hooks. */
  readonly objects: readonly ObjectRef[];
}

/** What `ready` needs from `apply`, and users do not. */
const manifestsOf = new WeakMap<HelmChartResult, readonly KubeObject[]>();

/** Installs or upgrades a release with the real `helm`, 3 or 4, and waits until its objects are ready. */
export const helmChart = defineStep<HelmChartOptions, HelmChartResult>({
  kind: 'helmChart',
  options: HELM_CHART_SCHEMAS,
  tools: [HELM],
  cluster: 'required',
  publicResult: true,
  windDown: '40s',

  async validate(options, { name, cwd, given, sensitive }) {
    const { chart, repo } = options;
    if (!given.has('release') && !RELEASE_NAME.test(name)) {
      throw new SlipwayError(
        'INVALID_OPTION',
        `its id is no release name (${RELEASE_RULE}). Set the option "release".`,
      );
    }
    if (sensitive.has('args')) {
      throw new SlipwayError(
        'INVALID_OPTION',
        'option "args" holds a secret, which would show in argv. Use "values".',
      );
    }
    if (repo !== undefined && chart?.includes('://')) {
      throw new SlipwayError(
        'INVALID_OPTION',
        'option "chart" is a URL already, so "repo" cannot be used with it.',
      );
    }
    parseFlags(options.args);
    toJson(options.values ?? {});
    const repoMayCome = given.has('repo') && !('repo' in options);
    if (chart !== undefined && !repoMayCome && isLocal({ chart, repo })) await checkLocalChart(chart, cwd);
    for (const file of toArray(options.valuesFiles)) if (!isUrl(file)) await readValuesFile(file, cwd);
  },

  async apply(options, context) {
    const release = options.release ?? context.name;
    const result = await toResult(release, await deploy(release, options, context), context);
    context.progress(`revision ${result.revision} is applied`);
    return result;
  },

  async ready(result, context, { wait = true }) {
    if (wait) await awaitObjects(context, manifestsOf.get(result) ?? []);
    return true;
  },

  async read(options, context) {
    const release = options.release ?? context.name;
    const helm = new Helm(context);
    if ((await historyOf(helm, release)).at(-1)?.status !== 'deployed') return 'absent';
    return { output: await toResult(release, await helm.json<HelmRelease>(['status', release]), context) };
  },

  async render(options, context) {
    const helm = new Helm(context);
    const flags = parseFlags(options.args);
    const manifest = await helm.run([
      'template',
      options.release ?? context.name,
      await fetchChart(options, flags, helm, context),
      ...(await valuesArgs(options, context)),
      ...(options.crds === 'skip' ? [] : ['--include-crds']),
      ...argsFor('template', flags),
      '--skip-tests',
    ]);
    const objects: KubeObject[] = [];
    for (const item of objectsIn(manifest)) {
      context.conceal(secretValuesOf(item.object));
      const isEditable = hooksOf(item.object).length === 0 && !isFromCrdsFolder(item);
      const edited = await transformObject(item, isEditable ? options.transform : undefined);
      objects.push(...edited.map(({ object }) => object));
    }
    return placeOffline(objects, context.namespace);
  },
});

async function toResult(
  release: string,
  deployed: HelmRelease,
  context: StepContext,
): Promise<HelmChartResult> {
  const { kube, namespace } = context;
  const manifests: KubeObject[] = [];
  for (const { object } of objectsIn(deployed.manifest ?? '')) {
    context.conceal(secretValuesOf(object));
    const { namespaced } = await untilAccepted(context, () => kube.discover(object));
    manifests.push(inNamespace(object, namespaced, namespace));
  }
  const notes = deployed.info.notes ?? '';
  const result = { release, namespace, revision: deployed.version, notes, objects: manifests.map(refOf) };
  manifestsOf.set(result, manifests);
  return result;
}
