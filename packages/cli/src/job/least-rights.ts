import { SlipwayError } from '#core';
import { kindRef, type KubeObject } from '#kube';
import { isOwner, withOwner, type Install } from '#inventory';
import { oneLine } from '../reporters/printable.ts';
import { describeGap, stopsJob, type StepGap } from '../role/gaps.ts';
import { leastRole, type Grant } from '../role/grants.ts';
import { refuseReach } from '../role/role-for.ts';
import type { Survey } from '../role/survey.ts';
import { beyond, type Rights } from './rights.ts';

export interface Purpose {
  readonly namespace: string;
  readonly down?: boolean;
  readonly prune?: boolean;
  readonly purge?: boolean;
  readonly allowOtherRecords?: boolean;
}

const ALWAYS_THERE = /^(default|kube-(system|public|node-lease))$/;

/** The least rights for one Job, and the namespaces that must be made for its Roles. It throws if they cannot be known. */
export function leastRights(
  survey: Survey,
  install: Install,
  purpose: Purpose,
): { rights: Rights; namespaces: KubeObject[]; gaps: readonly StepGap[] } {
  const { steps, installed } = survey;
  const whole = leastRole(steps);
  const unknown = whole.gaps.filter(({ gap }) => stopsJob(gap, purpose));
  if (unknown.length > 0)
    throw new SlipwayError(
      'INVALID_PLAN',
      [
        'The rights that this Job needs cannot be known.',
        ...unknown.map((one) => `  ${oneLine(describeGap(one))}`),
        'To go on without the least role, name one with --cluster-role, such as cluster-admin.',
      ].join('\n'),
    );

  const existing = installed.namespaces && new Set(installed.namespaces.map(({ metadata }) => metadata.name));
  const isThere = (name: string) => existing?.has(name) ?? ALWAYS_THERE.test(name);
  const planned = leastRole(
    steps.map((step) => (step.role === 'recorded' ? { ...step, uses: [] } : step)),
  ).grants;
  const recorded = leastRole(steps.filter(({ role }) => role !== 'step')).grants;
  // A removal has nothing to do in a namespace that is not there, unless the record leads it there.
  const usable = planned.filter(({ namespace }) => !existing || !namespace || isThere(namespace));
  const rights = purpose.down
    ? { least: [...usable, ...recorded, ...forNamespaces(survey, install, purpose)], pruning: [] }
    : { least: planned, pruning: beyond(whole.grants, planned) };
  const grants = [...rights.least, ...rights.pruning];
  if (!purpose.allowOtherRecords) refuseReach(grants, installed.shared);

  const missing = [...new Set(grants.flatMap(({ namespace }) => namespace ?? []))]
    .filter((name) => name !== purpose.namespace && !isThere(name))
    .toSorted();
  const namespaces = missing.map((name) => {
    const object = { ...kindRef('Namespace'), metadata: { name } };
    // `up` would have made it, so a purge may delete it. That is known only of one that is seen to be missing.
    const maker = steps.find(({ makes }) => makes.includes(name));
    if (!existing || !maker || name === install.stateNamespace) return object;
    return withOwner(maker.owner ?? install, object);
  });
  return { rights, namespaces, gaps: purpose.down ? [] : whole.gaps };
}

/** `down` leaves the owners of the record's namespace. A purge deletes a namespace once it has seen all that is in it. */
function forNamespaces({ steps, installed }: Survey, install: Install, purpose: Purpose): Grant[] {
  const live = new Map(installed.namespaces?.map((one) => [one.metadata.name, one]));
  const home = live.get(install.stateNamespace);
  const rule = {
    apiGroups: [''],
    resources: ['namespaces'],
    resourceNames: [install.stateNamespace],
    verbs: ['patch'],
  };
  const leaving = home && isOwner(install, home) ? [{ id: '(record)', namespace: undefined, rule }] : [];
  if (!purpose.purge) return leaving;

  const spared = new Set([...installed.shared, install.stateNamespace, purpose.namespace]);
  const made = steps
    .flatMap(({ role, uses }) => (role === 'recorded' ? uses : []))
    .flatMap(({ object }) => (object?.kind === 'Namespace' ? [object.metadata.name] : []))
    .filter((name) => live.has(name) && !spared.has(name));
  const everything = { apiGroups: ['*'], resources: ['*'], verbs: ['list'] };
  return [...leaving, ...made.map((namespace) => ({ id: '(record)', namespace, rule: everything }))];
}
