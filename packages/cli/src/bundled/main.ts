import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openBundle, sweepCopies } from '#bundle';
import { speakToCustomer, type Plan } from '#core';
import { oneLine } from '../reporters/printable.ts';
import { runProgram } from '../terminal/run-program.ts';
import { makeBundledProgram, withPlanArgument } from './program.ts';

/** Where a bundle starts. Its launcher passes the path of its file first. */
export async function main(codeUrl: string, importPlan: () => Promise<{ default: Plan }>): Promise<void> {
  const [file = '', ...args] = process.argv.slice(2);
  const folder = dirname(dirname(fileURLToPath(codeUrl)));
  process.once('exit', () => sweepCopies(folder));
  const bundle = openBundle(file, folder, importPlan);
  const typed = `./${oneLine(basename(file))}`;
  speakToCustomer(args[0] === 'rehearse' ? undefined : typed);
  const program = makeBundledProgram(bundle, typed);
  await runProgram(program, withPlanArgument(program, args));
}
