import type { Command } from 'commander';
import { formatFindings } from '#core';
import { status, type StepHealth } from '#sdk';
import { withPlanFlags, type PlanFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { oneLine, printable } from '../reporters/printable.ts';
import { toJsonLines, toTable } from '../reporters/table.ts';

export function addStatus(program: Command): void {
  withPlanFlags(program.command('status').description("show each step's health now"))
    .option('--json', 'print one step a line')
    .action(async (file: PlanSource, flags: PlanFlags & { json?: boolean }) => {
      const { plan, options, output } = await openPlan(file, flags);
      const steps = await status(plan, options);
      output.write(flags.json ? toJsonLines(steps) : toText(steps));
      if (steps.some(({ state }) => ['pending', 'failed', 'absent'].includes(state))) process.exitCode = 1;
    });
}

function toText(steps: readonly StepHealth[]): string {
  const rows = steps.map(({ id, state, message, dropped }) =>
    [id, state, dropped ? `${message} (the plan no longer runs it)` : message].map(oneLine),
  );
  const findingsOf = (step: StepHealth | undefined) =>
    (step?.warnings ?? []).map((warning) => `  warning: ${oneLine(warning)}\n`).join('') +
    (step?.diagnosis ? `${printable(formatFindings(step.diagnosis))}\n` : '');
  return toTable(rows)
    .map((line, index) => line + findingsOf(steps[index]))
    .join('');
}
