import { Option, type Command } from 'commander';
import { isSlipwayError, messageOf } from '#core';
import { diff } from '#sdk';
import { addToSummary, annotate, hasSummary } from '../github/runner.ts';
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
import type * as Markdown from '../reporters/diff-markdown.ts';
import { toJsonLines } from '../reporters/table.ts';
import { divertToStderr } from '../terminal/divert-output.ts';
import { exitCodeOf, printError } from '../terminal/exit.ts';

interface DiffFlags extends PlanFlags, ChangeFlags {
  readonly purge?: boolean;
  readonly validate?: boolean;
  readonly format?: 'text' | 'markdown';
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
    .addOption(
      new Option('--format <format>', 'markdown is for a comment on a pull request (default: text)')
        .choices(['text', 'markdown'])
        .conflicts('json'),
    )
    .option('--json', 'print one step a line')
    .action(async (file: PlanSource, flags: DiffFlags) => {
      // It is taken first, since a plan that does not load has an answer in Markdown too.
      const output = divertToStderr();
      await showDiff(file, flags, output).catch((error: unknown) => showFailure(error, flags, output));
    });
}

async function showDiff(file: PlanSource, flags: DiffFlags, output: NodeJS.WriteStream): Promise<void> {
  const { plan, options } = await openPlan(file, flags);
  const warnings: string[] = [];
  const steps = await diff(plan, {
    ...options,
    ...toChangeOptions(flags),
    purge: flags.purge,
    validate: flags.validate,
    ask: askerFor(flags),
    onEvent(event) {
      if (event.type === 'warning') warnings.push(`${event.id}: ${event.message}`);
      options.onEvent?.(event);
    },
  });

  if (flags.json) output.write(toJsonLines(steps));
  else if (flags.format !== 'markdown') {
    const { formatDiff } = await import('../reporters/diff-text.ts');
    const detail = flags.summary ? 'summary' : output.isTTY && !flags.full ? 'brief' : 'full';
    output.write(formatDiff(steps, { colours: output.hasColors?.() ?? false, detail }));
  }
  await showMarkdown(flags, output, ({ formatMarkdownDiff }) =>
    formatMarkdownDiff(steps, { instance: options.instance ?? plan.name, warnings, summary: flags.summary }),
  );

  const refusals = steps.flatMap((step) =>
    [step, ...step.changes].flatMap(({ refusal }) => (refusal ? { id: step.id, ...refusal } : [])),
  );
  for (const { id, message } of refusals) annotate(`Step "${id}" would be refused`, message);
  const wouldChange = steps.some(({ changes }) => changes.some(({ action }) => action !== 'keep'));
  if (refusals.length > 0) process.exitCode = 2;
  else if (flags.exitCode && wouldChange) process.exitCode = 1;
}

async function showFailure(error: unknown, flags: DiffFlags, output: NodeJS.WriteStream): Promise<void> {
  printError(error);
  await showMarkdown(flags, output, ({ formatMarkdownFailure }) => formatMarkdownFailure(messageOf(error)));
  annotate('The diff has failed', messageOf(error));
  // A step that cannot even be compared has no change to carry its refusal.
  const isRefused = isSlipwayError(error) && ['INVALID_OBJECT', 'REMOVED_API'].includes(error.code);
  process.exitCode = isRefused ? 2 : exitCodeOf(error);
}

async function showMarkdown(
  { format }: DiffFlags,
  output: NodeJS.WriteStream,
  write: (formats: typeof Markdown) => string,
): Promise<void> {
  if (format !== 'markdown' && !hasSummary()) return;
  const markdown = write(await import('../reporters/diff-markdown.ts'));
  if (format === 'markdown') output.write(markdown);
  addToSummary(markdown);
}
