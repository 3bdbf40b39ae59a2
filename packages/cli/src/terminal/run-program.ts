import { inspect } from 'node:util';
import { CommanderError, type Command } from 'commander';
import { keepOutputMasked } from '#core';
import { exitCodeOf, printError } from './exit.ts';

/** Runs a command, and ends the process with its exit code. */
export async function runProgram(program: Command, args: readonly string[]): Promise<void> {
  // `slipway up … | head` must not stop an install half-way.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  keepOutputMasked();
  process.on('uncaughtException', crash);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      printError(error);
      process.exitCode = exitCodeOf(error);
    }
  }
  // A task may have left a timer or a socket open.
  await Promise.all([process.stdout, process.stderr].map(flush));
  process.exit();
}

/** Node would print the error past `process.stderr`, and so past masking. */
function crash(error: unknown): void {
  // The plan has a handler of its own.
  if (process.listenerCount('uncaughtException') > 1) return;
  process.stderr.write(`${inspect(error)}\n`);
  process.exit(1);
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve));
}
