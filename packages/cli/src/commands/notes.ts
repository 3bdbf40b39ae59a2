import type { Command } from 'commander';
import { notes } from '#sdk';
import { withPlanFlags, type PlanFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { printable } from '../reporters/printable.ts';

export function addNotes(program: Command): void {
  withPlanFlags(program.command('notes').description('print the notes of what is installed'))
    .option('--reveal', 'show secrets, which are masked otherwise')
    .action(async (file: PlanSource, flags: PlanFlags & { readonly reveal?: boolean }) => {
      const { plan, options, output } = await openPlan(file, flags);
      const text = printable(await notes(plan, { ...options, reveal: flags.reveal })).trimEnd();
      if (text) output.write(`${text}\n`);
      else process.stderr.write('The notes are empty.\n');
    });
}
