import type { Command } from 'commander';
import { list, type ListedInstall } from '#sdk';
import { toCluster, withClusterFlags, type ClusterFlags } from '../plan/flags.ts';
import { reportAside } from '../reporters/aside.ts';
import { oneLine, printableJson } from '../reporters/printable.ts';
import { toTable } from '../reporters/table.ts';

const HEADER = ['INSTANCE', 'PLAN', 'VERSION', 'OUTCOME', 'TIME', 'NEEDED BY', 'DESCRIPTION'];

export function addList(program: Command): void {
  withClusterFlags(program.command('list').description('list the installs of a cluster'))
    .option('-n, --namespace <name>', 'look for records here too, if you may not look everywhere')
    .option('--json', 'print a list')
    .action(async (flags: ClusterFlags & { json?: boolean; namespace?: string }) => {
      const { namespace } = flags;
      const installs = await list({ cluster: toCluster(flags), namespace, onEvent: reportAside });
      if (flags.json) process.stdout.write(`${printableJson(installs)}\n`);
      else if (installs.length === 0) process.stderr.write('Slipway has installed nothing here.\n');
      else process.stdout.write(toTable([HEADER, ...installs.map(toRow)]).join(''));
    });
}

function toRow(install: ListedInstall): string[] {
  const {
    instance,
    stateNamespace,
    plan = '-',
    version = '-',
    begun,
    neededBy,
    time = '-',
    description = '',
  } = install;
  return [
    stateNamespace ? `${instance} (in ${stateNamespace})` : instance,
    plan,
    begun ? `${version} (${begun} begun)` : version,
    outcomeOf(install),
    time.replace(/\.\d+Z$/, 'Z'),
    neededBy.join(', ') || '-',
    description,
  ].map(oneLine);
}

function outcomeOf({ state, ok }: ListedInstall): string {
  if (state === 'removed') return ok === false ? 'failed' : 'removed, data kept';
  return state ?? (ok === undefined ? '-' : ok ? 'ok' : 'failed');
}
