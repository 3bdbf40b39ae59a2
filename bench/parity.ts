// Usage: parity [--concurrency=N] [--helm=PROGRAM] FOLDER…. A folder is a chart, or has charts in it.
// Takes each chart through its life with Helm and with Slipway, and prints where they differ.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { load } from 'js-yaml';
import pLimit from 'p-limit';
import { findTool, messageOf } from '#core';
import { compare, startPair } from '../test/support/parity/compare.ts';
import { isMap } from '../test/support/parity/differences.ts';
import { objectsOf } from '../test/support/parity/documents.ts';
import { KNOWN_DIFFERENCES } from '../test/support/parity/known-differences.ts';
import { render } from '../test/support/parity/random.ts';
import { FAILING_IMAGE, type Scenario, type Values } from '../test/support/parity/scenario.ts';
import { inSeconds, SCRATCH } from './measure.ts';

const FAILING_HOOK = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'parity-fails', annotations: { 'helm.sh/hook': 'post-upgrade' } },
  spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: FAILING_IMAGE }] },
};
// Every other chart sees these in its capabilities.
const SEEN_BY_ALL = ['CustomResourceDefinition', 'APIService'];
const CLUSTER_WIDE = /^(Cluster.*|.*Class|.*WebhookConfiguration|Namespace|PersistentVolume|CSIDriver)$/;
const MOST_SHOWN = 12;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { concurrency: { type: 'string', default: '4' }, helm: { type: 'string', default: 'helm' } },
});
const isChart = (folder: string) => existsSync(join(folder, 'Chart.yaml'));
const charts = positionals
  .flatMap((folder) => (isChart(folder) ? [folder] : readdirSync(folder).map((name) => join(folder, name))))
  .filter(isChart)
  .map((chart) => resolve(chart));
const helm = findTool('helm', { helm: flags.helm });
const limit = pLimit(Number(flags.concurrency));

const tally = {
  charts: charts.length,
  'left out': 0,
  'not compared': 0,
  different: 0,
  equal: 0,
  'equal, in all stages': 0,
};
const known = Object.fromEntries(KNOWN_DIFFERENCES.map(({ name }) => [name, 0]));
const startedAt = performance.now();
const pair = await startPair();
try {
  const alone: (() => Promise<void>)[] = [];
  await limit.map(charts, async (chart, index) => {
    const scenario = scenarioOf(chart, index);
    const rendering = await render(scenario, pair.kubeVersion).catch((error: { stderr: string }) =>
      leaveOut(chart, error.stderr),
    );
    if (rendering === undefined) return;
    const work = () => measure(chart, scenario, rendering);
    if (reachesOthers(rendering, scenario.name)) alone.push(work);
    else await work();
  });
  for (const work of alone) await work();
} finally {
  await pair.stop();
  rmSync(SCRATCH, { recursive: true });
}
console.log(`\nAfter ${inSeconds(performance.now() - startedAt)}:`);
console.table(tally);
console.log('Charts with each known difference:');
console.table(known);
process.exitCode = tally.different + tally['not compared'] > 0 ? 1 : 0;

async function measure(chart: string, scenario: Scenario, rendering: string): Promise<void> {
  const [name, begunAt] = [basename(chart), performance.now()];
  try {
    const { unexpected, helmError, snapshots, ...seen } = await compare(pair, scenario, rendering);
    if (snapshots.helm.length === 0) return leaveOut(chart, helmError ?? '');
    const verdict = unexpected.length > 0 ? 'different' : 'equal';
    tally[verdict]++;
    if (verdict === 'equal' && !helmError) tally['equal, in all stages']++;
    for (const difference of seen.known) known[difference] = (known[difference] ?? 0) + 1;
    const lines = [
      `${name}: ${verdict}, in ${inSeconds(performance.now() - begunAt)}`,
      ...(helmError ? [`Helm itself stops at the ${shorten(helmError)}`] : []),
      ...unexpected.slice(0, MOST_SHOWN),
      ...(unexpected.length > MOST_SHOWN ? [`and ${unexpected.length - MOST_SHOWN} more`] : []),
    ];
    console.log(lines.join('\n  '));
  } catch (error) {
    tally['not compared']++;
    console.log(`${name}: not compared: ${messageOf(error)}`);
  }
}

function leaveOut(chart: string, why: string): undefined {
  tally['left out']++;
  console.log(`${basename(chart)}: left out, since Helm cannot install it: ${shorten(why)}`);
}

function shorten(error: string): string {
  return error
    .replaceAll(/^(level=|[IWE]\d{4} |Warning|WARNING).*\n/gm, '')
    .replaceAll(/\s+/g, ' ')
    .slice(0, 240);
}

function scenarioOf(chart: string, index: number): Scenario {
  const name = `parity${index}x`;
  // No value makes every chart fail, so a copy gets a hook that does.
  const failing = join(SCRATCH, name);
  cpSync(chart, failing, { recursive: true, dereference: true });
  mkdirSync(join(failing, 'templates'), { recursive: true });
  writeFileSync(join(failing, 'templates/parity-fails.yaml'), JSON.stringify(FAILING_HOOK));
  const changed = changeOf(chart);
  return {
    name,
    helm,
    // Helm does not wait either, and readiness is no part of the comparison.
    options: { wait: false },
    stages: [
      { by: 'slipway', action: 'install', chart },
      { by: 'slipway', action: 'upgrade', chart, values: changed('second') },
      { by: 'slipway', action: 'rollback', chart: failing, values: changed('third') },
      { by: 'helm', action: 'upgrade', chart, values: changed('fourth') },
      { by: 'slipway', action: 'uninstall' },
    ],
  };
}

/** Values that annotate the chart's pods. Each upgrade has another key, so it also drops a field. */
function changeOf(chart: string): (key: string) => Values {
  const file = join(chart, 'values.yaml');
  const defaults = existsSync(file) ? load(readFileSync(file, 'utf8'), { json: true }) : {};
  const annotate = (values: unknown, key: string): Values | undefined => {
    if (!isMap(values)) return undefined;
    const entries = Object.entries(values).flatMap(([name, value]) => {
      const change = name === 'podAnnotations' && isMap(value) ? { [key]: 'yes' } : annotate(value, key);
      return change ? [[name, change]] : [];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return (key) => annotate(defaults, key) ?? { global: { parity: key } };
}

/** Whether the chart could change or clash with another that is installed at the same time. */
function reachesOthers(rendering: string, release: string): boolean {
  return objectsOf(rendering).some(({ kind, metadata: { name, namespace } }) => {
    const isOutside = CLUSTER_WIDE.test(kind) || (namespace || release) !== release;
    return SEEN_BY_ALL.includes(kind) || (isOutside && !name.includes(release));
  });
}
