import { Option, type Command } from 'commander';
import { listSome, SlipwayError } from '#core';
import { down, type Removal } from '#sdk';
import { conductCommand, withRunFlags, type RunFlags } from '../plan/conduct.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { oneLine } from '../reporters/printable.ts';
import { ask, canAsk } from '../terminal/ask.ts';

type DownFlags = RunFlags & { readonly yes?: boolean; readonly orphan?: boolean };

export function addDown(program: Command): void {
  withRunFlags(program.command('down').description('remove what a plan has installed'))
    .addOption(
      new Option('--orphan', 'forget the install, and leave all that it has made running').conflicts('purge'),
    )
    .option('-y, --yes', 'do not ask')
    .action((file: PlanSource, flags: DownFlags) =>
      conductCommand(file, flags, (plan, given) => {
        const options = { ...given, orphan: flags.orphan };
        if (flags.yes) return down(plan, options);
        if (!canAsk())
          throw new SlipwayError(
            'INVALID_OPTION',
            `There is no terminal to ask on. Pass --yes to ${flags.orphan ? 'orphan' : 'remove'} the install.`,
          );
        return down(plan, { ...options, confirm: (removal) => confirm(removal, flags) });
      }),
    );
}

async function confirm(
  { instance, clusters, steps }: Removal,
  { purge, orphan }: DownFlags,
): Promise<boolean> {
  const where =
    clusters.length > 0 ? ` ${orphan ? 'in' : 'from'} ${clusters.map(({ name }) => name).join(' and ')}` : '';
  const ofRemoval = purge
    ? 'Its volumes, claims, CRDs, namespaces and secrets go too, as does a cluster that it made.'
    : 'Its volumes, claims, CRDs, namespaces and generated secrets stay, as does the cluster.';
  const data = orphan
    ? 'All that it has made keeps running. Its record, with its inputs and history, is deleted, as is that of a detected prerequisite that only it needs.'
    : ofRemoval;
  const what = oneLine(
    `This ${orphan ? 'forgets' : 'removes'} "${instance}"${where}: ${listSome(steps, 12)}.`,
  );
  const { fitToWidth } = await import('../reporters/fit.ts');
  process.stderr.write(fitToWidth(`${what}\n${data}\n`, process.stderr.columns || Infinity));
  return /^y(es)?$/i.test((await ask('Go on? [y/N] '))?.trim() ?? '');
}
