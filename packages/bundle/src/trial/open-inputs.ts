import { mappedInputsBehind, type Plan } from '#core';
import { underEachPreset, type SurveyOptions } from '../survey/presets.ts';

/** The inputs that have no value under any preset, and that a step's `.map` waits for. No trial can call that. */
export async function inputsLeftOpen(plan: Plan<unknown>, options: SurveyOptions): Promise<string[]> {
  const [open, valued] = [new Set<string>(), new Set<string>()];
  await underEachPreset(plan, { ...options, onEvent: undefined }, async ({ nodes, session }) => {
    for (const spec of mappedInputsBehind(nodes.map(({ step, conditions }) => [step.own, conditions])))
      (session.inputs.valueOf(spec).unknown ? open : valued).add(spec.name);
  });
  return [...open].filter((name) => !valued.has(name));
}
