import { groupBy } from '#core';
import { groupKind, isBuiltInGroup, refOf, type KindRef, type KubeObject } from '#kube';
import type { Entry } from '../record/entry.ts';
import { operatorsOf, runSameProgram, type Installed } from './operators.ts';
import type { Reason } from './reasons.ts';

/** The steps of which nothing is removed, although something is due. */
export type Holds = ReadonlyMap<string, Reason>;

export interface HoldFacts {
  readonly entries: readonly Pick<Entry, 'step' | 'after'>[];
  /** The steps that were to go as a whole. */
  readonly leaving: ReadonlySet<string>;
  /** The steps that have something which must stay, and cannot work without the rest. */
  readonly staying: Holds;
  /** The install's workloads and roles. */
  readonly installed: readonly (Installed & { readonly isDue: boolean })[];
  /** The custom resources that stay, and need their operator. Those of others have no steps. */
  readonly resources: readonly Installed[];
  /** The kinds that the install has defined, and why their resources could not be listed. */
  readonly kinds: readonly (KindRef & {
    readonly steps: readonly string[];
    readonly unlisted?: string | undefined;
  })[];
  /** The steps that stand for a prerequisite, which may be an operator. */
  readonly prerequisites: readonly string[];
}

/** What stays keeps its operator, and each step that stays keeps those that it came after. */
export function planHolds(facts: HoldFacts): Holds {
  const { leaving, resources, kinds, prerequisites } = facts;
  const after = new Map(facts.entries.map((entry) => [entry.step, entry.after]));
  const ancestorsOf = (steps: readonly string[]) => {
    const found = new Set(steps.flatMap((step) => after.get(step) ?? []));
    for (const step of found) for (const earlier of after.get(step) ?? []) found.add(earlier);
    return found;
  };

  const holds = new Map(facts.staying);
  const hold = (steps: Iterable<string>, reason: Reason) => {
    for (const step of steps) if (!holds.has(step)) holds.set(step, reason);
  };
  const holdOperator = (kind: KindRef, ownSteps: readonly string[], reason: Reason) => {
    const definedBy = kinds.find((one) => groupKind(one) === groupKind(kind))?.steps ?? [];
    const before = ancestorsOf(ownSteps);
    const found = operatorsOf(kind, { definedBy, after: before }, facts.installed);
    const operators = facts.installed.filter((one) => found.includes(one));
    const isReplaced = (old: KubeObject) =>
      operators.some(({ live, isDue }) => !isDue && runSameProgram(live, old));
    for (const { live, isDue, steps } of operators) if (isDue && !isReplaced(live)) hold(steps, reason);
    if (operators.length === 0 && definedBy.length === 0)
      hold(
        prerequisites.filter((step) => before.has(step) && leaving.has(step)),
        reason,
      );
  };

  const custom = resources.filter(({ live }) => !isBuiltInGroup(live.apiVersion));
  for (const some of groupBy(custom, ({ live }) => groupKind(live)).values()) {
    const objects = some.map(({ live }) => refOf(live));
    holdOperator(
      some[0].live,
      some.flatMap(({ steps }) => steps),
      { code: 'operator', objects },
    );
  }
  for (const { unlisted, ...kind } of kinds)
    if (unlisted !== undefined) holdOperator(kind, [], { code: 'unchecked', error: unlisted });
  for (const step of holds.keys())
    hold(
      [...ancestorsOf([step])].filter((one) => leaving.has(one)),
      { code: 'comes-before', step },
    );
  return holds;
}
