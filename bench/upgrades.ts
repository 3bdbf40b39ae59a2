// Usage: upgrades [--results=FILE] FOLDER [NAME…]. The folder has two versions of each chart, in NAME/old and NAME/new.
// Upgrades each chart, removes it and installs it again, and prints where that ends unlike a fresh install.
// With a file for the results, a run goes on where the last one has stopped. Charts that are named are run again.
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Site } from './upgrades/site.ts';
import { tryChart, VERDICTS, type Result } from './upgrades/trial.ts';

const MARK = 0.95;
const MOST_SHOWN = 12;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { results: { type: 'string' } },
});
const [folder, ...named] = positionals;
if (!folder) throw new Error('Usage: upgrades [--results=FILE] FOLDER [NAME…]');
const isPair = (name: string) =>
  ['old', 'new'].every((one) => existsSync(join(folder, name, one, 'Chart.yaml')));
const unknown = named.find((name) => !isPair(name));
if (unknown) throw new Error(`${join(folder, unknown)} does not have the charts "old" and "new".`);

const earlier = flags.results && existsSync(flags.results) ? readFileSync(flags.results, 'utf8') : '';
const results = new Map(
  (earlier.match(/.+/g) ?? []).map((line) => JSON.parse(line) as Result).map((one) => [one.name, one]),
);
const due =
  named.length > 0 ? named : readdirSync(folder).filter((name) => isPair(name) && !results.has(name));

let sites: [Site, Site] | undefined;
const stop = () => Promise.all(sites?.map((site) => site.sandbox.stop()) ?? []);
try {
  for (const name of due) {
    sites ??= await Promise.all([Site.start(), Site.start()]);
    const result = await tryChart({ name, folder: resolve(folder, name) }, sites);
    results.set(name, result);
    if (flags.results) appendFileSync(flags.results, `${JSON.stringify(result)}\n`);
    console.log(describe(result));
    // New sandboxes, where a chart has left something that the next could meet.
    if ((await Promise.all(sites.map((site) => site.clear()))).every(Boolean)) continue;
    await stop();
    sites = undefined;
  }
} finally {
  await stop();
}

const all = [...results.values()];
const namesWith = (verdict: Result['verdict']) =>
  all.flatMap((one) => (one.verdict === verdict ? one.name : []));
console.log();
for (const verdict of VERDICTS) {
  const names = namesWith(verdict);
  console.log(`${verdict}: ${names.length}${verdict === 'equal' ? '' : ` ${names.join(' ')}`}`);
}
const equal = namesWith('equal').length;
const counted = equal + namesWith('different').length + namesWith('failed').length;
console.log(`${equal} of ${counted} end as a fresh install: ${((100 * equal) / (counted || 1)).toFixed(1)}%`);
process.exitCode = counted > 0 && equal / counted >= MARK ? 0 : 1;

function describe({ name, verdict, seconds, findings }: Result): string {
  return [
    `${name}: ${verdict}, in ${seconds} s`,
    ...findings.slice(0, MOST_SHOWN),
    ...(findings.length > MOST_SHOWN ? [`and ${findings.length - MOST_SHOWN} more`] : []),
  ].join('\n  ');
}
