import { costOf, freshNamespace, inSeconds, planFile, ratio, type Row } from './measure.ts';
import { planOf } from './objects.ts';
import { runEmptySteps } from './runner.ts';
import { configMaps, writeChart, writeManifest } from './workloads.ts';

type Cost = Awaited<ReturnType<typeof costOf>>;

/** Three levels, as in the stack. On the sandbox a pod is ready at once. */
function installReleases(count: number): Promise<Cost> {
  const options = `{ chart: ${JSON.stringify(writeChart())}, values: { seconds: 0 }, after: index < ${count / 3} ? [] : [steps[index - ${count / 3}]] }`;
  const plan = planFile(
    `releases-${count}`,
    `Array.from({ length: ${count} }).reduce((steps, _, index) => [...steps, helmChart('r' + index, ${options})], [])`,
  );
  return costOf(['up', plan], freshNamespace());
}

function applyObjects(count: number): Promise<Cost> {
  return costOf(
    ['up', planOf(`objects-${count}`, writeManifest(`objects-${count}`, configMaps(count)))],
    freshNamespace(),
  );
}

/** Each kind of work at its size and at ten times that, once. */
export async function benchGrowth(): Promise<Row[]> {
  const works: [string, number, (count: number) => Promise<Cost>][] = [
    ['releases', 12, installReleases],
    ['objects', 2000, applyObjects],
    ['steps in a chain', 10_000, (count) => runEmptySteps('chain', count)],
    ['steps in a fan', 10_000, (count) => runEmptySteps('fan', count)],
  ];
  const rows: Row[] = [];
  for (const [what, count, measure] of works) {
    const [small, large] = [await measure(count), await measure(10 * count)];
    const time = `${inSeconds(small.ms)} to ${inSeconds(large.ms)} (${ratio(large.ms, small.ms)})`;
    const memory = `${small.mebibytes.toFixed(0)} to ${large.mebibytes.toFixed(0)} MiB (${ratio(large.mebibytes, small.mebibytes)})`;
    const holds = large.ms <= 10 * small.ms && large.mebibytes <= 10 * small.mebibytes;
    rows.push({
      work: `From ${count} to ${10 * count} ${what}`,
      figures: `${time}, ${memory}`,
      mark: '10 ×',
      holds,
    });
  }
  return rows;
}
