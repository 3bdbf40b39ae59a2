import * as v from 'valibot';
import { oneOrMany, optional, plainObject, stepsOption } from './option-schemas.ts';
import { assertId, copyOptions, SCOPE_SCHEMAS } from './step.ts';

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
};

const OPTIONS = Symbol.for('slipway.plan');

export function makePlan<Outputs>(name: unknown, options: unknown): Plan<Outputs> {
  assertId(name, 'plan()');
  return Object.freeze({
    name,
    [OPTIONS]: copyOptions(options, `Plan "${name}"`),
  }) as unknown as Plan<Outputs>;
}

export function isPlan(value: unknown): value is Plan {
  return typeof value === 'object' && value !== null && OPTIONS in value;
}

export function optionsOf(plan: Plan<unknown>): Readonly<Record<string, unknown>> {
  return (plan as unknown as { [OPTIONS]: Record<string, unknown> })[OPTIONS];
}
