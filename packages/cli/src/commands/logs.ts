import { Option, type Command } from 'commander';
import { logs, type LogLine } from '#sdk';
import { parseCount, withPlanFlags, type PlanFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { printable, printableJson } from '../reporters/printable.ts';
import { untilInterrupted } from '../terminal/exit.ts';

interface LogsFlags extends PlanFlags {
  readonly follow?: boolean;
  readonly previous?: boolean;
  readonly tail?: number;
  readonly json?: boolean;
}

export function addLogs(program: Command): void {
  withPlanFlags(program.command('logs').description("print the logs of the install's pods"))
    .argument('[step]', 'just those of this step or group')
    .option('-f, --follow', 'go on until Ctrl-C, with the pods that start later')
    .addOption(new Option('--previous', "each container's run before this one").conflicts('follow'))
    .option('--tail <lines>', 'only the last lines of each container', (value) =>
      value === '0' ? 0 : parseCount(value),
    )
    .option('--json', 'print one object a line')
    .action(async (file: PlanSource, step: string | undefined, flags: LogsFlags) => {
      const { plan, options, output } = await openPlan(file, flags);
      const { follow, previous, tail } = flags;
      const drained = whenDrained(process.stdout);
      const onLine = (line: LogLine) =>
        output.write(`${flags.json ? printableJson(line) : toText(line)}\n`) || drained();
      const found = await untilInterrupted((interrupted) => {
        // As under "| head".
        const signal = AbortSignal.any([interrupted, whenClosed(process.stdout)]);
        return logs(plan, { ...options, step, follow, previous, tail, onLine, signal }).catch(
          (error: unknown) => {
            if (!signal.aborted) throw error;
          },
        );
      });
      if (found === 0)
        process.stderr.write(
          `No container of ${step === undefined ? 'the install' : `"${step}"`} has ${previous ? 'restarted' : 'a log'}.\n`,
        );
    });
}

function toText({ id, pod, container, line }: LogLine): string {
  return printable(`[${id}] ${pod}/${container} | ${line}`).replaceAll('\n', ' ');
}

/** All logs wait on one promise, since a stream warns of more than ten listeners. */
function whenDrained(stream: NodeJS.WriteStream): () => Promise<void> {
  let pending: Promise<void> | undefined;
  return () =>
    (pending ??= new Promise((resolve) =>
      stream.once('drain', () => {
        pending = undefined;
        resolve();
      }),
    ));
}

function whenClosed(stream: NodeJS.WriteStream): AbortSignal {
  const controller = new AbortController();
  stream.once('error', () => controller.abort());
  return controller.signal;
}
