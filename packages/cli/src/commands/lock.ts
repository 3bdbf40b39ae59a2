import { relative } from 'node:path';
import type { Command } from 'commander';
import { count } from '#core';
import { LOCK_FILE, readLockFile, writeLockFile } from '#engine';
import { withSurveyFlags, type PlanFlags } from '../plan/flags.ts';
import { openPlan } from '../plan/open-plan.ts';
import { oneLine } from '../reporters/printable.ts';
import { toTable } from '../reporters/table.ts';

export function addLock(program: Command): void {
  withSurveyFlags(
    program.command('lock').description(`pin a plan's charts, URLs and kustomizations in ${LOCK_FILE}`),
  )
    .option('--upgrade', 'move each to the newest that the plan allows')
    .action(async (file: string, flags: PlanFlags & { upgrade?: boolean }) => {
      const { movesBetween, pinSources } = await import('#bundle');
      const { plan, options, output } = await openPlan(file, flags);
      const path = options.lockFile ?? LOCK_FILE;
      const before = (await readLockFile(path)).get(plan.name)?.sources ?? [];
      const { lock } = await pinSources(plan, { ...options, upgrade: flags.upgrade });
      await writeLockFile(path, plan.name, lock);

      const rows = movesBetween(before, lock.sources).map(({ source, from, to }) =>
        [
          from && to ? 'moved' : to ? 'added' : 'removed',
          source,
          [from, to].filter(Boolean).join(' -> '),
        ].map(oneLine),
      );
      const total = `${relative('.', path)} pins ${count(lock.sources.length, 'source')}.`;
      output.write([...toTable(rows), `${total}${rows.length > 0 ? '' : ' Nothing has moved.'}\n`].join(''));
      for (const [id, why] of Object.entries(lock.unpinned ?? {}))
        process.stderr.write(`${oneLine(`${id}: not pinned: ${why}`)}\n`);
    });
}
