import { Option, type Command } from 'commander';
import { count, formatFindings } from '#core';
import { doctor, type Diagnosis } from '#sdk';
import { toRunOptions, withClusterFlags, type PlanFlags } from '../flags.ts';
import { reportAside } from '../reporters/aside.ts';
import { printable, printableJson } from '../reporters/printable.ts';

interface DoctorFlags extends PlanFlags {
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly json?: boolean;
}

export function addDoctor(program: Command): void {
  withClusterFlags(program.command('doctor').description('say why whatever is in a cluster is not ready'))
    .option('-n, --namespace <name>', 'where to look (default: default)')
    .addOption(new Option('-A, --all-namespaces', 'look everywhere').conflicts('namespace'))
    .option('--json', 'print one diagnosis a line')
    .action(async (flags: DoctorFlags) => {
      const { namespace, allNamespaces, json } = flags;
      const diagnoses = await doctor({
        namespace,
        allNamespaces,
        cluster: (await toRunOptions(flags, '.')).cluster,
        onEvent: reportAside,
      });
      const where = allNamespaces ? 'any namespace' : `the namespace "${namespace ?? 'default'}"`;
      process.stdout.write(
        json ? diagnoses.map((one) => `${printableJson(one)}\n`).join('') : toText(diagnoses, where),
      );
      process.exitCode = diagnoses.length > 0 ? 1 : 0;
    });
}

function toText(diagnoses: readonly Diagnosis[], where: string): string {
  if (diagnoses.length === 0) return `Nothing is stuck in ${where}.\n`;
  const blocks = diagnoses.map((one) => printable(`${one.cause}\n${formatFindings(one)}\n\n`));
  return `${blocks.join('')}Found ${count(diagnoses.length, 'cause')}.\n`;
}
