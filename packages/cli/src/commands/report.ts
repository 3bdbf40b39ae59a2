import type { Command } from 'commander';
import { listSome } from '#core';
import { report } from '#sdk';
import { withPlanFlags, type PlanFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { oneLine } from '../reporters/printable.ts';

export function addReport(program: Command): void {
  withPlanFlags(
    program.command('report').description('write an archive of the install as it is now, for support'),
  )
    .option('-o, --out <file>', 'the .tar.gz to write (default: INSTANCE-report-TIME.tar.gz)')
    .action(async (file: PlanSource, flags: PlanFlags & { out?: string }) => {
      const { plan, options, output } = await openPlan(file, flags);
      const time = new Date().toISOString().replaceAll(/[-:]|\.\d+/g, '');
      const { out = `${flags.instance ?? plan.name}-report-${time}.tar.gz` } = flags;
      const { healthy, gaps } = await report(plan, { ...options, out });
      if (gaps.length > 0)
        process.stderr.write(
          `It lacks:\n${listSome(
            gaps.map((gap) => `  ${oneLine(gap)}`),
            10,
            '\n',
          )}\n`,
        );
      output.write(
        `Wrote ${oneLine(out)}. The install is ${healthy ? '' : 'not '}healthy. Its index.html has the overview.\n`,
      );
    });
}
