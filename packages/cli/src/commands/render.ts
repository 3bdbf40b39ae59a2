import type { Command } from 'commander';
import { toYaml } from '#kube';
import { render, type RenderedStep } from '#sdk';
import { divertToStderr } from '../divert-output.ts';
import { toRunOptions, withPlanFlags, type PlanFlags } from '../flags.ts';
import { loadPlan } from '../load-plan.ts';
import { reportAside } from '../reporters/aside.ts';
import { oneLine } from '../reporters/printable.ts';

export function addRender(program: Command): void {
  withPlanFlags(program.command('render').description('print the YAML that a plan would apply'))
    .option('--reveal', 'show secrets, which are masked otherwise')
    .action(async (file: string, flags: PlanFlags & { reveal?: boolean }) => {
      const output = divertToStderr();
      const { plan, folder } = await loadPlan(file);
      const steps = await render(plan, {
        ...(await toRunOptions(flags, folder)),
        reveal: flags.reveal,
        onEvent: reportAside,
      });
      for (const step of steps) output.write(toDocuments(step));
    });
}

function toDocuments({ id, kind, objects, notes }: RenderedStep): string {
  const header = [`Step: ${id} (${kind})`, ...notes].map((line) => `# ${oneLine(line)}\n`).join('');
  const bodies = objects.length > 0 ? objects.map(toYaml) : [''];
  return bodies.map((body) => `---\n${header}${body}`).join('');
}
