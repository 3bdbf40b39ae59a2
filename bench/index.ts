// Usage: bench [--sandbox] [NAME…]. With --sandbox, what is meant for kind runs on the sandbox, which is for tuning.
import { rmSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { plan, run, type Cluster, type Step } from 'slipway';
import type { Kube } from 'slipway/kube';
import { kindCluster, sandboxCluster, task } from 'slipway/steps';
import { toolFolder } from '#core';
import { benchBundle } from './bundle.ts';
import { benchFit } from './fit.ts';
import { benchGrowth } from './growth.ts';
import { benchLargeChart, benchManyObjects } from './large.ts';
import { benchMasking } from './masking.ts';
import { SCRATCH, write, type Row } from './measure.ts';
import { benchMemory, benchStartUp } from './objects.ts';
import { benchRunner } from './runner.ts';
import { benchStack } from './stack.ts';
import { benchIdle, benchLatency } from './waiting.ts';

type Benchmarks = Record<string, (kube: Kube) => Promise<Row[]>>;

// Those that leave the cluster busy come last.
const ON_KIND: Benchmarks = {
  stack: benchStack,
  'start-up': benchStartUp,
  fit: benchFit,
  latency: benchLatency,
  memory: benchMemory,
  idle: benchIdle,
};
const ON_SANDBOX: Benchmarks = {
  chart: benchLargeChart,
  objects: benchManyObjects,
  bundle: benchBundle,
  runner: benchRunner,
  growth: benchGrowth,
  masking: benchMasking,
};

const args = process.argv.slice(2);
const names = args.filter((arg) => !arg.startsWith('--'));
process.env.PATH = [toolFolder(), process.env.PATH].join(delimiter);

async function runOn(cluster: Step<Cluster>, benchmarks: Benchmarks): Promise<void> {
  const chosen = Object.entries(benchmarks).filter(([name]) => names.length === 0 || names.includes(name));
  if (chosen.length === 0) return;
  const measuring = task('measure', {
    with: cluster,
    timeout: '2h',
    async run({ kubeconfig }: Cluster, { kube }) {
      process.env.KUBECONFIG = write('kubeconfig', kubeconfig);
      for (const [, benchmark] of chosen) {
        for (const { work, figures, mark, holds } of await benchmark(kube))
          console.log(`| ${work} | ${figures} | ${mark} | ${holds ? 'holds' : 'MISSED'} |`);
      }
    },
  });
  await run(plan('bench', { cluster, steps: [measuring] }));
}

console.log(
  `${availableParallelism()} × ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB, Node ${process.version}\n`,
);
console.log('| Work | Figures | Mark | |\n| --- | --- | --- | --- |');
const kindName = `slipway-bench-${process.pid}`;
try {
  await runOn(
    args.includes('--sandbox')
      ? sandboxCluster('tuning')
      : kindCluster(kindName, { images: ['busybox:stable'] }),
    ON_KIND,
  );
} finally {
  await execa('kind', ['delete', 'cluster', `--name=${kindName}`], { reject: false });
}
await runOn(sandboxCluster('large'), ON_SANDBOX).finally(() => rmSync(SCRATCH, { recursive: true }));
