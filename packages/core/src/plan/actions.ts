import { SlipwayError } from '../errors.ts';
import { outputsIn, stepsBehind } from '../output/output.ts';
import { isPlainObject } from '../plain-data.ts';
import { describeStep, type StepSpec } from '../step/spec.ts';
import { didYouMean } from '../text/near-names.ts';
import { describeValue } from '../text/phrases.ts';
import { inputsOf } from './declared-inputs.ts';
import { buildGraph } from './graph.ts';
import { ancestry } from './node.ts';
import { findInvalidOptions, findUnknownOptions, stringOption } from './option-schemas.ts';
import { folderOf, isPlan, makePlan, optionsOf, PLAN_SCHEMAS, type Plan } from './plan.ts';

interface Action {
  readonly description?: string;
  readonly steps?: unknown;
  readonly outputs?: unknown;
  readonly notes?: unknown;
}

const NAME = /^[a-z][a-z\d-]{0,62}$/;
const { steps: stepsSchema, outputs: outputsSchema, notes: notesSchema } = PLAN_SCHEMAS;
const SCHEMAS = { description: stringOption, steps: stepsSchema, outputs: outputsSchema, notes: notesSchema };

export function actionsOf(plan: Plan<unknown>): Readonly<Record<string, Action>> {
  const actions = isPlan(plan) && optionsOf(plan).actions;
  return isPlainObject(actions) ? (actions as Record<string, Action>) : {};
}

/** The plan with the steps of all its actions, for a command that asks what it may ever do. */
export function withActions<Outputs>(plan: Plan<Outputs>): Plan<Outputs> {
  const actions = Object.values(actionsOf(plan));
  if (actions.length === 0) return plan;
  const { actions: _actions, ...options } = optionsOf(plan);
  return makePlan(
    plan.name,
    {
      ...options,
      steps: [options.steps ?? [], ...actions.map((action) => stepsIn(action))],
    },
    { folder: folderOf(plan) },
  );
}

/** The steps that only an action has. */
export function stepsOfActions(plan: Plan<unknown>): StepSpec[] {
  if (Object.keys(actionsOf(plan)).length === 0) return [];
  const own = new Set(buildGraph(plan).map(({ step }) => step));
  return buildGraph(withActions(plan)).flatMap(({ step }) => (own.has(step) ? [] : step));
}

/** The plan as a run of one action sees it. Its other steps are there to be read, and do not run. */
export function forAction(plan: Plan<unknown>, name: string): Plan {
  const actions = actionsOf(plan);
  const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
  if (!action) {
    const names = Object.keys(actions);
    const known = didYouMean(name, names) || ` It has: ${names.join(', ') || 'none'}.`;
    throw new SlipwayError('INVALID_OPTION', `The plan has no action ${describeValue(name)}.${known}`);
  }
  const { steps, outputs, notes, inputs, presets: _presets, ...rest } = optionsOf(plan);
  const options = {
    ...rest,
    steps: [steps ?? [], outputsIn([outputs, notes]), action.steps ?? []],
    ...(inputs !== undefined && { inputs }),
    ...(action.outputs !== undefined && { outputs: action.outputs }),
    ...(action.notes !== undefined && { notes: action.notes }),
  };
  const [ofPlan, whole] = [buildGraph(plan), makePlan(plan.name, options)];
  const [planned, nodes] = [new Set(ofPlan.map(({ step }) => step)), buildGraph(whole)];
  const [named, used] = [stepsBehind(action.steps), stepsBehind(stepsIn(action))];
  const needed = [...ancestry(nodes.filter(({ step }) => used.includes(step)))].map(({ step }) => step);
  const recorded = inputsOf(plan, ofPlan);
  return makePlan(plan.name, options, {
    folder: folderOf(plan),
    action: {
      name,
      steps: new Set([...named, ...needed.filter((step) => !planned.has(step))]),
      borrowed: new Set(named.filter((step) => planned.has(step))),
      inputs: new Set(inputsOf(whole, nodes).filter((spec) => !recorded.includes(spec))),
    },
  });
}

/** The faults of the actions themselves. Their steps are checked as the plan's are. */
export async function findActionFaults(plan: Plan<unknown>): Promise<SlipwayError[]> {
  const faults: string[] = [];
  for (const [name, action] of Object.entries(actionsOf(plan)))
    for (const fault of await faultsOf(name, action)) faults.push(`Action "${name}": ${fault}`);
  for (const step of faults.length > 0 ? [] : stepsOfActions(plan))
    if (step.common.once === true)
      faults.push(`${describeStep(step)}: an action's steps run each time, so it cannot have "once".`);
  return faults.map((message) => new SlipwayError('INVALID_PLAN', message));
}

async function faultsOf(name: string, action: unknown): Promise<string[]> {
  // The history has these beside the names of actions.
  if (!NAME.test(name) || name === 'up' || name === 'down')
    return ['its name must have only lower-case letters, digits and "-", and be neither "up" nor "down".'];
  if (!isPlainObject(action)) return [`it must be { description, steps }, but is ${describeValue(action)}.`];
  const unknown = findUnknownOptions(action, Object.keys(SCHEMAS));
  if (unknown.length > 0) return unknown;
  const invalid = await findInvalidOptions(action, SCHEMAS, (key) => key === 'notes');
  return invalid.length === 0 && stepsBehind(stepsIn(action)).length === 0 ? ['it has no steps.'] : invalid;
}

function stepsIn({ steps, outputs, notes }: Action): unknown[] {
  return outputsIn([steps, outputs, notes]);
}
