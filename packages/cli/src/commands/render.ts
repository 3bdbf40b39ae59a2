import type { Command } from 'commander';
import { toYaml } from '#kube';
import { render, type RenderedStep, type RunEvent } from '#sdk';
import { divertToStderr } from '../divert-output.ts';
import { toRunOptions, withPlanFlags, type PlanFlags } from '../flags.ts';
import { loadPlan } from '../load-plan.ts';
import { describeCluster } from '../reporters/lines.ts';
import { oneLine } from '../reporters/printable.ts';

export function addRender(program: Command): void {
  withPlanFlags(program.command('render').description('print the YAML that a plan would apply'))
    .option('--reveal', 'show secrets, which are masked otherwise')
    .action(async (file: string, flags: PlanFlags & { reveal?: boolean }) => {
      const output = divertToStderr();
      const { plan, folder } = await loadPlan(file);
      const steps = await render(plan, {
        ...toRunOptions(flags, folder),
        reveal: flags.reveal,
        onEvent: report,
      });
      for (const step of steps) output.write(toDocuments(step));
    });
}

function report(event: RunEvent): void {
  if (event.type === 'cluster') process.stderr.write(`${describeCluster(event)[0]}\n`);
  if (event.type === 'warning') process.stderr.write(`${event.id}: ${oneLine(event.message)}\n`);
}

function toDocuments({ id, kind, objects, notes }: RenderedStep): string {
  const header = [`Step: ${id} (${kind})`, ...notes].map((line) => `# ${oneLine(line)}\n`).join('');
  const bodies = objects.length > 0 ? objects.map(toYaml) : [''];
  return bodies.map((body) => `---\n${header}${body}`).join('');
}
