import { Option, type Command } from 'commander';
import { optionsOf, SlipwayError, stepsBehind } from '#core';
import { toYaml } from '#kube';
import { JOB_NAMESPACE } from '#inventory';
import { traitsOf } from '#engine';
import { inputs } from '#sdk';
import { withInputFlags, type InputFlags } from '../inputs/gather.ts';
import { jobManifests, type JobSettings } from '../job/manifests.ts';
import { PLAN_ARGUMENT, withClusterFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import { ALLOW_OTHER_RECORDS } from './role.ts';

type JobFlags = InputFlags &
  Omit<JobSettings, 'file' | 'isBundle' | 'values' | 'namespace' | 'findAccess'> & {
    readonly namespace?: string;
    readonly clusterRole?: string;
    readonly allowOtherRecords?: boolean;
  };

/** `bundle` is the name of the bundle's file, where the command is one's. */
export function addJob(program: Command, bundle?: string): void {
  withInputFlags(
    withClusterFlags(
      program.command('job').description('print a Job that runs a plan in the cluster, with its RBAC'),
    ),
  )
    .argument(...PLAN_ARGUMENT)
    .option(
      '--image <name>',
      `the image that holds ${bundle ? 'this file' : 'the plan, built on the runner image'} (default: PLAN-installer)`,
    )
    .option(
      '--path <path>',
      `its path in the image (default: ${bundle ? 'its name' : 'as it is given here'}, under /plan)`,
    )
    .option(
      '-n, --namespace <name>',
      "where the Job runs (default: the plan's stateNamespace, or slipway-jobs)",
    )
    .option('--instance <name>', "the identity of this install (default: the plan's name)")
    .option('--secret <name>', 'the Secret whose keys are the secret inputs (default: INSTANCE-inputs)')
    .option('--cluster-role <name>', 'give the Job this role (default: the least role that the plan needs)')
    .option('--namespaced', "bind --cluster-role in the Job's namespace alone")
    .addOption(new Option(...ALLOW_OTHER_RECORDS).conflicts('clusterRole'))
    .option('--down', 'remove the install')
    .addOption(
      new Option('--orphan', 'forget the install, and leave it running')
        .implies({ down: true })
        .conflicts('purge'),
    )
    .option('--adopt', 'take over the objects and releases that exist already')
    .option('--allow-downgrade', 'allow going to a lower version of the plan or of a chart')
    .option('--prune', 'remove steps that are no longer in the plan')
    .option('--purge', 'allow deleting volumes, claims, CRDs, namespaces and generated secrets')
    .action(async (file: PlanSource, flags: JobFlags) => {
      if (flags.clusterRole === '') throw new SlipwayError('INVALID_OPTION', '--cluster-role is empty.');
      if (flags.namespaced && flags.clusterRole === undefined)
        throw new SlipwayError(
          'INVALID_OPTION',
          '--namespaced binds the role that --cluster-role names. Pass that too, such as --cluster-role admin.',
        );
      const { plan, options, output } = await openPlan(file, flags);
      const { cluster, stateNamespace } = optionsOf(plan);
      const local = stepsBehind(cluster).find(({ definition }) => traitsOf(definition).local);
      if (local)
        throw new SlipwayError(
          'INVALID_PLAN',
          `A Job installs on the cluster that it runs in, but the plan's is the ${local.definition.kind} "${local.id}".`,
        );

      const namespace = flags.namespace ?? (stateNamespace as string | undefined) ?? JOB_NAMESPACE;
      const findAccess = async () =>
        (await import('../job/access-for.ts')).accessFor(plan, options, { ...flags, namespace });
      const settings = {
        ...flags,
        namespace,
        file: typeof file === 'string' ? file : (bundle ?? ''),
        isBundle: bundle !== undefined,
        findAccess,
        values: options.inputs ?? {},
      };
      for (const object of await jobManifests(plan, await inputs(plan), settings))
        output.write(`---\n${toYaml(object)}`);
    });
}
