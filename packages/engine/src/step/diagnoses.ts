import { optionsOf, type Plan, type StepSpec } from '#core';
import type { DiagnosisRule } from '#kube';
import { traitsOf } from './traits.ts';

/** The rules that hold for a step, the nearest first: its own, its groups', its kind's, and the plan's. */
export function diagnosesOf(
  { common, scopes, definition }: Pick<StepSpec, 'common' | 'scopes' | 'definition'>,
  plan?: Plan<unknown>,
): DiagnosisRule[] {
  const layers = [
    common,
    ...scopes.map(({ options }) => options).toReversed(),
    traitsOf(definition),
    plan ? optionsOf(plan) : {},
  ];
  return layers.flatMap(({ diagnoses = [] }) => diagnoses as readonly DiagnosisRule[]);
}
