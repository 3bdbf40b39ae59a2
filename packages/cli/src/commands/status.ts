import type { Command } from 'commander';
import { formatFindings } from '#core';
import { status, type StepHealth } from '#sdk';
import { divertToStderr } from '../divert-output.ts';
import { toRunOptions, withPlanFlags, type PlanFlags } from '../flags.ts';
import { loadPlan } from '../load-plan.ts';
import { reportAside } from '../reporters/aside.ts';
import { oneLine, printable, printableJson } from '../reporters/printable.ts';

export function addStatus(program: Command): void {
  withPlanFlags(program.command('status').description("show each step's health now"))
    .option('--json', 'print one step a line')
    .action(async (file: string, flags: PlanFlags & { json?: boolean }) => {
      const output = divertToStderr();
      const { plan, folder } = await loadPlan(file);
      const steps = await status(plan, { ...(await toRunOptions(flags, folder)), onEvent: reportAside });
      output.write(flags.json ? steps.map((step) => `${printableJson(step)}\n`).join('') : toText(steps));
      if (steps.some(({ state, dropped }) => !dropped && ['pending', 'failed', 'absent'].includes(state)))
        process.exitCode = 1;
    });
}

function toText(steps: readonly StepHealth[]): string {
  const width = steps.reduce((most, { id }) => Math.max(most, id.length), 0);
  return steps
    .map(({ id, state, message, diagnosis, dropped }) => {
      const aside = dropped ? ' (the plan no longer runs it)' : '';
      const findings = diagnosis ? `${printable(formatFindings(diagnosis))}\n` : '';
      return `${oneLine(id).padEnd(width)}  ${state.padEnd(7)}  ${oneLine(message)}${aside}\n${findings}`;
    })
    .join('');
}
