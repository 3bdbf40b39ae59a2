import { SlipwayError } from '../errors.ts';
import { outputsIn } from '../output/output.ts';
import { groupBy } from '../plain-data.ts';
import type { OptionSchemas } from '../step/definition.ts';
import { type StepSpec, describeStep } from '../step/spec.ts';
import { findInputFaults } from './declared-inputs.ts';
import type { Node } from './node.ts';
import { findInvalidOptions, findUnknownOptions } from './option-schemas.ts';
import { optionsOf, PLAN_SCHEMAS, type Plan } from './plan.ts';
import { COMMON_SCHEMAS, SCOPE_SCHEMAS } from './step.ts';

/** These options make the graph or are never evaluated, so their schemas judge the outputs themselves and not their values. */
const STRUCTURAL = ['after', 'when', 'cluster', 'once', 'diagnoses'];
/** Only in a plan: a step may have an option of such a name, as a chart has a `version`. */
const STRUCTURAL_IN_PLAN = [
  ...STRUCTURAL,
  'stateNamespace',
  'steps',
  'outputs',
  'inputs',
  'actions',
  'version',
  'upgradesFrom',
  'description',
];

/** Finds every fault in the shape of a plan. It reads no file and runs none of the plan's code. */
export async function checkPlan(
  plan: Plan<unknown>,
  nodes: readonly Node[],
  extraSchemas: OptionSchemas,
): Promise<SlipwayError[]> {
  const problems = findDuplicateIds(nodes);
  const check = async (
    owner: string,
    options: Record<string, unknown>,
    schemas: OptionSchemas,
    structural = STRUCTURAL,
  ) => {
    const isDeferred = (name: string) => !structural.includes(name) && outputsIn(options[name]).length > 0;
    const unknown = findUnknownOptions(options, Object.keys(schemas)).concat(findUnsetGates(options));
    // A misspelt option is also a missing one, and saying both would hide the cause.
    const found = unknown.length > 0 ? unknown : await findInvalidOptions(options, schemas, isDeferred);
    for (const problem of found) problems.push(new SlipwayError('INVALID_OPTION', `${owner}: ${problem}`));
  };

  await check(
    `Plan "${plan.name}"`,
    optionsOf(plan),
    { ...PLAN_SCHEMAS, ...extraSchemas },
    STRUCTURAL_IN_PLAN,
  );
  const { version, upgradesFrom } = optionsOf(plan);
  if (upgradesFrom !== undefined && version === undefined)
    problems.push(
      new SlipwayError('INVALID_OPTION', `Plan "${plan.name}": "upgradesFrom" needs a "version".`),
    );
  problems.push(...findInputFaults(plan, nodes));
  for (const scope of new Set(nodes.flatMap((node) => node.step.scopes))) {
    await check(`Group "${scope.name}"`, scope.options, SCOPE_SCHEMAS);
  }
  const schemasOf = new Map<unknown, OptionSchemas>();
  for (const { step } of nodes) {
    const { options } = step.definition;
    const schemas = schemasOf.get(options) ?? { ...options, ...COMMON_SCHEMAS };
    schemasOf.set(options, schemas);
    await check(
      describeStep(step),
      options ? Object.assign({}, step.own, step.common) : step.common,
      schemas,
    );
  }
  return problems;
}

export function givenOptions(step: StepSpec): Set<string> {
  return new Set(Object.keys(step.own).filter((name) => step.own[name] !== undefined));
}

/** `when: flags.monitoring` with no such flag must not install it, and `cluster: clusters.prdo` must not pick another. */
function findUnsetGates(options: Record<string, unknown>): string[] {
  return ['when', 'cluster']
    .filter((name) => name in options && options[name] === undefined)
    .map((name) => `option "${name}" is undefined. Give it a value, or leave it out.`);
}

function findDuplicateIds(nodes: readonly Node[]): SlipwayError[] {
  return [...groupBy(nodes, (node) => node.step.id)]
    .filter(([, sharers]) => sharers.length > 1)
    .map(([id, sharers]) => {
      const kinds = [...new Set(sharers.map((node) => node.step.definition.kind))].join(', ');
      return new SlipwayError(
        'INVALID_PLAN',
        `Duplicate id "${id}": ${sharers.length} different steps (${kinds}) have it. Rename one, or put them in different groups.`,
      );
    });
}
