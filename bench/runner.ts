import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { inSeconds, median, ROUNDS, write, type Row } from './measure.ts';

const [SDK, STEPS] = ['index', 'steps'].map((name) => pathToFileURL(resolve(`dist/src/${name}.js`)).href);

const SCRIPT = `import { plan, run } from '${SDK}';
  import { task } from '${STEPS}';
  const [shape, count] = process.argv.slice(2);
  const startedAt = performance.now();
  const steps = [];
  for (let index = 0; index < count; index++) steps.push(task('t' + index, { run() {}, after: shape === 'chain' ? steps.slice(-1) : [] }));
  await run(plan('p', { steps }), { onEvent() {} });
  console.log(JSON.stringify({ ms: performance.now() - startedAt, mebibytes: process.resourceUsage().maxRSS / 1024 }));`;

/** Making the steps and running them, in a process of its own. */
export async function runEmptySteps(
  shape: 'chain' | 'fan',
  count: number,
): Promise<{ ms: number; mebibytes: number }> {
  const { stdout } = await execa(process.execPath, [write('runner.mjs', SCRIPT), shape, String(count)]);
  return JSON.parse(stdout) as { ms: number; mebibytes: number };
}

export async function benchRunner(): Promise<Row[]> {
  const medians: number[] = [];
  for (const shape of ['chain', 'fan'] as const) {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) times.push((await runEmptySteps(shape, 10_000)).ms);
    medians.push(median(times));
  }
  const [chain = 0, fan = 0] = medians;
  return [
    {
      work: 'The runner alone: 10,000 empty steps',
      figures: `chain ${inSeconds(chain)}, fan ${inSeconds(fan)}`,
      mark: '1 s',
      holds: Math.max(chain, fan) < 1000,
    },
  ];
}
