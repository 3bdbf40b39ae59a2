import pLimit from 'p-limit';
import { isPlainObject } from '#core';
import { findMisspeltVariables } from '#kube';
import type { Chart } from '../chart/chart.ts';
import { filledValuesFiles } from '../chart/values.ts';
import { differingFields } from '../generated/real-differences.ts';
import type { RenderHost } from '../program/host.ts';
import type { Renderer } from '../render/renderer.ts';
import { givenValues } from './given-values.ts';
import { knownValuesOf } from './known-values.ts';
import { findMisspelt, type Misspelling } from './misspelt.ts';

/** A sentence for each misspelt variable, and for each misspelt key that Helm would accept in silence. */
export async function findMisspellings(
  chart: Chart,
  renderer: Renderer,
  host: RenderHost,
): Promise<string[]> {
  const { variables } = chart.options;
  const keys = await withoutEffect(await suspectsIn(chart), renderer);
  host.signal.throwIfAborted();
  return [
    ...(variables ? findMisspeltVariables(filledValuesFiles(chart.values), variables) : []),
    ...keys.map(
      ({ given, meant }) => `the chart has no value "${given.join('.')}". Did you mean "${meant.join('.')}"?`,
    ),
  ];
}

async function suspectsIn(chart: Chart): Promise<Misspelling[]> {
  const documents = givenValues(chart);
  if (!documents.some((values) => isPlainObject(values) && Object.keys(values).length > 0)) return [];
  // Helm says what is wrong with a chart that cannot be read.
  const known = await chart
    .texts()
    .then(knownValuesOf)
    .catch(() => undefined);
  return known ? findMisspelt(documents, known) : [];
}

/** A template may reach a key without naming it. So a key is cleared if another value for it changes the rendering. */
async function withoutEffect(suspects: readonly Misspelling[], renderer: Renderer): Promise<Misspelling[]> {
  if (suspects.length === 0) return [];
  const render = (args: readonly string[]) =>
    renderer.template(args).then(
      (items) => ({ objects: items.map(({ object }) => object), notes: '' }),
      () => undefined,
    );
  const [first, second] = await Promise.all([render([]), render([])]);
  // The slip itself may be why the chart fails.
  if (!first || !second) return [...suspects];
  const madeUp = new Set(differingFields(first, second, true).map(({ key }) => key));
  const hasEffect = async ({ given }: Misspelling) => {
    const path = given.map((key) => key.replaceAll(/[.,=[\\]/g, '\\$&')).join('.');
    for (const value of ['null', 'other']) {
      const other = await render([`--set=${path}=${value}`]);
      if (!other || differingFields(first, other, true).some(({ key }) => !madeUp.has(key))) return true;
    }
    return false;
  };
  const effects = await pLimit(2).map(suspects, hasEffect);
  return suspects.filter((_, index) => !effects[index]);
}
