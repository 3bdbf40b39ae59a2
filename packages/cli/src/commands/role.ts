import { InvalidArgumentError, type Command } from 'commander';
import { toYaml } from '#kube';
import { withPlanFlags, type PlanFlags } from '../plan/flags.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { openPlan } from '../plan/open-plan.ts';
import type { Subject } from '../role/manifests.ts';

type RoleFlags = PlanFlags &
  Partial<Record<'serviceAccount' | 'user' | 'group', Subject[]>> & { readonly allowOtherRecords?: boolean };

export const ALLOW_OTHER_RECORDS = [
  '--allow-other-records',
  'grant what the plan needs even if that reaches the records of other installs',
] as const;

export function addRole(program: Command): void {
  withPlanFlags(
    program
      .command('role')
      .description('print the least RBAC role that installs, upgrades and removes a plan'),
  )
    .option('--service-account <namespace:name>', 'also bind it to this account (repeatable)', addAccount)
    .option('--user <name>', 'also bind it to this user (repeatable)', adding('User'))
    .option('--group <name>', 'also bind it to this group (repeatable)', adding('Group'))
    .option(...ALLOW_OTHER_RECORDS)
    .action(async (file: PlanSource, flags: RoleFlags) => {
      const { roleFor } = await import('../role/role-for.ts');
      const { plan, options, output } = await openPlan(file, flags);
      const { serviceAccount = [], user = [], group = [], allowOtherRecords } = flags;
      const subjects = [...serviceAccount, ...user, ...group];
      for (const object of await roleFor(plan, options, { subjects, allowOtherRecords }))
        output.write(`---\n${toYaml(object)}`);
    });
}

function addAccount(value: string, earlier: Subject[] = []): Subject[] {
  const [, namespace, name] = /^([a-z\d-]+):([a-z\d.-]+)$/.exec(value) ?? [];
  if (namespace && name) return [...earlier, { kind: 'ServiceAccount', name, namespace }];
  throw new InvalidArgumentError('Write its namespace and its name, such as ci:deployer.');
}

function adding(kind: Subject['kind']) {
  return (name: string, earlier: Subject[] = []): Subject[] => {
    if (name !== '') return [...earlier, { kind, name }];
    throw new InvalidArgumentError('It is empty.');
  };
}
