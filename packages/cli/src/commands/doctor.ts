import { Option, type Command } from 'commander';
import { count, formatFindings, SlipwayError, withPreview } from '#core';
import { diagnoseInstall } from '#engine';
import { platformFor } from '#platform';
import { doctor, type Diagnosis } from '#sdk';
import { toCluster, withClusterFlags, type ClusterFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { reportAside } from '../reporters/aside.ts';
import { printable } from '../reporters/printable.ts';
import { toJsonLines } from '../reporters/table.ts';

interface DoctorFlags extends ClusterFlags {
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly instance?: string;
  readonly json?: boolean;
}

/** `bundled` leads to the plan, where the command is a bundle's. */
export function addDoctor(program: Command, bundled?: PlanSource): void {
  const command = withClusterFlags(
    program.command('doctor').description('say why whatever is in a cluster is not ready'),
  )
    .option(
      '-n, --namespace <name>',
      `where to look (default: ${bundled ? "the install's namespaces" : 'default'})`,
    )
    .addOption(new Option('-A, --all-namespaces', 'look everywhere').conflicts('namespace'))
    .option('--json', 'print one diagnosis a line')
    .action(async (flags: DoctorFlags) => {
      const isOwn = bundled && flags.namespace === undefined && !flags.allNamespaces;
      const { diagnoses, where, output } = await (isOwn
        ? examineInstall(bundled, flags)
        : examineCluster(flags));
      output.write(flags.json ? toJsonLines(diagnoses) : toText(diagnoses, where));
      process.exitCode = diagnoses.length > 0 ? 1 : 0;
    });
  if (bundled) command.option('--instance <name>', 'the name of the install');
}

async function examineCluster(flags: DoctorFlags) {
  const { namespace, allNamespaces } = flags;
  const diagnoses = await doctor({
    namespace,
    allNamespaces,
    cluster: toCluster(flags),
    onEvent: reportAside,
  });
  const where = allNamespaces ? 'any namespace' : `the namespace "${namespace ?? 'default'}"`;
  return { diagnoses, where, output: process.stdout };
}

async function examineInstall(file: PlanSource, flags: DoctorFlags) {
  const { plan, options, output } = await openPlan(file, flags);
  const { diagnoses, namespaces } = await withPreview(
    plan,
    { ...options, mayLack: true },
    platformFor(options),
    diagnoseInstall,
  );
  if (namespaces.length === 0)
    throw new SlipwayError(
      'NOT_FOUND',
      `"${flags.instance ?? plan.name}" is not installed. To look at a namespace all the same, pass --namespace.`,
    );
  const names = namespaces.map((name) => `"${name}"`).join(', ');
  return { diagnoses, where: `the namespace${namespaces.length > 1 ? 's' : ''} ${names}`, output };
}

function toText(diagnoses: readonly Diagnosis[], where: string): string {
  if (diagnoses.length === 0) return `Nothing is stuck in ${where}.\n`;
  const blocks = diagnoses.map((one) => printable(`${one.cause}\n${formatFindings(one)}\n\n`));
  return `${blocks.join('')}Found ${count(diagnoses.length, 'cause')}.\n`;
}
