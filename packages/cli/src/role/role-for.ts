import { optionsOf, SlipwayError, type Plan } from '#core';
import type { KubeObject } from '#kube';
import { installOf, type Install } from '#inventory';
import type { StatusOptions } from '#sdk';
import { oneLine } from '../reporters/printable.ts';
import { describeGap } from './gaps.ts';
import { leastRole, type Grant } from './grants.ts';
import { roleManifests, type Subject } from './manifests.ts';
import { describeReach, findReach } from './reach.ts';
import { surveyPlan } from './survey.ts';

/** The least role for a plan. What it cannot cover, and what must exist before it, is said on standard error. */
export async function roleFor(
  plan: Plan,
  options: StatusOptions,
  { subjects, allowOtherRecords }: { subjects: readonly Subject[]; allowOtherRecords?: boolean | undefined },
): Promise<KubeObject[]> {
  const { name, stateNamespace } = installFor(plan, options);
  const { steps, installed } = await surveyPlan(plan, options);
  const { grants, gaps } = leastRole(steps);
  if (!allowOtherRecords) refuseReach(grants, installed.shared);
  const objects = roleManifests(grants, `slipway:${stateNamespace}:${name}`, subjects);

  // They are not printed, since `kubectl delete` of this output would then delete all that is in them.
  const namespaces = new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []));
  const lines = [
    ...gaps.map(describeGap),
    `These namespaces must exist before the role is applied: ${[...namespaces].join(', ')}.`,
  ];
  for (const line of lines) process.stderr.write(`${oneLine(line)}\n`);
  return objects;
}

export function installFor(plan: Plan, { instance }: Pick<StatusOptions, 'instance'>): Install {
  return installOf(instance ?? plan.name, optionsOf(plan).stateNamespace as string | undefined);
}

export function refuseReach(grants: readonly Grant[], shared: readonly string[]): void {
  const reach = findReach(grants, new Set(shared));
  if (reach.length === 0) return;
  const way = reach.every(({ namespace }) => namespace !== undefined)
    ? 'Install into a namespace that holds no such record, or pass'
    : 'Pass';
  throw new SlipwayError(
    'INVALID_PLAN',
    [
      'The role of this plan would reach the records of other installs, which hold their secrets.',
      ...reach.slice(0, MOST_LINES).map((one) => `  ${oneLine(describeReach(one))}`),
      `${way} --allow-other-records to grant it all the same.`,
    ].join('\n'),
  );
}

const MOST_LINES = 10;
