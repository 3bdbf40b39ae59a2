import * as v from 'valibot';
import type { InputSpec, StepSpec } from '../step/spec.ts';
import { oneOrMany, optional, plainObject, stepsOption } from './option-schemas.ts';
import { assertId, copyOptions, SCOPE_SCHEMAS } from './step.ts';
import { VERSION_SCHEMAS } from './version.ts';

/** A named set of steps, with the outputs that a run of it resolves to. */
export interface Plan<out Outputs = Record<string, unknown>> {
  readonly name: string;
  /** For the type checker only: it is never set. */
  readonly '~outputs': Outputs;
}

export const PLAN_SCHEMAS = {
  steps: stepsOption,
  cluster: SCOPE_SCHEMAS.cluster,
  namespace: SCOPE_SCHEMAS.namespace,
  outputs: optional('an object of outputs by name', plainObject),
  inputs: stepsOption,
  presets: optional('an object of sets of inputs by name', v.record(v.string(), plainObject)),
  notes: optional('text, or a list of texts', oneOrMany(v.string())),
  actions: optional('an object of actions by name', plainObject),
  ...VERSION_SCHEMAS,
};

/** The part of a plan that a run of one action takes. */
export interface ActionPart {
  readonly name: string;
  readonly steps: ReadonlySet<StepSpec>;
  /** Those of its steps that `up` has too. The action asks for them, so the installed version does not gate them. */
  readonly borrowed: ReadonlySet<StepSpec>;
  /** The inputs that only the action has. */
  readonly inputs: ReadonlySet<InputSpec>;
}

const OPTIONS = Symbol.for('slipway.plan');
const FOLDER = Symbol.for('slipway.folder');
const ACTION = Symbol.for('slipway.action');

export function makePlan<Outputs>(
  name: unknown,
  options: unknown,
  { action, folder }: { action?: ActionPart; folder?: string | undefined } = {},
): Plan<Outputs> {
  assertId(name, 'plan()');
  return Object.freeze({
    name,
    [OPTIONS]: copyOptions(options, `Plan "${name}"`),
    [FOLDER]: folder,
    ...(action && { [ACTION]: action }),
  }) as unknown as Plan<Outputs>;
}

export function isPlan(value: unknown): value is Plan {
  return typeof value === 'object' && value !== null && OPTIONS in value;
}

export function optionsOf(plan: Plan<unknown>): Readonly<Record<string, unknown>> {
  return (plan as unknown as { [OPTIONS]: Record<string, unknown> })[OPTIONS];
}

/** Where the plan is written, if that is known. */
export function folderOf(plan: Plan<unknown>): string | undefined {
  return (plan as { [FOLDER]?: string })[FOLDER];
}

/** Set where the plan stands for a run of one of its actions. */
export function actionPartOf(plan: Plan<unknown>): ActionPart | undefined {
  return (plan as { [ACTION]?: ActionPart })[ACTION];
}

/** What a plan says of the product that it installs. */
export function productOf(plan: Plan<unknown>) {
  const { version, upgradesFrom, description } = optionsOf(plan) as Record<string, string | undefined>;
  return { name: plan.name, version, upgradesFrom, description };
}
