import { isPlainObject } from '#core';
import { describeRef, parseYaml } from '#kube';
import { parseFlags } from '../program/args.ts';
import type { Rollout } from '../rollout/rollout.ts';
import { readChartTexts } from './chart-texts.ts';
import { knownValuesOf } from './known-values.ts';
import { largeNumbersIn, prints } from './large-numbers.ts';
import { findMisspelt } from './misspelt.ts';

const checked = new WeakSet<Rollout>();

/** Warns of the values that Helm accepts in silence, and that do not do what was meant. */
export async function warnOfValues(rollout: Rollout): Promise<void> {
  if (checked.has(rollout)) return;
  checked.add(rollout);
  const documents = rollout.values.flatMap((text) => parseYaml(text, 'the values'));
  const found = await Promise.all([
    misspellings([...documents, ...keysSetBy(rollout.options.args)], rollout),
    exponents(documents, rollout),
  ]);
  for (const warning of found.flat()) rollout.release.context.warn(warning);
}

async function misspellings(documents: readonly unknown[], { chart }: Rollout): Promise<string[]> {
  if (!documents.some((values) => isPlainObject(values) && Object.keys(values).length > 0)) return [];
  // Helm says what is wrong with a chart that cannot be read.
  const known = await readChartTexts(chart)
    .then(knownValuesOf)
    .catch(() => undefined);
  return (known ? findMisspelt(documents, known) : []).map(
    ({ given, meant }) => `the chart has no value "${given}". Did you mean "${meant}"?`,
  );
}

async function exponents(documents: readonly unknown[], { drafts, release }: Rollout): Promise<string[]> {
  const numbers = documents.flatMap((values) => largeNumbersIn(values));
  const objects = (numbers.length > 0 ? await drafts.first() : undefined)?.objects ?? [];
  return numbers.flatMap((number) => {
    const { path, value, printed } = number;
    const object = objects.find((one) => prints(one, number));
    if (!object) return [];
    const where = describeRef({ kind: object.kind, name: object.metadata.name });
    const isHidden =
      object.kind === 'Secret' || release.context.masking.given.some((one) => Number(one) === value);
    return isHidden
      ? `the chart prints the value "${path}" with an exponent in ${where}. Give it as a string`
      : `the chart prints the value "${path}" as ${printed} in ${where}. Give it as a string: "${value}"`;
  });
}

/** The plain paths of `--set` and its kin, each as nested maps. */
export function keysSetBy(args: readonly string[] | undefined): unknown[] {
  return parseFlags(args)
    .filter(({ name }) => /^--set(-string|-file)?$/.test(name))
    .flatMap(({ name, words }) => [
      ...words
        .join('=')
        .slice(name.length + 1)
        .matchAll(/(?:^|(?<!\\),)([\w.-]+)=/g),
    ])
    .map(([, path = '']) => path.split('.').reduceRight<unknown>((value, key) => ({ [key]: value }), null));
}
