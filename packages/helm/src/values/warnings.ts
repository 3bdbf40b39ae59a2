import { isPlainObject } from '#core';
import { describeRef, parseYaml, type KubeObject, type Masking } from '#kube';
import type { Chart } from '../chart/chart.ts';
import { valueOf, type Flag } from '../program/args.ts';
import { knownValuesOf } from './known-values.ts';
import { largeNumbersIn, prints } from './large-numbers.ts';
import { findMisspelt } from './misspelt.ts';

/** Of the values that Helm accepts in silence, and that do not do what was meant. `objects` were rendered with them. */
export async function warningsOfValues(
  chart: Chart,
  objects: readonly KubeObject[],
  masking: Masking,
): Promise<string[]> {
  const documents = givenValues(chart);
  return [...(await misspellings(documents, chart)), ...exponents(documents, objects, masking)];
}

/** Each values file, the values, and the keys that flags set. */
export function givenValues({ values, flags }: Chart): unknown[] {
  return [...values.flatMap((text) => parseYaml(text, 'the values')), ...keysSetBy(flags)];
}

async function misspellings(documents: readonly unknown[], chart: Chart): Promise<string[]> {
  if (!documents.some((values) => isPlainObject(values) && Object.keys(values).length > 0)) return [];
  // Helm says what is wrong with a chart that cannot be read.
  const known = await chart
    .texts()
    .then(knownValuesOf)
    .catch(() => undefined);
  return (known ? findMisspelt(documents, known) : []).map(
    ({ given, meant }) => `the chart has no value "${given}". Did you mean "${meant}"?`,
  );
}

function exponents(
  documents: readonly unknown[],
  objects: readonly KubeObject[],
  masking: Masking,
): string[] {
  const numbers = documents.flatMap((values) => largeNumbersIn(values));
  return numbers.flatMap((number) => {
    const { path, value, printed } = number;
    const object = objects.find((one) => prints(one, number));
    if (!object) return [];
    const where = describeRef({ kind: object.kind, name: object.metadata.name });
    const isHidden = object.kind === 'Secret' || masking.given.some((one) => Number(one) === value);
    return isHidden
      ? `the chart prints the value "${path}" with an exponent in ${where}. Give it as a string`
      : `the chart prints the value "${path}" as ${printed} in ${where}. Give it as a string: "${value}"`;
  });
}

/** The plain paths of `--set` and its kin, each as nested maps. */
function keysSetBy(flags: readonly Flag[]): unknown[] {
  return flags
    .filter(({ name }) => /^--set(-string|-file)?$/.test(name))
    .flatMap((flag) => [...valueOf(flag).matchAll(/(?:^|(?<!\\),)([\w.-]+)=/g)])
    .map(([, path = '']) => path.split('.').reduceRight<unknown>((value, key) => ({ [key]: value }), null));
}
