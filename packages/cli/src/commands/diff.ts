import { Option, type Command } from 'commander';
import { isSlipwayError } from '#core';
import { diff } from '#sdk';
import { askerFor } from '../inputs/gather.ts';
import {
  toChangeOptions,
  withChangeFlags,
  withPlanFlags,
  type ChangeFlags,
  type PlanFlags,
} from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { toJsonLines } from '../reporters/table.ts';
import { printError } from '../terminal/exit.ts';

interface DiffFlags extends PlanFlags, ChangeFlags {
  readonly purge?: boolean;
  readonly validate?: boolean;
  readonly json?: boolean;
  readonly summary?: boolean;
  readonly full?: boolean;
  readonly exitCode?: boolean;
}

export function addDiff(program: Command): void {
  withChangeFlags(withPlanFlags(program.command('diff').description('show what "up" would change')))
    .option('--purge', 'as if "up" were given it')
    .option('--no-validate', 'leave out the checks of spellings, and of whether the pods fit')
    .option('--exit-code', 'exit with 1 if anything would change (a refusal always gives 2)')
    .option('--summary', 'print one line for each object')
    .addOption(
      new Option('--full', 'on a terminal too, print all of a new object and of a CRD').conflicts('summary'),
    )
    .option('--json', 'print one step a line')
    .action(async (file: PlanSource, flags: DiffFlags) => {
      const { plan, options, output } = await openPlan(file, flags);
      const steps = await diff(plan, {
        ...options,
        ...toChangeOptions(flags),
        purge: flags.purge,
        validate: flags.validate,
        ask: askerFor(flags),
      }).catch(endIfRefused);
      if (!steps) return;
      if (flags.json) output.write(toJsonLines(steps));
      else {
        const { formatDiff } = await import('../reporters/diff-text.ts');
        const detail = flags.summary ? 'summary' : output.isTTY && !flags.full ? 'brief' : 'full';
        output.write(formatDiff(steps, { colours: output.hasColors?.() ?? false, detail }));
      }
      const wouldChange = steps.some(({ changes }) => changes.some(({ action }) => action !== 'keep'));
      if (steps.some((step) => [step, ...step.changes].some(({ refusal }) => refusal))) process.exitCode = 2;
      else if (flags.exitCode && wouldChange) process.exitCode = 1;
    });
}

/** A step that cannot even be compared has no change to carry its refusal. */
function endIfRefused(error: unknown): undefined {
  if (!isSlipwayError(error) || !['INVALID_OBJECT', 'REMOVED_API'].includes(error.code)) throw error;
  printError(error);
  process.exitCode = 2;
}
