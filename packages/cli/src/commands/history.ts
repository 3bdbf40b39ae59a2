import type { Command } from 'commander';
import { formatDuration, groupBy, listSome } from '#core';
import { history, type PastRun } from '#sdk';
import { withPlanFlags, type PlanFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { oneLine, printableJson } from '../reporters/printable.ts';
import { toTable } from '../reporters/table.ts';

const HEADER = ['TIME', 'ACTION', 'VERSION', 'ACTOR', 'OUTCOME', 'TOOK', 'CHANGES'];

export function addHistory(program: Command): void {
  withPlanFlags(program.command('history').description('list the runs that have changed the install'))
    .option('--json', 'print a list, with each change')
    .action(async (file: PlanSource, flags: PlanFlags & { json?: boolean }) => {
      const { plan, options, output } = await openPlan(file, flags);
      const runs = await history(plan, options);
      if (flags.json) output.write(`${printableJson(runs)}\n`);
      else if (runs.length === 0) process.stderr.write('No run has changed this install.\n');
      else {
        const rows = [HEADER, ...runs.map(toRow)];
        const hasVersions = runs.some(({ version }) => version !== undefined);
        output.write(
          toTable(hasVersions ? rows : rows.map((row) => row.toSpliced(HEADER.indexOf('VERSION'), 1))).join(
            '',
          ),
        );
      }
    });
}

function toRow({
  time,
  action,
  version = '-',
  actor,
  ok,
  durationMs,
  changes,
  changeCount,
  error,
}: PastRun): string[] {
  const isUnfinished = error?.code === 'UNFINISHED';
  const steps = [...groupBy(changes, ({ id }) => id).keys()];
  const changed = changeCount === 0 ? 'none' : `${changeCount} in ${listSome(steps, 5)}`;
  const cause = error && !isUnfinished ? `. ${error.message.split('\n', 1)[0]}` : '';
  const outcome = ok ? 'ok' : isUnfinished ? 'unfinished' : 'failed';
  return [
    time.replace(/\.\d+Z$/, 'Z'),
    action,
    version,
    actor,
    outcome,
    isUnfinished ? '' : formatDuration(durationMs),
    changed + cause,
  ].map(oneLine);
}
