import { describeValue, findFaultInDiagnoses, makeStep, SlipwayError, type AnyDefinition } from '#core';
import { isResourceHandler } from '../step/define-handler.ts';
import type { StepDefinition, StepFactory } from '../step/define.ts';
import { declarative } from './declarative.ts';

/** Makes a kind of step. The built-in ones are made with this, and use nothing that yours cannot. */
export function defineStep<Options extends object = object, Result = void>(
  definition: StepDefinition<Options, Result>,
): StepFactory<Options, Result> {
  const { kind, apply, desire } = (definition ?? {}) as Partial<Record<'kind' | 'apply' | 'desire', unknown>>;
  const refuse = (fault: string) => new SlipwayError('INVALID_PLAN', `defineStep()${fault}.`);
  if (typeof kind !== 'string' || typeof (desire ?? apply) !== 'function') {
    const name = desire === undefined ? 'apply' : 'desire';
    const came =
      typeof kind === 'string'
        ? `"${kind}" has ${describeValue(desire ?? apply)} for "${name}"`
        : 'it has no "kind"';
    throw refuse(` needs a "kind", and a "desire" or an "apply" function, but ${came}`);
  }
  if (desire && apply) throw refuse(`: "${kind}" has both "desire" and "apply". Keep one`);
  if (!(definition.handlers ?? []).every(isResourceHandler))
    throw refuse(`: the "handlers" of "${kind}" must come from defineHandler()`);
  const fault = findFaultInDiagnoses(definition.diagnoses);
  if (fault) throw refuse(`: "diagnoses" of "${kind}" ${fault}`);
  const whole = definition.desire ? declarative(definition.desire, definition) : definition;
  return (id, ...[options]) => makeStep(whole as unknown as AnyDefinition, id, options);
}
