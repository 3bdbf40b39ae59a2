import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { InstallError, isSlipwayError, messageOf } from '#core';
import { run, type Reporter } from '#sdk';
import { divert, divertToStderr } from '../divert-output.ts';
import { exitCodeOf, listenForInterrupts, printStackIfAsked } from '../exit.ts';
import { parseCount, parseDuration, toRunOptions, withPlanFlags, type PlanFlags } from '../flags.ts';
import { loadPlan } from '../load-plan.ts';
import { jsonReporter } from '../reporters/json.ts';
import { plainReporter } from '../reporters/plain.ts';

interface UpFlags extends PlanFlags {
  readonly sandbox?: boolean;
  readonly concurrency?: number;
  readonly keepGoing?: boolean;
  readonly gracePeriod?: number;
  readonly giveUpAfter?: number | 'never';
  readonly report?: string;
  readonly upgrade?: boolean;
  readonly json?: boolean;
  readonly plain?: boolean;
}

export function addUp(program: Command): void {
  withPlanFlags(program.command('up').description('install a plan, or bring it up to date'))
    .option('--sandbox', 'use a throw-away sandbox in place of each cluster')
    .option('--concurrency <count>', 'how many steps may work at once (default: 16)', parseCount)
    .option('--keep-going', 'after a failure, run every step that does not depend on it')
    .option(
      '--grace-period <duration>',
      'how long writes may go on after Ctrl-C (default: 2s)',
      parseDuration,
    )
    .option(
      '--give-up-after <duration>',
      'fail a stuck step once nothing has moved for this long, or "never" (default: 1m)',
      (value) => (value === 'never' ? value : parseDuration(value)),
    )
    .option('--report <folder>', 'save the events, a page about the run, and the evidence of what failed')
    .option('--upgrade', 'move charts that have no version to their newest one')
    .option('--json', 'print one event a line, and the result last')
    .addOption(new Option('--plain', 'print plain lines on a terminal too').conflicts('json'))
    .action(up);
}

async function up(file: string, flags: UpFlags): Promise<void> {
  const onEvent = await chooseReporter(flags);
  const { sandbox, concurrency, keepGoing, gracePeriod, upgrade } = flags;
  const giveUpAfter = flags.giveUpAfter === 'never' ? false : flags.giveUpAfter;
  const report = flags.report && resolve(flags.report);
  let interrupts: ReturnType<typeof listenForInterrupts> | undefined;
  try {
    const { plan, folder } = await loadPlan(file);
    interrupts = listenForInterrupts(() =>
      process.stderr.write('Stopping. Interrupt again to exit at once.\n'),
    );
    const { signal } = interrupts;
    await run(plan, {
      ...toRunOptions(flags, folder),
      sandbox,
      concurrency,
      keepGoing,
      gracePeriod,
      giveUpAfter,
      report,
      upgrade,
      signal,
      onEvent,
    });
  } catch (error) {
    // A plan that cannot be loaded ends in a result too, so that a reader of --json has one shape to handle.
    if (!(error instanceof InstallError)) {
      const failure = {
        code: isSlipwayError(error) ? error.code : 'INVALID_PLAN',
        message: messageOf(error),
      };
      onEvent({
        type: 'result',
        version: 1,
        ok: false,
        durationMs: 0,
        outputs: {},
        steps: [],
        error: failure,
        time: Date.now(),
      });
    }
    printStackIfAsked(error);
    process.exitCode = interrupts?.exitCode() ?? exitCodeOf(error);
  }
}

async function chooseReporter({ json, plain }: UpFlags): Promise<Reporter> {
  if (json) return jsonReporter({ output: divertToStderr() });
  if (plain || !process.stdout.isTTY || process.env.TERM === 'dumb') return plainReporter();

  const { treeReporter } = await import('../reporters/tree.ts');
  const output = divert(process.stdout, (text) => tree.print(text));
  const errors = process.stderr.isTTY ? divert(process.stderr, (text) => tree.print(text)) : process.stderr;
  const tree = treeReporter({ output, errors });
  return tree;
}
