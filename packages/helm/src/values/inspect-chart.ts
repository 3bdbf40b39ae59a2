import { isPlainObject, messageOf } from '#core';
import { decodeText, isCrd, parseYaml, type KubeObject } from '#kube';
import type { StepContext } from '#engine';
import type { HelmChartOptions } from '../chart/options.ts';
import { readValues } from '../chart/values.ts';
import { Release } from '../release/release.ts';
import { gatherParts } from '../rollout/gather.ts';
import { renderChart } from '../rollout/render.ts';
import { Rollout } from '../rollout/rollout.ts';
import { readChartTexts, type ChartTexts } from './chart-texts.ts';

export interface InspectedChart {
  readonly texts: ChartTexts;
  /** From the `crds/` of the chart and of every subchart. */
  readonly crds: readonly unknown[];
  /** The CRDs that its templates make with the step's values, or else with its defaults. */
  readonly rendered: readonly KubeObject[];
  /** Why there may be more CRDs than these. */
  readonly faults: readonly string[];
}

/** Fetches a chart, and finds what it defines. It needs no cluster, and renders only where that may show a CRD. */
export async function inspectChart(options: HelmChartOptions, context: StepContext): Promise<InspectedChart> {
  const release = new Release(options.release ?? context.name, context);
  const bare = { ...options, values: undefined, valuesFiles: undefined };
  const parts = await gatherParts(release, bare, []);
  const texts = await readChartTexts(parts.chart);
  const files = crdFilesOf(texts);
  const faults: string[] = [];
  const crds = files
    .filter(([name]) => isInCrdsFolder(name))
    .flatMap(([name, content]) => {
      try {
        return parseYaml(decodeText(content), name);
      } catch (error) {
        faults.push(`a file cannot be read: ${messageOf(error)}`);
        return [];
      }
    })
    .filter((one) => isPlainObject(one) && one.kind === 'CustomResourceDefinition');

  const render = async (given: HelmChartOptions) => {
    const values = await readValues(given, release.context, parts.decrypted);
    // Any of them may come from a SOPS file, which stays off the disk.
    const secretAt = parts.decrypted.size > 0 ? [...values.keys()] : [];
    const rollout = new Rollout(release, given, { ...parts, values, secretAt, history: [] });
    // A placeholder for a value that is not known yet need not fit the schema.
    return (await renderChart(rollout, ['--skip-schema-validation'])).filter(isCrd);
  };
  const mayRenderAny =
    files.some(([name]) => !name.startsWith('crds/')) ||
    JSON.stringify(options.values ?? {}).includes('CustomResourceDefinition');
  try {
    return { texts, crds, rendered: mayRenderAny ? await render(options) : [], faults };
  } catch (error) {
    context.signal.throwIfAborted();
    faults.push(`the chart does not render: ${messageOf(error)}`);
    return { texts, crds, rendered: await render(bare).catch(() => []), faults };
  }
}

function crdFilesOf({ crdFiles, subcharts }: ChartTexts): (readonly [string, Buffer])[] {
  return [...subcharts.flatMap(crdFilesOf), ...(crdFiles ?? [])];
}

function isInCrdsFolder(name: string): boolean {
  return /^crds\/.*\.(ya?ml|json)$/.test(name);
}
