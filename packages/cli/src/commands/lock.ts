import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { Option, type Command } from 'commander';
import type { SurveyedPlan } from '#bundle';
import { count } from '#core';
import { LOCK_FILE, readLockFile, writeLockFile } from '#engine';
import { escapeFor } from '../completion/words.ts';
import { withSurveyFlags, type PlanFlags } from '../plan/flags.ts';
import { openPlan } from '../plan/open-plan.ts';
import { oneLine } from '../reporters/printable.ts';
import { toTable } from '../reporters/table.ts';

interface LockFlags extends PlanFlags {
  readonly upgrade?: boolean;
  readonly check?: boolean;
}

export function addLock(program: Command): void {
  withSurveyFlags(
    program
      .command('lock')
      .description(`pin a plan's charts, URLs, kustomizations and tools in ${LOCK_FILE}`),
  )
    .option('--upgrade', 'move each to the newest that the plan allows')
    .addOption(
      new Option('--check', 'write nothing, and exit with 1 if the file is stale').conflicts('upgrade'),
    )
    .action(async (file: string, flags: LockFlags) => {
      const { withPrerequisites } = await import('#bundle');
      const { plan, options, output } = await openPlan(file, flags);
      const plans = await withPrerequisites(plan, options);
      const faults: string[] = [];
      for (const one of plans) {
        if (flags.check) faults.push(...(await check(one, output)));
        else await write(one, flags, output);
      }
      if (faults.length === 0) return;
      process.stderr.write(`${faults.join(', and ')}. Run ${remedyFor(file, flags)}\n`);
      process.exitCode = 1;
    });
}

async function write(one: SurveyedPlan, { upgrade }: LockFlags, output: NodeJS.WriteStream): Promise<void> {
  const { movesBetween, pinSources } = await import('#bundle');
  const { plan, options, prefix } = one;
  const path = options.lockFile ?? LOCK_FILE;
  const before = (await readLockFile(path)).get(plan.name)?.sources ?? [];
  const { lock } = await pinSources(plan, { ...options, upgrade });
  await writeLockFile(path, plan.name, lock);

  const rows = movesBetween(before, lock.sources).map(({ source, from, to }) =>
    [from && to ? 'moved' : to ? 'added' : 'removed', source, [from, to].filter(Boolean).join(' -> ')].map(
      oneLine,
    ),
  );
  const total = `${relative('.', path)} pins ${count(lock.sources.length, 'source')}${forWhom(one)}.`;
  output.write([...toTable(rows), `${total}${rows.length > 0 ? '' : ' Nothing has moved.'}\n`].join(''));
  for (const [id, why] of Object.entries(lock.unpinned ?? {}))
    process.stderr.write(`${oneLine(`${prefix}${id}: not pinned: ${why}`)}\n`);
}

/** Resolves to what is wrong, if anything is. */
async function check(one: SurveyedPlan, output: NodeJS.WriteStream): Promise<string[]> {
  const { checkLock } = await import('#bundle');
  const { plan, options } = one;
  const path = options.lockFile ?? LOCK_FILE;
  const [name, lock] = [oneLine(relative('.', path)), (await readLockFile(path)).get(plan.name)];
  const differences = await checkLock(plan, options, lock ?? { sources: [] });
  if (lock && differences.length === 0) {
    output.write(`${name} is up to date${forWhom(one)}.\n`);
    return [];
  }
  const rows = differences.map(({ type, subject, detail = '' }) => [type, subject, detail].map(oneLine));
  output.write(toTable(rows).join(''));
  if (lock) return [`${name} is stale${forWhom(one)}`];
  return [existsSync(path) ? `${name} lacks the plan "${plan.name}"` : `${name} is missing${forWhom(one)}`];
}

function forWhom({ plan, prefix }: SurveyedPlan): string {
  return prefix === '' ? '' : ` for "${plan.name}"`;
}

/** An input is not repeated, since it may be a secret. */
function remedyFor(file: string, { preset, cwd, input, inputs }: LockFlags): string {
  const words = [file, ...(preset ? ['--preset', preset] : []), ...(cwd ? ['--cwd', cwd] : [])];
  const command = ['slipway lock', ...words.map((word) => escapeFor('', word))].join(' ');
  return `"${oneLine(command)}"${input?.length || inputs?.length ? ' with the same inputs' : ''}, and commit the file.`;
}
