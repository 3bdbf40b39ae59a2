import type { Command } from 'commander';
import { runAction } from '#sdk';
import { askerFor } from '../inputs/gather.ts';
import { conductCommand, withRunFlags, type RunFlags } from '../plan/conduct.ts';
import type { PlanSource } from '../plan/load-plan.ts';

export function addDo(program: Command): void {
  withRunFlags(program.command('do').description("run one of a plan's actions, such as a backup"))
    .argument('<action>', "a name from the plan's actions")
    .action(conductAction);
}

export function conductAction(file: PlanSource, name: string, flags: RunFlags): Promise<void> {
  return conductCommand(file, flags, (plan, options) =>
    runAction(plan, name, { ...options, ask: askerFor(flags) }),
  );
}
