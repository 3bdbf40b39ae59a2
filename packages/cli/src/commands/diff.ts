import type { Command } from 'commander';
import { diff } from '#sdk';
import { divertToStderr } from '../divert-output.ts';
import { toRunOptions, withChangeFlags, withPlanFlags, type ChangeFlags, type PlanFlags } from '../flags.ts';
import { askerFor } from '../inputs/gather.ts';
import { loadPlan } from '../load-plan.ts';
import { reportAside } from '../reporters/aside.ts';
import { printableJson } from '../reporters/printable.ts';

interface DiffFlags extends PlanFlags, ChangeFlags {
  readonly purge?: boolean;
  readonly json?: boolean;
  readonly exitCode?: boolean;
}

export function addDiff(program: Command): void {
  withChangeFlags(withPlanFlags(program.command('diff').description('show what "up" would change')))
    .option('--purge', 'as if "up" were given it')
    .option('--exit-code', 'exit with 1 if anything would change')
    .option('--json', 'print one step a line')
    .action(async (file: string, flags: DiffFlags) => {
      const output = divertToStderr();
      const { plan, folder } = await loadPlan(file);
      const { upgrade, prune, purge, only } = flags;
      const steps = await diff(plan, {
        ...(await toRunOptions(flags, folder)),
        upgrade,
        prune,
        purge,
        only,
        ask: askerFor(flags),
        onEvent: reportAside,
      });
      if (flags.json) for (const step of steps) output.write(`${printableJson(step)}\n`);
      else {
        const { formatDiff } = await import('../reporters/diff-text.ts');
        output.write(formatDiff(steps, { colours: output.hasColors?.() ?? false }));
      }
      const wouldChange = steps.some(({ changes }) => changes.some(({ action }) => action !== 'keep'));
      if (flags.exitCode && wouldChange) process.exitCode = 1;
    });
}
