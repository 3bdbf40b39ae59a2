import type { Command } from 'commander';
import { run, type Question, type RunOptions } from '#sdk';
import { askerFor } from '../inputs/gather.ts';
import { conductCommand, withRunFlags, type RunFlags } from '../plan/conduct.ts';
import { confirmChanges } from '../plan/confirm-changes.ts';
import { pruneConfirmerFor } from '../plan/confirm-prune.ts';
import { toChangeOptions, withChangeFlags, type ChangeFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { canAsk } from '../terminal/ask.ts';

interface UpFlags extends RunFlags, ChangeFlags {
  readonly sandbox?: boolean;
  readonly validate?: boolean;
  readonly yes?: boolean;
}

export function addUp(program: Command): void {
  withChangeFlags(withRunFlags(program.command('up').description('install a plan, or bring it up to date')))
    .option('--sandbox', 'use a throw-away sandbox in place of each cluster')
    .option(
      '--no-validate',
      'leave out the checks before the first write: dry runs, spellings, and whether the pods fit',
    )
    .option('-y, --yes', 'in a bundle: do not ask before changing an install that exists')
    .action((file: PlanSource, flags: UpFlags) => {
      const { sandbox, validate, yes, json } = flags;
      const asksFirst = typeof file === 'function' && !yes && !json && !sandbox && canAsk();
      return conductCommand(file, flags, async (plan, given) => {
        const options = { ...given, ...toChangeOptions(flags), validate, ask: askingOnce(askerFor(flags)) };
        if (asksFirst) await confirmChanges(plan, options);
        return run(plan, { ...options, sandbox, confirmPrune: pruneConfirmerFor(flags, given.onEvent) });
      });
    });
}

/** The summary and the run each need the inputs. */
function askingOnce(ask: RunOptions['ask']): RunOptions['ask'] {
  const answers = new Map<string, string | undefined>();
  const askOnce = async (question: Question) => {
    if (question.problem !== undefined || !answers.has(question.name))
      answers.set(question.name, await ask?.(question));
    return answers.get(question.name);
  };
  return ask && askOnce;
}
