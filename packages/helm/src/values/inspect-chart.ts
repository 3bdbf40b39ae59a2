import { isPlainObject, messageOf } from '#core';
import { decodeText, isCrd, parseYaml, type KubeObject } from '#kube';
import { Chart } from '../chart/chart.ts';
import type { HelmChartOptions } from '../chart/options.ts';
import { readValues } from '../chart/values.ts';
import type { RenderHost } from '../program/host.ts';
import { Renderer } from '../render/renderer.ts';
import type { ChartTexts } from '../chart/chart-texts.ts';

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
export async function inspectChart(
  options: HelmChartOptions,
  host: RenderHost & { readonly name: string },
): Promise<InspectedChart> {
  const bare = { ...options, values: undefined, valuesFiles: undefined };
  const chart = await Chart.fetch(bare, {}, host);
  const texts = await chart.texts();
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
    const values = await readValues(given, host, chart.decrypted);
    const own = new Chart(given, chart.path, values, chart.decrypted);
    // A placeholder for a value that is not known yet need not fit the schema.
    const items = await new Renderer(options.release ?? host.name, own, host).template([
      '--skip-schema-validation',
    ]);
    return items.map(({ object }) => object).filter(isCrd);
  };
  const mayRenderAny =
    files.some(([name]) => !name.startsWith('crds/')) ||
    JSON.stringify(options.values ?? {}).includes('CustomResourceDefinition');
  try {
    return { texts, crds, rendered: mayRenderAny ? await render(options) : [], faults };
  } catch (error) {
    host.signal.throwIfAborted();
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
