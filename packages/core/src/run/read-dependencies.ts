import type { Run } from '../engine/run.ts';
import { SlipwayError } from '../errors.ts';
import { stepsBehind } from '../output/output.ts';
import { ancestry, type Node } from '../plan/node.ts';
import { Preview } from '../preview/preview.ts';
import { describeStep } from '../step/spec.ts';
import { adviceFor, commandLine } from '../text/reader.ts';

const READ_LIMIT_MS = 30_000;

/** For steps that run alone: reads the outputs that they use of other steps, before anything changes. */
export async function readDependencies(nodes: readonly Node[], run: Run): Promise<void> {
  const preview = new Preview(run.nodes, run.session, { recallResults: true, readLimitMs: READ_LIMIT_MS });
  const running = new Set(nodes);
  const others = [...ancestry(nodes)].filter((node) => !running.has(node));
  for (const { step, conditions, cluster, namespace } of nodes) {
    const used = stepsBehind([
      step.own,
      { ...step.common, after: undefined },
      conditions,
      cluster,
      namespace,
    ]);
    for (const need of others.filter((other) => used.includes(other.step))) {
      const reading = await preview.read(need);
      if (reading === 'absent' || 'problem' in reading) {
        const why =
          reading === 'absent'
            ? (preview.whyAbsent(need) ?? 'it is not installed')
            : (reading.problem ?? 'only a run of it gives one');
        const way = run.session.settings.action
          ? adviceFor('Run "up", or let the action find that out itself.', {
              can: `Run "${commandLine('status')}".`,
              vendor: 'Let the action find that out itself.',
            })
          : `Add --only ${need.step.id}, or leave out --no-deps.`;
        throw new SlipwayError(
          'NOT_FOUND',
          `${describeStep(step)} needs the output of "${need.step.id}", which cannot be read: ${why}. ${way}`,
        );
      }
      run.results.set(need.step, reading);
      run.onlyRead.add(need.step);
    }
  }
}
