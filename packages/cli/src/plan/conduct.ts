import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { InstallError, isSlipwayError, messageOf } from '#core';
import type { DownOptions, Plan, Reporter } from '#sdk';
import { gitHubReporter } from '../github/reporter.ts';
import { jsonReporter } from '../reporters/json.ts';
import { plainReporter } from '../reporters/plain.ts';
import { divert, divertToStderr } from '../terminal/divert-output.ts';
import { exitCodeOf, listenForInterrupts, printStackIfAsked } from '../terminal/exit.ts';
import { parseCount, parseDuration, toRunOptions, withPlanFlags, type PlanFlags } from './flags.ts';
import { loadPlan, type PlanSource } from './load-plan.ts';

/** What `up` and `down` share. */
export interface RunFlags extends PlanFlags {
  readonly concurrency?: number;
  readonly keepGoing?: boolean;
  readonly gracePeriod?: number;
  readonly giveUpAfter?: number | 'never';
  readonly lockTimeout?: number;
  readonly purge?: boolean;
  readonly report?: string;
  readonly json?: boolean;
  readonly plain?: boolean;
}

export function withRunFlags(command: Command): Command {
  return withPlanFlags(command)
    .option('--purge', 'allow deleting volumes, claims, CRDs, namespaces and generated secrets')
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
    .option(
      '--lock-timeout <duration>',
      "how long to wait for another run's lock (default: the timeout)",
      parseDuration,
    )
    .option('--report <folder>', 'save the events, a page about the run, and the evidence of what failed')
    .option('--json', 'print one event a line, and the result last')
    .addOption(new Option('--plain', 'print plain lines on a terminal too').conflicts('json'));
}

/** Loads a plan and has `act` run it, with a reporter and the signals. It sets the exit code, and never throws. */
export async function conductCommand(
  file: PlanSource,
  flags: RunFlags,
  act: (plan: Plan, options: Omit<DownOptions, 'confirm'>) => Promise<unknown>,
): Promise<void> {
  const reporters = [await chooseReporter(flags), gitHubReporter()];
  const onEvent: Reporter = (event) => reporters.forEach((reporter) => reporter(event));
  const { concurrency, keepGoing, gracePeriod, lockTimeout, purge } = flags;
  const giveUpAfter = flags.giveUpAfter === 'never' ? (false as const) : flags.giveUpAfter;
  const report = flags.report && resolve(flags.report);
  let interrupts: ReturnType<typeof listenForInterrupts> | undefined;
  try {
    const loaded = await loadPlan(file);
    interrupts = listenForInterrupts(() =>
      process.stderr.write('Stopping. Interrupt again to exit at once.\n'),
    );
    const limits = { concurrency, keepGoing, gracePeriod, giveUpAfter, lockTimeout };
    await act(loaded.plan, {
      ...(await toRunOptions(flags, loaded)),
      ...limits,
      purge,
      report,
      signal: interrupts.signal,
      onEvent,
    });
  } catch (error) {
    // What never got to run ends in a result too, so that a reader of --json has one shape to handle.
    if (!(error instanceof InstallError)) {
      const failure = {
        code: isSlipwayError(error) ? error.code : 'INVALID_PLAN',
        message: messageOf(error),
      };
      const nothing = { durationMs: 0, outputs: {}, steps: [], removed: [], kept: [] };
      onEvent({ type: 'result', version: 1, ok: false, ...nothing, error: failure, time: Date.now() });
    }
    printStackIfAsked(error);
    process.exitCode = interrupts?.exitCode() ?? exitCodeOf(error);
  }
}

async function chooseReporter({ json, plain }: RunFlags): Promise<Reporter> {
  if (json) return jsonReporter({ output: divertToStderr() });
  if (plain || !process.stdout.isTTY || process.env.TERM === 'dumb') return plainReporter();

  const { treeReporter } = await import('../reporters/tree.ts');
  const output = divert(process.stdout, (text) => tree.print(text));
  const errors = process.stderr.isTTY ? divert(process.stderr, (text) => tree.print(text)) : process.stderr;
  const tree = treeReporter({ output, errors });
  return tree;
}
