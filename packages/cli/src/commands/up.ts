import type { Command } from 'commander';
import { run } from '#sdk';
import { askerFor } from '../inputs/gather.ts';
import { conductCommand, withRunFlags, type RunFlags } from '../plan/conduct.ts';
import { pruneConfirmerFor } from '../plan/confirm-prune.ts';
import { toChangeOptions, withChangeFlags, type ChangeFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';

export function addUp(program: Command): void {
  withChangeFlags(withRunFlags(program.command('up').description('install a plan, or bring it up to date')))
    .option('--sandbox', 'use a throw-away sandbox in place of each cluster')
    .option(
      '--no-validate',
      'leave out the dry runs before the first write, and the check for misspelt values',
    )
    .action((file: PlanSource, flags: RunFlags & ChangeFlags & { sandbox?: boolean; validate?: boolean }) => {
      const { sandbox, validate } = flags;
      return conductCommand(file, flags, (plan, options) =>
        run(plan, {
          ...options,
          ...toChangeOptions(flags),
          sandbox,
          validate,
          ask: askerFor(flags),
          confirmPrune: pruneConfirmerFor(flags, options.onEvent),
        }),
      );
    });
}
