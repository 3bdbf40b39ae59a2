// Counts the values that look misspelt on the charts in the given folders. docs/measurements.md has the figures.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isPlainObject, messageOf } from '#core';
import { parseYaml } from '#kube';
import { readChartTexts, type ChartTexts } from '../packages/helm/src/chart/chart-texts.ts';
import { knownValuesOf } from '../packages/helm/src/values/known-values.ts';
import { findMisspelt } from '../packages/helm/src/values/misspelt.ts';

type Values = Record<string, unknown>;

const TYPOS = 'two letters swapped';
const charts = process.argv
  .slice(2)
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  .filter((chart) => ['Chart.yaml', 'values.yaml'].every((file) => existsSync(join(chart, file))));
const tally: Record<string, { documents: number; keys: number; suspects: number }> = {};

let measured = 0;
for (const chart of charts) {
  await measure(chart).then(
    () => measured++,
    (error: unknown) => console.log(`cannot read ${chart}: ${messageOf(error)}`),
  );
}
console.log(`${measured} charts`);
console.table(tally);

async function measure(chart: string): Promise<void> {
  const known = knownValuesOf(await textsOf(chart));
  const count = (source: string, documents: readonly unknown[]) => {
    const found = findMisspelt(documents, known);
    const row = (tally[source] ??= { documents: 0, keys: 0, suspects: 0 });
    row.documents += documents.length;
    row.keys += source === TYPOS ? documents.length : new Set(documents.flatMap(pathsIn).map(String)).size;
    row.suspects += found.length;
    if (source !== TYPOS)
      for (const { given, meant } of found)
        console.log(`${chart}: ${given.join('.')}, for ${meant.join('.')}`);
  };

  const own = load(chart, 'values.yaml');
  count('ci', ciValuesOf(chart));
  count('values.yaml', [own]);
  count('examples', examplesOf(chart));
  for (const { key, folder } of dependenciesOf(chart)) {
    const documents = [load(folder, 'values.yaml'), ...ciValuesOf(folder), ...examplesOf(folder)];
    count(
      'subcharts',
      documents.map(({ global, ...values }) => ({ [key]: values, global })),
    );
  }
  const swapped = pathsIn(own).flatMap((path) => {
    const typo = (path.at(-1) ?? '').replace(/(.)(.)(.)$/, '$2$1$3');
    return typo === path.at(-1) ? [] : [nest([...path.slice(0, -1), typo])];
  });
  count(TYPOS, swapped);
}

async function textsOf(chart: string): Promise<ChartTexts> {
  const { files, subcharts } = await readChartTexts(chart);
  const others = await Promise.all(dependenciesOf(chart).map(({ folder }) => textsOf(folder)));
  return { files, subcharts: [...subcharts, ...others] };
}

/** A dependency is taken from among the given charts, from the same folder if it is there. */
function dependenciesOf(chart: string): { key: string; folder: string }[] {
  const file = existsSync(join(chart, 'requirements.yaml')) ? 'requirements.yaml' : 'Chart.yaml';
  const dependencies = (load(chart, file).dependencies ?? []) as { name: string; alias?: string }[];
  return dependencies.flatMap(({ name, alias: key = name }) => {
    const named = charts.filter((one) => basename(one) === name && one !== chart);
    const folder = named.find((one) => dirname(one) === dirname(chart)) ?? named[0];
    return folder ? [{ key, folder }] : [];
  });
}

function ciValuesOf(chart: string): Values[] {
  const names = existsSync(join(chart, 'ci')) ? readdirSync(join(chart, 'ci')) : [];
  return names.filter((name) => /\.ya?ml$/.test(name)).map((name) => load(chart, `ci/${name}`));
}

/** Each key that values.yaml has in a comment, placed by its indentation. */
function examplesOf(chart: string): Values[] {
  let stack: { depth: number; key: string; isComment: boolean }[] = [];
  const lines = readFileSync(join(chart, 'values.yaml'), 'utf8').split('\n');
  return lines.flatMap((line) => {
    const [, outer = '', sign, inner = '', key] = /^( *)(#+ ?)?( *)([\w./-]+):(?: |$)/.exec(line) ?? [];
    if (!key) return [];
    const [depth, isComment] = [outer.length + inner.length, sign !== undefined];
    stack = [
      ...stack.filter((one) => one.depth < depth && (isComment || !one.isComment)),
      { depth, key, isComment },
    ];
    return isComment ? [nest(stack.map((one) => one.key))] : [];
  });
}

function load(chart: string, file: string): Values {
  const [values] = parseYaml(readFileSync(join(chart, file), 'utf8'), file);
  return isPlainObject(values) ? values : {};
}

function nest([key = '', ...rest]: readonly string[]): Values {
  return { [key]: rest.length > 0 ? nest(rest) : true };
}

function pathsIn(values: unknown): string[][] {
  return Object.entries(isPlainObject(values) ? values : {}).flatMap(([key, value]) => [
    [key],
    ...pathsIn(value).map((path) => [key, ...path]),
  ]);
}
