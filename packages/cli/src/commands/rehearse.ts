import { writeFile } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { RehearsalRequest } from '#bundle';
import { BUNDLE } from '#platform';
import { PLAN_ARGUMENT } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';

/** What `bundle` runs in a new bundle and in its plan, to compare the two. Inputs may be secret, so they are no flags. */
export function addRehearse(program: Command): void {
  program
    .command('rehearse', { hidden: true })
    .argument(...PLAN_ARGUMENT)
    .action(async (file: PlanSource) => {
      const { rehearse } = await import('#bundle');
      const { out, pins, ...asked } = (await json(process.stdin)) as RehearsalRequest;
      const { plan, options } = await openPlan(file);
      const sources = pins ? { [BUNDLE]: pins } : { offline: true };
      const rehearsal = await rehearse(plan, { ...options, ...asked, ...sources, onEvent: undefined });
      await writeFile(out, JSON.stringify(rehearsal), { mode: 0o600 });
    });
}
